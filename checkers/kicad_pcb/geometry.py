"""Points on a board, in millimetres with y downward. Angles are degrees, anticlockwise on the screen."""

from cmath import phase, rect
from collections.abc import Sequence
from math import cos, radians, sin, tau

Point = tuple[float, float]

COPPER = ("F.Cu", "B.Cu")
_CHORDS = 24
"""That stand for an arc."""


def placed(point: Sequence[float], at: Sequence[float], angle: float) -> Point:
    """Where a point of a footprint lies on the board."""
    (x, y), turn = point, radians(angle)
    return round(at[0] + x * cos(turn) + y * sin(turn), 6), round(at[1] - x * sin(turn) + y * cos(turn), 6)


def rectangle(corner: Point, opposite: Point) -> list[Point]:
    """Closed."""
    return [corner, (opposite[0], corner[1]), opposite, (corner[0], opposite[1]), corner]


def arc_around(centre: Point, start: Point, end: Point, *, backward: bool = False) -> list[Point]:
    """It turns from x towards y, unless `backward`. With both ends alike it is a circle."""
    middle = complex(*centre)
    first, last = complex(*start) - middle, complex(*end) - middle
    sweep = phase(last / first) % tau - tau * backward if start != end else tau
    between = (middle + first * rect(1, sweep * step / _CHORDS) for step in range(1, _CHORDS))
    return [start, *((round(each.real, 6), round(each.imag, 6)) for each in between), end]


def arc_through(start: Point, middle: Point, end: Point) -> list[Point]:
    a, b, c = (complex(*point) for point in (start, middle, end))
    if abs((ratio := (c - a) / (b - a)).imag) < 1e-9:
        return [start, end]
    centre = a + (b - a) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag)
    return arc_around((centre.real, centre.imag), start, end, backward=ratio.imag < 0)


def spot(point: Sequence[float]) -> str:
    return f"({round(point[0], 3):g}, {round(point[1], 3):g})"
