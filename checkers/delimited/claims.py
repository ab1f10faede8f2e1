"""Claims on a list that is exported as delimited text."""

from collections.abc import Mapping

from wgym_desktop.checkers.spreadsheet import Value, folded
from wgym_desktop.checkers.table_layout import rows_by_key
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal, like, near


def rows_exported(file: str, key: str, rows: Mapping[str, Mapping[str, Value]], *, delimiter: str) -> Claim:
    """Exactly these rows, by key and then by heading. Their order and any further columns do not count."""
    headings = [key, *next(iter(rows.values()))]

    def goal(now: Facts, start: Facts) -> Goal:
        columns = {folded(name): name for name in now.get("order of columns", ())}
        separator = now.get("separator", ",")
        if separator != delimiter or not columns.keys() >= set(map(folded, headings)):
            return Fault(
                f"the headings {delimiter.join(headings)}", separator.join(columns.values()) or "none"
            )
        names, wanted = rows_by_key(now, columns[folded(key)]), dict.fromkeys(now.get("Rows", ()))
        for label, cells in rows.items():
            wanted[names.get(folded(label), [label])[0]] = dict.fromkeys(columns.values(), ANY) | {
                columns[folded(heading)]: like(value) if isinstance(value, str) else near(value, 0)
                for heading, value in {key: label, **cells}.items()
            }
        return {
            "Rows": wanted,
            "Cells": None,
            "Columns": ANY,
            "order of rows": ANY,
            "separator": now.get("separator"),
        }

    return Claim(file, goal)
