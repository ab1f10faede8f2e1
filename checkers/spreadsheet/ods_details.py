"""The formulas, looks and settings of an OpenDocument workbook."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from wgym_desktop.checkers.reading import opened_zip, parsed_xml
from wgym_desktop.checkers.spreadsheet import placed_sheets, repeats, sheet_elements, text_in
from wgym_desktop.checkers.spreadsheet.details import FORMULA, Details, SheetDetails, number_format
from wgym_desktop.checkers.tables import parse_place
from wgym_desktop.checkers.xml_file import local
from wgym_desktop.model.facts import Facts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_SHEET = r"(?:'(?:[^']|'')*'|[^.:']*)"


def details_of(package: bytes) -> Details:
    archive = opened_zip(package)
    content = parsed_xml(archive.read("content.xml"))
    shared = [parsed_xml(archive.read("styles.xml"))] if "styles.xml" in archive.namelist() else []
    styles, values = _Styles([*shared, content]), placed_sheets(content)
    sheets = {}
    for name, table in sheet_elements(content).items():
        sheets[name] = SheetDetails({number: list(row) for number, row in values[name].rows.items()})
        _read_sheet(table, sheets[name], styles)
    for area in content.iter("{*}database-range"):
        match = re.match(rf"({_SHEET})\.([$\w]+)", _of(area).get("target-range-address", ""))
        for condition in area.iter("{*}filter-condition"):
            if match and (sheet := sheets.get(match[1].strip("'").replace("''", "'"))):
                rule = _of(condition)
                texts = [_of(each)["value"] for each in condition] or [rule["value"]]
                column = parse_place(match[2])[1] + int(rule["field-number"])
                sheet.filters.setdefault(column, []).extend(sorted(f"{rule['operator']} {t}" for t in texts))
    names = {
        each["name"]: _formula(each.get("expression") or f"[{each.get('cell-range-address')}]")
        for each in map(_of, content.iter("{*}named-range", "{*}named-expression"))
    }
    objects = Counter(
        charts=len(content.findall(".//{*}frame/{*}object")),
        pictures=sum(each.find("{*}object") is None for each in content.iterfind(".//{*}frame[{*}image]")),
        shapes=sum(1 for _ in content.iter("{*}custom-shape", "{*}text-box", "{*}line", "{*}rect")),
        macros=any(re.fullmatch(r"Basic/.+/(?!script-l).+\.xml", each) for each in archive.namelist()),
    )
    objects["pivot tables"] = len(content.findall(".//{*}data-pilot-table"))
    return Details(sheets, names, objects)


def _of(element: "Element") -> dict[str, str]:
    return {local(name): value for name, value in element.items()}


def _spans(elements: Iterable["Element"], direction: str, first: int) -> Iterator[tuple[range, "Element"]]:
    for element in elements:
        yield range(first, first := first + repeats(element, direction)), element


def _read_sheet(table: "Element", sheet: SheetDetails, styles: "_Styles") -> None:
    columns = [(span, _of(each)) for span, each in _spans(table.iter("{*}table-column"), "columns", 0)]
    sheet.hidden_columns = [span for span, each in columns if each.get("visibility", "visible") != "visible"]
    usual = {at: each.get("default-cell-style-name") for span, each in columns for at in span[: 2**14]}
    for numbers, row in _spans(table.iter("{*}table-row"), "rows", 1):
        of_row, width = _of(row), len(sheet.cells.get(numbers[0], ()))
        sheet.hidden_rows += [numbers] * (of_row.get("visibility", "visible") != "visible")
        for span, cell in _spans(row, "columns", 0):
            own = _of(cell)
            if (note := cell.find("{*}annotation")) is not None:
                sheet.comments[numbers[0], span[0]] = text_in(note)
            if formula := own.get("formula"):
                sheet.put((numbers[0], span[0]), FORMULA)
                width = max(width, span[0] + 1)
            extra: Facts = {"link": [_of(link).get("href") for link in cell.iterfind("{*}p/{*}a")]}
            if (size := [int(own.get(f"number-{each}-spanned", 1)) for each in ("rows", "columns")]) != [
                1,
                1,
            ]:
                extra["merged"] = size
            for place in ((number, at) for at in range(span[0], min(span.stop, width)) for number in numbers):
                if formula:
                    sheet.put(place, FORMULA)
                    sheet.formulas[place] = _formula(formula)
                if sheet.cells[place[0]][place[1]] is not None:
                    name = (
                        own.get("style-name") or of_row.get("default-cell-style-name") or usual.get(place[1])
                    )
                    sheet.looks[place] = styles.look(name, "value" in own and not formula) | extra
    sheet.cells = dict(sorted(sheet.cells.items()))
    sheet.settings = {
        "hidden": styles.properties(_of(table).get("style-name")).get("display") == "false",
        "protected": _of(table).get("protected") == "true",
        "has conditional formats": table.find("{*}conditional-formats") is not None,
        "has validation": bool(table.xpath("boolean(.//@*[local-name()='content-validation-name'])")),
    }


def _formula(text: str) -> str:
    def reference(match: re.Match[str]) -> str:
        if not (parts := re.fullmatch(rf"\$?({_SHEET})\.([^:]+)(?::\$?{_SHEET}\.(.+))?", match[1] or "")):
            return match[0]
        return f"{parts[1]}{'!' * bool(parts[1])}{parts[2]}" + f":{parts[3]}" * bool(parts[3])

    return re.sub(r'"[^"]*"|\[([^\]]*)\]', reference, re.sub(r"^\w+:(?==)", "", text))


class _Styles:
    def __init__(self, documents: Iterable["Element"]) -> None:
        groups = (group for root in documents for group in root if local(group.tag).endswith("styles"))
        self._named = {_of(style).get("name"): style for group in groups for style in group}
        self.look = functools.cache(self._look)

    def properties(self, name: str | None, depth: int = 0) -> dict[str, str]:
        if name is None or name not in self._named or depth > 20:
            return {}
        own = _of(style := self._named[name])
        found = self.properties(own.get("parent-style-name"), depth + 1) | own
        return found | {key: value for part in style for key, value in _of(part).items()}

    def _look(self, name: str | None, is_number: bool) -> Facts:
        style = self.properties(name or "Default")
        usual = self.properties("Default").get("font-size", "10pt")
        return {
            "bold": style.get("font-weight", "normal") not in ("normal", "400"),
            "italic": style.get("font-style", "normal") != "normal",
            "underlined": style.get("text-underline-style", "none") != "none",
            "struck out": style.get("text-line-through-style", "none") != "none",
            "size": style.get("font-size", usual) != usual and style["font-size"],
            "colour": style.get("color", "#000000") != "#000000" and style["color"].lower(),
            "fill": style.get("background-color", "").lower().replace("transparent", ""),
            "number": self._number(style.get("data-style-name"), is_number),
        }

    def _number(self, name: str | None, is_number: bool) -> str | None:
        if name is None or (style := self._named.get(name)) is None:
            return None
        places = self.properties(name).get("decimal-places") if is_number else None
        return number_format(
            percent=is_number and local(style.tag) == "percentage-style",
            currency=is_number and local(style.tag) == "currency-style",
            decimals=None if places is None else int(places),
            blank=all(local(part.tag) in ("text", "map") and not part.text for part in style),
        )
