"""An object's style as facts. Whatever is set to other than its default is one, known here or not."""

from collections.abc import Mapping

import shapely
from lxml.etree import _Element
from svgelements import Color, Path, Viewbox

from wgym_desktop.checkers.svg.markup import INKSCAPE, Definitions, content_digest, properties, tag
from wgym_desktop.sdk import Facts

_NOT_STYLE = {
    "id", "class", "style", "tag", "transform", "href", "d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx",
    "cy", "r", "rx", "ry", "width", "height", "viewBox", "preserveAspectRatio", "version", "baseProfile",
    "display", "overflow", "color", "enable-background", "-inkscape-font-specification", "line-height",
    "text-align", "white-space", "inline-size", "shape-inside", "shape-padding", "stop-color", "stop-opacity",
}  # fmt: skip
_READ_APART = {"fill", "stroke", "stroke-width", "opacity", "fill-opacity", "stroke-opacity", "visibility"}
_NEUTRAL = {"none", "normal", "auto", "0", "0px", "inherit"}
_DEFAULTS = {
    "fill-rule": "nonzero", "clip-rule": "nonzero", "stroke-linecap": "butt", "stroke-linejoin": "miter",
    "stroke-miterlimit": "4", "text-anchor": "start", "font-weight": "400", "writing-mode": "lr-tb",
    "direction": "ltr", "text-orientation": "mixed", "baseline-shift": "baseline",
}  # fmt: skip
_OF_A_WHOLE_GROUP = ("clip-path", "mask", "filter", "mix-blend-mode")
_OF_LETTERS = ("font", "text-", "letter-", "word-", "writing-", "direction", "baseline-", "dominant-")
_OF_A_STROKE = ("stroke-", "paint-order")


def inherited(around: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    style = {name: value for name, value in own.items() if name not in _NOT_STYLE and "{" not in name}
    style["opacity"] = str(float(around.get("opacity", 1)) * float(own.get("opacity", 1)))
    for name in filter(around.__contains__, _OF_A_WHOLE_GROUP):
        if around[name] not in _NEUTRAL:
            style[name] = around[name]
    return {**around, **style}


def style_facts(style: Mapping[str, str], stroke_width: float, definitions: Definitions) -> Facts:
    fill, stroke = _paint(style, "fill", "black", definitions), _paint(style, "stroke", "none", definitions)
    facts: Facts = {"fill": fill, "stroke": stroke, "font": {}}
    facts["stroke-width"] = round(stroke_width, 3) if stroke else None
    for name, value in style.items():
        unused = (name.startswith(_OF_A_STROKE) and not stroke) or (name == "fill-rule" and not fill)
        if not (unused or name in (*_READ_APART, "font-size") or value in (*_NEUTRAL, _DEFAULTS.get(name))):
            if name.startswith("marker"):
                facts |= _marker(name, value, definitions)
            else:
                value = _named(value, definitions) if value.startswith("url(") else value.strip("'\"")
                (facts["font"] if name.startswith(_OF_LETTERS) else facts)[name] = value
    return facts


def _paint(style: Mapping[str, str], part: str, default: str, definitions: Definitions) -> str | None:
    """Such as `#ff0000` or `#ff000080`."""
    paint, opacity = (
        style.get(part, default),
        float(style["opacity"]) * float(style.get(f"{part}-opacity", 1)),
    )
    if paint.startswith("url("):
        stops = [properties(stop) for each in definitions.chain(paint) for stop in each.findall("{*}stop")]
        if len(stops) != 1:
            return f"{_named(paint, definitions)}, {opacity:.0%} opaque"
        # That is how Inkscape keeps a swatch.
        paint, opacity = stops[0].get("stop-color", "black"), opacity * float(stops[0].get("stop-opacity", 1))
    colour = Color(paint)
    alpha = 0 if colour.value is None else round(colour.alpha * opacity)
    return f"{colour.hexrgb}{alpha:02x}"[: 7 if alpha >= 255 else 9] if alpha > 0 else None


def _named(reference: str, definitions: Definitions) -> str:
    chain = definitions.chain(reference)
    return f"{tag(chain[0])} {content_digest(*chain)}" if chain else "none"


def _marker(name: str, reference: str, definitions: Definitions) -> Facts:
    """One of Inkscape's has its name, and says if it does not point out of its end of the line."""
    for marker in definitions.chain(reference)[:1]:
        if stock := marker.get(f"{INKSCAPE}stockid"):
            if not (orient := marker.get("orient", "0")).startswith("auto"):
                stock += f", fixed at {orient}°"
            elif _points_back(marker) != ((name, orient) == ("marker-start", "auto")):
                stock += ", reversed"
            view = Viewbox(marker.get("viewBox"))
            scale = round(float(marker.get("markerWidth", 3)) / view.width, 2) if view.width else 1
            return {name: stock, f"{name} scale": scale if scale != 1 else None}
    return {name: _named(reference, definitions)}


def _points_back(marker: _Element) -> bool:
    """Whether its wide end is in front. Inkscape flips a marker by rewriting its path."""
    paths = (abs(Path(each.get("d", "")) * each.get("transform", "")) for each in marker.iter("{*}path"))
    ends = [(segment.end.x, segment.end.y) for path in paths for segment in path]
    if not (hull := shapely.MultiPoint(ends).convex_hull).area:
        return False
    left, _, right, _ = hull.bounds
    return hull.centroid.x > left + 0.52 * (right - left)
