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

from wgym_desktop.diagnosis.finding import SURE
from wgym_desktop.diagnosis.marks import Table

WEIGHTS = Path(__file__).with_name("weights.json")
LONGEST_RANGE = 10
"""In steps. A person reads so many at a glance."""

_ENOUGH = 0.95
"""A range is no longer than it takes to hold this chance."""
_NEGLIGIBLE = 0.02
"""Of a range's chance. Its first steps are dropped if they hold less."""
_HALF_WORTH = 6
"""A retry from just before the mistake is worth 1, and one from so many steps before it half of that."""
_STEP_COST = 0.003
"""Of each step that is done again, so that a retry goes no further back than it must."""
_TOO_LATE = -2
"""The worth of a retry from after the mistake."""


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

    @property
    def is_sure(self) -> bool:
        return self.chance is None or self.chance >= SURE

    def fields(self, named: int | None = None) -> dict[str, Any]:
        """Of a finding, whose sentence may name a step."""
        focus = named if named in self.steps else self.likeliest
        ranged = {"since": self.since, "focus": focus} if self.since < self.step else {"since": None}
        return {"step": self.step, "chance": self.chance, "retry_from": self.retry_from, **ranged}

    def only(self, step: int) -> Self:
        return replace(self, since=step, step=step, retry_from=step - 1 if self.is_sure else self.retry_from)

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
    return Place(since, first + length - 1, since + int(within.argmax()), chance, _retry(chances, since))


def _retry(chances: NDArray[np.float64], since: int) -> int:
    """The step before the range from which a retry is worth most."""
    ahead = np.arange(1 - len(chances), len(chances))
    worth = np.where(ahead > 0, 1 / (1 + (abs(ahead) / _HALF_WORTH) ** 3) - _STEP_COST * ahead, _TOO_LATE)
    return int(np.correlate(worth, chances, "valid")[::-1][: max(1, since)].argmax())
