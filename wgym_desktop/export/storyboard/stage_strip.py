"""A row of stages, each with its tick or cross, as shapes."""

from collections.abc import Iterator, Mapping

from wgym_desktop.diagnosis.history import Standing
from wgym_desktop.export.storyboard.narration import Standings, Tone
from wgym_desktop.model.marks import (
    CLEAR,
    Area,
    Circle,
    Colour,
    Label,
    Polyline,
    RoundedBox,
    Shape,
    Spot,
    fitted,
    tint,
)

_SIZE, _GAP = 16, 6
_BARE, _PADDING = 32, 12
"""The width of a chip with no name, and what a name adds besides its own."""

_LOOKS: dict[Standing, tuple[Tone, tuple[tuple[Spot, ...], ...]]] = {
    "untouched": ("muted", ()),
    "working": ("accent", ()),
    "pass": ("good", (((-4.2, 0.3), (-1.3, 3.3), (4.2, -3.2)),)),
    "wrong": ("bad", (((-3.4, -3.4), (3.4, 3.4)), ((-3.4, 3.4), (3.4, -3.4)))),
    "error": ("warn", (((0, -4.5), (0, 0.8)), ((0, 4.4), (0, 4.5)))),
}
"""A tone, and the strokes of a symbol."""


def stage_strip(standings: Standings, counter: str, area: Area, colours: Mapping[str, Colour]) -> list[Shape]:
    """`colours` has each tone, and `window` for the ground. Short of room, names are cut and then dropped."""
    left, middle = area[0] + 12, (area[1] + area[3]) / 2
    counter, width = fitted(counter, _SIZE, 200)
    shapes: list[Shape] = [Label((area[2] - 14 - width / 2, middle), counter, _SIZE, colours["muted"])]
    room = area[2] - 180 - left
    for limit in (300, 200, 150, 120, 100, 80, 60, 40, 0):
        names = [fitted(name, _SIZE, limit) for name, _ in standings]
        widths = [_BARE + (width and width + _PADDING) for _, width in names]
        if sum(widths) + _GAP * len(widths) <= room:
            break
    squeeze = min(1, room / max(1, sum(widths) + _GAP * len(widths)))
    for (_, standing), (name, length), width in zip(standings, names, widths, strict=True):
        colour = colours[_LOOKS[standing][0]]
        fill = tint(colour, 0.08 if standing == "untouched" else 0.18)
        shapes.append(RoundedBox((left, middle - 16, left + width, middle + 16), 16, fill))
        shapes += _symbol((left + 16, middle), standing, colour, colours["window"])
        if length:
            shapes.append(Label((left + _BARE + length / 2, middle), name, _SIZE, colour, bold=True))
        left += (width + _GAP) * squeeze
    return shapes


def _symbol(centre: Spot, standing: Standing, colour: Colour, ground: Colour) -> Iterator[Shape]:
    strokes = _LOOKS[standing][1]
    yield Circle(centre, 8.5, colour if strokes else CLEAR, colour, 2)
    if standing == "working":
        yield Circle(centre, 4, colour)
    for stroke in strokes:
        yield Polyline(tuple((centre[0] + x, centre[1] + y) for x, y in stroke), ground, 2.4)
