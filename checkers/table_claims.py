"""The changes that a check of a table is about: its cells, and any row, column or sheet that is new."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from wgym_desktop.checkers.delimited import reader as delimited
from wgym_desktop.checkers.spreadsheet import Sheet, folded
from wgym_desktop.checkers.spreadsheet import reader as workbook
from wgym_desktop.checkers.table_checks import Listing, Row
from wgym_desktop.checkers.table_layout import Layout
from wgym_desktop.checkers.tables import WORKBOOKS, Place, Source, Wanted, heading_row
from wgym_desktop.sdk import FactPath, Snapshot

Within = Callable[[Layout, Layout], Iterable[FactPath]]
"""The claims within one sheet, given its layout now and at the start."""


def claimed(source: Source, now: Snapshot, start: Snapshot, within: Within) -> Iterator[FactPath]:
    if not source.file.lower().endswith(WORKBOOKS):
        yield from [("separator",)] * bool(source.delimiter)
        yield from within(*delimited.layouts(now, start, source.file))
        return
    new, old = workbook.layouts(now, start, source.file)
    title = next((each for each in new if source.sheet is None or folded(each) == folded(source.sheet)), None)
    if title is None:
        return
    name, layout = new[title]
    sheet = ("Sheets", name)
    if name not in old:
        yield sheet
        return
    yield from [(*sheet, "name")] * bool(source.sheet)
    for path in within(layout, old[name].layout):
        # Typing a date or a percentage sets the cell's format, and a new row takes that of its neighbour.
        yield from ((*sheet, *path), (*sheet, "Formulas", *path))
        yield (*sheet, "Looks", *path, *["number"] * (len(path) == 3))
        if len(path) == 3 and path[1] not in old[name].layout.rows.values():
            yield (*sheet, "Looks", *path)
        if len(path) == 2 and path[0] == "Rows" and path[1] not in layout.rows.values():
            yield from ((*sheet, "Comments", *path), (*sheet, "Hidden rows", path[1]))


def of_cells(places: Collection[Place], new: Layout, old: Layout) -> Iterator[FactPath]:
    lasting = set(new.rows.values()) & set(old.rows.values())
    for place in places:
        path, earlier = new.path(place), old.path(place)
        for each in (path, earlier):
            if each[0] == "Rows" and each[1] not in lasting:
                yield each[:2]
        yield path
        if place[1] not in new.columns:  # Its column is gone.
            yield earlier
        if path[0] == earlier[0] == "Rows" and path[1] != earlier[1] and path[1] in lasting:
            yield ("order of rows",)
    yield from _new_columns({column for _, column in places}, new, old)


def of_rows(
    listing: Listing, goal: Sequence[Row], sheet: Sheet, new: Layout, old: Layout, *, only: bool
) -> Iterator[FactPath]:
    top, columns = heading_row(sheet, listing.headings)
    key, *_ = places = [columns.get(folded(each)) for each in listing.headings]
    named = [at for at in places if at is not None]
    yield from (new.path((top, at)) for at in named)
    yield from _new_columns(named, new, old)
    yield from [("order of rows",)] * listing.ordered
    if only:
        yield from (("Rows", name) for name in set(new.rows.values()) ^ set(old.rows.values()))
    keys = Wanted(listing.source, [row[0] for row in goal], listing.tolerance)
    listed, earlier = {listing.key(row[0]) for row in goal}, {name: at for at, name in old.rows.items()}
    old_key = next((at for at, name in old.columns.items() if name == new.columns.get(key or 0)), 0)
    for number in sheet.rows if key is not None else ():
        if number > top and (only or listing.key(keys.at(sheet, (number, key or 0))) in listed):
            if name := new.rows.get(number):
                was = old.cells[earlier[name]][old_key : old_key + 1] if name in earlier else None
                # With `only`, a row under another key may be one that came where a like one went.
                if was is None or (only and was != new.cells[number][key:][:1]):
                    yield "Rows", name
            yield from (new.path((number, at)) for at in named)


def _new_columns(columns: Iterable[int], new: Layout, old: Layout) -> Iterator[FactPath]:
    for column in columns:
        if column in new.columns and new.columns[column] not in old.columns.values():
            yield from (new.path((number, column)) for number in (new.top, *new.rows))
