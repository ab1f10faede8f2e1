"""Any layout that keeps its distances passes. The rail fits only once it is turned."""

from collections.abc import Mapping

from wgym_desktop.apps_setup.inkscape import gestures
from wgym_desktop.apps_setup.inkscape.artwork import around
from wgym_desktop.apps_setup.inkscape.gestures import DESELECT, Steps
from wgym_desktop.checkers.svg.goals import of_objects, scraps_beside
from wgym_desktop.checkers.svg.objects import Line, Spot
from wgym_desktop.sdk import Claim, Free, OracleStep, Say, Stage, Workflow, nothing_else_changed, press

from .cutting import Job
from .stand import PAGE, SHEET, Part, Stand

REQUEST = """\
We want to laser-cut a display stand from one offcut of plywood, by input/job-card.pdf, which the \
Documents button on the taskbar shows. In input/stand.svg, which is open in Inkscape, the page is the \
offcut and the parts lie around it. Add the window, with its size right to 0.05 mm and its place to 0.5 \
mm. Lay out the whole cut list on the offcut, with no parts left over, and make every outline and hole a \
line that the laser will cut.

Do not otherwise alter the parts, the page or what is drawn on the Offcut layer, add nothing else to the \
page, and save the drawing in place. The cutter needs a copy of the finished page as output/cut.svg, in \
which only the cut lines show."""

CUT_FILE = "output/cut.svg"
FREE = [
    scraps_beside(PAGE),
    Free(("Objects", "*", "hidden"), "The Offcut layer may stay hidden. A hidden part is not counted."),
    Free(("Objects", "*", "covered"), "Parts hide what they lie on until they lose their fill."),
]


def build(seed: int) -> Workflow:
    stand, view = Stand(seed), SHEET.view
    job, front = Job(stand), stand.front

    def select(part: Part, *modifiers: str) -> OracleStep:
        return gestures.click(view, part.held_at(part.middle), *modifiers)

    def cut_window(size: Spot) -> Steps:
        edges = around(front.middle, *size)
        return [
            *gestures.look_up(stand.memo, f"Less the kerf, the window is {size[0]} x {size[1]} mm."),
            Say("Draw it on the Front, set its exact size, and subtract it."),
            *gestures.draw_rectangle(view, edges),
            *gestures.set_bounds(edges),
            select(front, "shift"),
            press("ctrl+minus"),
            DESELECT,
        ]

    def duplicate(counts: Mapping[str, int]) -> Steps:
        steps: Steps = [Say("Duplicate the parts that the cut list has several of.")]
        for part in (stand.side, stand.foot):
            steps += [select(part), *[gestures.DUPLICATE] * (counts[part.name] - 1)]
        return [*steps, DESELECT]

    def nest(layout: Mapping[str, Line]) -> Steps:
        drags = [
            gestures.move(view, part.held_at(part.middle), part.held_at(spot))
            for part in stand.parts
            for spot in layout[part.name]
        ]
        say = Say("The Rail is too tall for the offcut, so turn it.")
        turn = [say, select(stand.rail), gestures.TURN_CLOCKWISE]
        return [*turn, Say("Drag the parts into rows, clear of the knot."), *drags, DESELECT]

    def style(width: float) -> Steps:
        lines = [gestures.NO_FILL, *gestures.set_stroke(stand.colour, width)]
        return [Say("Make every part a cut line."), press("ctrl+a"), *lines, DESELECT]

    export = [Say("Export the page."), *gestures.export(CUT_FILE, "Page")]
    on_knot = stand.layout | {"Foot": [stand.knot, *stand.layout["Foot"][1:]]}
    stages = [
        Stage(
            "window",
            "Add the window to the Front, with its size right to 0.05 mm and its place to 0.5 mm.",
            of_objects(SHEET.file, job.opened),
            oracle=cut_window(stand.window),
            slip=cut_window(stand.display),
            answers=[f"{side:g}" for side in stand.window],
        ),
        Stage(
            "copies",
            "Make as many of each part as the cut list has.",
            of_objects(SHEET.file, job.counted),
            oracle=duplicate(stand.counts),
            slip=duplicate({**stand.counts, "Side": 3}),
        ),
        Stage(
            "layout",
            "Lay all the parts out on the offcut, at the distances that the job card asks for.",
            of_objects(SHEET.file, job.nested),
            oracle=nest(stand.layout),
            slip=nest(on_knot),
            needs=["copies"],
        ),
        Stage(
            "cut-lines",
            "Make every outline and hole a line that the laser will cut.",
            of_objects(SHEET.file, job.styled),
            oracle=style(stand.width),
            slip=style(1),
        ),
        Stage(
            "cut-file",
            f"Make a copy of the page as {CUT_FILE}, in which only the cut lines show.",
            Claim(CUT_FILE, job.copied, using=[SHEET.file]),
            oracle=[Say("Hide the Offcut layer."), *gestures.hide_lower_layer(), *export],
            slip=export,
            needs=["window", "layout", "cut-lines"],
        ),
    ]
    rest = "Do not otherwise alter the parts, the page or the Offcut layer, and add nothing else to the page."
    return Workflow(
        stand.company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, FREE, wording=rest)],
        save=gestures.SAVE,
        write_inputs=SHEET.inputs(stand.layers, stand.memo, stand.company),
    )
