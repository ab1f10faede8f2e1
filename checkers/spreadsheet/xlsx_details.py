"""The formulas, looks and settings of an Excel workbook."""

import io
import re
import warnings
from collections import Counter
from typing import Any

from wgym_desktop.checkers.reading import opened_zip
from wgym_desktop.checkers.spreadsheet.details import FORMULA, Details, SheetDetails, number_format
from wgym_desktop.checkers.spreadsheet.xlsx import as_values, stored_sheets
from wgym_desktop.model.facts import Facts

_OBJECTS = {
    "charts": r"xl/charts/chart\d+\.xml",
    "pictures": r"xl/media/.+",
    "pivot tables": r"xl/pivotTables/\w+\.xml",
    "macros": r"xl/vbaProject\.bin",
}


def details_of(package: bytes) -> Details:
    import openpyxl

    stored_sheets(package)  # It refuses one that is over the limits.
    with warnings.catch_warnings(action="ignore"):
        book: Any = openpyxl.load_workbook(io.BytesIO(package), keep_links=False)
    parts = opened_zip(package).namelist()
    objects = Counter(kind for part in parts for kind, name in _OBJECTS.items() if re.fullmatch(name, part))
    names = {
        name: each.attr_text for at in (book, *book.worksheets) for name, each in at.defined_names.items()
    }
    size = book._fonts[0].sz
    return Details({sheet.title: _sheet(sheet, size) for sheet in book.worksheets}, names, objects)


def _sheet(sheet: Any, usual_size: float | None) -> SheetDetails:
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
                details.formulas[place] = formula if isinstance(formula, str) else "=a data table"
        if value is not None:
            details.put(place, value)
            if (style := (cell.style_id, cell.data_type == "n")) not in looks:
                looks[style] = _look(cell, usual_size)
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
    details.settings = {
        "hidden": sheet.sheet_state != "visible",
        "protected": bool(sheet.protection.sheet),
        "has conditional formats": bool(sheet.conditional_formatting),
        "has validation": any(each.type for each in sheet.data_validations.dataValidation),
    }
    return details


def _conditions(column: Any) -> list[str]:
    if column.filters:
        return sorted(f"= {each}" for each in column.filters.filter) or ["= some dates or blanks"]
    if column.customFilters:
        rules = column.customFilters.customFilter
        return sorted(f"{(each.operator or '=').replace('equal', '=')} {each.val}" for each in rules)
    return [kind for kind in ("top10", "dynamicFilter", "colorFilter") if getattr(column, kind)]


def _look(cell: Any, usual_size: float | None) -> Facts:
    font, code = cell.font, re.sub(r"\[\$-\w+\]|_.", "", cell.number_format).partition(";")[0]
    digits = re.search(r"0(?:\.(0+))?", re.sub(r'\[.*?\]|".*?"', "", code))
    is_number = cell.data_type == "n"
    return {
        "bold": font.b,
        "italic": font.i,
        "underlined": bool(font.u),
        "struck out": font.strike,
        "size": font.sz != usual_size and font.sz,
        "colour": _colour(font.color, ("#000000", "theme 1")),
        "fill": _colour(cell.fill.fgColor, ()) if getattr(cell.fill, "patternType", None) else None,
        "number": number_format(
            percent=is_number and "%" in code,
            currency=is_number and bool(re.search("[$€£¥₹]", code)),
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
