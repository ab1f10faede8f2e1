"""Checks of a list exported as delimited text."""

from collections.abc import Mapping

from wgym_desktop.checkers.delimited import read_delimited
from wgym_desktop.checkers.spreadsheet import Value, folded
from wgym_desktop.checkers.spreadsheet_lists import keyed_rows, same, shown
from wgym_desktop.model.results import Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check


def rows_exported(
    name: str, key: str, expected: Mapping[str, Mapping[str, Value]], *, delimiter: str
) -> Check:
    """Exactly these rows, by key and then by heading. Order, quoting and further columns do not count."""
    headings = [key, *next(iter(expected.values()))]

    def check(now: Snapshot, start: Snapshot) -> Result:
        sheet = read_delimited(now, name, delimiter=delimiter)
        grid = sheet.grid
        first = grid[0] if grid else []
        if not set(map(folded, headings)) <= set(map(folded, first)):
            found = delimiter.join(str(field or "") for field in first) or "nothing"
            return wrong(f"{name}, the headings", expected=delimiter.join(headings), found=found)
        awaited = {folded(each): each for each in expected}
        for each, row in keyed_rows(grid, key) or []:
            if each not in awaited:
                return wrong(
                    name, expected=f"one row each for {', '.join(expected)}", found=f"also {row[folded(key)]}"
                )
            label = awaited.pop(each)
            for heading, value in expected[label].items():
                field = row.get(folded(heading))
                number = sheet.number(field, list(map(folded, first)).index(folded(heading)))
                if not (same(field, value) or (number is not None and same(number, value))):
                    return wrong(f"{name}, {heading} of {label}", expected=shown(value), found=shown(field))
        return missing(name, expected=f"rows for {', '.join(awaited.values())}") if awaited else passed()

    return check
