"""Where a conductor runs, which a project stores only if it was dragged. A point is a complex number."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

WAYS = {"n": -1j, "e": 1, "s": 1j, "w": -1}

_LEAD, _GRID = 9, 10
_DOWNHILL = {"column": "ns nw ew", "row": "sn se we", "across": "nn ne en ee"}
_UPHILL = {"column": "ew en sn", "row": "we ws ns", "across": "ne ee es se ss sw"}
"""QElectroTech's choice of route from left to right, by the ways that the two terminals face."""


class Terminal(NamedTuple):
    at: complex
    way: complex


def route(one: Terminal, other: Terminal, legs: Sequence[complex]) -> list[complex]:
    """Its corners. QElectroTech ignores dragged legs that do not reach the other terminal."""
    if legs and abs(one.at + sum(legs) - other.at) <= 1:
        return list(accumulate(legs, initial=one.at))
    ends = sorted((one, other), key=lambda each: (each.at + _LEAD * each.way).real)
    left, right = (each.at + _LEAD * each.way for each in ends)
    facing = "".join(name for each in ends for name, way in WAYS.items() if way == each.way)
    choices, middle = _DOWNHILL if left.imag < right.imag else _UPHILL, (left + right) / 2
    if facing in choices["column"]:
        bends = [complex(middle.real // _GRID * _GRID, each.imag) for each in (left, right)]
    elif facing in choices["row"]:
        bends = [complex(each.real, middle.imag // _GRID * _GRID) for each in (left, right)]
    elif facing in choices["across"]:
        bends = [complex(right.real, left.imag)]
    else:
        bends = [complex(left.real, right.imag)]
    return [ends[0].at, left, *bends, right, ends[1].at]
