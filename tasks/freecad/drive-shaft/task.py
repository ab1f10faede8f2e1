"""A stepped shaft from its drawing, with a keyway from a table. The oracle uses the Part workbench."""

from dataclasses import replace
from pathlib import Path

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.freecad import gestures
from wgym_desktop.apps_setup.freecad.design import TIDY, modelled
from wgym_desktop.apps_setup.freecad.document import write_document
from wgym_desktop.sdk import Oracle, Say, Stage, Workflow, company_for, nothing_else_changed, reported_number

from .shaft import DENSITIES, Shaft, seeded_shaft, write_drawing

MODEL, DRAWING = "input/shaft.FCStd", "drawing.pdf"

REQUEST = """\
We have only a drawing of drive shaft {number}, and purchasing needs a solid model and a mass for a quote. \
The drawing and its tables are in input/{drawing}; the Documents button on the taskbar shows it. Please \
model the shaft, with its bore and keyway, in the empty document that is open in FreeCAD, at exactly the \
sizes and in the position that the drawing gives. It must be a single solid with no other holes, chamfers or \
cuts. Save the document where it is, with the shaft showing, {tidy}.

Report the finished shaft's mass in the drawing's material, in grams to within 0.5 g."""


def turn(shaft: Shaft) -> Oracle:
    sizes = ", ".join(f"Ø{diameter:g} to Z = {end:g}" for diameter, _, end in shaft.sections)
    return [
        *gestures.look_up(Page(DRAWING, 1, of=2), f"Adding up the lengths, the sections are {sizes}."),
        *gestures.switch_workbench("Part"),
        *gestures.create_cylinders(shaft.sections),
        *gestures.SHOW_TREE,
        *gestures.combine("Union", len(shaft.sections)),
    ]


def bore(shaft: Shaft) -> Oracle:
    return [
        Say(f"The drawing's notes give the bore: Ø{shaft.bore_diameter:g}, {shaft.bore_depth:g} deep."),
        *gestures.create_cylinders([(shaft.bore_diameter, 0, shaft.bore_depth)]),
        *gestures.combine("Cut", 2),
    ]


def mill(shaft: Shaft) -> Oracle:
    diameter, width, depth = shaft.diameters[-1], shaft.key.width, shaft.key.shaft_depth
    return [
        *gestures.look_up(
            Page(DRAWING, 2, of=2),
            f"At Ø{diameter:g} the keyway is {width} wide and {depth:g} deep: cut it with a box that stands"
            f" proud of the shaft. {shaft.material} weighs {DENSITIES[shaft.material]} g/cm³.",
        ),
        *gestures.create_box(
            (width, depth + 1, shaft.keyway_length),
            (-width / 2, diameter / 2 - depth, shaft.length - shaft.keyway_length),
        ),
        *gestures.combine("Cut", 2),
    ]


def build(seed: int) -> Workflow:
    company, shaft = company_for(seed), seeded_shaft(seed)
    journal, collar, *rest = shaft.diameters

    def write_inputs(folder: Path) -> None:
        write_document(folder / Path(MODEL).name)
        write_drawing(folder / DRAWING, shaft, company)

    profile = Stage(
        "profile",
        "Model the shaft's turned profile as one solid",
        modelled(MODEL, shaft.design, shaft.blank),
        turn(shaft),
        turn(replace(shaft, diameters=(journal, collar + 2, *rest))),
    )
    bored = Stage(
        "bore",
        "Cut the bore in the end of the shaft",
        modelled(MODEL, shaft.design, shaft.bore),
        bore(shaft),
        bore(replace(shaft, bore_diameter=shaft.bore_diameter / 2)),
        needs=["profile"],
    )
    keyway = Stage(
        "keyway",
        "Cut the keyway, at the width and depth that the table gives",
        modelled(MODEL, shaft.design, shaft.keyway),
        mill(shaft),
        mill(replace(shaft, keyway_length=shaft.keyway_length - 5)),
        needs=["profile"],
    )
    mass = reported_number(
        "mass",
        "Report the finished shaft's mass in grams",
        shaft.grams,
        unit="grams",
        decimals=1,
        within=0.5,
        mistaken=shaft.volume / 1000,  # What FreeCAD calls the mass assumes a density of 1.
        find_out=gestures.show_volume(f"The volume is {shaft.volume:.0f} mm³. Multiply it by the density."),
        needs=["bore", "keyway"],
    )
    stages = [profile, bored, keyway, mass]
    ticket = company.ticket(REQUEST.format(number=shaft.number, drawing=DRAWING, tidy=TIDY))
    return Workflow(ticket, stages, [nothing_else_changed(stages)], gestures.SAVE, write_inputs=write_inputs)
