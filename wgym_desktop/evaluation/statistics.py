"""Pass rates and their 95% intervals.

Trials of one task tend to agree, so they are worth fewer independent ones. Each interval is a score interval,
which keeps its width at 0% and 100%, taken at that effective number of trials.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance

from wgym_desktop.model.data import Record

_Z = NormalDist().inv_cdf(0.975)
_STUDENT_TERMS = (2.372271, 2.822499, 2.555850, 1.589534)

Tally = tuple[int, int]
"""Passes, and trials."""

Pair = tuple[float, float]
"""How often the baseline and the other agent passed, on one task and seed."""


class Estimate(Record):
    value: float
    low: float
    high: float


def pass_at_k(passes: int, trials: int, k: int) -> float:
    """The chance that k of these trials, drawn without replacement, hold a pass."""
    return 1 - math.comb(trials - passes, k) / math.comb(trials, k)


def pass_rate(tasks: Sequence[Sequence[Tally]], k: int = 1) -> Estimate | None:
    """Every task weighs the same. It has one tally or, at level 1, one for each stage.

    With k of 1, this is the average pass. Tallies of fewer than k trials are left out.
    """
    tasks = [kept for task in tasks if (kept := [tally for tally in task if tally[1] >= k])]
    if not tasks:
        return None
    rates = [fmean(pass_at_k(passes, trials, k) for passes, trials in task) for task in tasks]
    rate, sizes = fmean(rates), [sum(trials for _, trials in task) / k for task in tasks]
    low, high = _wilson(rate, _effective_trials(rates, sizes, rate * (1 - rate)))
    if k > 1 and (average := pass_rate(tasks)):
        low = max(low, average.low)  # More tries cannot do worse than one.
    return Estimate(value=rate, low=low, high=high)


def paired_difference(tasks: Sequence[Sequence[Pair]]) -> Estimate:
    """The other agent's average pass, less the baseline's."""
    gains = [fmean(new * (1 - old) for old, new in task) for task in tasks]
    losses = [fmean(old * (1 - new) for old, new in task) for task in tasks]
    changes = [gain - loss for gain, loss in zip(gains, losses, strict=True)]
    gain, loss = fmean(gains), fmean(losses)
    pairs = _effective_trials(changes, [len(task) for task in tasks], gain + loss - (gain - loss) ** 2)
    return Estimate(value=gain - loss, low=-_tango(loss, gain, pairs), high=_tango(gain, loss, pairs))


def unpaired_difference(baseline: Estimate, other: Estimate) -> Estimate:
    """The other rate less the baseline's, with Newcombe's interval."""
    change = other.value - baseline.value
    below = math.hypot(other.value - other.low, baseline.high - baseline.value)
    above = math.hypot(other.high - other.value, baseline.value - baseline.low)
    return Estimate(value=change, low=change - below, high=change + above)


def _effective_trials(means: Sequence[float], sizes: Sequence[float], spread: float) -> float:
    """How many independent trials, each of variance `spread`, would give the variance seen between tasks."""
    tasks = len(means)
    independent = tasks**2 / sum(1 / size for size in sizes)
    if tasks == 1:
        return independent
    if spread <= 0:
        return tasks  # Nothing shows how far trials agree, so they are taken to agree wholly.
    seen = variance(means) / tasks
    worth = min(independent, spread / seen) if seen else independent
    # Korn and Graubard's correction: the fewer the tasks, the less that variance is known.
    return max(tasks, worth * (_Z / _student(tasks - 1)) ** 2)


def _student(degrees: int) -> float:
    """The 97.5% point of Student's t, by its series in 1 / degrees."""
    return _Z + sum(term / degrees**power for power, term in enumerate(_STUDENT_TERMS, start=1))


def _wilson(rate: float, trials: float) -> tuple[float, float]:
    pull = _Z**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    half = math.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    return centre - half if rate > 0 else 0, centre + half if rate < 1 else 1


def _tango(gain: float, loss: float, pairs: float) -> float:
    """The largest difference that Tango's score test does not reject, by bisection."""
    low, high = gain - loss, 1.0
    for _ in range(50):
        change = (low + high) / 2
        slope = (2 - gain + loss) * change - gain - loss
        likeliest_loss = (math.sqrt(max(0, slope**2 + 8 * loss * change * (1 - change))) - slope) / 4
        spread = 2 * likeliest_loss + change * (1 - change)
        if pairs * (gain - loss - change) ** 2 > _Z**2 * spread:
            high = change
        else:
            low = change
    return high
