"""A drawing as it is seen: a flat table of objects in millimetres, with transforms and clones applied.

Page › size                  [width, height]
Layers › NAME                shown or hidden
Objects › NAME › at          A shape's middle, or a text's anchor
               › outline     A shape's subpaths, measured from `at`
               › text, size  and `font`; `turned` if it is not upright, and `lines` if it has several
               › fill, stroke, stroke-width, and any other style that is not the default
               › layer, hidden, and `covered`: the percentage that lies behind opaque fills
Other › TAG                  A digest of what is not modelled
"""

import functools
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import shapely
import svgelements
from lxml import etree

from wgym_desktop.checkers.reading import MAX_TEXT_BYTES, parsed_xml, parsing, read_bytes
from wgym_desktop.checkers.svg.markup import HIDDEN, INKSCAPE, TEXT, Definitions, content_digest, prepare, tag
from wgym_desktop.checkers.svg.objects import Line, Spot, footprint, is_unnoticed, shows, spelled
from wgym_desktop.checkers.svg.styles import inherited, style_facts
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "ids, and the editor's own attributes, such as locks and export names": "They do not draw anything.",
    "namedview: the zoom, guides, grids and the desk's colours": "It is the editor's view.",
    "metadata, titles and descriptions": "They do not show.",
    "definitions that nothing uses": "Inkscape leaves them behind. Those in use are facts of their objects.",
    "groups, and whether a shape is a rectangle, a path or a clone": "The objects look the same.",
    "the order of objects": "What it hides is the fact `covered`.",
    "the offset of one of Inkscape's markers": "It only fits the marker's tip to the line's end.",
    "how a text is wrapped and aligned": "Its anchor, and where each line is, say what came of that.",
}
FREE = [
    Free(("Layers",), "A layer only sorts objects, and each of those says whether it is hidden."),
    Free(("Objects", "*", "layer"), "An object looks the same on any layer."),
    Free(("Objects", "*"), "It is new and unseen, or was only renamed or redrawn.", where=is_unnoticed),
    Free(("Objects", "*", "covered"), "More of it shows.", lambda now, old, _: (now or 0) < (old or 0)),
    *(
        Free(("Objects", "*", name), "It only shapes the ends and corners of a line.")
        for name in ("stroke-linecap", "stroke-linejoin", "stroke-miterlimit")
    ),
]

_MM_PER_PIXEL = 25.4 / 96
_POINTS_PER_CURVE = 24


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "an SVG drawing"):
        return _facts(read_bytes(snapshot, file, MAX_TEXT_BYTES))


@functools.lru_cache(4)
def _facts(data: bytes) -> Facts:
    root = parsed_xml(data)
    if tag(root) != "svg":
        raise ValueError(f"<{tag(root)}>")
    definitions = Definitions(root)
    pages = len(root.findall(f".//{INKSCAPE}page"))
    other = numbered([(tag(each), content_digest(each)) for each in prepare(root, definitions)])
    page = svgelements.SVG.parse(io.BytesIO(etree.tostring(root)), reify=False, on_error="raise")
    objects = numbered(_objects(page, _Within({}), definitions))
    _measure_cover(list(objects.values()))
    layers = root.iterfind(f".//*[@{INKSCAPE}groupmode='layer']")
    return {
        "Page": {"size": _in_mm(page.width, page.height), "pages": pages if pages > 1 else None},
        "Layers": numbered([(_label(g.attrib), "hidden" if g.get(HIDDEN) else "shown") for g in layers]),
        "Objects": objects,
        "Other": other,
    }


@dataclass(frozen=True)
class _Within:
    """What an element takes from those around it."""

    style: dict[str, str]
    layers: tuple[str, ...] = ()
    group: str = ""
    hidden: bool = False


def _objects(element: Any, around: _Within, definitions: Definitions) -> Iterator[tuple[str, Facts]]:
    """From the back to the front. With no label, each is named by its words, its group or its place."""
    own = element.values.get("attributes", {})
    label = _label(own)
    within = replace(around, style=inherited(around.style, own), hidden=around.hidden or HIDDEN in own)
    if TEXT in own:
        facts = _text(element, within.style, definitions)
    elif isinstance(element, svgelements.Shape):
        facts = _shape(element, within.style, definitions)
    else:
        if own.get(f"{INKSCAPE}groupmode") == "layer":
            within = replace(within, layers=(*within.layers, label))
        else:
            within = replace(within, group=label or within.group)
        for child in element if isinstance(element, list) else ():
            yield from _objects(child, within, definitions)
        return
    if facts:
        shape = "shape" if within.group else f"shape at {spelled(facts['at'])}"
        name = f'"{facts["text"][:40]}"' if "text" in facts else shape
        hidden = within.hidden or within.style.get("visibility", "visible") != "visible"
        facts |= {"layer": " / ".join(within.layers) or None, "hidden": hidden or None}
        name = label or (f"{within.group}: {name}" if within.group else name)
        yield name, {key: value for key, value in facts.items() if value is not None}


def _shape(element: Any, style: dict[str, str], definitions: Definitions) -> Facts | None:
    lines: list[Line] = []
    for segment in element.segments(transformed=False):
        steps = _POINTS_PER_CURVE if isinstance(segment, svgelements.Curve) else 1
        points = [*(segment.point(step / steps) for step in range(1, steps)), segment.end]
        before = [] if isinstance(segment, svgelements.Move) else lines.pop()
        lines.append([*before, *(_on_page(element, point) for point in points)])
    if not (lines := [line for line in lines if len(line) > 1]):
        return None
    left, top, right, bottom = shapely.MultiLineString(lines).bounds
    x, y = round((left + right) / 2, 3), round((top + bottom) / 2, 3)
    outline = [[[round(px - x, 3), round(py - y, 3)] for px, py in line] for line in lines]
    facts = style_facts(style, element.stroke_width * _scale(element), definitions)
    return {"at": [x, y], "outline": outline, **facts, "font": None}


def _text(element: Any, style: dict[str, str], definitions: Definitions) -> Facts | None:
    """It has the place and style of its first run of letters."""
    runs = [run for run in element if isinstance(run, svgelements.Text)]
    if not (lettered := [run for run in runs if (run.text or "").strip()]):
        return None

    def look(run: Any) -> Facts:
        own = inherited(style, run.values["attributes"])
        facts = style_facts(own, run.stroke_width * _scale(run), definitions)
        return {"size": round(run.font_size * _scale(run), 3), **facts, "fill-rule": None}

    first, *others = map(look, lettered)
    lines: dict[Spot, list[Any]] = {}
    for run, looks in zip(lettered, (first, *others), strict=True):
        lines.setdefault(_on_page(run, (run.x, run.y)), []).append([run.text.strip(), looks["size"]])
    x, y = next(iter(lines))
    placed = [[round(px - x, 3), round(py - y, 3), line] for (px, py), line in lines.items()]
    matrix = lettered[0].transform
    turned = [round(getattr(matrix, part) * _MM_PER_PIXEL / _scale(lettered[0]), 3) for part in "abcd"]
    return {
        "text": " ".join("".join(run.text or "" for run in runs).split()),
        "at": [x, y],
        **first,
        "turned": turned if turned != [1, 0, 0, 1] else None,
        "lines": placed if len(placed) > 1 else None,
        "more styles": [each for each in others if each != first] or None,
    }


def _measure_cover(objects: list[Facts]) -> None:
    objects = [each for each in objects if shows(each)]
    areas = [footprint(each) for each in objects]
    tree = shapely.STRtree(areas)
    opaque = ["outline" in each and len(each.get("fill", "")) == len("#rrggbb") for each in objects]
    for number, (each, area) in enumerate(zip(objects, areas, strict=True)):
        in_front = [areas[other] for other in tree.query(area) if other > number and opaque[other]]
        if in_front and area.area:
            share = area.intersection(shapely.union_all(in_front)).area / area.area
            each["covered"] = round(100 * share) or None


def _label(attributes: Any) -> str:
    return str(attributes.get(f"{INKSCAPE}label", "")).strip()


def _scale(element: Any) -> float:
    """The millimetres in one of its units."""
    return math.sqrt(abs(element.transform.determinant)) * _MM_PER_PIXEL


def _on_page(element: Any, point: Any) -> tuple[float, float]:
    return _in_mm(*element.transform.point_in_matrix_space(point))


def _in_mm(x: float, y: float) -> tuple[float, float]:
    if not (abs(x) < 1e9 and abs(y) < 1e9):
        raise ValueError(f"a point at {x}, {y}")
    return round(x * _MM_PER_PIXEL, 3), round(y * _MM_PER_PIXEL, 3)
