"""The flat pattern of a bracket, in which every position follows from the bend allowance."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.librecad import drawing
from wgym_desktop.apps_setup.librecad.gestures import MAIN, SAVE, choose, commands, look_up, on_layer, pick
from wgym_desktop.apps_setup.librecad.goals import Span, dimensions, shape
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.dxf.strokes import Arc, Line, Stroke
from wgym_desktop.sdk import (
    Claim,
    Expect,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    one_of,
    press,
    write,
)

from .scenario import FRAME, SHEET, SPECIFICATION, TITLE_BLOCK, Bracket

WITHIN = 0.05
UP, DOWN = "BEND-UP", "BEND-DOWN"

REQUEST = f"""\
The sheet for a bracket's flat pattern, {SHEET}, is open in LibreCAD, and its title block names the stock. \
The formed part and our bend data are in input/{SPECIFICATION}, which the Documents button on the taskbar \
shows. Please develop the blank at full size, to {WITHIN} mm, as seen from above the top. The left foot is \
at the left, the front lies along the X axis, and the lower left corner, before it is rounded, is at 0,0.

- The outline goes on CUT-OUTER, and the holes and the slot on CUT-INNER.
- Add two layers: {UP}, Red with the line type Dash, and {DOWN}, Cyan with Dash Dot. Draw the middle of each \
bend as a line from edge to edge, on {UP} if the metal beside it folds towards the viewer, else on {DOWN}.
- On DIMENSIONS, give six dimensions: the blank's two overall sizes, and the distance of each bend line \
from the left edge. They stand inside the sheet's border, clear of the blank and the title block, none over \
another, and show their measured values and no other text.

Everything takes its pen from its layer. The laser cuts all that it finds, so leave no construction lines \
and nothing drawn twice. Change nothing else, and save the file in place."""


def drawn(strokes: Sequence[Stroke]) -> Oracle:
    steps, tool = [], ""
    for each in strokes:
        entries: list[str | float | complex]
        if isinstance(each, Line):
            entries = ["line", *each]
        elif isinstance(each, Arc) and each.sweep == 360:
            entries = ["circle", each.centre, each.radius]
        else:
            entries = ["arc", each.at(0), each.at(0.5), each.at(1)]
        # The tools for arcs and circles start afresh by themselves.
        steps.append(commands(*entries[entries[0] == tool != "line" :]))
        tool = str(entries[0])
    return steps


def blank(part: Bracket) -> Stage:
    """The slip adds up the outside sizes, and deducts nothing for the bends."""

    def play(length: float) -> Oracle:
        edges = part.edges(length)
        steps: list[OracleStep] = [
            commands("line", *(each.start for each in edges), "close"),
            commands("zoomauto", "fillet", "radius", part.corner),
        ]
        inner = drawing.rectangle(1 + 1j, complex(length - 1, part.depth - 1))
        for one, other in zip(inner, [*inner[1:], inner[0]], strict=True):
            steps += [pick(one.at(0.75), FRAME), pick(other.at(0.25), FRAME)]
        finding = f"Each bend takes {part.allowance:.3f} mm, and so the blank is {length:.3f} mm long."
        return [*look_up(SPECIFICATION, finding), *on_layer("CUT-OUTER", steps)]

    goal = shape("the blank's outline", part.blank(), WITHIN, before=part.edges(part.length))
    return Stage(
        "outline",
        "Draw the blank's outline, with its rounded corners.",
        Claim(SHEET, {"Geometry": {"CUT-OUTER": goal}}),
        oracle=play(part.length),
        slip=play(part.overall + 2 * part.height),
        answers=[f"{part.length:.3f}"],
    )


def holes(part: Bracket) -> Stage:
    """The slip measures the wall's hole from the bend line."""
    wanted = part.holes(part.cable_x)
    return Stage(
        "holes",
        "Draw the slot and the holes.",
        Claim(SHEET, {"Geometry": {"CUT-INNER": shape("the slot and six holes", wanted, WITHIN)}}),
        oracle=on_layer("CUT-INNER", [Say("The wall's hole lies beyond the first bend."), *drawn(wanted)]),
        slip=on_layer("CUT-INNER", drawn(part.holes(part.bends[0].start.real + part.cable_height))),
    )


def bend_layers() -> Stage:
    def add(name: str, colour: str, line_type: str) -> Oracle:
        pen = [*choose("Black / White", colour), *choose("Continuous", line_type)]
        return [press("ctrl+l"), Expect("Layer Settings"), write(name), *pen, button("OK"), MAIN]

    def layer(colour: int, rgb: str, pattern: str) -> dict[str, object]:
        sizes = one_of(*(pattern + size for size in ("", "tiny", "2", "x2")))
        switches = dict.fromkeys(("hidden", "not printed", "construction"))
        return {"colour": one_of(colour, rgb), "line type": sizes, **switches}

    goal = {UP: layer(drawing.RED, "#ff0000", "dashed"), DOWN: layer(drawing.CYAN, "#00ffff", "dashdot")}
    first = [Say("Add the two layers."), *add(UP, "Red", "Dash")]
    return Stage(
        "layers",
        f"Add the layers {UP} and {DOWN}.",
        Claim(SHEET, {"Layers": goal}),
        oracle=[*first, *add(DOWN, "Cyan", "Dash Dot")],
        slip=[*first, *add(DOWN, "Cyan", "Dash")],
    )


def bend_lines(part: Bracket) -> Stage:
    def play(up: Sequence[Line], down: Sequence[Line]) -> Oracle:
        reason = Say("The walls fold away from the viewer, and the feet back again.")
        return [reason, *on_layer(UP, drawn(up)), *on_layer(DOWN, drawn(down))]

    feet, top = part.bends[::3], part.bends[1:3]
    goal = {UP: shape("the bends at the feet", feet, WITHIN), DOWN: shape("those at the top", top, WITHIN)}
    return Stage(
        "bends",
        "Draw the four bend lines, each on the layer for its direction.",
        Claim(SHEET, {"Geometry": goal}),
        oracle=play(feet, top),
        slip=play(top, feet),
        needs=["layers"],
    )


def dimensioning(part: Bracket) -> Stage:
    """The slip makes a chain, from each line to the next."""
    front, right, back, left = part.edges(part.length)
    places = [each.start.real for each in (*part.bends, right)]

    def play(origins: Sequence[float]) -> Oracle:
        steps = [commands("dimvertical", front.start, back.end, -15 + 0j), commands("dimhorizontal")]
        for row, (origin, x) in enumerate(zip(origins, places, strict=True), 1):
            steps.append(commands(complex(origin), complex(x), complex(x, -10 * row)))
        return on_layer("DIMENSIONS", steps)

    spans = [Span(front, back, part.depth), *(Span(left, part.across(x), x) for x in places)]
    what = "the two overall sizes, and each bend line from the left edge"
    areas = [("the blank", Line(front.start, back.start)), ("the title block", TITLE_BLOCK)]
    goal = dimensions(what, spans, 2 * WITHIN, FRAME, clear_of=areas)
    return Stage(
        "dimensions",
        "Dimension the blank and its bend lines.",
        Claim(SHEET, {"Dimensions": {"DIMENSIONS": goal}}),
        oracle=play([0] * len(places)),
        slip=play([0, *places[:-1]]),
        needs=["outline", "bends"],
    )


def build(seed: int) -> Workflow:
    owner, part = company_for(seed), Bracket(Random(seed))

    def write_inputs(folder: Path) -> None:
        part.sheet().write(folder)
        part.specification().write(folder, owner)

    stages = [blank(part), holes(part), bend_layers(), bend_lines(part), dimensioning(part)]
    return Workflow(owner.ticket(REQUEST), stages, [nothing_else_changed(stages)], SAVE, write_inputs)
