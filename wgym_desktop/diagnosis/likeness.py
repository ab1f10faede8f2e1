"""Whether two actions do the same thing, although their coordinates may differ."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from wgym_desktop.model.actions import Action, points
from wgym_desktop.model.hit import Hit

_NEAR = 8
"""In pixels: less than half of a row."""
_TALLEST = 60
"""A taller widget, such as a list or a canvas, has many things to click in it."""

T = TypeVar("T")


class Aimed(NamedTuple):
    action: Action
    hit: Hit | None = None


def is_one_target(hit: Hit) -> bool:
    return bool(hit.kind) and hit.box[3] - hit.box[1] <= _TALLEST


def alike(one: Aimed, other: Aimed) -> bool:
    mine, theirs = (each.action.model_dump(exclude={"x", "y", "path"}) for each in (one, other))
    spots, others = points(one.action), points(other.action)
    if mine != theirs or not spots:
        return mine == theirs
    if len(spots) == 1 and one.hit and other.hit and is_one_target(one.hit) and is_one_target(other.hit):
        return one.hit.box == other.hit.box
    return all(math.dist(spots[end], others[end]) <= _NEAR for end in (0, -1))


def grouped(items: Iterable[T], is_alike: Callable[[T, T], bool]) -> list[list[T]]:
    """The largest group first."""
    groups: list[list[T]] = []
    for item in items:
        if not (group := next((each for each in groups if is_alike(each[0], item)), None)):
            groups.append(group := [])
        group.append(item)
    return sorted(groups, key=len, reverse=True)
