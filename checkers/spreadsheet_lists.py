"""Checks of lists in a workbook. Columns are found by heading and rows by key, and only values count."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from wgym_desktop.checkers.spreadsheet import Grid, Value, folded, read_workbook
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Row = dict[str, Value]
"""By folded heading."""

_TOTAL = re.compile(r"(grand )?totals?\b")


@dataclass(frozen=True)
class Listing:
    """The rows of a sheet below the heading `key`, whose column names them."""

    file: str
    sheet: str
    key: str

    def rows(self, snapshot: Snapshot) -> list[tuple[str, Row]]:
        """Each with its folded key. A row of totals is not one of them."""
        sheets = {folded(name): each.grid for name, each in read_workbook(snapshot, self.file).items()}
        if folded(self.sheet) not in sheets:
            raise Conclusive(wrong(self.file, expected=f"a sheet {self.sheet}", found=", ".join(sheets)))
        rows = keyed_rows(sheets[folded(self.sheet)], self.key)
        if rows is None:
            raise Conclusive(wrong(self.sheet, expected=f"a column headed {self.key}", found="none"))
        return [(key, row) for key, row in rows if not _TOTAL.match(key)]

    def keys(self, snapshot: Snapshot) -> list[str]:
        return [key for key, _ in self.rows(snapshot)]

    def column(self, snapshot: Snapshot, heading: str) -> dict[str, list[Value]]:
        """By folded key, with a value for each row that has it."""
        values: dict[str, list[Value]] = {}
        for key, row in self.rows(snapshot):
            values.setdefault(key, []).append(row.get(folded(heading)))
        return values


def keyed_rows(grid: Grid, key: str) -> list[tuple[str, Row]] | None:
    """None if nothing is headed `key`. Of two columns with one heading, the left counts."""
    top = next((place for place, row in enumerate(grid) if folded(key) in map(folded, row)), None)
    if top is None:
        return None
    headings = [folded(heading) for heading in grid[top]]
    columns = {heading: headings.index(heading) for heading in headings}
    rows = [{name: row[at] for name, at in columns.items() if at < len(row)} for row in grid[top + 1 :]]
    return [(folded(row[folded(key)]), row) for row in rows if row.get(folded(key)) is not None]


def same(found: Value, expected: Value, within: float = 0) -> bool:
    if isinstance(expected, int | float):
        return isinstance(found, int | float) and abs(found - expected) <= within + 1e-9
    return folded(found) == folded(expected)


def shown(value: Value) -> str:
    if isinstance(value, int | float):
        return f"{value:,.4f}".rstrip("0").rstrip(".")
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes")
    return "an empty cell" if value is None else repr(value)


def column_filled(
    listing: Listing, heading: str, expected: Mapping[str, Value], *, within: float, may_drop: bool = False
) -> Check:
    """An empty cell does for a zero. With `may_drop`, only the rows that remain are judged."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        column, before = listing.column(now, heading), listing.column(start, heading)
        judged = [key for key in expected if folded(key) in column or not may_drop] or list(expected)
        undone = None
        for key in judged:
            subject, wanted = f"{listing.sheet}, {heading} of {key}", expected[key]
            for found in column.get(folded(key), [None]):
                if same(found, wanted, within) or (found is None and wanted == 0):
                    continue
                if found is not None and found not in before.get(folded(key), []):
                    return wrong(subject, expected=shown(wanted), found=shown(found))
                undone = undone or missing(subject, expected=shown(wanted), found=shown(found))
        return undone or passed()

    return check


def rows_counted(listing: Listing, expected: Mapping[str, int]) -> Check:
    """How many rows with each key must remain after a clean-up."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        counts, before = Counter(listing.keys(now)), Counter(listing.keys(start))
        undone = None
        for key, wanted in expected.items():
            subject, found = f"{listing.sheet}, rows for {key}", counts[folded(key)]
            if not wanted <= found <= before[folded(key)]:
                return wrong(subject, expected=wanted, found=found)
            if found != wanted:
                undone = undone or missing(subject, expected=wanted, found=found)
        return undone or passed()

    return check


def rows_kept(
    listing: Listing,
    *,
    may_drop: Collection[str] = (),
    may_edit: Collection[str] = (),
) -> Check:
    """A guard: each row holds what it held, in any order, and none is new. Empty cells may be filled.

    Rows whose keys are in `may_edit` may be changed or added.
    """

    def check(now: Snapshot, start: Snapshot) -> Result:
        free, optional = set(map(folded, may_edit)), set(map(folded, may_drop))
        before, counts, allowed = (
            dict(listing.rows(start)),
            Counter(listing.keys(now)),
            Counter(listing.keys(start)),
        )
        for key, row in listing.rows(now):
            subject = f"{listing.sheet}, row {row[folded(listing.key)]}"
            if counts[key] > (most := allowed[key] or int(key in free)):
                return wrong(subject, expected=f"at most {most} of it", found=counts[key])
            for heading, value in ({} if key in free else before[key]).items():
                if value is not None and not same(row.get(heading), value):
                    return wrong(
                        f"{subject}, {heading}", expected=shown(value), found=shown(row.get(heading))
                    )
        for key, row in before.items():
            if not counts[key] and key not in optional:
                return wrong(listing.sheet, expected=f"a row for {row[folded(listing.key)]}", found="none")
        return passed()

    return check


def all_hold(checks: Sequence[Check]) -> Check:
    """Something wrong outranks something missing."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        failures = [result for each in checks if (result := each(now, start)).status != "pass"]
        return min(failures, key=lambda result: result.status == "missing", default=passed())

    return check
