"""From a few marked steps to a number for every step of a run."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]
Table = dict[str, Flags | Numbers]
"""Clues by name."""

FADING = 0.75
"""How much of a clue is left one step further away."""
SLOW_FADING = 0.9
_SPREADING, _REACH = 0.85, 30


class Marks:
    def __init__(self, count: int) -> None:
        self.steps, self.last = np.arange(count), count - 1

    def at(self, steps: Iterable[int | None]) -> Flags:
        return np.isin(self.steps, [step for step in steps if step])

    def between(self, after: int, until: int) -> Flags:
        return (after < self.steps) & (self.steps <= until)

    def up_to(self, steps: Iterable[int], back: int) -> Flags:
        return self.at(step - each for step in steps for each in range(back + 1))

    def before(self, steps: Iterable[int], fading: float = FADING) -> Numbers:
        """Trouble shows soon after its cause."""
        marks = np.array([*sorted(steps), np.inf])
        away: Numbers = marks[np.searchsorted(marks, self.steps, "right")] - self.steps - 1
        return fading**away

    def after(self, steps: Iterable[int], fading: float = FADING) -> Numbers:
        return self.before((self.last - step for step in steps), fading)[::-1]

    def near(self, steps: Sequence[int]) -> Numbers:
        return np.maximum(self.at(steps), FADING * np.maximum(self.before(steps), self.after(steps)))

    def spread(self, flags: Flags) -> Numbers:
        """How many marks are near, each the less for being further away."""
        kernel = _SPREADING ** np.abs(np.arange(-_REACH, _REACH + 1))
        return np.convolve(flags, kernel)[_REACH:-_REACH]

    def count(self, steps: Iterable[int], first: NDArray[np.int64], end: NDArray[np.int64] | int) -> Numbers:
        """For each step, how many lie from its `first` until before its `end`. As a logarithm."""
        marks = sorted(steps)
        counts: Numbers = np.log1p((np.searchsorted(marks, end) - np.searchsorted(marks, first)).clip(0))
        return counts

    def stretches(self, marks: Sequence[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each step, the last mark before it, and the first from it on."""
        edges, at = np.array([0, *marks, self.last]), np.searchsorted(marks, self.steps)
        return edges[at], edges[at + 1]
