"""The formulas, looks, rules, drawings and settings of an OpenDocument workbook."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from itertools import product
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZipFile

from wgym_desktop.checkers.reading import opened_zip, parsed_xml
from wgym_desktop.checkers.spreadsheet import Value, placed_sheets, repeats, sheet_elements, text_in
from wgym_desktop.checkers.spreadsheet.details import Details, Rule, SheetDetails, beneath
from wgym_desktop.checkers.spreadsheet.ods_charts import chart_in, pivot_table
from wgym_desktop.checkers.spreadsheet.ods_markup import Styles, as_in_excel, attributes, corners, points
from wgym_desktop.checkers.spreadsheet.ods_view import View
from wgym_desktop.checkers.xml_file import local
from wgym_desktop.sdk import Facts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_DRAWN = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}*"
_MOST_COLUMNS = 2**14
_SIZES = {"column": ("column-width", 64, 8), "row": ("row-height", 12.8, 5)}
"""The property, its usual value, and the least in which anything shows, in points."""
_DIGIT_WIDTH = 0.5
"""As a share of the font's size. Most typefaces need a little more."""
_STUB = 6
"""Characters. A longer text may run on, and a longer number may get an exponent."""


class Band(NamedTuple):
    """A run of like rows, or of like columns."""

    span: range
    element: "Element"
    size: float
    """In points. It is 0 if they are hidden."""


def details_of(package: bytes) -> Details:
    archive = opened_zip(package)
    content = parsed_xml(archive.read("content.xml"))
    shared = [parsed_xml(archive.read("styles.xml"))] if "styles.xml" in archive.namelist() else []
    styles, values = Styles([*shared, content]), placed_sheets(content)
    validations = {each["name"]: each for each in map(attributes, content.iter("{*}content-validation"))}
    view = View(parsed_xml(archive.read("settings.xml")) if "settings.xml" in archive.namelist() else None)
    sheets = {}
    for name, table in sheet_elements(content).items():
        sheets[name] = sheet = SheetDetails({number: list(row) for number, row in values[name].rows.items()})
        rows, columns = (list(_bands(table, kind, styles)) for kind in ("row", "column"))
        sheet.hidden_rows, sheet.hidden_columns = (
            [b.span for b in each if not b.size] for each in (rows, columns)
        )
        sheet.settings = {
            "hidden": styles.of(table).get("display") == "false",
            "protected": attributes(table).get("protected") == "true",
        }
        _read_cells(sheet, rows, columns, styles)
        _read_drawings(sheet, table, rows, columns, archive, view)
        sheet.rules = [*_conditional_formats(table, styles), *_validations(table, validations)]
    for area in content.iter("{*}database-range"):
        for name, (_, left) in _target(area, sheets):
            for condition in area.iter("{*}filter-condition"):
                rule = attributes(condition)
                texts = [attributes(each)["value"] for each in condition] or [rule["value"]]
                conditions = sheets[name].filters.setdefault(left + int(rule["field-number"]), [])
                conditions += sorted(f"{rule['operator']} {text}" for text in texts)
    for table in content.iter("{*}data-pilot-table"):
        for name, _ in _target(table, sheets):
            sheets[name].derived.append(pivot_table(table))
    names = {
        each["name"]: as_in_excel(each.get("expression") or f"[{each.get('cell-range-address')}]")
        for each in map(attributes, content.iter("{*}named-range", "{*}named-expression"))
    }
    macros = any(re.fullmatch(r"Basic/.+/(?!script-l).+\.xml", each) for each in archive.namelist())
    is_locked = attributes(content.find("{*}body/{*}spreadsheet")).get("structure-protected") == "true"
    return Details(sheets, names, Counter(macros=macros, protected=is_locked), view.front)


def _target(element: "Element", sheets: Mapping[str, SheetDetails]) -> list[tuple[str, tuple[int, int]]]:
    """Its first cell, unless that is on a sheet that is gone."""
    return [
        each for each in corners(attributes(element).get("target-range-address", ""))[:1] if each[0] in sheets
    ]


def _spans(elements: Iterable["Element"], direction: str, first: int) -> Iterator[tuple[range, "Element"]]:
    for element in elements:
        yield range(first, first := first + repeats(element, direction)), element


def _bands(table: "Element", kind: str, styles: Styles) -> Iterator[Band]:
    name, usual, least = _SIZES[kind]
    for span, element in _spans(table.iter(f"{{*}}table-{kind}"), f"{kind}s", int(kind == "row")):
        size = points(styles.of(element).get(name), usual)
        shows = attributes(element).get("visibility", "visible") == "visible" and size >= least
        yield Band(span, element, size * shows)


def _read_cells(sheet: SheetDetails, rows: list[Band], columns: list[Band], styles: Styles) -> None:
    usual = {
        at: (attributes(element).get("default-cell-style-name"), size)
        for span, element, size in columns
        for at in range(span.start, min(span.stop, _MOST_COLUMNS))
    }
    for numbers, row, _ in rows:
        of_row, width = attributes(row), len(sheet.cells.get(numbers[0], ()))
        for span, cell in _spans(row, "columns", 0):
            own = attributes(cell)
            if (note := cell.find("{*}annotation")) is not None:
                sheet.comments[numbers[0], span[0]] = text_in(note)
            if formula := own.get("formula"):
                width = max(width, span[0] + 1)
            if span[0] >= width:
                continue
            size = [int(own.get(f"number-{each}-spanned", 1)) for each in ("rows", "columns")]
            extra: Facts = {
                "link": [attributes(link).get("href") for link in cell.iterfind("{*}p/{*}a")],
                "merged": size != [1, 1] and size,
                "unreadable": local(cell.tag) == "covered-table-cell" and "it is under a merged cell",
            }
            extra = {name: each for name, each in extra.items() if each}
            for place in product(numbers, range(span[0], min(span.stop, width))):
                value = sheet.value(place)
                if formula:
                    sheet.put_formula(place, as_in_excel(formula), value)
                if value is not None:
                    style, room = usual.get(place[1], (None, 0))
                    style = own.get("style-name") or of_row.get("default-cell-style-name") or style
                    look = styles.look(style, "value" in own) | extra
                    digits = _digits_needed(value, look, styles.date_digits(style))
                    if 0 < room < digits * _DIGIT_WIDTH * look.get("size", 10) and "merged" not in look:
                        look["unreadable"] = "its column is too narrow"
                    sheet.looks[place] = look
    sheet.cells = dict(sorted(sheet.cells.items()))


def _digits_needed(value: Value, look: Facts, date_digits: float) -> float:
    """At least. In a narrower column, Calc shows ### for a number or a date, and a stub of a text."""
    if isinstance(value, datetime):
        return date_digits
    if isinstance(value, float) and (decimals := re.search(r"(\d+) decimals", look.get("number", ""))):
        return len(f"{value:.0f}") + int(decimals[1])
    return min(len(f"{value:.0f}" if isinstance(value, float) else str(value)), _STUB)


def _read_drawings(
    sheet: SheetDetails, table: "Element", rows: list[Band], columns: list[Band], archive: ZipFile, view: View
) -> None:
    last_row, width = max(sheet.cells, default=0), max(map(len, sheet.cells.values()), default=0)
    counts, name = Counter[str](), attributes(table).get("name", "")
    left, top = partial(_edge, columns, "column"), partial(_edge, rows, "row")
    for drawing in table.iter(_DRAWN):
        holder = drawing.getparent()
        if holder is None or not local(holder.tag).endswith(("shapes", "table-cell")):
            continue
        part = str(PurePosixPath(attributes(drawing.find("{*}object")).get("href", "-"), "content.xml"))
        if part not in archive.namelist():
            counts["shapes" if drawing.find("{*}image") is None else "pictures"] += 1
            continue
        row = next((band for band in rows if band.element is holder.getparent()), None)
        cells = _spans(row.element if row else (), "columns", 0)
        column = next((span[0] for span, cell in cells if cell is holder), 0)
        x, y, wide, high = (points(attributes(drawing).get(each)) for each in ("x", "y", "width", "height"))
        numbers = _beneath(rows, last_row + 1, row.span[0] if row else 1, y, high)
        places = product(numbers, _beneath(columns, width, column, x, wide))
        covered = [place for place in places if sheet.value(place) is not None]
        across = view.share_shown(name, 0, left(column) + x, wide, left)
        down = view.share_shown(name, 1, top(row.span[0] - 1 if row else 0) + y, high, top)
        chart = chart_in(parsed_xml(archive.read(part)), drawing, covered)
        chart.facts["out of view"] = chart.group == "Charts" and across * down < 0.5
        sheet.derived.append(chart)
    sheet.settings |= counts


def _edge(bands: list[Band], kind: str, count: int) -> float:
    """The length of the first so many rows or columns, in points."""
    length = 0.0
    for span, _, size in bands:
        length += size * (taken := min(count, span.stop - span.start))
        count -= taken
    return length + count * _SIZES[kind][1]


def _beneath(bands: list[Band], end: int, anchor: int, offset: float, length: float) -> list[int]:
    """The rows or columns before `end` whose middle a drawing covers."""
    sizes = {at: size for span, _, size in bands for at in range(span.start, min(span.stop, end))}
    return beneath(sizes, offset + sum(size for at, size in sizes.items() if at < anchor), length)


def _conditional_formats(table: "Element", styles: Styles) -> Iterator[Rule]:
    for formats in table.iter("{*}conditional-format"):
        columns: set[int] = set()
        for area in re.findall(r"(?:'[^']*'|\S)+", attributes(formats)["target-range-address"]):
            ends = [at for _, (_, at) in corners(area)]
            columns.update(range(min(ends, default=0), max(ends, default=-1) + 1))
        for rule in formats:
            own = attributes(rule)
            look = styles.look(own["apply-style-name"], False) if "apply-style-name" in own else {}
            formulas = [as_in_excel(own["value"])] if "value" in own else []
            test = "" if formulas else local(rule.tag)
            yield Rule("Conditional formats", test, formulas, _base_row(own), columns, look)


def _validations(table: "Element", rules: Mapping[str, Mapping[str, str]]) -> Iterator[Rule]:
    columns = defaultdict[str, set[int]](set)
    for row in table.iter("{*}table-row") if rules else ():
        for span, cell in _spans(row, "columns", 0):
            if name := attributes(cell).get("content-validation-name"):
                columns[name].update(span[:_MOST_COLUMNS])
    for name in filter(rules.__contains__, columns):
        parts = as_in_excel(rules[name].get("condition", "")).split(" and ")
        yield Rule("Validation", "", parts, _base_row(rules[name]), columns[name])


def _base_row(rule: Mapping[str, str]) -> int:
    return next((number for _, (number, _) in corners(rule.get("base-cell-address", ""))), 0)
