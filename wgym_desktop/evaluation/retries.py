"""Playing on from one step many times."""

import dataclasses
import math
import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from wgym_desktop.agents.python import PythonAgent
from wgym_desktop.catalog.feasible_original import original_of
from wgym_desktop.evaluation.plan import Trial, vet
from wgym_desktop.evaluation.playing import Ending, Evaluation
from wgym_desktop.evaluation.tally import Retries, tally
from wgym_desktop.model.errors import InputError, never
from wgym_desktop.model.events import HUMAN, Progress
from wgym_desktop.runs.writer import default_folder
from wgym_desktop.sandbox.free_memory import free_megabytes
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.sandbox.ownership import make_new_folder
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.preparing import prepare

MEGABYTES_A_JOB = 1024

Report = Callable[[Progress], None]
"""It is called often, and may raise to stop."""


def trial_of(fork: Fork) -> Trial:
    task, config, point = fork.for_sending()
    return Trial(task, config, fork=point, given=fork.given)


def usual_jobs() -> int:
    """A desktop waits for much of its time, so there are more of them than cores."""
    return max(1, min(2 * (os.cpu_count() or 1) + 1, free_megabytes() // MEGABYTES_A_JOB))


def retry(
    variants: dict[str, Trial],
    times: int,
    *,
    jobs: int | None = None,
    max_cost: float | None = None,
    out: Path | None = None,
    report: Report = lambda progress: None,
) -> list[Retries]:
    """Each of the named variants is played so many times, in turn. `max_cost` is for them all."""
    first = next(iter(variants.values()))
    if any(each.config.agent == HUMAN for each in variants.values()):
        raise InputError("a person plays one fork at a time, so leave out --times")
    if out and first.fork and out.resolve().is_relative_to(first.fork.run):
        raise InputError("--out is inside the original run, which is never changed")
    vet([each for each in variants.values() if each.given is None], needs_price=max_cost is not None)
    if out:
        make_new_folder(out)
    first.config.provider(first.task).provide(first.task.app, report, never)
    turns = [*variants.values()] * times
    trials = [dataclasses.replace(each, number=number) for number, each in enumerate(turns, start=1)]
    with scratch() as logs:
        place = _Attempts(out, logs)
        if first.given:
            ended = list(_play_here(trials, place, max_cost or math.inf, report))
        else:
            ended = _play_apart(trials, place, jobs or usual_jobs(), max_cost, report)
    ended.sort(key=lambda each: each.trial.number or 0)
    return [
        tally(
            name,
            trial,
            times,
            [each for each in ended if ((each.trial.number or 1) - 1) % len(variants) == at],
        )
        for at, (name, trial) in enumerate(variants.items())
    ]


class _Attempts:
    """In one folder if it is named, and otherwise among all other runs."""

    lock = None

    def __init__(self, out: Path | None, logs: Path) -> None:
        self._out, self._logs = out, logs

    def is_finished(self, trial: Trial) -> bool:
        return False

    def spent(self) -> float:
        return 0

    def next_attempt(self, trial: Trial) -> Path:
        if self._out:
            return self._out / f"attempt-{trial.number}"
        # An agent could read from its folder's name that the task is an infeasible variant.
        shown = trial.task if trial.task.feasible else original_of(trial.task)
        return default_folder(shown.id, datetime.now(), uuid.uuid4().hex)

    def log_of(self, attempt: Path) -> Path:
        return self._logs / attempt.name  # What an agent prints is in its trace.


def _play_apart(
    trials: Sequence[Trial], place: _Attempts, jobs: int, max_cost: float | None, report: Report
) -> list[Ending]:
    evaluation, ended = Evaluation(place, trials, max_cost=max_cost, retries=0), list[Ending]()

    def changed(ending: Ending | None) -> None:
        ended.extend(filter(None, [ending]))
        report(_progress(ended, len(trials)))

    evaluation.play(jobs, changed)
    return ended


def _play_here(trials: Sequence[Trial], place: _Attempts, money: float, report: Report) -> Iterator[Ending]:
    """A caller's own function or class cannot be sent to another process."""
    ended: list[Ending] = []
    for trial in trials:
        if money <= 0:
            return
        report(_progress(ended, len(trials)))
        limits = trial.config.limits.model_copy(update={"cost": money if money < math.inf else None})
        config = trial.config.model_copy(update={"out": place.next_attempt(trial), "limits": limits})
        if trial.fork:
            session = dataclasses.replace(Fork.sent(config, trial.fork), given=trial.given).prepare()
        else:
            session = prepare(config, agent=PythonAgent(trial.given), given=trial.given)
        session.run()
        run = session.episode.run
        money -= (run.usage and run.usage.cost) or 0
        problem = "stopped at the limit on cost" if run.ended and run.ended.reason == "cost_limit" else None
        ended.append(Ending(trial, run.folder, None, problem, again=False))
        yield ended[-1]


def _progress(ended: Sequence[Ending], total: int) -> Progress:
    return Progress("Retrying", len(ended) / total, f"{len(ended)} of {total} attempts have ended")
