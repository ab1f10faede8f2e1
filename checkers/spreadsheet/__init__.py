"""A workbook's computed values and charts. OpenDocument is read directly, and Calc converts the rest."""

import functools
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wgym_desktop.checkers import spreadsheet_headless
from wgym_desktop.checkers.reading import MAX_CELLS, MAX_ROWS, opened_zip, parsed_xml, parsing, read_bytes
from wgym_desktop.checkers.spelling import Spelling
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

SUFFIXES = (".ods", ".xlsx", ".xlsm")

Value = str | float | datetime | None
"""An error is its text, such as `#N/A`. An empty text is None."""
Grid = Sequence[Sequence[Value]]

_OFFICE, _TABLE, _TEXT, _CHART, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "chart", "drawing")
)
_LINK = "{http://www.w3.org/1999/xlink}href"
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")


@dataclass(frozen=True)
class Sheet:
    rows: Mapping[int, Sequence[Value]]
    """By number, without the empty ones."""
    spelling: Spelling | None = None
    """For a delimited file, whose numbers and dates are text."""

    @property
    def grid(self) -> Grid:
        return list(self.rows.values())

    def number(self, field: Value, column: int) -> float | None:
        """Of a delimited file. If it reads two ways, English wins, as on the built-in tasks' desktop."""
        values = self.spelling.readings(field, column) if self.spelling and isinstance(field, str) else []
        return next((value for value in values if not isinstance(value, datetime)), None)


@dataclass(frozen=True)
class Chart:
    kind: str
    """OpenDocument's class, in which `bar` covers columns too."""
    titles: Sequence[str]
    value_axis: str
    data: Grid
    """As plotted, with labels along the top and down the left."""


@dataclass(frozen=True)
class Workbook:
    sheets: dict[str, Grid]
    """By folded name, without their empty rows."""
    charts: dict[str, list[Chart]]
    """By the folded name of the sheet that they are on."""
    package: bytes
    """The OpenDocument file that these were read from."""
    placed: dict[str, Sheet]
    """By name as it is written."""


def folded(value: object) -> str:
    """For comparing names, in which case and spacing do not count."""
    return unicodedata.normalize("NFC", " ".join(str(value).casefold().split()))


def read_workbook(snapshot: Snapshot, name: str) -> Workbook:
    with parsing(name, "a workbook that opens"):
        return _workbook(read_bytes(snapshot, name), PurePosixPath(name).suffix.lower())


@functools.lru_cache(maxsize=4)
def _workbook(package: bytes, suffix: str) -> Workbook:
    archive = opened_zip(package)
    if suffix != ".ods":
        archive.getinfo("xl/workbook.xml")
    elif _lacks_results(content := _part(archive, "content.xml")):
        placed_sheets(content)  # Calc is spared one that is over the limits.
    else:
        return _read(archive, content, package)
    archive = opened_zip(package := spreadsheet_headless.recalculated(package, suffix))
    return _read(archive, _part(archive, "content.xml"), package)


def _read(archive: zipfile.ZipFile, content: "Element", package: bytes) -> Workbook:
    placed = placed_sheets(content)
    charts = {folded(name): list(_charts(archive, table)) for name, table in sheet_elements(content).items()}
    return Workbook({folded(name): sheet.grid for name, sheet in placed.items()}, charts, package, placed)


def sheet_elements(content: "Element") -> dict[str, "Element"]:
    path = f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"
    return {table.get(f"{_TABLE}name", ""): table for table in content.iterfind(path)}


def placed_sheets(content: "Element") -> dict[str, Sheet]:
    sheets, room = {}, MAX_CELLS
    for name, table in sheet_elements(content).items():
        sheets[name] = sheet = _sheet(table, room)
        room -= sum(map(len, sheet.rows.values()))
    return sheets


def _part(archive: zipfile.ZipFile, name: str) -> "Element":
    return parsed_xml(archive.read(name))


def _lacks_results(content: "Element") -> bool:
    """Calc stores an empty text as an empty paragraph with no type, and that is a result."""
    return any(
        cell.get(f"{_TABLE}formula")
        and cell.find(f"{_TEXT}p") is None
        and not any(name.startswith(_OFFICE) and name.endswith("value") for name in cell.attrib)
        for cell in content.iter(_CELLS[0])
    )


def _sheet(table: "Element", room: int = MAX_CELLS) -> Sheet:
    rows: dict[int, Sequence[Value]] = {}
    number = 1
    for row in table.iter(f"{_TABLE}table-row"):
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
    return max(1, int(element.get(f"{_TABLE}number-{direction}-repeated", 1)))


def _value(cell: "Element") -> Value:
    if (number := cell.get(f"{_OFFICE}value")) is not None:
        return float(number)
    if moment := cell.get(f"{_OFFICE}date-value"):
        return datetime.fromisoformat(moment)
    return cell.get(f"{_OFFICE}string-value") or text_in(cell) or None


def text_in(element: "Element | None") -> str:
    paragraphs = [] if element is None else element.findall(f"{_TEXT}p")
    return re.sub(r"\s+", " ", " ".join("".join(_pieces(each)) for each in paragraphs)).strip()


def _pieces(element: "Element") -> Iterator[str]:
    yield " " if element.tag == f"{_TEXT}s" else element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""


def _charts(archive: zipfile.ZipFile, table: "Element") -> Iterator[Chart]:
    parts = set(archive.namelist())
    for link in dict.fromkeys(embedded.get(_LINK, "") for embedded in table.iter(f"{_DRAW}object")):
        if (name := str(PurePosixPath(link, "content.xml"))) in parts:
            yield from map(_chart, _part(archive, name).iter(f"{_CHART}chart"))


def _chart(chart: "Element") -> Chart:
    table = chart.find(f"{_TABLE}table")
    return Chart(
        kind=chart.get(f"{_CHART}class", "").rpartition(":")[2],
        titles=[text for tag in ("title", "subtitle") if (text := text_in(chart.find(_CHART + tag)))],
        value_axis=text_in(chart.find(f".//{_CHART}axis[@{_CHART}dimension='y']/{_CHART}title")),
        data=[] if table is None else _sheet(table).grid,
    )
