"""The overlay's look, as shapes. The window, the exported page and the film each only paint them.

Lengths are in the canvas's pixels. Lines have round ends and joins, and an edge is centred on its outline.
"""

import itertools
import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wgym_desktop.model.events import Mark
from wgym_desktop.model.geometry import Point
from wgym_desktop.model.overlay import POINTER_OUTLINE, Overlay

GLIDE_SECONDS = 0.35
FADE_SECONDS = 0.7

Colour = str
"""#rrggbbaa."""
MARK, INK, WHITE, CLEAR = "#ff3d71ff", "#11141beb", "#ffffffff", "#00000000"
NOTED = "#2563ebff"

Spot = tuple[float, float]
Area = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Place = Callable[[Point], Spot]
"""From a desktop pixel to the canvas."""

_RING = 17
_ADVANCE = 0.61
"""Of a monospaced letter, as a share of its size."""


@dataclass(frozen=True)
class Polyline:
    points: tuple[Spot, ...]
    stroke: Colour
    width: float
    kind: Literal["polyline"] = "polyline"


@dataclass(frozen=True)
class Polygon:
    points: tuple[Spot, ...]
    fill: Colour
    stroke: Colour = CLEAR
    width: float = 0
    kind: Literal["polygon"] = "polygon"


@dataclass(frozen=True)
class Circle:
    centre: Spot
    radius: float
    fill: Colour
    stroke: Colour = CLEAR
    width: float = 0
    kind: Literal["circle"] = "circle"


@dataclass(frozen=True)
class RoundedBox:
    area: Area
    radius: float
    fill: Colour
    stroke: Colour = CLEAR
    width: float = 0
    kind: Literal["box"] = "box"


@dataclass(frozen=True)
class Label:
    """One line in a monospaced font, `size` pixels to the em."""

    centre: Spot
    text: str
    size: float
    fill: Colour
    bold: bool = False
    kind: Literal["label"] = "label"


Shape = Polyline | Polygon | Circle | RoundedBox | Label


def placing(desktop: tuple[int, int], area: Area) -> Place:
    """To the centre of each pixel, for a picture of the desktop that fills `area`."""
    left, top, right, bottom = area

    def place(point: Point) -> Spot:
        x, y = (min(max(value, -10_000), 10_000) + 0.5 for value in point)  # A model may send anything.
        return left + x * (right - left) / desktop[0], top + y * (bottom - top) / desktop[1]

    return place


def ease(progress: float) -> float:
    """Slow, fast, slow. In CSS, cubic-bezier(0.333, 0, 0.667, 1)."""
    progress = min(1, max(0, progress))
    return progress * progress * (3 - 2 * progress)


def marks(overlay: Overlay, place: Place, area: Area, *, glide: float = 1, fade: float = 0) -> list[Shape]:
    """All but the pointer, from back to front. `glide` and then `fade` each run evenly from 0 to 1."""
    start, target = map(place, overlay.trail)
    # Text and keys are shown at the foot, unless that is where they go.
    top = area[1] + 40 if target[1] > area[3] - 130 else area[3] - 88
    shapes = [
        *_noted(overlay.marks, place, area),
        *_trail(start, _along([start, target], ease(glide)), short=_RING * bool(overlay.rings)),
        *_rings(target, overlay.rings, spread=2 - ease(glide) + fade * 1.4),
        *_arrow([place(point) for point in overlay.arrow]),
        *_scroll(target, overlay.scroll),
        *(_region(place(overlay.region[:2]), place(overlay.region[2:])) if overlay.region else ()),
        *_key_caps(area, top, overlay.key_caps),
        *_typed(area, top, overlay.text),
    ]
    return [faded(shape, 1 - fade) for shape in shapes] if fade < 1 else []


def pointer(overlay: Overlay, place: Place, *, glide: float = 1, drag: float = 0) -> Polygon:
    """It goes on top. After its glide, `drag` takes it along the arrow, from 0 to 1."""
    path, progress = (overlay.arrow, drag) if drag and overlay.arrow else (overlay.trail, glide)
    x, y = _along([place(point) for point in path], ease(progress))
    x, y = (
        each + _RING * 0.7 * bool(overlay.rings) * ease(glide) for each in (x, y)
    )  # It rests on the ring.
    is_idle = overlay.trail[0] == overlay.trail[1] and not (
        overlay.rings or overlay.arrow or any(overlay.scroll)
    )
    opacity = 0.3 if is_idle else 1  # It may be resting on what has just changed.
    outline = tuple((x + across, y + down) for across, down in POINTER_OUTLINE)
    return Polygon(outline, tint(INK, opacity), tint(WHITE, opacity), 1.6)


def faded(shape: Shape, opacity: float) -> Shape:
    if not isinstance(shape, Polyline):
        shape = replace(shape, fill=tint(shape.fill, opacity))
    return shape if isinstance(shape, Label) else replace(shape, stroke=tint(shape.stroke, opacity))


def tint(colour: Colour, opacity: float) -> Colour:
    return f"{colour[:7]}{round(int(colour[7:], 16) * opacity):02x}"


def _along(path: Sequence[Spot], share: float) -> Spot:
    legs = [(start, end, math.dist(start, end)) for start, end in itertools.pairwise(path)]
    left = share * sum(length for *_, length in legs)
    for (x0, y0), (x1, y1), length in legs:
        if left < length:
            return x0 + (x1 - x0) * left / length, y0 + (y1 - y0) * left / length
        left -= length
    return path[-1]


def _turned(origin: Spot, angle: float, *offsets: Spot) -> tuple[Spot, ...]:
    cos, sin = math.cos(angle), math.sin(angle)
    return tuple((origin[0] + x * cos - y * sin, origin[1] + x * sin + y * cos) for x, y in offsets)


def _heading(start: Spot, end: Spot) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def _edged(*lines: tuple[Spot, ...]) -> Iterator[Shape]:
    """White beneath, so that it shows on any app."""
    for colour, width in ((WHITE, 6), (MARK, 3.5)):
        yield from (Polyline(line, colour, width) for line in lines)


def _trail(start: Spot, tip: Spot, short: float) -> Iterator[Shape]:
    if math.dist(start, tip) > 4 + short:
        end = _turned(tip, _heading(start, tip), (-short, -2.4), (-short, 2.4))
        yield Polygon((start, *end), tint(MARK, 0.65))


def _rings(centre: Spot, count: int, spread: float) -> Iterator[Shape]:
    for number in range(count):
        radius = (_RING + 7 * number) * spread
        yield Circle(centre, radius, CLEAR, WHITE, 4)
        yield Circle(centre, radius, CLEAR, MARK, 2.5)


def _arrow(path: list[Spot]) -> Iterator[Shape]:
    if path:
        tip = path[-1]
        heading = _heading(next((spot for spot in reversed(path) if spot != tip), tip), tip)
        yield from _edged(tuple(path), _turned(tip, heading, (-12, -7), (0, 0), (-12, 7)))
        yield Circle(path[0], 5.5, MARK, WHITE, 1.5)


def _scroll(centre: Spot, notches: Point) -> Iterator[Shape]:
    reaches = (34 + 10 * number for number in range(min(3, max(map(abs, notches)))))
    heading = _heading((0, 0), (notches[0], notches[1]))
    return _edged(*(_turned(centre, heading, (at - 8, -10), (at, 0), (at - 8, 10)) for at in reaches))


def _region(one: Spot, other: Spot) -> Iterator[Shape]:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
    yield RoundedBox((left, top, right, bottom), 2, tint(MARK, 0.12), MARK, 2.5)


def _noted(noted: Sequence[Mark], place: Place, area: Area) -> Iterator[Shape]:
    """Each label is to the right of its mark, or to the left, and moves down until it covers no other."""
    labels: list[tuple[Area, str]] = []
    for mark in noted:
        corners = place(mark.box[:2]), place(mark.box[2:])
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(*corners, strict=True))
        if corners[0] == corners[1]:
            yield Circle(corners[0], 5, NOTED, WHITE, 1.5)
        else:
            yield RoundedBox((left, top, right, bottom), 2, tint(NOTED, 0.1), NOTED, 2)
        if mark.label:
            text, width = fitted(mark.label, 12, (area[2] - area[0]) * 0.45)
            x = right + 14 if right + width + 26 < area[2] else max(area[0], left - width - 26)
            y = max(area[1], (top + bottom) / 2 - 10)
            while any(x < box[2] and box[0] < x + width + 12 and abs(box[1] - y) < 21 for box, _ in labels):
                y += 4
            labels.append(((x, y, x + width + 12, y + 20), text))
            ends = (right, x) if x > right else (left, x + width + 12)
            yield Polyline(((ends[0], (top + bottom) / 2), (ends[1], y + 10)), NOTED, 1.5)
    for box, text in labels:
        yield RoundedBox(box, 5, NOTED, WHITE, 1)
        yield Label(((box[0] + box[2]) / 2, box[1] + 10), text, 12, WHITE)


def _key_caps(area: Area, top: float, caps: tuple[str, ...]) -> Iterator[Shape]:
    room = (area[2] - area[0] - 40) / max(1, len(caps)) - 34
    faces = [fitted(cap, 17, room) for cap in caps]
    widths = [max(42, width + 26) for _, width in faces]
    left = (area[0] + area[2] - sum(widths) - 8 * (len(caps) - 1)) / 2
    for (cap, _), width in zip(faces, widths, strict=True):
        yield RoundedBox((left, top + 4, left + width, top + 44), 8, INK, INK, 1.5)
        yield RoundedBox((left, top, left + width, top + 40), 8, WHITE, INK, 1.5)
        yield Label((left + width / 2, top + 20), cap, 17, INK, bold=True)
        left += width + 8


def _typed(area: Area, top: float, text: str) -> Iterator[Shape]:
    if text:
        text, width = fitted(text, 16, area[2] - area[0] - 80)
        middle = (area[0] + area[2]) / 2
        yield RoundedBox((middle - width / 2 - 16, top, middle + width / 2 + 16, top + 42), 10, INK, MARK, 2)
        yield Label((middle, top + 21), text, 16, WHITE)


def fitted(text: str, size: float, room: float) -> tuple[str, float]:
    """As much as there is room for, and its width."""
    kept, width, cell = "", 0.0, size * _ADVANCE
    for letter in text:
        advance = cell * (2 if unicodedata.east_asian_width(letter) in "WF" else 1)
        if width + advance > room:
            return kept[:-1] + "…", width
        kept, width = kept + (letter if letter.isprintable() else " "), width + advance
    return kept, width
