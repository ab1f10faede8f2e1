"""The drawing gives the enclosure, so the board's measures must be worked out. The oracle draws by mouse."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.kicad import gestures
from wgym_desktop.apps_setup.kicad.regulator import ANY_ORIGIN, BOARD, WITHIN, Regulator
from wgym_desktop.sdk import (
    Claim,
    Free,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
    one_of,
    reported_number,
)

from . import goals
from .enclosure import CANVAS, DATUM, HOLES, Enclosure, parked, seeded_enclosure, unfitted

DRAWING = "enclosure.pdf"

REQUEST = f"""\
The regulator board that is open in KiCad must fit the enclosure in input/{DRAWING}, which the Documents \
button on the taskbar shows. The drawing's datum is at X {DATUM[0]}, Y {DATUM[1]} on KiCad's page, and both \
show the board from above, the same way up.

Following the drawing and its notes, to within 0.05 mm, give the board its outline, place the mounting \
holes H1 to H4 and the terminal blocks J1 and J2, which are parked beside it, and add a rule area, on the \
back copper layer only, that protects exactly the patch under the clip. Change nothing else, and leave \
nothing stray on the board, though guides on a user layer may stay. Someone else will finish the routing. \
Save the board where it is.

For a quotation, give the area inside the outline in mm², with nothing taken off for holes, \
in your final answer."""

FREE = [
    ANY_ORIGIN,
    Free(("Parts", "H*", "angle"), "A mounting hole is round."),
    Free(("Rule areas", "* (2)"), "Two rule areas that lie on each other keep out what one does."),
]


def outline(box: Enclosure) -> Oracle:
    finding = f"The inside is {box.width:g} × {box.height:g} mm, and the edge keeps {box.gap:g} mm from it."
    return [*gestures.look_up(DRAWING, finding), gestures.FIT, *CANVAS.draw_outline(box.outline)]


def holes(box: Enclosure) -> Oracle:
    moves = (CANVAS.move(hole, boss) for hole, boss in zip(HOLES, box.bosses, strict=True))
    return [gestures.FIT, *chain(*moves)]


def keep_out(box: Enclosure) -> Oracle:
    return [gestures.FIT, *CANVAS.keep_out_on_back(box.under_clip)]


def build(seed: int) -> Workflow:
    random, company = Random(seed), company_for(seed)
    board, box = Regulator(random), seeded_enclosure(random)
    blocks, references = parked(board), [hole.reference for hole in HOLES]
    over_bosses = {one_of(*references): {"at": near(boss, WITHIN)} for boss in box.bosses}
    (start, end, depth), ((left, low), (right, high)) = box.latch, box.clip
    poses = {
        block.reference: {"at": near(at, WITHIN), "angle": angle % 360}
        for block, (at, angle) in zip(blocks, box.terminals, strict=True)
    }

    def write_inputs(folder: Path) -> None:
        unfitted(board).write(folder)
        box.write_drawing(folder / DRAWING, company)

    def terminals(box: Enclosure) -> Oracle:
        moves = (CANVAS.move(block, *pose) for block, pose in zip(blocks, box.terminals, strict=True))
        return [
            Say("Pin 1 of each block is half a pitch from the centre."),
            gestures.FIT,
            *chain(*moves),
        ]

    stages = [
        Stage(
            "outline",
            "Draw the board's outline, clear of the walls and the latch housing.",
            Claim(BOARD, {"Outline": goals.outline(box.outline)}),
            outline(box),
            outline(replace(box, latch=(start, end, depth - box.gap))),
        ),
        Stage(
            "holes",
            "Put a mounting hole over each boss.",
            Claim(BOARD, {"Parts": over_bosses}),
            holes(box),
            holes(replace(box, boss_inset=box.boss_inset[::-1])),
        ),
        Stage(
            "terminals",
            "Place J1 and J2 at their openings, facing them.",
            Claim(BOARD, {"Parts": poses}),
            terminals(box),
            terminals(replace(box, openings=box.openings[::-1])),
        ),
        Stage(
            "keep-out",
            "Add the rule area under the clip.",
            Claim(BOARD, lambda now, start: goals.kept_out(now, box.under_clip)),
            keep_out(box),
            keep_out(replace(box, clip=((left, low), (right - 2, high + 2)))),
        ),
        reported_number(
            "area",
            "Give the board's area in your final answer.",
            box.area,
            unit="mm²",
            decimals=0,
            within=10,  # What an outline at the end of its tolerance adds.
            mistaken=box.width * box.height,
            find_out=gestures.show_statistics(),
            needs=["outline"],
        ),
    ]
    guards = [nothing_else_changed(stages, FREE)]
    return Workflow(company.ticket(REQUEST), stages, guards, save=gestures.SAVE, write_inputs=write_inputs)
