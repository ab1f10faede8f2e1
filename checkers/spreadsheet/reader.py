"""A workbook as facts, such as `Sheets › Stock › Rows › Bolt › Price`. It needs no app.

A cell's fact is its value, or its formula's stored result. `Formulas`, `Looks` and `Comments` have the same
paths beneath them.
"""

import functools
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

from wgym_desktop.checkers.keyed import distinct, free_order
from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.checkers.spreadsheet import ods_details, xlsx_details
from wgym_desktop.checkers.spreadsheet.details import Details, SheetDetails
from wgym_desktop.checkers.spreadsheet.formulas import Wording
from wgym_desktop.checkers.table_layout import Layout, fact, free_headings, get, put
from wgym_desktop.sdk import FactPath, Facts, Free, Snapshot, same

_REWRITTEN = "Calc rewrites them on saving."
NOISE = {
    "the selection, zoom, frozen panes, filter buttons and print settings": "They are the view.",
    "the widths of columns and the heights of rows": "What they hide in OpenDocument is a fact.",
    "the colours of tabs, outlines and database ranges": "They hold no data. What they hide is a fact.",
    "the settings for calculating": "The results are facts.",
    "authors, times and the thumbnail": _REWRITTEN,
    "the looks of empty cells, and spacing within a text": "They hold nothing.",
    "the lines of borders, wrapping, rotation, and the looks of part of a text": _REWRITTEN,
    "of a number's format, all but percent, currency, scientific and decimals": _REWRITTEN,
    "the colours, fonts, legends and places of charts": _REWRITTEN,
    "the markers, gaps, grid lines, ticks, smoothing, angles and number formats of charts": _REWRITTEN,
    "which values a chart's data labels give, and how it plots empty and hidden cells": _REWRITTEN,
    "what is in pictures, shapes and macros": "It is not read. Their number is a fact.",
    "the rows that a conditional format or a validation covers": "Moving rows splits them.",
}


def _has_same_formula(path: FactPath, now: Facts, before: Facts) -> bool:
    formula = (*path[:2], "Formulas", *path[2:])
    return isinstance(get(now, formula), str) and get(now, formula) == get(before, formula)


def _has_other_value(path: FactPath, now: Facts, before: Facts) -> bool:
    cell = (*path[:2], *path[3:])
    return not same(get(now, cell), get(before, cell))


def _is_filled_or_emptied(path: FactPath, now: Facts, before: Facts) -> bool:
    cell = (*path[:2], *path[3:])
    return get(now, cell) is None or get(before, cell) is None


def _is_new_and_filled(path: FactPath, now: Facts, before: Facts) -> bool:
    return get(before, path) is None and get(now, (*path[:2], "Rows")) is not None


def _has_source(path: FactPath, now: Facts, before: Facts) -> bool:
    return get(now, (*path[:-1], "source")) is not None


def _of_cells(*group: str, why: str, where: Callable[[FactPath, Facts, Facts], bool]) -> list[Free]:
    cells = (("Rows", "*", "*"), ("Columns", "*", "*"), ("Cells", "*"))
    return [Free(("Sheets", "*", *group, *cell), why, where=where) for cell in cells]


FREE = (
    free_order("order of sheets"),
    Free(("sheet in front",), "It is the view."),
    Free(("Sheets", "*", "Charts", "*", "out of view"), "It is the view."),
    free_order("Sheets", "*", "order of rows"),
    free_order("Sheets", "*", "order of columns"),
    free_headings("Sheets", "*"),
    Free(("Sheets", "*", "name"), "The cells of a new sheet are judged.", where=_is_new_and_filled),
    Free(("Sheets", "*", "Empty rows above"), "They hold nothing."),
    Free(("Sheets", "*", "Charts", "*", "points"), "They follow from its source.", where=_has_source),
    Free(
        ("Sheets", "*", "Charts", "*", "covers"),
        "It hides no more than it did.",
        lambda now, before, _: set(now or ()) <= set(before or ()),
    ),
    *_of_cells(why="It follows from the cells that its formula reads.", where=_has_same_formula),
    *_of_cells("Formulas", why="The cell's new value is judged.", where=_has_other_value),
    *_of_cells("Looks", why="The looks of an empty cell are not read.", where=_is_filled_or_emptied),
)


class Named(NamedTuple):
    """What the facts call a sheet, and its rows and columns."""

    name: str
    layout: Layout


Layouts = dict[str, Named]
"""By each sheet's own name."""


def read(snapshot: Snapshot, file: str) -> Facts:
    book = _details(snapshot, file)
    return _facts(book, _layouts(book, {}), {})


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    """Now and at the start, with each sheet, row and column under the name that it had then."""
    new, old = layouts(now, start, file)
    worded: dict[tuple[FactPath, str], str] = {}
    before = _facts(_details(start, file), old, worded)
    return _facts(_details(now, file), new, worded), before


def layouts(now: Snapshot, start: Snapshot, file: str) -> tuple[Layouts, Layouts]:
    before = _layouts(_details(start, file), {})
    return _layouts(_details(now, file), before), before


def _details(snapshot: Snapshot, file: str) -> Details:
    with parsing(file, "a workbook that opens"):
        return _parsed(read_bytes(snapshot, file), file.lower().endswith(".ods"))


@functools.lru_cache(maxsize=2)
def _parsed(package: bytes, is_ods: bool) -> Details:
    return ods_details.details_of(package) if is_ods else xlsx_details.details_of(package)


def _layouts(book: Details, before: Layouts) -> Layouts:
    places = zip(book.sheets, before, strict=False)
    renamed = {name: old for name, old in places if name not in before and old not in book.sheets}
    found = {}
    for name, sheet in book.sheets.items():
        old = before.get(renamed.get(name, name))
        earlier = old.layout if old else None
        layout = Layout.of(sheet.cells, earlier).with_results(sheet.results, earlier)
        found[name] = Named(old.name if old else name, layout)
    return found


def _facts(book: Details, layouts: Layouts, worded: dict[tuple[FactPath, str], str]) -> Facts:
    """`worded` has the formulas that were read before. One that is as it was keeps its wording."""
    wording = Wording(layouts)

    def word(path: FactPath, formula: str, title: str = "", row: int = 0) -> str:
        return worded.setdefault(
            ((layouts[title].name if title else "", *path), formula), wording.of(formula, title, row)
        )

    sheets = {}
    for title, (name, layout) in layouts.items():
        sheet = book.sheets[title]
        facts: Facts = {"name": title, **_sheet(sheet, layout)}
        sheets[name] = facts
        for place, formula in sheet.formulas.items():
            put(facts, path := layout.path(place), fact(sheet.results[place]))
            put(facts, ("Formulas", *path), word(path, formula, title, place[0]))
        for rule in sheet.rules:
            formulas = (word((str(rule.row),), each, title, rule.row) for each in rule.formulas)
            path = rule.group, " ".join([rule.test, *formulas]).strip()
            columns = {each for at, each in layout.columns.items() if at in rule.columns}
            columns |= set(get(facts, (*path, "columns")) or ())
            put(facts, path, {"columns": sorted(columns), **rule.look})
        for each, label in zip(sheet.derived, distinct(each.name for each in sheet.derived), strict=True):
            own = each.facts | {
                "source": [word((label,), source, title) for source in each.sources],
                "other ranges": [word((label,), source, title) for source in each.other_ranges],
                "covers": sorted({layout.column(at) for _, at in each.covered}),
            }
            put(facts, (each.group, label), {key: value for key, value in own.items() if value})
    return {
        "order of sheets": list(sheets),
        "sheet in front": layouts[book.front].name if book.front in layouts else next(iter(sheets), None),
        "Sheets": sheets,
        "Names": {name: word((name,), formula) for name, formula in book.names.items()},
        **{kind: int(count) for kind, count in book.objects.items() if count},
    }


def _sheet(sheet: SheetDetails, layout: Layout) -> Facts:
    def hidden(spans: list[range], names: Mapping[int, str]) -> dict[str, bool]:
        last = max(names, default=0) + 1
        return {
            names[at]: True for span in spans for at in range(span.start, min(span.stop, last)) if at in names
        }

    facts: Facts = {**layout.facts(), "Formulas": {}}  # Before the looks, where changes are listed.
    facts |= {name: value for name, value in sheet.settings.items() if value}
    for place, look in sheet.looks.items():
        put(facts, ("Looks", *layout.path(place)), look)
    for place, text in sheet.comments.items():
        put(facts, ("Comments", *layout.path(place)), text)
    rows = {number: f"row {number}" for number in layout.cells} | layout.rows
    gaps = {rows[number]: number - above - 1 for above, number in pairwise([layout.top, *layout.rows])}
    return facts | {
        "Empty rows above": {name: count for name, count in gaps.items() if count},
        "Hidden rows": hidden(sheet.hidden_rows, rows),
        "Hidden columns": hidden(sheet.hidden_columns, layout.columns),
        "Filters": {layout.column(at): each for at, each in sheet.filters.items()},
    }
