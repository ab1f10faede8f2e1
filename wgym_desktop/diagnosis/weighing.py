"""From clues to the chance that each step is the mistake, and from that to a range and a retry.

A step's odds are the product of its clues' weights, which `benchmarks/fit_weights.py` writes as logarithms.
"""

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wgym_desktop.diagnosis.clues import Table
from wgym_desktop.diagnosis.finding import SURE

WEIGHTS = Path(__file__).with_name("weights.json")
LONGEST_RANGE = 10
"""In steps. A person reads so many at a glance."""

_ENOUGH = 0.9
"""A range is no longer than it takes to hold this chance."""
_NEGLIGIBLE = 0.06
"""Of a range's chance. Its first steps are dropped if they hold less."""
_SAFE = 0.01
"""With weak clues, a retry goes back until the mistake has only this chance of being earlier."""


@functools.cache
def weights() -> Mapping[str, float]:
    return dict(json.loads(WEIGHTS.read_text()))


def odds(table: Table) -> NDArray[np.float64]:
    logarithms: NDArray[np.float64] = np.sum([weights()[name] * clue for name, clue in table.items()], axis=0)
    return np.exp(logarithms)


@dataclass(frozen=True)
class Place:
    since: int
    step: int
    likeliest: int
    chance: float | None
    retry_from: int

    @property
    def steps(self) -> range:
        return range(self.since, self.step + 1)

    def fields(self, named: int | None = None) -> dict[str, Any]:
        """Of a finding, whose sentence may name a step."""
        focus = named if named in self.steps else self.likeliest
        ranged = {"since": self.since, "focus": focus} if self.since < self.step else {"since": None}
        return {"step": self.step, "chance": self.chance, "retry_from": self.retry_from, **ranged}

    def only(self, step: int) -> Self:
        is_sure = self.retry_from == self.since - 1
        return replace(self, since=step, step=step, retry_from=step - 1 if is_sure else self.retry_from)

    def until(self, step: int) -> Self:
        return replace(self, step=step)


def place(odds: NDArray[np.float64]) -> Place:
    chances = odds / odds.sum()
    for length in range(1, min(LONGEST_RANGE, len(chances)) + 1):
        if (held := np.convolve(chances, np.ones(length), "valid")).max() >= _ENOUGH:
            break
    first, sums = int(held.argmax()), np.cumsum(chances)
    since = int(np.searchsorted(sums, sums[first] - chances[first] + _NEGLIGIBLE * held.max()))
    within = chances[since : first + length]
    chance = round(float(within.sum()), 2)
    retry = since if chance >= SURE else min(since, int(np.searchsorted(sums, _SAFE)))
    return Place(since, first + length - 1, since + int(within.argmax()), chance, max(0, retry - 1))
