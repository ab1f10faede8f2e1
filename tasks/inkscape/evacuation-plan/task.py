"""The nearest exit is closed, and the next is across the building's core, not at the corridor's far end."""

from functools import partial

from wgym_desktop.apps_setup.inkscape import gestures
from wgym_desktop.apps_setup.inkscape.gestures import DESELECT, Steps
from wgym_desktop.checkers.svg.exports import exported
from wgym_desktop.checkers.svg.goals import DARK, edited, of_objects, placed
from wgym_desktop.checkers.svg.objects import Line, Spot, touches
from wgym_desktop.sdk import (
    ANY,
    Free,
    Say,
    Stage,
    Workflow,
    like,
    near,
    nothing_else_changed,
    reported_number,
)

from .floor import HEADING, METRES_PER_MM, PLAN, SIGNS, TRAY, Floor, length
from .route import LAYER, PAGE, WITHIN, drawn, styled

REQUEST = """\
One of our rooms needs a new evacuation plan, by the rules in input/fire-safety.pdf, which the Documents \
button on the taskbar shows. In input/plan.svg, which is open in Inkscape, draw the route on a new layer \
named Escape route, and put the signs from beside the page in their places, at the size they have. The \
route and the signs must be right to within 3 mm on the page. Replace the heading "Room name" with just \
the name of that room.

Leave the floor plan as it is, add nothing else to the page, and save the drawing in place. Export the \
finished page at 200 dpi as output/plan.png. In your final answer, give the length of the route in the real \
building, in metres, to within 1.5 m."""

PICTURE = "output/plan.png"
FREE = [
    Free(
        ("Objects", "*"),
        "It is beside the page.",
        lambda now, before, _: not (touches(now, PAGE) or touches(before, PAGE)),
    ),
    Free(("Objects", "*", "covered"), "Signs lie on the plan.", lambda share, *_: (share or 0) < 90),
]


def build(seed: int) -> Workflow:
    floor, view = Floor(seed), PLAN.view
    way, places = floor.way, floor.sign_places
    metres = length(way) * METRES_PER_MM
    doorway = (way[0][0], (way[0][1] + 2 * way[1][1]) / 3)

    def draw(line: Line) -> Steps:
        finding = f"The plan is for {floor.room}, and Exit {floor.closed} is closed."
        return [
            *gestures.look_up(floor.memo, finding),
            Say("On a new layer, draw the way through the nearer passage to the other corridor's exit."),
            *gestures.new_layer(LAYER),
            *gestures.draw_path(view, line),
            DESELECT,
        ]

    def style(width: float) -> Steps:
        stroke = [*gestures.set_stroke(floor.colour, width), *gestures.end_with_arrow()]
        return [
            Say("Set the route's stroke and arrowhead."),
            gestures.click(view, doorway),
            *stroke,
            DESELECT,
        ]

    def place(signs: dict[str, Spot]) -> Steps:
        drags = [gestures.move(view, TRAY[name], spot) for name, spot in signs.items()]
        return [
            Say("Drag in the signs: CO2 for electrical equipment, wet chemical for fat."),
            *drags,
            DESELECT,
        ]

    def head(room: str) -> Steps:
        return [Say("Put the room's name in the heading."), *gestures.retype(view, HEADING, room)]

    def export(dpi: int) -> Steps:
        return [Say("Export the page."), *gestures.export(PICTURE, "Page", dpi)]

    with_water = {name.replace("Wet chemical", "Water"): spot for name, spot in places.items()}
    heading = edited("Heading", within=6, text=like(floor.room), fill=DARK, size=near(7, 4), font=ANY)
    stages = [
        Stage(
            "route",
            f"Draw the route on a new layer named {LAYER}, to within 3 mm.",
            of_objects(PLAN.file, partial(drawn, way)),
            oracle=draw(way),
            slip=draw([*way[:2], floor.exits[floor.closed]]),
        ),
        Stage(
            "style",
            "Give the route the colour, width and arrowhead that the rules ask for.",
            of_objects(PLAN.file, partial(styled, floor)),
            oracle=style(floor.width),
            slip=style(floor.width + 1),
            needs=["route"],
            answers=[floor.colour],
        ),
        Stage(
            "signs",
            "Put the signs in their places, to within 3 mm and at the size they have.",
            of_objects(PLAN.file, *(placed(name, places.get(name), within=WITHIN) for name in SIGNS)),
            oracle=place(places),
            slip=place(with_water),
        ),
        Stage(
            "heading",
            'Replace the heading "Room name" with just the name of the room where the plan hangs.',
            of_objects(PLAN.file, heading),
            oracle=head(floor.room),
            slip=head(floor.first_aid),
            answers=[floor.room],
        ),
        reported_number(
            "length",
            "In your final answer, give the route's real length in metres, to within 1.5 m.",
            metres,
            unit="metres",
            decimals=1,
            within=1.5,
            mistaken=metres / 2,
            find_out=[Say("Measure each leg, and scale the sum by 200."), *gestures.measure(view, way)],
            needs=["route"],
        ),
        Stage(
            "export",
            f"Export the finished page at 200 dpi as {PICTURE}.",
            exported(PICTURE, PLAN.file, PAGE, 200),
            oracle=export(200),
            slip=export(100),
            needs=["style", "signs"],
        ),
    ]
    rest = "Leave the floor plan as it is, and add nothing else to the page."
    return Workflow(
        floor.company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, FREE, wording=rest)],
        save=gestures.SAVE,
        write_inputs=PLAN.inputs(floor.layers, floor.memo, floor.company),
    )
