"""One OpenDocument package: the formatting and the words of its elements, and digests of the rest."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from wgym_desktop.checkers.office_document.references import field_text
from wgym_desktop.checkers.reading import digest
from wgym_desktop.checkers.spreadsheet.ods_markup import attributes, points
from wgym_desktop.checkers.xml_file import local
from wgym_desktop.sdk import Facts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

NAMES = {
    "font-weight": "bold", "font-style": "italic", "text-underline-style": "underlined",
    "text-line-through-style": "struck out", "font-size": "size", "font-family": "typeface", "href": "link",
    "color": "colour", "background-color": "background", "fill": "fill", "fill-color": "fill colour",
    "text-position": "raised", "text-align": "aligned", "line-height": "line spacing",
    "text-indent": "indent", "break-before": "break before", "master-page-name": "master",
    "outline-level": "heading level", "break-after": "break after", "page-number": "page number",
    "num-format": "numbering", "font-name": "typeface", "display-footer": "footer",
    "display-date-time": "date-time", "display-page-number": "slide number",
    **{key: key for key in ("x", "y", "width", "height", "visibility")},
    **{f"margin-{side}": f"margin {side}" for side in ("top", "bottom", "left", "right")},
    **{f"page-{side}": f"page {side}" for side in ("width", "height")},
}  # fmt: skip
_SWITCHES = ("bold", "italic", "underlined", "struck out", "footer", "date-time", "slide number")
_UNREAD = re.compile(r".*(-asian|-complex|rsid|name|language|country|-ids?)|id|targetElement|z-index")
_UNSET = re.compile(
    r"none|normal|false|auto|transparent|visible|start|single|font-color|0% 100%|-?0(%|pt|cm|in)?|"
)
_GROWTH = ("auto-grow-height", "min-height", "user-transformed", "decorative", "writing-mode", "layer")
_FILLS = {"fill-gradient-name": "gradient", "fill-hatch-name": "hatch", "fill-image-name": "fill-image"}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}

Run = tuple[str, Facts]


class Markup:
    def __init__(self, archive: zipfile.ZipFile, styles: "Element", part: "Element") -> None:
        """Each part, content.xml or styles.xml, numbers its automatic styles by itself."""
        self._archive = archive
        self._own, self.named = (
            {_key(each): each for each in root.iterfind(path)}
            for root, path in ((part, "{*}automatic-styles/*"), (styles, "{*}styles/*"))
        )

    def look(self, element: "Element", around: Sequence["Element"] = ()) -> Facts:
        """Its named style, and what is set directly on it or on the paragraph and spans `around` it."""
        direct: dict[str, str] = {}
        look: Facts = {}
        inherited: dict[str, str] = {}
        for each in (*around, element):
            name, layout = _style_name(each), attributes(each).get("page-layout-name", "")
            direct |= _properties(self._own.get(f"page-layout {layout}")) | _properties(self._own.get(name))
            if master := attributes(self._own.get(name)).get("master-page-name"):
                direct["master-page-name"] = master
            name = attributes(self._own[name]).get("parent-style-name", "") if name in self._own else name
            if name in self.named:
                look["character style" if local(each.tag) in ("span", "a") else "style"] = shown_name(name)
                inherited |= self._inherited(name)
            direct |= attributes(each)
        if direct.get("class") in ("title", "outline"):
            direct = {key: value for key, value in direct.items() if key not in _GROWTH}
        return look | self.worded(direct, inherited)

    def style(self, name: str) -> Facts:
        parent = attributes(style := self.named[name]).get("parent-style-name", "")
        if local(style.tag) != "style":
            return {"content": self.digest(style)}
        own = self.worded(_properties(style), self._inherited(parent))
        return own | {"based on": shown_name(parent) if parent in self.named else None}

    def worded(self, properties: Mapping[str, str], inherited: Mapping[str, str]) -> Facts:
        """Without what would hold anyway. Lengths are in points."""
        facts: Facts = {}
        rest = {}
        for key, value in properties.items():
            is_set, usual = not _UNSET.fullmatch(value), inherited.get(key, "")
            can_be_unset = key in NAMES or key.startswith(("text-", "font-"))
            if value == usual or (can_be_unset and not is_set and _UNSET.fullmatch(usual)):
                continue
            if key == "display":
                facts["hidden"] = value not in ("true", "always") or None
            elif (name := NAMES.get(key)) is None:
                rest[key] = value
            elif key == "font-name":  # A second declaration of a font is numbered.
                facts[name] = value.rstrip("0123456789")
            elif name in _SWITCHES:
                facts[name] = is_set
            else:
                is_length = re.fullmatch(r"-?[\d.]+(pt|cm|mm|in)", value)
                facts[name] = round(points(value), 1) if is_length else shown_name(value.strip("'"))
        if _is_invisible(properties):
            facts["hidden"] = True
        return facts | {"other formatting": _digest(self._read(rest))}

    def words(self, paragraphs: Sequence["Element"]) -> Facts:
        """A look that only some of the text has is a list of those pieces."""
        runs: list[Run] = []
        for paragraph in paragraphs:
            lists = list(paragraph.iterancestors("{*}list"))
            listed = {"list level": len(lists) or None, "list": self._bullet(lists) if lists else None}
            runs += [*((text, look | listed) for text, look in self._runs([paragraph])), ("\n", {})]
        facts: Facts = {"text": "".join(text for text, _ in runs[:-1])}
        runs = [run for run in runs if run[0]] if facts["text"].strip() else runs[:1]
        for name in dict.fromkeys(name for _, look in runs for name in look):
            groups = groupby(((look.get(name), text) for text, look in runs), lambda each: each[0])
            pieces = [(value, "".join(text for _, text in group)) for value, group in groups]
            pieces = [piece for piece in pieces if piece[1].strip()] or pieces
            some = [
                text if value is True else f"{value}: {text}" for value, text in pieces if value is not None
            ]
            facts[name] = pieces[0][0] if len({value for value, _ in pieces}) == 1 else some
        return facts

    def digest(self, *elements: "Element") -> str | None:
        parts = (each for element in elements for each in element.iter() if "date" not in local(each.tag))
        return _digest(
            [(local(each.tag), self._read(attributes(each)), each.text, each.tail) for each in parts]
        )

    def _runs(self, path: list["Element"]) -> Iterator[Run]:
        look = self.look(path[-1], path[:-1])
        yield path[-1].text or "", look
        for child in path[-1]:
            if (tag := local(child.tag)) in _SPACES:
                yield _SPACES[tag] * min(int(attributes(child).get("c", 1)), 1000), look
            elif tag in ("span", "a", "meta", "ruby", "content-control") and "drawing" not in str(child.tag):
                yield from self._runs([*path, child])
            elif child.text and not len(child):
                yield field_text(child), look
            yield child.tail or "", look

    def _bullet(self, lists: list["Element"]) -> str | None:
        name = "list-style " + attributes(lists[-1]).get("style-name", "")
        style = self._own.get(name, self.named.get(name))
        level = attributes(None if style is None else style.find(f"*[{len(lists)}]"))
        is_item = lists[0].find("{*}list-item") is not None
        return level.get("bullet-char") or level.get("num-format") or None if is_item else None

    def _inherited(self, name: str, depth: int = 0) -> dict[str, str]:
        if name not in self.named or depth > 20:
            return {}
        parent = attributes(style := self.named[name]).get("parent-style-name", "")
        return self._inherited(parent, depth + 1) | _properties(style)

    def _read(self, properties: Mapping[str, str]) -> list[tuple[str, object]]:
        """A picture, a chart or a gradient takes the place of its name, which a save changes."""
        found: list[tuple[str, object]] = []
        for key, value in sorted(properties.items()):
            path = value.removeprefix("./")
            if key == "href" and (packed := {path, f"{path}/content.xml"} & self._archive.NameToInfo.keys()):
                found.append((key, "Replacements" in path or self._archive.getinfo(packed.pop()).CRC))
            elif (fill := _FILLS.get(key)) and f"{fill} {value}" in self.named:
                found.append((key, self._read(attributes(self.named[f"{fill} {value}"]))))
            elif not _UNREAD.fullmatch(key):
                found.append((key, value))
        return found


def shown_name(name: str) -> str:
    return name.replace("_20_", " ")


def _style_name(element: "Element") -> str:
    """Impress saves the style that most of a row's cells have on the row."""
    row = element.getparent() if local(element.tag) == "table-cell" else None
    return attributes(element).get("style-name") or attributes(row).get("default-cell-style-name", "")


def _is_invisible(properties: Mapping[str, str]) -> bool:
    """Text that is nearly transparent, or squeezed to a line. The automatic colour is saved as 0% opaque."""
    has_colour = "color" in properties and properties.get("use-window-font-color") != "true"
    shares = (properties.get(key, "") for key in ["text-scale", *["opacity"] * has_colour])
    return any(each.endswith("%") and float(each[:-1]) < 30 for each in shares)


def _key(style: "Element") -> str:
    own = attributes(style)
    return f"{local(style.tag)} {own.get('name') or own.get('family')}".removeprefix("style ")


def _properties(style: "Element | None") -> dict[str, str]:
    """Tab stops and the like are elements, and are flattened."""
    found: dict[str, str] = {}
    for part in () if style is None else style:
        found |= attributes(part) | {local(each.tag): repr([*map(attributes, each.iter())]) for each in part}
        if local(part.tag) == "graphic-properties" and "opacity" in found:  # Text has one of its own.
            found["fill-opacity"] = found.pop("opacity")
    return {key: value for key, value in found.items() if value != "[{}]" and key != "list-style"}


def _digest(value: object) -> str | None:
    return digest(value, 12) if value else None
