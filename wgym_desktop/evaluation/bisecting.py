"""Finding, by experiment, the last step from which an agent can still pass.

It is taken to pass at one unknown rate from every step up to that one, and hardly ever from a later one.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence

from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.evaluation.retries import Report, retry, trial_of
from wgym_desktop.evaluation.statistics import Tally
from wgym_desktop.evaluation.tally import Retries
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Progress
from wgym_desktop.session.forks import Fork, check_repeatable, open_step

SURE = 0.9
MAX_EXPERIMENTS = 12

_LATE_RATE = 0.02
"""Of passing from beyond that step."""
_NEVER = 0.1
"""The chance, before any experiment, that it passes from no step."""


class Bisection(Record):
    step: int | None
    """The likeliest. None if that is no step at all."""
    confidence: float
    """The chance that it is that one."""
    earliest: int | None
    latest: int | None
    """With `earliest`, a range that holds it with a chance of 90%."""
    next_step: str | None
    """What the run did after it."""
    experiments: tuple[Retries, ...]
    cost: float | None
    cut_short: str | None
    """Why it ended before it was sure."""

    @property
    def evidence(self) -> dict[int, Tally]:
        """By step, in their order."""
        found: dict[int, Tally] = {}
        for each in sorted(self.experiments, key=lambda each: each.step):
            passes, tries = found.get(each.step, (0, 0))
            found[each.step] = passes + each.passes, tries + each.passes + each.failures
        return found

    @property
    def notes(self) -> tuple[str, ...]:
        """Those of the latest step that was tried, which say how the agent was given its past."""
        return max(self.experiments, key=lambda each: each.step).notes

    @property
    def summary(self) -> str:
        sure = f"({min(0.99, self.confidence):.0%} sure)"
        if self.step is None:
            found = f"The agent passes from no step of this run {sure}."
        else:
            after = f" The run then did step {self.step + 1}: {self.next_step}." * bool(self.next_step)
            found = f"Step {self.step} is the last from which the agent passes {sure}.{after}"
        earliest = "none" if self.earliest is None else self.earliest
        spread = f" It may be any from {earliest} to {self.latest}." * (self.earliest != self.latest)
        return found + spread + f" It stopped early: {self.cut_short}." * bool(self.cut_short)


def bisect(
    fork: Fork,
    times: int,
    *,
    jobs: int | None = None,
    max_cost: float | None = None,
    report: Report = lambda progress: None,
    heard: Callable[[Retries], None] = lambda experiment: None,
) -> Bisection:
    """Each experiment is so many attempts from one step. The fork's own step is passed over."""
    run, steps = fork.original, _candidates(fork)
    cause = root_cause(run, explain(run))
    at = min(max(steps[0], (cause and cause.retry_from) or 0), steps[-1])
    experiments: list[Retries] = []
    while True:
        spent = sum(each.cost or 0 for each in experiments)

        def tell(progress: Progress, at: int = at) -> None:
            report(dataclasses.replace(progress, phase=f"Trying from step {at}"))

        trial = trial_of(dataclasses.replace(fork, at=at))
        [found] = retry(
            {fork.name: trial}, times, jobs=jobs, max_cost=max_cost and max_cost - spent, report=tell
        )
        experiments.append(found)
        heard(found)
        chances = chances_of(
            steps, [(each.step, (each.passes, each.passes + each.failures)) for each in experiments]
        )
        if max(chances.values()) >= SURE:
            why = None
        elif max_cost and spent + (found.cost or 0) >= max_cost:
            why = "the limit on cost was reached"
        elif found.rate is None:
            raise WgymError(f"no attempt from step {at} could be judged: {found.groups[0].cause}")
        elif len(experiments) == MAX_EXPERIMENTS:
            why = f"it makes at most {MAX_EXPERIMENTS} experiments. A larger --times makes each say more"
        else:
            at = most_telling(chances)
            continue
        return _concluded(fork, chances, experiments, why)


def chances_of(steps: range, evidence: Sequence[tuple[int, Tally]]) -> dict[int, float]:
    """That each step is the last. The one before them all stands for none."""
    logs = {}
    for last in range(steps.start - 1, steps.stop):
        passes, tries = (sum(tally[part] for step, tally in evidence if step <= last) for part in (0, 1))
        late = [tally for step, tally in evidence if step > last]
        # Averaged over every rate that the agent might have.
        logs[last] = math.lgamma(passes + 1) + math.lgamma(tries - passes + 1) - math.lgamma(tries + 2)
        logs[last] += sum(
            won * math.log(_LATE_RATE) + (all_ - won) * math.log(1 - _LATE_RATE) for won, all_ in late
        )
        logs[last] += math.log((1 - _NEVER) / len(steps) if last in steps else _NEVER)
    weights = {last: math.exp(each - max(logs.values())) for last, each in logs.items()}
    return {last: each / sum(weights.values()) for last, each in weights.items()}


def most_telling(chances: Mapping[int, float]) -> int:
    """The step that is most evenly in doubt."""
    _, *steps = chances
    return min(steps, key=lambda step: abs(sum(chances[each] for each in steps if each >= step) - 0.5))


def _candidates(fork: Fork) -> range:
    run, until = fork.original, (fork.options or {}).get("until")
    check_repeatable(run)
    if run.verdict is None or run.verdict.passed is not False:
        raise InputError(
            "bisect needs a run that failed, and this one "
            + ("passed" if run.verdict and run.verdict.passed else "has no verdict of that kind")
        )
    last, _ = open_step(run, len(run.steps) - 1)
    # From a step at which the stage passes, there is nothing to try.
    first = max(
        [run.prepared_until, *(step + 1 for step in range(last + 1) if until in run.holding_at(step))]
    )
    if first > last:
        raise InputError(f"--until: {until} passes at the end of this run. Name a stage that failed.")
    return range(first, last + 1)


def _concluded(
    fork: Fork, chances: Mapping[int, float], experiments: Sequence[Retries], why: str | None
) -> Bisection:
    ranked, never = sorted(chances, key=lambda step: -chances[step]), min(chances)
    likely = next(
        ranked[:count]
        for count in range(1, len(ranked) + 1)
        if sum(map(chances.__getitem__, ranked[:count])) >= SURE
    )
    step, earliest, latest = (
        None if each == never else each for each in (ranked[0], min(likely), max(likely))
    )
    following = fork.original.steps[ranked[0] + 1 :][:1] if step is not None else ()
    costs = [each.cost for each in experiments if each.cost is not None]
    return Bisection(
        step=step,
        confidence=chances[ranked[0]],
        earliest=earliest,
        latest=latest,
        next_step=next((each.summary for each in following), None),
        experiments=tuple(experiments),
        cost=sum(costs) if costs else None,
        cut_short=why,
    )
