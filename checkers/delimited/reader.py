"""Delimited text as facts, such as `Rows › Bolt › Price`. A date is its ISO text."""

from wgym_desktop.checkers.delimited import read_delimited
from wgym_desktop.checkers.keyed import free_order
from wgym_desktop.checkers.locale_parsing import is_ambiguous
from wgym_desktop.checkers.spreadsheet import Sheet, Value
from wgym_desktop.checkers.table_layout import Layout, free_headings
from wgym_desktop.checkers.tables import tidied
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "a byte-order mark, line endings, quoting and Excel's sep= line": "Each app writes its own.",
    "blank rows, empty fields and spacing": "They hold nothing.",
    "how a number or a date is written": "Calc writes 12.50 back as 12.5.",
}
FREE = (free_order("order of rows"), free_order("order of columns"), free_headings())


def read(snapshot: Snapshot, file: str) -> Facts:
    sheet = read_delimited(snapshot, file)
    return _facts(sheet, Layout.of(_values(sheet, {})))


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    """Now and at the start, with each row and column under the name that it had then."""
    sheet, old = read_delimited(now, file), read_delimited(start, file)
    layout, before = _layouts(sheet, old)
    return _facts(sheet, layout), _facts(old, before)


def layouts(now: Snapshot, start: Snapshot, file: str) -> tuple[Layout, Layout]:
    return _layouts(read_delimited(now, file), read_delimited(start, file))


def _layouts(sheet: Sheet, old: Sheet) -> tuple[Layout, Layout]:
    """A field that reads two ways is read as it was at the start, though what decided that may be gone."""
    before = Layout.of(values := _values(old, {}))
    known = {each: values[number][at] for number, row in old.rows.items() for at, each in enumerate(row)}
    return Layout.of(_values(sheet, known), before), before


def _facts(sheet: Sheet, layout: Layout) -> Facts:
    assert sheet.spelling
    is_usual = sheet.spelling.delimiter == "," or len(layout.columns) < 2
    return layout.facts() | ({} if is_usual else {"separator": sheet.spelling.delimiter})


def _values(sheet: Sheet, known: dict[Value, Value]) -> dict[int, list[Value]]:
    def value(field: Value, column: int) -> Value:
        if not (isinstance(field, str) and sheet.spelling):
            return field
        if field in known and is_ambiguous(field):
            return known[field]
        return next(iter(sheet.spelling.readings(field, column)), tidied(field))

    return {number: [value(field, at) for at, field in enumerate(row)] for number, row in sheet.rows.items()}
