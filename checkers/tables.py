"""One sheet of a workbook, or a delimited file, as cells by address or as rows by heading."""

import functools
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from wgym_desktop.checkers.comparing import Tolerance, is_number, shown
from wgym_desktop.checkers.delimited import read_delimited
from wgym_desktop.checkers.reading import MAX_ROWS, parsing, read_bytes
from wgym_desktop.checkers.spreadsheet import SUFFIXES, Sheet, Value, folded, read_workbook
from wgym_desktop.checkers.spreadsheet.xlsx import stored_sheets
from wgym_desktop.sdk import Conclusive, Snapshot, WgymError, missing

WORKBOOKS = SUFFIXES
_COLUMNS = 2**14

Place = tuple[int, int]
"""A row's number, and a column's place counting from zero."""


@dataclass(frozen=True)
class Source:
    file: str
    sheet: str | None = None
    """None is the first."""
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "UTF-8"

    def __str__(self) -> str:
        return f"{self.file}, {self.sheet}" if self.sheet else self.file

    def sheets(self, snapshot: Snapshot, headings: Collection[str] = ()) -> dict[str, Sheet]:
        """A delimited file has one, with no name."""
        suffix = PurePosixPath(self.file).suffix.lower()
        if suffix not in WORKBOOKS:
            sheet = read_delimited(
                snapshot, self.file, delimiter=self.delimiter, decimal=self.decimal, encoding=self.encoding,
                headings=headings,
            )  # fmt: skip
            return {"": sheet}
        with parsing(self.file, "a workbook that opens"):
            stored = None if suffix == ".ods" else stored_sheets(read_bytes(snapshot, self.file))
        return stored or read_workbook(snapshot, self.file)

    def read(self, snapshot: Snapshot, headings: Collection[str] = ()) -> Sheet:
        sheets = self.sheets(snapshot, headings)
        for name, sheet in sheets.items():
            if self.sheet is None or folded(name) == folded(self.sheet):
                return sheet
        raise Conclusive(missing(self.file, expected=f"a sheet {self.sheet or ''}", found=", ".join(sheets)))


class Wanted:
    """The values that a check hopes for in some cells, which say whether to read `12` as text or number."""

    def __init__(self, source: Source, values: Collection[Value], tolerance: Tolerance) -> None:
        self._source, self._values, self._tolerance = source, values, tolerance
        self._texts = {value for value in values if isinstance(value, str)}

    def at(self, sheet: Sheet, place: Place) -> Value:
        number, column = place
        row = sheet.rows.get(number, ())
        cell = row[column] if column < len(row) else None
        if not isinstance(cell, str):
            if self._texts and cell is not None and (text := shown(cell)) in self._texts:
                return text
            return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
        text = tidied(cell)
        if text in self._texts or sheet.spelling is None:
            return text
        readings = sheet.spelling.readings(text, column)
        if len(readings) == 1:
            return shown(readings[0]) if shown(readings[0]) in self._texts else readings[0]
        if any(self._tolerance.same(reading, value) for reading in readings for value in self._values):
            fix = 'Set decimal = "." or ","' if is_number(readings[0]) else "Expect it as text"
            raise WgymError(
                f"{self._source}, {address(place)}: {text} may be {' or '.join(map(shown, readings))},"
                f" and nothing else in the file says which. {fix} in the check"
            )
        return text


def tidied(text: str) -> str:
    """Spacing does not count, and nor does the case of a truth value."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return text.upper() if text.lower() in ("true", "false") else text


def values_of(source: Source, sheet: Sheet) -> dict[Place, Value]:
    """Every cell that is filled. One that reads two ways stays text."""
    anything = Wanted(source, (), Tolerance())
    return {place: anything.at(sheet, place) for place in filled(sheet)}


def filled(sheet: Sheet) -> Iterator[Place]:
    for number, row in sheet.rows.items():
        yield from ((number, column) for column, cell in enumerate(row) if cell is not None)


def heading_row(sheet: Sheet, headings: Sequence[str] = ()) -> tuple[int, dict[str, int]]:
    """Its number, and its columns by folded heading, the left one of two alike. Titles may stand above it.

    It is the first with the most of `headings`, or with none given, the first that is about full.
    """
    top = [(number, row) for (number, row), _ in zip(sheet.rows.items(), range(100), strict=False)]
    if names := set(map(folded, headings)):
        number, row = max(top, key=lambda each: len(names & set(map(folded, each[1]))), default=(0, ()))
    else:
        number, row = _first_full(top)
    columns: dict[str, int] = {}
    for column, cell in enumerate(row):
        if cell is not None:
            columns.setdefault(folded(cell if isinstance(cell, str) else shown(cell)), column)
    return number, columns


def _first_full(rows: Sequence[tuple[int, Sequence[Value]]]) -> tuple[int, Sequence[Value]]:
    counts = [sum(cell is not None for cell in row) for _, row in rows]
    full = (each for each, count in zip(rows, counts, strict=True) if 2 * count > max(counts))
    number, row = next(full, (0, ()))
    # pandas and ImageJ give the rows' numbers no heading, so a single column's heading looks like a title.
    is_beside_blank = counts[:2] == [1, 2] and rows[0][1][0] is None
    return rows[0] if is_beside_blank and not all(isinstance(cell, str) for cell in row) else (number, row)


def address(place: Place) -> str:
    number, column = place
    return f"{column_name(column)}{number}"


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def parse_place(text: str) -> Place:
    if not (match := re.fullmatch(r"\$?([A-Z]{1,3})\$?([1-9]\d{0,6})", text.strip().upper())):
        raise ValueError(f"{text!r} is not a cell such as B2")
    column = functools.reduce(lambda total, letter: total * 26 + ord(letter) - ord("A") + 1, match[1], 0)
    return int(match[2]), column - 1


def parse_range(text: str | None) -> tuple[range, range]:
    """Its rows and its columns. None is the whole sheet."""
    if text is None:
        return range(MAX_ROWS + 1), range(_COLUMNS)
    first, _, last = text.partition(":")
    (top, bottom), (left, right) = map(
        sorted, zip(parse_place(first), parse_place(last or first), strict=True)
    )
    return range(top, bottom + 1), range(left, right + 1)
