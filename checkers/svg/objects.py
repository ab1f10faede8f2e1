"""The geometry of a drawing's objects, from their facts."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wgym_desktop.sdk import FactPath, Facts

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Spot = tuple[float, float]
Bounds = tuple[float, float, float, float]
Line = Sequence[Spot]

HAIR = 0.1
"""Millimetres by which two places may differ and be the same."""
_LETTER_WIDTH, _CAPITAL_WIDTH, _LETTER_HEIGHT = 0.55, 0.7, 0.75
"""Roughly, as shares of the font's size."""


def spelled(*spots: Sequence[float]) -> str:
    return " ".join(f"({x:.1f}, {y:.1f})" for x, y in spots)


def shows(thing: Facts | None) -> bool:
    if not thing or thing.get("hidden") or thing.get("covered") == 100:
        return False
    return any(map(thing.get, ("fill", "stroke", "picture", "marker-start", "marker-mid", "marker-end")))


def showing(drawing: Facts) -> dict[str, Facts]:
    return {name: thing for name, thing in drawing.get("Objects", {}).items() if shows(thing)}


def lines(thing: Facts) -> list[Line]:
    """A shape's subpaths, on the page."""
    x, y = thing.get("at", (0, 0))
    return [[(x + dx, y + dy) for dx, dy in line] for line in thing.get("outline", ())]


def is_closed(thing: Facts) -> bool:
    """Whether it is a shape, each of whose subpaths ends where it starts."""
    ends_meet = (len(line) > 3 and math.dist(line[0], line[-1]) <= HAIR for line in lines(thing))
    return "outline" in thing and all(ends_meet)


def _lines_of_letters(text: Facts) -> Iterator["BaseGeometry"]:
    """A box for each, estimated from the number of its letters."""
    from shapely import affinity, box

    (x, y), font = text.get("at", (0, 0)), text.get("font", {})
    a, b, c, d = text.get("turned", (1, 0, 0, 1))
    for dx, dy, runs in text.get("lines", [(0, 0, [(text["text"], text.get("size", 0))])]):
        letters = [(letter, size) for words, size in runs for letter in words]
        width = sum(size * (_CAPITAL_WIDTH if each.isupper() else _LETTER_WIDTH) for each, size in letters)
        height = _LETTER_HEIGHT * max(size for _, size in runs)
        start = -width * {"middle": 0.5, "end": 1}.get(font.get("text-anchor"), 0)
        if font.get("writing-mode", "").startswith(("tb", "vertical")):
            line = box(-height / 2, start, height / 2, start + width)
        else:
            line = box(start, -height, start + width, 0)
        yield affinity.affine_transform(line, [a, c, b, d, x + dx, y + dy])


def footprint(thing: Facts) -> "BaseGeometry":
    """What it paints, less any markers."""
    import shapely

    if "text" in thing:
        return shapely.union_all(list(_lines_of_letters(thing)))
    inside: BaseGeometry = shapely.Polygon()
    for line in lines(thing) if "fill" in thing or "picture" in thing else ():
        if len(line) > 2:  # One within another is a hole.
            inside = inside.symmetric_difference(shapely.make_valid(shapely.Polygon(line)).buffer(0))
    edge: BaseGeometry = shapely.MultiLineString(lines(thing))
    return inside.union(edge.buffer(thing.get("stroke-width", 0) / 2, join_style="mitre"))


def touches(thing: Facts | None, area: Bounds) -> bool:
    import shapely

    return thing is not None and footprint(thing).intersects(shapely.box(*area))


def same_lines(one: Sequence[Line], other: Sequence[Line]) -> bool:
    """Wherever each starts, and whichever way it runs."""
    from shapely import MultiLineString

    return one == other or MultiLineString(one).hausdorff_distance(MultiLineString(other)) <= HAIR


def looks_like(thing: Facts, other: Facts, *, but: Sequence[str] = ()) -> bool:
    def agrees(fact: str) -> bool:
        mine, theirs = thing.get(fact), other.get(fact)
        if mine == theirs or mine is None or theirs is None:
            return mine == theirs
        if fact == "at":
            return math.dist(mine, theirs) <= HAIR
        if fact == "outline":
            return same_lines(mine, theirs)
        return isinstance(mine, int | float) and abs(mine - theirs) <= (1 if fact == "covered" else 0.005)

    facts = ("at", "fill", *thing, *other)  # The quickest to tell apart come first.
    return all(agrees(fact) for fact in facts if fact != "layer" and fact not in but)


def is_unnoticed(path: FactPath, now: Facts, start: Facts) -> bool:
    """Whether as many objects as before look as this one did, and as it now does if it shows."""
    new, old = now.get("Objects", {}), start.get("Objects", {})
    looks = filter(None, [old.get(path[-1]), new[path[-1]] if shows(new.get(path[-1])) else None])

    def count(look: Facts, objects: Facts) -> int:
        return sum(looks_like(each, look) for each in objects.values())

    return all(count(look, new) == count(look, old) for look in looks)
