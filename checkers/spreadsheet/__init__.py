"""A workbook's computed values. OpenDocument is read directly, and Calc converts the rest."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wgym_desktop.checkers.locale_parsing import Spelling
from wgym_desktop.checkers.reading import MAX_CELLS, MAX_ROWS, opened_zip, parsed_xml, parsing, read_bytes
from wgym_desktop.checkers.spreadsheet import headless
from wgym_desktop.sdk import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

SUFFIXES = (".ods", ".xlsx", ".xlsm")

Value = str | float | datetime | None
"""An error is its text, such as `#N/A`. An empty text is None."""

_OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")


@dataclass(frozen=True)
class Sheet:
    rows: Mapping[int, Sequence[Value]]
    """By number, without the empty ones."""
    spelling: Spelling | None = None
    """For a delimited file, whose numbers and dates are text."""

    @property
    def grid(self) -> list[Sequence[Value]]:
        return list(self.rows.values())


def folded(value: object) -> str:
    """For comparing names, in which case and spacing do not count."""
    return unicodedata.normalize("NFC", " ".join(str(value).casefold().split()))


def read_workbook(snapshot: Snapshot, name: str) -> dict[str, Sheet]:
    with parsing(name, "a workbook that opens"):
        return _workbook(read_bytes(snapshot, name), PurePosixPath(name).suffix.lower())


@functools.lru_cache(maxsize=4)
def _workbook(package: bytes, suffix: str) -> dict[str, Sheet]:
    archive = opened_zip(package)
    if suffix != ".ods":
        archive.getinfo("xl/workbook.xml")
    else:
        content = parsed_xml(archive.read("content.xml"))
        sheets = placed_sheets(content)  # Calc is spared one that is over the limits.
        if not _lacks_results(content):
            return sheets
    archive = opened_zip(headless.converted(package, suffix, "ods"))
    return placed_sheets(parsed_xml(archive.read("content.xml")))


def sheet_elements(content: "Element") -> dict[str, "Element"]:
    path = f"{_OFFICE}body/{_OFFICE}spreadsheet/{TABLE}table"
    return {table.get(f"{TABLE}name", ""): table for table in content.iterfind(path)}


def placed_sheets(content: "Element") -> dict[str, Sheet]:
    sheets, room = {}, MAX_CELLS
    for name, table in sheet_elements(content).items():
        sheets[name] = sheet = sheet_in(table, room)
        room -= sum(map(len, sheet.rows.values()))
    return sheets


def _lacks_results(content: "Element") -> bool:
    """Calc stores an empty text as an empty paragraph with no type, and that is a result."""
    return any(
        cell.get(f"{TABLE}formula")
        and cell.find(f"{TEXT}p") is None
        and not any(name.startswith(_OFFICE) and name.endswith("value") for name in cell.attrib)
        for cell in content.iter(_CELLS[0])
    )


def sheet_in(table: "Element", room: int = MAX_CELLS) -> Sheet:
    rows: dict[int, Sequence[Value]] = {}
    number = 1
    for row in table.iter(f"{TABLE}table-row"):
        runs = [(_value(cell), repeats(cell, "columns")) for cell in row if cell.tag in _CELLS]
        while runs and runs[-1][0] is None:
            runs.pop()
        numbers = range(number, number := number + repeats(row, "rows"))
        if runs:
            room -= sum(count for _, count in runs) * (numbers.stop - numbers.start)
            if room < 0 or numbers[-1] > MAX_ROWS:
                raise ValueError(f"more than {MAX_CELLS:,} cells or {MAX_ROWS:,} rows")
            values = [value for value, count in runs for _ in range(count)]
            rows |= dict.fromkeys(numbers, values)
    return Sheet(rows)


def repeats(element: "Element", direction: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{direction}-repeated", 1)))


def _value(cell: "Element") -> Value:
    if (number := cell.get(f"{_OFFICE}value")) is not None:
        return float(number)
    if moment := cell.get(f"{_OFFICE}date-value"):
        return datetime.fromisoformat(moment)
    return cell.get(f"{_OFFICE}string-value") or text_in(cell) or None


def text_in(element: "Element | None") -> str:
    paragraphs = [] if element is None else element.findall(f"{TEXT}p")
    return re.sub(r"\s+", " ", " ".join("".join(_pieces(each)) for each in paragraphs)).strip()


def _pieces(element: "Element") -> Iterator[str]:
    yield " " if element.tag == f"{TEXT}s" else element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
