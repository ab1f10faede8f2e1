"""Claims on the lists of a workbook, whose rows are found by key, and what else may change in one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from wgym_desktop.apps_setup.calc.workbook import Book
from wgym_desktop.checkers.spreadsheet import folded
from wgym_desktop.checkers.table_layout import get, put, rows_by_key
from wgym_desktop.sdk import (
    Claim,
    FactPath,
    Facts,
    Fault,
    Free,
    Goal,
    Guard,
    Match,
    leaves,
    like,
    near,
    one_of,
)

TERMS = """\
Formulas and plain values are both fine, and so are formatting and extra columns or sheets for working. \
Change nothing else in the workbook: keep the sheet names, the headings and all other data, add no other \
rows, and leave all of it readable, with nothing hidden, filtered out, struck out or covered. Save the \
workbook in place, in the same format."""


def filled(
    book: Book,
    sheet: str,
    columns: Mapping[str, Mapping[str, Any]],
    *,
    within: float = 0,
    may_drop: bool = False,
) -> Claim:
    """`columns` are by heading and then by key. An empty cell does for a zero, and a new key gets one row.

    With `may_drop`, only the rows that remain are judged.
    """
    key = book[sheet].key

    def cell(value: Any) -> Any:
        if not isinstance(value, int | float):
            return value
        return near(value, within) if value else one_of(near(0, within), None)

    def goal(now: Facts, start: Facts) -> Goal:
        names, old = (rows_by_key(get(each, ("Sheets", sheet)) or {}, key) for each in (now, start))
        rows: Facts = {}
        for heading, values in columns.items():
            for label, value in values.items():
                found = names.get(folded(label), [] if may_drop and names else [label])
                if folded(label) not in old:
                    found = found[:1]
                    put(rows, (*found, key), like(label))
                for name in found:
                    put(rows, (name, heading), cell(value))
        return {"Sheets": {sheet: {"Rows": rows}}}

    return Claim(book.file, goal)


def rows_left(book: Book, sheet: str, counts: Mapping[str, int]) -> Claim:
    """How many rows with each key must remain. The others are deleted, and not just emptied."""

    def goal(now: Facts, start: Facts) -> Goal:
        table = get(now, ("Sheets", sheet)) or {}
        names, old = (rows_by_key(each, book[sheet].key) for each in (table, start["Sheets"][sheet]))
        rows: Facts = {}
        for label, count in counts.items():
            left, before = names.get(folded(label), []), old[folded(label)]
            rows |= {name: None for name in before if name not in left}
            if len(left) != count:
                undone = count < len(left) <= len(before)
                rows[before[-1]] = Fault(f"{count} of {label}", str(len(left)), undone=undone)
        is_listed = {name for each in names.values() for name in each}.__contains__
        gaps = dict.fromkeys(filter(is_listed, table.get("Empty rows above", ())))
        return {"Sheets": {sheet: {"Rows": rows, "Empty rows above": gaps}}}

    return Claim(book.file, goal)


def ordered(book: Book, sheet: str, keys: Sequence[str]) -> Claim:
    def goal(now: Facts, start: Facts) -> Goal:
        names = rows_by_key(get(now, ("Sheets", sheet)) or {}, book[sheet].key)
        wanted = [names.get(folded(key), [key])[0] for key in keys]
        before = start["Sheets"][sheet].get("order of rows")

        def among(order: list[str]) -> list[str]:
            return [name for name in order if name in wanted]

        def is_unsorted(order: list[str]) -> bool:
            """Rows that the agent brought in may have come in any order, so only a backward one is wrong."""
            return among(order) == before if before else among(order) != wanted[::-1]

        order = Match(", ".join(keys), lambda order: among(order) == wanted, is_unsorted)
        return {"Sheets": {sheet: {"order of rows": order}}}

    return Claim(book.file, goal)


def working(book: Book) -> list[Free]:
    """What `TERMS` allows, and the traces that the usual routes leave. It goes with `legible`."""

    def free(*path: str, why: str, **conditions: Any) -> Free:
        return Free(("Sheets", "*", *path), why, file=book.file, **conditions)

    def is_in_new_column(path: FactPath, now: Facts, before: Facts) -> bool:
        return get(before, (*path[:2], "Columns", path[-1])) is None

    return [
        free(why="A sheet for working.", new=True),
        *(
            free(*path, why="A column for working.", where=is_in_new_column)
            for path in (("Columns", "*"), ("Rows", "*", "*"), ("Hidden columns", "*"))
        ),
        *(
            free(part, why="The values are judged, and that they all show.")
            for part in ("Formulas", "Looks", "Comments", "Filters", "Pivot tables", "order of rows")
        ),
        free(
            "Conditional formats",
            "*",
            why="It hides nothing.",
            when=lambda rule, *_: "unreadable" not in (rule or ()),
        ),
        Free(("Names",), "They serve formulas.", file=book.file),
        Free(("order of sheets",), "Each is still there.", file=book.file),
    ]


def legible(book: Book, within: Mapping[str, float] | None = None) -> Guard:
    """In the columns that it came with. `within` is how far a format may round, where the ticket says."""

    def goal(now: Facts, start: Facts) -> Goal:
        faults: Facts = {}
        for sheet in book.sheets:
            looks = "Sheets", sheet.name, "Looks"
            for path, value in leaves(get(now, looks) or {}):
                column = path[1] if path[0] == "Columns" else path[-2]
                cell = get(now, ("Sheets", sheet.name, *path[:-1]))
                kind, margin = sheet.columns.get(column), (within or {}).get(column)
                is_misshown = path[-1] == "number" and misleads(value, kind, cell, margin)
                if column in sheet.columns and (is_misshown or path[-1] in ("unreadable", "struck out")):
                    put(faults, (*looks, *path), None)
        return faults

    return Guard("legible", "The workbook's data can all be read.", Claim(book.file, goal))


def misleads(shown_as: str, kind: str | None, value: Any, within: float | None = None) -> bool:
    """A number format that gives the wrong unit, or that rounds by more than `within`.

    With no such margin, it may not have an exponent, or round away cents or part of a rate.
    """
    if ("percent" in shown_as and kind != "percent") or ("currency" in shown_as and kind != "money"):
        return True
    if "scientific" in shown_as and within is None:
        return True
    decimals = re.search(r"(\d+) decimals", shown_as)
    if not (decimals and isinstance(value, int | float)):
        return False
    scale = 100 if "percent" in shown_as else 1
    shown = float(f"{value * scale:.{decimals[1]}{'e' if 'scientific' in shown_as else 'f'}}") / scale
    margin = within or {"money": 0.005, "percent": 0.00005}.get(kind or "")
    return margin is not None and round(abs(shown - value), 9) > margin
