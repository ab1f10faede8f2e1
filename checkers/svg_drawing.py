"""An SVG drawing as a flat list of marks, in millimetres on the page, with transforms and clones applied."""

import functools
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xml_file import local, read_xml
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_ELEMENTS = 20_000
"""With each clone counted as what it shows."""

Spot = tuple[float, float]
Bounds = tuple[float, float, float, float]
Line = Sequence[Spot]

_MM_PER_PIXEL = 25.4 / 96
_POINTS_PER_CURVE = 24
_HIDDEN = "data-hidden"


@dataclass(frozen=True)
class Mark:
    """A shape, a path or a text."""

    names: tuple[str, ...]
    """Its own label, then those of the groups and layers around it. One with no label has an empty name."""
    lines: Sequence[Line]
    """Each subpath. A text has only the point that it is anchored at."""
    text: str | None
    fill: str
    stroke: str
    width: float
    """Of the stroke."""
    markers: tuple[bool, bool]
    """At the start, and at the end."""
    shown: bool

    @property
    def title(self) -> str:
        return repr(self.text or next(filter(None, self.names), "a shape"))


@dataclass(frozen=True)
class Drawing:
    size: Spot
    layers: Sequence[str]
    marks: Sequence[Mark]

    @property
    def visible(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.shown]

    def within(self, name: str) -> list[Mark]:
        """What shows of the object, group or layer with this label."""
        return [mark for mark in self.visible if name.casefold() in map(str.casefold, mark.names)]


def bounds(*marks: Mark) -> Bounds:
    xs, ys = zip(*(spot for mark in marks for line in mark.lines for spot in line), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def centre(*marks: Mark) -> Spot:
    left, top, right, bottom = bounds(*marks)
    return (left + right) / 2, (top + bottom) / 2


def spelled(*spots: Spot) -> str:
    return " ".join(f"({x:.1f}, {y:.1f})" for x, y in spots)


def read_drawing(snapshot: Snapshot, file: str) -> Drawing:
    from lxml import etree

    root = read_xml(snapshot, file)
    with parsing(file, "an SVG drawing"):
        if root.tag != "svg":
            raise ValueError(f"<{local(root.tag)}>")
        _limit_clones(root)
        _join_spans(root)
        _flag_hidden(root)
        layers = [layer.get("label", "").strip() for layer in root.iterfind(".//g[@groupmode='layer']")]
        return _flattened(etree.tostring(root), layers, _swatches(root))


def _flattened(markup: bytes, layers: list[str], swatches: Mapping[str, str]) -> Drawing:
    import svgelements

    page = svgelements.SVG.parse(io.BytesIO(markup), reify=False, on_error="raise")

    def marks(element: Any, names: tuple[str, ...], shown: bool, opacity: float) -> Iterator[Mark]:
        own = element.values.get("attributes", {})
        names = (own.get("label", "").strip(), *names)
        opacity *= float(own.get("opacity", 1))
        shown = shown and _HIDDEN not in own and opacity > 0
        if isinstance(element, svgelements.Group | svgelements.Use):
            for child in element:
                yield from marks(child, names, shown, opacity)
        elif isinstance(element, svgelements.Shape | svgelements.Text) and (lines := _lines(element)):
            values, is_text = element.values, isinstance(element, svgelements.Text)
            fill, stroke = (_paint(values, part, opacity, swatches) for part in ("fill", "stroke"))
            width = element.stroke_width * math.sqrt(abs(element.transform.determinant)) * _MM_PER_PIXEL
            start, end = (values.get(f"marker-{at}", "none") != "none" for at in ("start", "end"))
            shown = shown and values.get("visibility", "visible") == "visible"
            text = (element.text or "") if is_text else None
            if text != "":
                yield Mark(names, lines, text, fill, stroke, width * (stroke != "none"), (start, end), shown)

    size = (page.width * _MM_PER_PIXEL, page.height * _MM_PER_PIXEL)
    return Drawing(size, layers, list(marks(page, (), True, 1)))


def _lines(element: Any) -> list[list[Spot]]:
    import svgelements

    def on_page(point: Any) -> Spot:
        x, y = element.transform.point_in_matrix_space(point)
        if not max(abs(x), abs(y)) < 1e9 or math.isnan(x + y):
            raise ValueError(f"a point at {x}, {y}")
        return x * _MM_PER_PIXEL, y * _MM_PER_PIXEL

    if isinstance(element, svgelements.Text):
        return [[on_page((element.x, element.y))]]
    lines: list[list[Spot]] = []
    for segment in element.segments(transformed=False):
        if isinstance(segment, svgelements.Move):
            lines.append([])
        steps = _POINTS_PER_CURVE if isinstance(segment, svgelements.Curve) else 1
        points = [*(segment.point(step / steps) for step in range(1, steps)), segment.end]
        lines[-1] += map(on_page, points)
    return [line for line in lines if len(line) > 1]


def _paint(values: Mapping[str, str], part: str, opacity: float, swatches: Mapping[str, str]) -> str:
    """Such as `#ff0000`, `#ff000080` or `none`."""
    from svgelements import Color

    paint = swatches.get(values[part], values[part])
    if paint.startswith("url("):
        return "a gradient or pattern"
    if (colour := Color(paint)).value is None:
        return "none"
    alpha = round(colour.alpha * opacity * float(values.get(f"{part}-opacity", 1)))
    return f"{colour.hexrgb}{alpha:02x}"[: 7 if alpha >= 255 else 9] if alpha > 0 else "none"


def _swatches(root: "_Element") -> dict[str, str]:
    """Inkscape keeps a swatch as a gradient of one stop, and paints with another that refers to it."""
    stops = {f"#{each.get('id')}": each.findall("stop") for each in root.iter("linearGradient")}
    found = {}
    for gradient in root.iter("linearGradient"):
        if len(own := gradient.findall("stop") or stops.get(gradient.get("href", ""), [])) == 1:
            found[f"url(#{gradient.get('id')})"] = own[0].get("stop-color", "black")
    return found


def _join_spans(root: "_Element") -> None:
    """Each text becomes one run, in the place and colour of its first span."""
    for text in list(root.iter("text")):
        for span in text.findall("tspan")[:1]:
            text.attrib.update({name: value for name, value in span.items() if name in ("x", "y", "fill")})
            text.attrib.pop("style", "")
        for span in text.iterfind("tspan[@role='line']"):
            span.tail = " "
        words = " ".join("".join(text.itertext()).split())
        del text[:]
        text.text = words
        for axis in "xy":  # Kerning lists a place for each letter.
            text.set(axis, re.split(r"[\s,]", text.get(axis, "0").strip())[0])


def _flag_hidden(root: "_Element") -> None:
    """svgelements drops a text with `display: none`, even when it is asked to keep such elements."""
    for element in root.iterfind(".//*[@display='none']"):
        element.attrib.pop("style", "")  # Its properties are attributes too.
        element.attrib.update({"display": "inline", _HIDDEN: ""})


def _limit_clones(root: "_Element") -> None:
    originals = {f"#{element.get('id')}": element for element in root.iter("*")}

    @functools.cache
    def count(element: "_Element") -> int:
        original = originals.get(element.get("href", "")) if element.tag == "use" else None
        return 1 + sum(map(count, element)) + (0 if original is None else count(original))

    if count(root) > MAX_ELEMENTS:
        raise ValueError(f"more than {MAX_ELEMENTS:,} elements")
