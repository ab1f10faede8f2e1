"""The formulas, looks, rules, charts and settings of an Excel workbook."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from wgym_desktop.checkers.reading import opened_zip
from wgym_desktop.checkers.spreadsheet import Sheet
from wgym_desktop.checkers.spreadsheet.details import (
    FORMULA,
    SIDES,
    Derived,
    Details,
    Rule,
    SheetDetails,
    judged,
    number_format,
)
from wgym_desktop.checkers.spreadsheet.xlsx import as_values, stored_sheets
from wgym_desktop.checkers.spreadsheet.xlsx_charts import drawings, read_drawings
from wgym_desktop.sdk import Facts

_NAMELESS = "Cambria"
"""What Calc saves for a font that has no name."""
_OBJECTS = {"pictures": r"xl/media/.+", "macros": r"xl/vbaProject\.bin"}


def details_of(package: bytes) -> Details:
    import openpyxl

    stored = stored_sheets(package) or {}  # It refuses one that is over the limits.
    with warnings.catch_warnings(action="ignore"):
        book: Any = openpyxl.load_workbook(io.BytesIO(package), keep_links=False)
    archive = opened_zip(package)
    parts = archive.namelist()
    objects = Counter(kind for part in parts for kind, name in _OBJECTS.items() if re.fullmatch(name, part))
    names = {
        name: each.attr_text for at in (book, *book.worksheets) for name, each in at.defined_names.items()
    }
    objects["protected"] = bool(book.security and book.security.lockStructure)
    sheets = {each.title: _sheet(each, book._fonts[0], stored.get(each.title, Sheet({}))) for each in book}
    sheets = {name: sheets.get(name) or SheetDetails() for name in book.sheetnames}  # Some hold only a chart.
    for name, part in drawings(archive).items():
        read_drawings(sheets[name], book[name], archive, part)
    return Details(sheets, names, objects, getattr(book.active, "title", None))


def _sheet(sheet: Any, usual: Any, stored: Sheet) -> SheetDetails:
    from openpyxl.utils import range_boundaries

    details, looks = SheetDetails(), {}
    # The public iter_rows would make every cell up to the farthest.
    for (number, column), cell in sorted(sheet._cells.items()):
        place = number, column - 1
        if cell.comment:
            details.comments[place] = " ".join(cell.comment.text.split())
        value = next(as_values([cell.value]))
        if cell.data_type == "f":
            formula = getattr(cell.value, "text", cell.value)
            # Calc writes a truth value as a formula.
            value = formula[1:-2] if formula in ("=TRUE()", "=FALSE()") else FORMULA
            if value == FORMULA:
                result = next(iter(stored.rows.get(number, ())[column - 1 :]), None)
                details.put_formula(place, formula if isinstance(formula, str) else "=a data table", result)
        if value is not None:
            details.put(place, value)
            is_number = isinstance(details.value(place), int | float)
            if (style := (cell.style_id, is_number)) not in looks:
                looks[style] = judged(_look(cell, usual, is_number))
            details.looks[place] = looks[style]
        if cell.hyperlink:
            details.looks[place] = {"link": cell.hyperlink.target or cell.hyperlink.location}
    for area in sheet.merged_cells.ranges:
        place, size = (area.min_row, area.min_col - 1), area.size
        details.looks[place] = details.looks.get(place, {}) | {"merged": [size["rows"], size["columns"]]}
    details.hidden_rows = [range(at, at + 1) for at, each in sheet.row_dimensions.items() if each.hidden]
    details.hidden_columns = [range(c.min - 1, c.max) for c in sheet.column_dimensions.values() if c.hidden]
    for each in filter(None, [sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values())]):
        for column in each.filterColumn:
            left = range_boundaries(each.ref)[0] or 1
            if conditions := _conditions(column):
                details.filters[left - 1 + column.colId] = conditions
    details.rules = list(_rules(sheet))
    details.derived = list(map(_pivot_table, sheet._pivots))
    details.settings = {"hidden": sheet.sheet_state != "visible", "protected": bool(sheet.protection.sheet)}
    return details


def _rules(sheet: Any) -> Iterator[Rule]:
    def where(cells: Any) -> tuple[int, set[int]]:
        areas = cells.ranges
        columns = {at for each in areas for at in range(each.min_col - 1, each.max_col)}
        return min(each.min_row for each in areas), columns

    for formats in sheet.conditional_formatting:
        for rule in formats.rules:
            font, fill = (getattr(rule.dxf, part, None) for part in ("font", "fill"))
            look = {
                "colour": _colour(getattr(font, "color", None), ()),
                "fill": _colour(getattr(fill, "bgColor", None), ()),
            }
            test = rule.operator if rule.type == "cellIs" else rule.type
            yield Rule("Conditional formats", test, rule.formula, *where(formats.sqref), judged(look))
    for rule in sheet.data_validations.dataValidation:
        if rule.type and rule.sqref:
            # Calc adds an operator and a second formula where they mean nothing.
            operator = "" if rule.type in ("list", "custom") else rule.operator or "between"
            formulas = [rule.formula1, rule.formula2][: 1 + operator.endswith("etween")]
            test = f"{rule.type} {operator}".strip()
            yield Rule("Validation", test, list(filter(None, formulas)), *where(rule.sqref))


def _pivot_table(table: Any) -> Derived:
    names = [each.name for each in table.cache.cacheFields]
    facts = {
        "row": [names[each.x] for each in table.rowFields if each.x >= 0],
        "column": [names[each.x] for each in table.colFields if each.x >= 0],
        "page": [names[each.fld] for each in table.pageFields],
        "data": [f"{each.subtotal} of {names[each.fld]}" for each in table.dataFields],
    }
    source = table.cache.cacheSource.worksheetSource
    sources = [source.name or f"'{source.sheet}'!{source.ref}"] if source else []
    return Derived("Pivot tables", table.name, sources, facts)


def _conditions(column: Any) -> list[str]:
    if column.filters:
        return sorted(f"= {each}" for each in column.filters.filter) or ["= some dates or blanks"]
    if column.customFilters:
        rules = column.customFilters.customFilter
        return sorted(f"{(each.operator or '=').replace('equal', '=')} {each.val}" for each in rules)
    return [kind for kind in ("top10", "dynamicFilter", "colorFilter") if getattr(column, kind)]


def _look(cell: Any, usual: Any, is_number: bool) -> Facts:
    font, code = cell.font, re.sub(r"\[\$-\w+\]|_.", "", cell.number_format).partition(";")[0]
    typeface = font.name or _NAMELESS
    digits = re.search(r"0(?:\.(0+))?", re.sub(r'\[.*?\]|".*?"', "", code))
    return {
        "bold": font.b,
        "italic": font.i,
        "underlined": bool(font.u),
        "struck out": font.strike,
        "size": font.sz != usual.sz and font.sz,
        "typeface": typeface != (usual.name or _NAMELESS) and typeface,
        "borders": [side for side in SIDES if getattr(getattr(cell.border, side), "style", None)],
        "aligned": cell.alignment.horizontal != "general" and cell.alignment.horizontal,
        "colour": _colour(font.color, ("#000000", "theme 1")),
        "fill": _colour(cell.fill.fgColor, ()) if getattr(cell.fill, "patternType", None) else None,
        "number": number_format(
            percent=is_number and "%" in code,
            currency=is_number and bool(re.search("[$€£¥₹]", code)),
            scientific=is_number and bool(re.search("[0#][Ee][+-][0#]", code)),
            decimals=len(digits[1] or "") if digits and is_number else None,
            blank=not code,
        ),
    }


def _colour(colour: Any, usual: tuple[str, ...]) -> str | None:
    from openpyxl.styles.colors import COLOR_INDEX

    if colour is None or colour.type == "auto":
        return None
    if colour.type == "theme":
        name = f"theme {colour.theme}" + f", tint {colour.tint:.1f}" * bool(round(colour.tint, 1))
    else:
        rgb = colour.rgb if colour.type == "rgb" else (*COLOR_INDEX, *["000000"] * 256)[colour.indexed]
        name = f"#{rgb[-6:].lower()}"
    return None if name in usual else name
