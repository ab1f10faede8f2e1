"""A plate for whichever motor suits the load, with slots to tension a belt. The oracle uses Part Design."""

from dataclasses import replace
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.freecad import gestures
from wgym_desktop.apps_setup.freecad.design import TIDY, exported, modelled
from wgym_desktop.apps_setup.freecad.document import write_document
from wgym_desktop.sdk import Oracle, Say, Stage, Workflow, company_for, nothing_else_changed

from .plate import Plate, seeded_motors, seeded_plate, write_drawing

MODEL, DRAWING = "input/plate.FCStd", "drawing.pdf"

REQUEST = """\
Our new conveyor needs a stepper motor with a torque of at least {torque:g} N·m, and we will buy the \
lightest one in our table that gives it. Please design its mounting plate, {number}, in the empty document \
that is open in FreeCAD. The plate's drawing and the tables are in input/{drawing}; the Documents button on \
the taskbar shows it.

The plate needs the central bore and the screw holes for that motor, and both belt-tensioning slots, all at \
exactly the sizes and in the position that the drawing gives. It must be a single solid with no other \
holes, chamfers or cuts. The machine shop needs it alone as a STEP file, \
/home/user/Desktop/output/{number}.step. Save the document where it is too, with the plate showing, {tidy}."""


def outline(plate: Plate) -> Oracle:
    height = plate.below + plate.above
    return [
        *gestures.look_up(
            Page(DRAWING, 1, of=2), f"The plate is {plate.width:g} × {height:g} × {plate.thickness:g} mm."
        ),
        *gestures.create_body(),
        *gestures.sketch("rectangle", [(-plate.width / 2, -plate.below, plate.width, height)]),
        *gestures.pad_downward(plate.thickness),
    ]


def seat(plate: Plate) -> Oracle:
    motor = plate.motor
    return [
        *gestures.look_up(
            Page(DRAWING, 2, of=2),
            f"The lightest motor that is strong enough is the {motor.name}. Its pilot is Ø{motor.pilot:g},"
            f" and its M{motor.screw} screws are {motor.spacing:g} apart.",
        ),
        *gestures.sketch("circle", plate.circles),
        *gestures.pocket(plate.thickness),
    ]


def slots(plate: Plate) -> Oracle:
    figures = [(x, -plate.slot_start, plate.travel, 90, plate.slot_width / 2) for x in plate.slot_places]
    return [
        Say(f"By the table of clearances, a loose fit for M{plate.frame_bolt} is {plate.slot_width:g} mm."),
        *gestures.sketch("slot", figures),
        *gestures.pocket(plate.thickness),
    ]


def build(seed: int) -> Workflow:
    random, company = Random(seed), company_for(seed)
    motors = seeded_motors(random)
    torque = round(random.choice(motors[1:]).torque - 0.17, 1)
    strong = [motor for motor in motors if motor.torque >= torque]
    plate = seeded_plate(random, min(strong, key=lambda motor: motor.kilograms))

    def write_inputs(folder: Path) -> None:
        write_document(folder / Path(MODEL).name)
        write_drawing(folder / DRAWING, plate, motors, company)

    step = exported(f"output/{plate.number}.step", plate.design, tree_row=1, misnamed="output/plate.step")
    stages = [
        Stage(
            "outline",
            "Model the plain plate, at the drawing's size and position",
            modelled(MODEL, plate.design, plate.outline),
            outline(plate),
            outline(replace(plate, above=plate.below)),
        ),
        Stage(
            "motor-holes",
            "Choose the motor, and cut its central bore and four screw holes",
            modelled(MODEL, plate.design, plate.seat),
            seat(plate),
            seat(replace(plate, motor=motors[0])),
            needs=["outline"],
            answers=[plate.motor.name, f"{plate.circles[0][2]:g}"],
        ),
        Stage(
            "slots",
            "Cut the two belt-tensioning slots",
            modelled(MODEL, plate.design, plate.slots),
            slots(plate),
            slots(replace(plate, travel=plate.travel - plate.slot_width)),
            needs=["outline"],
        ),
        step.stage(
            "export",
            "Export the finished part as a STEP file, under the name that the request gives",
            needs=["motor-holes", "slots"],
        ),
    ]
    ticket = company.ticket(REQUEST.format(torque=torque, number=plate.number, drawing=DRAWING, tidy=TIDY))
    return Workflow(ticket, stages, [nothing_else_changed(stages)], gestures.SAVE, write_inputs=write_inputs)
