"""A solid as the planes and cylinders that bound it, which are the same however it was modelled.

A surface's name has its sizes, to 0.01 mm. So a drawing and a model agree if they give the same names.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from math import dist, inf, prod

from wgym_desktop.sdk import Facts

X, Y, Z = range(3)
_NUMBER = re.compile(r"-?\d[\d.]*")


@dataclass(frozen=True)
class Surface:
    axis: int
    """Of a plane's normal, or of a cylinder."""
    facing: int
    """1 for a plane that looks along its axis and for the outside of a cylinder, or else -1."""
    at: Sequence[float]
    """A point in the plane, or the lower end of the cylinder's axis."""
    diameter: float = 0
    length: float = 0

    def __str__(self) -> str:
        name, start = "xyz"[self.axis], self.at[self.axis]
        if not self.diameter:
            return f"flat at {name} = {listed(start)}, facing {'+' if self.facing > 0 else '-'}{name}"
        centre = listed(*(place for axis, place in enumerate(self.at) if axis != self.axis))
        return (
            f"Ø{listed(self.diameter)} {'cylinder' if self.facing > 0 else 'hole'} at ({centre}),"
            f" from {name} = {listed(start)} to {listed(start + self.length)}"
        )

    def turned(self, order: Sequence[int], signs: Sequence[int]) -> "Surface":
        """Each new axis is that old one, in that direction."""
        axis = order.index(self.axis)
        at = [sign * self.at[old] for old, sign in zip(order, signs, strict=True)]
        at[axis] -= self.length * (signs[axis] < 0)
        return replace(self, axis=axis, at=at, facing=self.facing * (1 if self.diameter else signs[axis]))


def flat(axis: int, place: float, facing: int) -> Surface:
    return Surface(axis, facing, (place,) * 3)


def cylinder(axis: int, centre: Sequence[float], diameter: float, start: float, end: float) -> Surface:
    return Surface(axis, 1, (*centre[:axis], start, *centre[axis:]), diameter, end - start)


def hole(axis: int, centre: Sequence[float], diameter: float, start: float, end: float) -> Surface:
    return replace(cylinder(axis, centre, diameter, start, end), facing=-1)


def surfaces_of(faces: Iterable[Facts]) -> list[Surface]:
    """Those that lie along an axis. Faces of one cylinder that touch are joined."""
    surfaces: list[Surface] = []
    spans: dict[tuple[int, int, float, tuple[float, ...]], list[list[float]]] = {}
    for face in sorted(faces, key=lambda face: face["low"][face["axis"] or X]):
        if (axis := face["axis"]) is not None and not face["diameter"]:
            surfaces.append(flat(axis, face["low"][axis], face["facing"]))
        elif axis is not None:
            centre = tuple(round(each, 2) for each in face["centre"])
            own = spans.setdefault((axis, face["facing"], round(face["diameter"], 2), centre), [])
            if not own or own[-1][1] < face["low"][axis] - 0.005:
                own.append([face["low"][axis], -inf])
            own[-1][1] = max(own[-1][1], face["high"][axis])
    for (axis, facing, diameter, centre), own in spans.items():
        surfaces += [replace(cylinder(axis, centre, diameter, *span), facing=facing) for span in own]
    return surfaces


def at_origin(surfaces: Sequence[Surface]) -> list[Surface]:
    """Moved so that the lowest flat on each axis is at 0."""
    flats = [each for each in surfaces if not each.diameter]
    low = [min((each.at[axis] for each in flats if each.axis == axis), default=0) for axis in (X, Y, Z)]
    return [replace(each, at=[each.at[axis] - low[axis] for axis in (X, Y, Z)]) for each in surfaces]


def poses(surfaces: Sequence[Surface]) -> Iterator[list[Surface]]:
    """At the origin, in each of the 24 ways to lie along the axes. None is a mirror image."""
    for order, signs in product(permutations((X, Y, Z)), product((1, -1), repeat=3)):
        if prod(signs) == (1 if order[1] == (order[0] + 1) % 3 else -1):
            yield at_origin([each.turned(order, signs) for each in surfaces])


def closest(name: str, others: Iterable[str]) -> str | None:
    """The name of the same kind of surface whose sizes differ least."""

    def sizes(text: str) -> list[float]:
        return list(map(float, _NUMBER.findall(text)))

    alike = (each for each in others if _NUMBER.sub("", each) == _NUMBER.sub("", name))
    return min(alike, key=lambda each: dist(sizes(each), sizes(name)), default=None)


def named(surfaces: Iterable[object]) -> dict[str, bool]:
    return dict.fromkeys(sorted(map(str, surfaces)), True)


def listed(*lengths: float) -> str:
    return ", ".join(f"{round(each, 2) + 0.0:g}" for each in lengths)
