"""OpenDocument's attributes, lengths, references and styles."""

import functools
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from wgym_desktop.checkers.spreadsheet.details import SIDES, SMALLEST_POINTS, judged, number_format
from wgym_desktop.checkers.tables import Place, parse_place
from wgym_desktop.checkers.xml_file import local
from wgym_desktop.sdk import Facts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_SHEET = r"(?:'(?:[^']|'')*'|[^.:']*)"
_DATE_DIGITS = {"year": 2, "month": 1, "day": 1, "hours": 1, "minutes": 1, "seconds": 1}
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "px": 0.75}


def attributes(element: "Element | None") -> dict[str, str]:
    return {} if element is None else {local(name): value for name, value in element.items()}


def points(length: str | None, usual: float = 0) -> float:
    return float(length[:-2]) * _POINTS[length[-2:]] if length and length[-2:] in _POINTS else usual


def corners(address: str) -> list[tuple[str, Place]]:
    """Each cell that `Parts.A1:Parts.C9` names, with its sheet."""
    cells = re.findall(rf"[$ ]*({_SHEET})\.(\$?[A-Z]+\$?\d+)", address)
    return [(sheet.strip("'").replace("''", "'"), parse_place(cell)) for sheet, cell in cells]


def as_in_excel(formula: str) -> str:
    def reference(match: re.Match[str]) -> str:
        if not (parts := re.fullmatch(rf"\$?({_SHEET})\.([^:]+)(?::\$?{_SHEET}\.(.+))?", match[1] or "")):
            return match[0]
        return f"{parts[1]}{'!' * bool(parts[1])}{parts[2]}" + f":{parts[3]}" * bool(parts[3])

    return re.sub(r'"[^"]*"|\[([^\]]*)\]', reference, re.sub(r"^\w+:", "", formula))


class Styles:
    def __init__(self, documents: Iterable["Element"]) -> None:
        groups = (
            each for root in documents for each in root if local(each.tag).endswith(("styles", "decls"))
        )
        self._named = {
            own[key]: style
            for group in groups
            for style in group
            if (own := attributes(style)).get("family") != "graphic"
            for key in own.keys() & {"name", "display-name"}
        }
        self.look, self.properties = functools.cache(self._look), functools.cache(self._properties)
        self.date_digits = functools.cache(self._date_digits)

    def of(self, element: "Element | None") -> dict[str, str]:
        return self.properties(attributes(element).get("style-name"))

    def _properties(self, name: str | None, depth: int = 0) -> dict[str, str]:
        if name is None or name not in self._named or depth > 20:
            return {}
        own = attributes(style := self._named[name])
        found = self._properties(own.get("parent-style-name"), depth + 1) | own
        return found | {key: value for part in style for key, value in attributes(part).items()}

    def _look(self, name: str | None, is_number: bool) -> Facts:
        style, usual = self.properties(name or "Default"), self.properties("Default")
        size, usual_size = (points(each.get("font-size"), 10) for each in (style, usual))
        typeface, usual_typeface = (
            self.properties(each.get("font-name")).get("font-family", "Liberation Sans").strip("'")
            for each in (style, usual)
        )
        is_automatic = style.get("use-window-font-color") == "true"
        look = {
            "bold": style.get("font-weight", "normal") not in ("normal", "400"),
            "italic": style.get("font-style", "normal") != "normal",
            "underlined": style.get("text-underline-style", "none") != "none",
            "struck out": style.get("text-line-through-style", "none") != "none",
            "size": (size != usual_size or size < SMALLEST_POINTS) and size,
            "typeface": typeface != usual_typeface and typeface,
            "colour": not is_automatic and style.get("color", "").lower().replace("#000000", ""),
            "fill": style.get("background-color", "").lower().replace("transparent", ""),
            "borders": [
                at for at in SIDES if style.get(f"border-{at}", style.get("border", "none")) != "none"
            ],
            "aligned": style.get("text-align-source") != "value-type" and style.get("text-align"),
            "number": self._number(style.get("data-style-name"), is_number),
        }
        return judged(look)

    def _date_digits(self, name: str | None) -> float:
        """How many digits wide its date is at least. A separator is half of one."""
        digits = 0.0
        for part in self._named.get(self.properties(name).get("data-style-name", ""), ()):
            is_long = attributes(part).get("style") == "long"
            digits += len(part.text or "") / 2 + _DATE_DIGITS.get(local(part.tag), 0) * (1 + is_long)
        return digits

    def _number(self, name: str | None, is_number: bool) -> str | None:
        if name is None or (style := self._named.get(name)) is None:
            return None
        places = self.properties(name).get("decimal-places") if is_number else None
        return number_format(
            percent=is_number and local(style.tag) == "percentage-style",
            currency=is_number and local(style.tag) == "currency-style",
            scientific=is_number and any(local(part.tag) == "scientific-number" for part in style),
            decimals=None if places is None else int(places),
            blank=all(local(part.tag) in ("text", "map") and not part.text for part in style),
        )
