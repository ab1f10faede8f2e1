"""The values that an Excel workbook has stored, read without Calc."""

import functools
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time

from wgym_desktop.checkers.reading import MAX_CELLS, MAX_NODES, MAX_ROWS, opened_zip
from wgym_desktop.checkers.spreadsheet import Sheet, Value

_NO_RESULT = re.compile(rb'<c (?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>')


@functools.lru_cache(maxsize=4)
def stored_sheets(package: bytes) -> dict[str, Sheet] | None:
    """None if a formula has no stored result."""
    import openpyxl

    archive, marks, computed = opened_zip(package), 0, True
    for name in archive.namelist():
        if "/media/" not in name:
            part = archive.read(name)
            if (marks := marks + sum(map(part.count, b"<="))) > MAX_NODES:
                raise ValueError(f"more than {MAX_NODES:,} tags and attributes")
            if b"<!ENTITY" in part.replace(b"\0", b""):
                raise ValueError("entity declarations, which are not read")
            computed = computed and not _NO_RESULT.search(part)
    with warnings.catch_warnings(action="ignore"):  # Of features that it would drop on saving.
        book = openpyxl.load_workbook(io.BytesIO(package), read_only=True, data_only=True, keep_links=False)
        sheets, size = {}, 0
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = {}
            for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
                if (size := size + max(1, len(row))) > MAX_CELLS or number > MAX_ROWS:
                    raise ValueError(f"more than {MAX_CELLS:,} cells or {MAX_ROWS:,} rows")
                if row.count(None) < len(row):
                    rows[number] = list(as_values(row))
            sheets[sheet.title] = Sheet(rows)
    return sheets if computed else None


def as_values(row: Iterable[object]) -> Iterator[Value]:
    """As OpenDocument would give them."""
    for value in row:
        if isinstance(value, bool):
            yield str(value).upper()
        elif value is None or isinstance(value, int | float | datetime):
            yield value
        elif isinstance(value, date):
            yield datetime.combine(value, time())
        else:
            yield " ".join(str(value).split()) or None
