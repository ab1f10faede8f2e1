"""The XML of a drawing: what its objects refer to, and the rewriting that svgelements needs."""

import functools
import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element

from wgym_desktop.checkers.reading import digest

MAX_ELEMENTS = 20_000
"""With each clone counted as what it shows."""

INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
HIDDEN, TEXT = "{wgym}hidden", "{wgym}text"
"""Attributes that `prepare` adds."""

_HREF = "{http://www.w3.org/1999/xlink}href"
_COMPLEX_SELECTOR = re.compile(r"(?:[>+~:\[@]|\w\s+[\w.#*])[^{};]{0,200}\{")
"""svgelements applies only those of one tag, class or id."""
_CONTAINERS = {"svg", "g", "a"}
_DRAWN = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "use", "text", "image"}
_UNDRAWN = {
    "namedview", "metadata", "title", "desc", "defs", "marker", "mask", "clipPath", "pattern", "filter",
    "linearGradient", "radialGradient", "symbol",
}  # fmt: skip


def tag(element: _Element) -> str:
    return etree.QName(element).localname


def properties(element: _Element) -> dict[str, str]:
    """Its attributes, and what its `style` sets."""
    style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", element.get("style", "")))
    return {name: value for name, value in element.items() if name != "style"} | style


def content_digest(*elements: _Element) -> str:
    content = [
        (tag(each), (each.text or "").strip(), sorted(item for item in each.items() if item[0] != "id"))
        for element in elements
        for each in element.iter("*")
    ]
    return digest(content, 12)


class Definitions:
    def __init__(self, root: _Element) -> None:
        self._by_id = {element.get("id"): element for element in root.iter("*")}

    def chain(self, reference: str) -> list[_Element]:
        """What `url(#id)` or `#id` names, then what that links to, and so on."""
        found: list[_Element] = []
        while (each := self._by_id.get(reference.partition("#")[2].strip("'\")"))) not in (None, *found):
            assert each is not None
            found.append(each)
            reference = _link(each)
        return found


def prepare(root: _Element, definitions: Definitions) -> list[_Element]:
    """Rewrites the drawing so that svgelements drops nothing. Returns the elements that are not modelled."""
    _limit_clones(root, definitions)
    unmodelled = _unmodelled(root)
    unmodelled += [sheet for sheet in root.iter("{*}style") if _COMPLEX_SELECTOR.search(sheet.text or "")]
    for element in list(root.iter("*")):
        if properties(element).get("display") == "none":
            element.attrib.update({HIDDEN: "yes", "style": f"{element.get('style', '')};display:inline"})
        if tag(element) == "image":
            element.set("picture", digest(_link(element).encode(), 12))
            element.set("style", f"{element.get('style', '')};fill:none")
            element.tag = "rect"
        elif tag(element) == "path":
            element.set("d", element.get("d", ""))
        elif tag(element) == "text":
            _split_into_runs(element)
        elif tag(element) in ("a", "symbol"):
            element.tag = "g"
    return unmodelled


def _unmodelled(container: _Element) -> list[_Element]:
    found = []
    for child in list(container):
        if tag(child) in _CONTAINERS:
            found += _unmodelled(child)
        elif tag(child) not in _DRAWN | {"style"}:
            found += [child] * (tag(child) not in _UNDRAWN)
            # Out of the picture, but still there for a clone.
            container.replace(child, shelf := etree.Element("defs"))
            shelf.append(child)
    return found


def _split_into_runs(text: _Element) -> None:
    """It becomes a group with a span for each run of letters, which has all that the spans around it set."""

    def runs(span: _Element, around: dict[str, str]) -> Iterator[_Element]:
        own = around | (properties(span) if span is not text else {})
        own |= {f"text-{name}": own.pop(name) for name in ("dx", "dy") if name in own}
        yield run(own, " " * ("y" in span.attrib) + (span.text or ""))
        for child in span:
            if tag(child) not in _UNDRAWN and properties(child).get("display") != "none":
                yield from runs(child, own)
            yield run(own, child.tail)

    def run(own: dict[str, str], words: str | None) -> _Element:
        # Kerning lists a place for each letter.
        place = {axis: re.split(r"[\s,]", own.get(axis, "0").strip())[0] for axis in "xy"}
        style = ";".join(f"{name}:{value}" for name, value in own.items() if name not in place)
        span = etree.Element("tspan", place, style=style)
        span.text = words
        return span

    placing = {name: text.attrib.pop(name) for name in ("x", "y", "dx", "dy") if name in text.attrib}
    text[:] = list(runs(text, placing))
    text.tag = "g"
    text.set(TEXT, "yes")


def _link(element: _Element) -> str:
    return element.get("href") or element.get(_HREF, "")


def _limit_clones(root: _Element, definitions: Definitions) -> None:
    @functools.cache
    def count(element: _Element) -> int:
        original = definitions.chain(_link(element))[:1] if tag(element) == "use" else []
        return 1 + sum(map(count, [*element, *original]))

    if count(root) > MAX_ELEMENTS:
        raise ValueError(f"more than {MAX_ELEMENTS:,} elements")
