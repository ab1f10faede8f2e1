"""A spreadsheet drives a bracket. Of two change orders, the approved one is applied, logged and released."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.freecad import design, gestures
from wgym_desktop.apps_setup.freecad.clearances import CLEARANCES
from wgym_desktop.checkers.freecad.surfaces import named
from wgym_desktop.sdk import (
    AllOf,
    Claim,
    FactPath,
    Facts,
    Free,
    Goal,
    Guard,
    Oracle,
    Result,
    Say,
    Snapshot,
    Work,
    Workflow,
    company_for,
    like,
    near,
    nothing_else_changed,
    only,
    passed,
    write,
    wrong,
)

from .change import COLUMNS, Bracket, Change, Revision, seeded_change

MODEL, ORDERS = "input/bracket.FCStd", "orders.pdf"

REQUEST = """\
Sensor bracket {part} is open in FreeCAD, and two change orders for it have been decided. They are in \
input/{orders} with the tables that they need; the Documents button on the taskbar shows it. Please bring \
the bracket up to date with the order that was approved. Its Parameters spreadsheet must go on driving the \
model, and whatever the order does not change must stay as it is.

The change is the bracket's next revision, so it needs a new row in the Revisions spreadsheet, filled in \
like the earlier ones, which stay as they are. The supplier needs the revised bracket alone as a STEP \
file, /home/user/Desktop/output/{part}-X.step, with the new revision's letter in place of X. Leave no \
STEP file there under another revision's letter. Save the document where it is, with the bracket showing, \
{tidy}."""


def _ties_no_kept_size(path: FactPath, now: Facts, before: Facts) -> bool:
    """A size that stays may be typed again, but may not start to follow another cell."""
    new, old = (each.get("Sheets", {}).get("Parameters", {}).get(path[2], {}) for each in (now, before))
    names_a_cell = re.search(r"\b(?![cm]?m\b)[A-Za-z]", new.get("mm formula", ""))
    return new.get("mm") != old.get("mm") or not names_a_cell


FREE = [
    Free(
        ("Sheets", "Parameters", "*", "mm formula"),
        "A size may be entered as a sum.",
        where=_ties_no_kept_size,
    ),
    Free(("Objects", "Bracket", "Label*"), "The body gives its name to the part in the STEP file."),
]
_PARAMETERS_ROW, _REVISIONS_ROW, _BRACKET_ROW = 1, 2, 3
"""In the tree."""
_COLUMN_A, _VALUE_COLUMN = 355, 540


def resized(sizes: Sequence[str], new: Bracket, misread: Bracket) -> Work:
    """`sizes` are in the sheet's order."""

    def play(entered: Bracket) -> Oracle:
        steps = [*gestures.SHOW_TREE, *gestures.open_sheet("Parameters", _PARAMETERS_ROW)]
        selected = None
        for size in sizes:
            row, value = list(vars(new)).index(size) + 2, f"{getattr(entered, size):g}"
            steps += [Say(f"In column B, set {size} to {value}.")]
            steps += [gestures.select_cell(_VALUE_COLUMN, row)] * (row != selected) + [write(f"{value}\n")]
            selected = row + 1
        return steps

    rows = {size: {"mm": near(getattr(new, size), 0.004)} for size in sizes}
    return Work(Claim(MODEL, {"Sheets": {"Parameters": rows}}), play(new), play(misread))


def logged(history: Sequence[Revision], entry: Revision, misread: Revision) -> Work:
    """The stages that it needs leave the tree showing."""

    def play(entered: Revision) -> Oracle:
        return [
            *gestures.open_sheet("Revisions", _REVISIONS_ROW),
            Say("Click column A of the first free row. Enter the next letter, and the order's details."),
            gestures.select_cell(_COLUMN_A, len(history) + 2),
            write("\t".join(entered) + "\n"),
        ]

    row = dict(zip(COLUMNS, map(like, entry[1:]), strict=True)) | {"follows": history[-1].letter}
    claim = Claim(MODEL, {"Sheets": {"Revisions": {like(entry.letter): row}}})
    return Work(claim, play(entry), play(misread))


def released(change: Change) -> Work:
    """A first attempt that is left under another letter could be made as that revision."""
    letter = change.revision.letter
    step, misnamed = (f"output/{change.part}-{each}.step" for each in (letter, change.history[-1].letter))

    def under_one_letter(now: Snapshot, start: Snapshot) -> Result:
        for file in sorted(now.folder.glob(f"output/{change.part}-[!{letter}{letter.lower()}X].st*p")):
            return wrong("output", expected=f"a STEP file of revision {letter} alone", found=file.name)
        return passed()

    export = design.exported(step, change.new.design, tree_row=_BRACKET_ROW, misnamed=misnamed)
    return Work(AllOf(export.check, under_one_letter), export.oracle, export.slip)


def as_its_parameters_say(now: Facts, old: Bracket) -> Goal:
    """Whether those are right is for the stages, and for the closed world."""
    rows = now.get("Sheets", {}).get("Parameters", {})
    entered = {size: rows.get(size, {}).get("mm") for size in vars(old)}
    shape = replace(old, **{size: mm for size, mm in entered.items() if isinstance(mm, int | float)}).design
    return {"Solid": {"Faces": only(named(design.surfaces(shape))), "volume": design.volume(shape)}}


def build(seed: int) -> Workflow:
    company, change = company_for(seed), seeded_change(seed)
    old, new, order, revision = change.old, change.new, change.approved, change.revision
    sensor = order.sensor

    def write_inputs(folder: Path) -> None:
        change.write_model(folder / Path(MODEL).name)
        change.write_orders(folder / ORDERS, company)

    section = resized(
        ["width", "thickness", "wall_height"],
        new,
        misread=replace(new, thickness=change.rejected.applied_to(old).thickness),
    )
    holes = resized(
        ["foot_hole", "foot_edge", "wall_hole", "wall_pitch"],
        new,
        misread=replace(new, wall_hole=CLEARANCES[sensor.screw].normal),
    )
    stages = [
        section.stage(
            "section",
            "Give the bracket the width, height and thickness that the approved order calls for",
            reading=gestures.look_up(
                Page(ORDERS, 1, of=2),
                f"{order.number} is the approved one. Its {order.load} N needs {new.thickness:g} mm angle.",
            ),
        ),
        holes.stage(
            "holes",
            "Change the holes in the foot and in the wall as the approved order asks",
            reading=gestures.look_up(
                Page(ORDERS, 2, of=2),
                f"The {sensor.name} takes M{sensor.screw} screws, {sensor.pitch} mm apart. A close fit is"
                f" {new.wall_hole:g} mm, and a normal fit for the foot's M{order.bolt} is"
                f" {new.foot_hole:g} mm.",
            ),
            answers=[f"{new.wall_hole:g}"],
        ),
        logged(change.history, revision, revision._replace(order=change.rejected.number)).stage(
            "revision",
            "Record the change as the next revision in the Revisions spreadsheet",
            needs=["section", "holes"],
            answers=revision[1:3],
        ),
        released(change).stage(
            "export",
            "Export the finished part as a STEP file, under the name that the request gives",
            needs=["section", "holes"],
        ),
    ]
    driven = Claim(MODEL, lambda now, start: as_its_parameters_say(now, old))
    guards = [
        Guard("shape", "The bracket shows, with the sizes that its spreadsheet gives", driven),
        nothing_else_changed(stages, FREE, claims=[driven]),
    ]
    request = REQUEST.format(part=change.part, orders=ORDERS, tidy=design.TIDY)
    return Workflow(company.ticket(request), stages, guards, save=gestures.SAVE, write_inputs=write_inputs)
