"""A row of stages, each with its tick or cross, as shapes."""

from collections.abc import Iterator, Mapping

from wgym_desktop.diagnosis.history import Standing
from wgym_desktop.export.storyboard.narration import Standings, Tone
from wgym_desktop.model.marks import (
    CLEAR,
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

STRIP_HEIGHT = 48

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


def stage_strip(
    standings: Standings, counter: str, length: float, colours: Mapping[str, Colour], *, is_named: bool
) -> tuple[list[Shape], Spot]:
    """With the two ends of the room that is left. Short of room, names are cut and then dropped.

    `colours` has each tone, and `window` for the ground.
    """
    left, middle, end = 12.0, STRIP_HEIGHT / 2, length - 140
    counter, width = fitted(counter, _SIZE, 200)
    shapes: list[Shape] = [Label((length - 14 - width / 2, middle), counter, _SIZE, colours["muted"])]
    room = (end - left) * (1 if is_named else 0.5)
    for limit in (*(300, 200, 150, 120, 100, 80, 60, 40) * is_named, 0):
        names = [fitted(name, _SIZE, limit) for name, _ in standings]
        widths = [_BARE + (width and width + _PADDING) for _, width in names]
        if sum(widths) + _GAP * len(widths) <= room:
            break
    squeeze = min(1, room / max(1, sum(widths) + _GAP * len(widths)))
    for (_, standing), (name, text_width), width in zip(standings, names, widths, strict=True):
        colour = colours[_LOOKS[standing][0]]
        fill = tint(colour, 0.08 if standing == "untouched" else 0.18)
        shapes.append(RoundedBox((left, middle - 16, left + width, middle + 16), 16, fill))
        shapes += _symbol((left + 16, middle), standing, colour, colours["window"])
        if text_width:
            shapes.append(Label((left + _BARE + text_width / 2, middle), name, _SIZE, colour, bold=True))
        left += (width + _GAP) * squeeze
    return shapes, (left + 8, end)


def _symbol(centre: Spot, standing: Standing, colour: Colour, ground: Colour) -> Iterator[Shape]:
    strokes = _LOOKS[standing][1]
    yield Circle(centre, 8.5, colour if strokes else CLEAR, colour, 2)
    if standing == "working":
        yield Circle(centre, 4, colour)
    for stroke in strokes:
        yield Polyline(tuple((centre[0] + x, centre[1] + y) for x, y in stroke), ground, 2.4)
