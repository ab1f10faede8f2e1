"""The claims and stages that SAGA's workflows share."""

import re
from collections.abc import Collection, Iterator, Sequence

from wgym_desktop.apps_setup.saga import gestures
from wgym_desktop.apps_setup.saga.project import SUFFIX, Cells
from wgym_desktop.checkers.saga_grid import GridSystem
from wgym_desktop.sdk import Check, Claim, Facts, Free, Goal, Oracle, Stage, faultless, only, reported_number

DELIVERY = (
    "The folder output is /home/user/Desktop/output. Save each grid there in SAGA's compressed format, on "
    "the grid system of the inputs, which is in metres, and give it no coordinate system, as they have none. "
    "Leave the input files as they are. If you save the project, keep the input grids in it, unchanged."
)

_OTHER_UNIT = re.compile(r"(?i)\b(ft|feet|foot|inch|yd|yards|[mck]m\b|(milli|centi|kilo)met|rad|per ?cent)|%")
"""The tickets ask only for metres, degrees and plain numbers."""

FREE = (
    Free(("Data", "*"), "A project that is saved lists the results too.", new=True),
    *(
        Free((part,), "A result is known by its file's name, and judged by its cells.", file="output/*")
        for part in ("name", "description", "zero is no data")
    ),
    Free(
        ("unit",),
        "A result may name its unit, but not another.",
        file="output/*",
        when=lambda now, *_: not _OTHER_UNIT.search(now or ""),
    ),
)


def output(name: str) -> str:
    return f"output/{name}{SUFFIX}"


def holds(
    file: str,
    system: GridSystem,
    cells: Cells,
    *,
    within: float = 0,
    period: float | None = None,
    either: Collection[int] = (),
) -> Claim:
    """Values repeat after `period`, as bearings do. The cells in `either` are too close to call."""

    def agree(expected: float | None, found: float | None, blanks_zero: bool) -> bool:
        if expected is None or found is None:
            return expected is found or (blanks_zero and expected == 0)
        gap = abs(found - expected)
        return (min(gap % period, -gap % period) if period else gap) <= within

    def goal(now: Facts, start: Facts) -> Goal:
        blanks_zero = "zero is no data" in now  # SAGA's default for a grid of bits or bytes.

        def faults(rows: Facts) -> Iterator[str]:
            found = [value for row in rows.values() for value in row]
            pairs = enumerate(zip(cells, found, strict=True))
            if off := [at for at, pair in pairs if at not in either and not agree(*pair, blanks_zero)]:
                row, column = divmod(first := off[0], system.columns)
                place = f"{system.easting(column)}, {system.northing(row)}"
                value, right = _shown(found[first]), _shown(cells[first])
                yield f"{len(off):,} that differ, such as {value} for {right} at {place}"

        expected = f"{len(cells):,} right values" + f" ± {within:g}" * bool(within)
        return {"System": only(vars(system), 0.001), "Rows": faultless(expected, faults)}

    return Claim(file, goal)


def _shown(value: float | None) -> str:
    return "no data" if value is None else f"{value:.6g}"


def calculated(
    name: str,
    wording: str,
    check: Check,
    *,
    formula: str,
    slip: str,
    makes: int,
    first: bool = False,
    look_up: Oracle = (),
    needs: Sequence[str] = (),
) -> Stage:
    """A grid from the calculator, saved under the stage's name. `first` says that it has not yet been run."""
    right, slipped = (
        [*look_up, *gestures.calculate(each, makes=makes, again=not first), *gestures.save_as(makes, name)]
        for each in (formula, slip)
    )
    return Stage(name, wording, check, oracle=right, slip=slipped, needs=needs)


def reported_area(wording: str, system: GridSystem, mask: Sequence[bool], *, needs: Sequence[str]) -> Stage:
    hectares = sum(mask) * system.cell**2 / 10_000
    return reported_number(
        "area",
        wording,
        hectares,
        unit="hectares",
        decimals=2,
        within=round(hectares / 100, 3),
        mistaken=sum(mask),
        find_out=gestures.describe("Multiply the mean by the number of cells, and by a cell's area."),
        needs=needs,
    )
