"""For an app with no live state: replaying to a step and saving there, to see how the work then stood."""

import itertools
import operator
from collections.abc import Callable

from wgym_desktop.agents.oracle import OracleAgent
from wgym_desktop.agents.takeover_oracle import TakeoverOracle
from wgym_desktop.diagnosis.attempts import last_work
from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.history import History, same
from wgym_desktop.model import events
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare
from wgym_desktop.session.restoring import RestorePoint

MAX_PROBES = 10
_NARROW_STEPS = 3
"""A range that is no longer is not worth another replay."""

Report = Callable[[events.Progress], None]


def is_worth_probing(run: Run) -> bool:
    return run.header.desktop == "sandbox" and _next_step(run, set()) is not None


def probed(run: Run, task: Task, report: Report) -> Run:
    """The run with results for more of its steps. Its folder is not changed. `report` may raise, to stop."""
    if not (task.workflow.save and is_worth_probing(run)):
        return run
    known, tried = Run(run.folder, run.header, run.events), set[int]()
    while len(tried) < MAX_PROBES and (step := _next_step(known, tried)):
        tried.add(step)
        if results := _results_after(run, step, task, report):
            known.add(events.Checked(step=step, results=results))
    return known


def _next_step(run: Run, tried: set[int]) -> int | None:
    """First the end, if it may hide work. Then the middle of the unseen stretch that matters most."""
    cause = None if run.header.live else root_cause(run, explain(run))
    if cause is None or cause.step is None or cause.retry_from is None:
        return None
    history = History(run, every_fact=True)
    worked = last_work(run.steps)
    saved = max(step for step in history.seen if step <= max(worked, len(run.steps) - 2))
    if worked - saved > _NARROW_STEPS and worked not in tried:
        return worked
    gaps = []
    for start, end in itertools.pairwise(history.seen):
        unseen, changed = (
            [at for at in range(start + 1, end) if at not in tried],
            _changed(history, start, end),
        )
        is_in_range = start < cause.step and end > (cause.since or cause.step)
        is_own = cause.stage in changed and len(unseen) > _NARROW_STEPS
        if unseen and changed and (is_own or (start <= cause.step and end > cause.retry_from)):
            gaps.append((is_own, is_in_range, len(unseen), unseen[len(unseen) // 2]))
    return max(gaps)[-1] if gaps and cause.step - cause.retry_from > _NARROW_STEPS else None


def _changed(history: History, start: int, end: int) -> set[str]:
    before, after = history.at(start), history.at(end)
    return {
        name for name in before.keys() & after.keys() if not same(before[name], after[name], every_fact=True)
    }


def _results_after(run: Run, step: int, task: Task, report: Report) -> tuple[NamedResult, ...] | None:
    """None if the replay went astray, or the work could not be saved from there."""

    def hear(event: events.Event | None) -> None:
        done = min(1, event.index / step) if isinstance(event, events.Step) else 0
        if event is None or done:
            report(events.Progress("Probing", done, f"the work after step {step}"))

    hear(None)
    saver = TakeoverOracle(task, OracleAgent([]), (), unsaved=False, advice="")
    with scratch() as folder:
        config = RunConfig.like(run.header, task, "probe").model_copy(
            update={"out": folder / "run", "limits": events.Limits(rounds=run.steps[step].round + 100)}
        )
        session = prepare(
            config, task=task, agent=saver, start=RestorePoint(run, step, force=True), judged=False
        )
        session.episode.listeners.append(hear)
        verdict = session.run()
    # A few pixels may differ, such as a query's time, but the same windows must have come.
    ended, replayed = session.episode.ending, session.episode.run.steps[: step + 1]
    windows = ([each.window for each in steps] for steps in (replayed, run.steps[: step + 1]))
    if not ended or ended.reason != "done" or operator.ne(*windows):
        return None
    checked = {result.name for each in run.all(events.Checked) for result in each.results}
    return tuple(result for result in (*verdict.stages, *verdict.guards) if result.name in checked)
