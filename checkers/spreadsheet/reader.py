"""A workbook as facts, such as `Sheets › Stock › Rows › Bolt › Price`. It needs no app."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from wgym_desktop.checkers.keyed import free_order
from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.checkers.spreadsheet import ods_details, xlsx_details
from wgym_desktop.checkers.spreadsheet.details import Details, SheetDetails
from wgym_desktop.checkers.spreadsheet.formulas import Wording
from wgym_desktop.checkers.table_layout import Layout, put
from wgym_desktop.model.facts import FactPath, Facts
from wgym_desktop.model.snapshot import Snapshot

_REWRITTEN = "Calc rewrites them on saving."
NOISE = {
    "the selection, zoom, frozen panes, filter buttons and print settings": "They are the view.",
    "the widths of columns and the heights of rows": "They are free, and Calc rewrites them on saving.",
    "authors, times and the thumbnail": _REWRITTEN,
    "the results of formulas": "They follow from other facts. The formula is the fact.",
    "empty rows, the looks of empty cells, and spacing within a text": "They hold nothing.",
    "typefaces, borders, alignment, and the looks of part of a text": _REWRITTEN,
    "of a number's format, all but percent, currency and decimals": _REWRITTEN,
    "what is in charts, pictures, pivot tables and macros": "It is not read. Their number is a fact.",
    "shapes in an Excel workbook": "They are not read.",
    "the rules of conditional formats and of validation": "Moving rows splits them. Having any is a fact.",
}
FREE = (
    free_order("order of sheets"),
    free_order("Sheets", "*", "order of rows"),
    free_order("Sheets", "*", "order of columns"),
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
        found[name] = Named(old.name if old else name, Layout.of(sheet.cells, old.layout if old else None))
    return found


def _facts(book: Details, layouts: Layouts, worded: dict[tuple[FactPath, str], str]) -> Facts:
    """`worded` has the formulas that were read before. One that is as it was keeps its wording."""
    wording = Wording(layouts)
    facts: Facts = {"order of sheets": [each.name for each in layouts.values()], "Sheets": {}}
    for title, (name, layout) in layouts.items():
        sheet = book.sheets[title]
        facts["Sheets"][name] = {"name": title} | _sheet(sheet, layout)
        for place, formula in sheet.formulas.items():
            path = ("Sheets", name, *layout.path(place))
            put(facts, path, worded.setdefault((path, formula), wording.of(formula, title, place[0])))
    for name, formula in book.names.items():
        put(facts, path := ("Names", name), worded.setdefault((path, formula), wording.of(formula)))
    return facts | {kind: int(count) for kind, count in book.objects.items() if count}


def _sheet(sheet: SheetDetails, layout: Layout) -> Facts:
    def hidden(spans: list[range], names: Mapping[int, str]) -> dict[str, bool]:
        last = max(names, default=0) + 1
        return {
            names[at]: True for span in spans for at in range(span.start, min(span.stop, last)) if at in names
        }

    facts = layout.facts() | {name: True for name, is_so in sheet.settings.items() if is_so}
    for place, look in sheet.looks.items():
        if unusual := {name: value for name, value in look.items() if value}:
            put(facts, ("Looks", *layout.path(place)), unusual)
    for place, text in sheet.comments.items():
        put(facts, ("Comments", *layout.path(place)), text)
    rows = {number: f"row {number}" for number in layout.cells} | layout.rows
    return facts | {
        "Hidden rows": hidden(sheet.hidden_rows, rows),
        "Hidden columns": hidden(sheet.hidden_columns, layout.columns),
        "Filters": {layout.column(at): each for at, each in sheet.filters.items()},
    }
