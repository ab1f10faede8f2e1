"""How many of the attempts from one step passed, and where they part."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from wgym_desktop.diagnosis.attempts import is_idle
from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.likeness import Aimed, alike, grouped
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.playing import Ending
from wgym_desktop.evaluation.statistics import Estimate, pass_rate, unpaired_difference
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Note, Step, Usage
from wgym_desktop.runs.run import Run


class AttemptGroup(Record):
    count: int
    passed: bool | None
    """None for those that could not be judged."""
    summary: str
    """The action at which they part from the others, if they do."""
    cause: str
    """The first one's root cause, or why it was not judged."""
    runs: tuple[Path, ...]

    @property
    def heading(self) -> str:
        word = {True: "pass", False: "fail", None: "not judged"}[self.passed]
        return f"{self.count} {word}" + f", {self.summary}" * bool(self.summary)


class Retries(Record):
    name: str
    """The agent's, with what sets it apart from those that it is held against."""
    step: int
    until: str | None
    times: int
    passes: int
    failures: int
    """The rest were not judged."""
    rate: Estimate | None
    """Of those that were judged, with its 95% interval."""
    cost: float | None
    groups: tuple[AttemptGroup, ...]
    runs: tuple[Path, ...]
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.passes == self.times

    @property
    def summary(self) -> str:
        judged, rate = self.passes + self.failures, self.rate
        if rate is None:
            return f"None of {self.times} was judged"
        rest = f", and {self.times - judged} more were not judged" * (judged < self.times)
        return f"{self.passes} of {judged} pass ({rate.low:.0%} to {rate.high:.0%}){rest}"

    def change_from(self, other: "Retries") -> Estimate | None:
        return self.rate and other.rate and unpaired_difference(other.rate, self.rate)

    def against(self, other: "Retries") -> str | None:
        if (change := self.change_from(other)) is None:
            return None
        word = "better" if change.low > 0 else "worse" if change.high < 0 else "no clear difference"
        points = (round(100 * each) for each in (change.value, change.low, change.high))
        return "{}, by {:+} points ({:+} to {:+})".format(word, *points)


@dataclasses.dataclass(frozen=True)
class _Attempt:
    run: Run
    steps: Sequence[Step]
    """Those with an action that could change something, after the step that it went on from."""

    @property
    def passed(self) -> bool:
        return bool(self.run.verdict and self.run.verdict.passed)


def tally(name: str, trial: Trial, times: int, ended: Sequence[Ending]) -> Retries:
    runs: dict[Path, Run] = {}
    for each in ended:
        with contextlib.suppress(InputError):  # Its process failed before it had a run.
            runs[each.path] = Run.open(each.path)
    problems = {
        each.path: problem for each in ended if (problem := each.problem or _unjudged(runs[each.path]))
    }
    step = (
        trial.fork.at
        if trial.fork
        else next((run.header.origin.step for run in runs.values() if run.header.origin), 0)
    )
    judged = [
        _Attempt(run, [each for each in run.steps[step + 1 :] if each.action and not is_idle(each)])
        for path, run in runs.items()
        if path not in problems
    ]
    groups = sorted(_parted(judged, 0, ""), key=lambda group: (not group.passed, -group.count))
    groups += [
        AttemptGroup(
            count=len(paths),
            passed=None,
            summary="",
            cause=problems[paths[0]],
            runs=tuple(filter(runs.get, paths)),
        )
        for paths in grouped(problems, lambda one, other: problems[one] == problems[other])
    ]
    passes, paid = sum(each.passed for each in judged), [run.usage for run in runs.values() if run.usage]
    notes = [
        note.text
        for run in runs.values()
        for note in run.all(Note)
        if note.kind == "fork" and note.step == step
    ]
    return Retries(
        name=name,
        step=step,
        until=trial.config.until,
        times=times,
        passes=passes,
        failures=len(judged) - passes,
        rate=pass_rate([[(passes, len(judged))]]),
        cost=Usage.total(paid).cost if paid else None,
        groups=tuple(groups),
        runs=tuple(path.resolve() for path in runs),
        notes=(*notes[-1:], *["The limit on cost was reached."] * (len(ended) < times)),
    )


def _unjudged(run: Run) -> str | None:
    return (
        None
        if run.verdict and run.verdict.passed is not None
        else run.ended.brief
        if run.ended
        else "it was cut off"
    )


def _parted(attempts: Sequence[_Attempt], first: int, summary: str) -> Iterator[AttemptGroup]:
    """Splits them at each action that differs, until a group has only passes or only failures."""
    if len({each.passed for each in attempts}) == 1:
        run = attempts[0].run
        cause = root_cause(run, explain(run))
        yield AttemptGroup(
            count=len(attempts),
            passed=attempts[0].passed,
            summary=summary,
            cause=f"{cause.heading}. {cause.evidence}" if cause else "",
            runs=tuple(each.run.folder.resolve() for each in attempts),
        )
        return
    for at in range(first, max((len(each.steps) for each in attempts), default=0)):
        if len(ways := grouped(attempts, lambda one, other, at=at: _go_alike(one, other, at))) > 1:  # type: ignore[misc]
            for way in ways:
                steps = way[0].steps[at : at + 1]
                yield from _parted(
                    way,
                    at + 1,
                    f"with step {steps[0].index}: {steps[0].summary}" if steps else "with no more actions",
                )
            return
    for way in grouped(attempts, lambda one, other: one.passed == other.passed):
        yield from _parted(way, first, summary)


def _go_alike(one: _Attempt, other: _Attempt, at: int) -> bool:
    mine, theirs = (
        [Aimed(step.action, step.hit) for step in each.steps[at : at + 1] if step.action]
        for each in (one, other)
    )
    return len(mine) == len(theirs) and all(map(alike, mine, theirs))
