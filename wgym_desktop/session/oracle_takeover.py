"""Where an oracle can take up someone else's run."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.agent import Agent
from wgym_desktop.model.events import PERSON
from wgym_desktop.model.frame import changed_pixels, to_pixels
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.session.oracle_cache import Report, oracle_run


@dataclass(frozen=True)
class OracleTakeover:
    at: int
    """The step of the run that the desktop is restored to."""
    oracle: Agent
    note: str


def plan_takeover(
    run: Run, latest: int, task: Task, variant: str, report: Report, stopped: Callable[[], bool]
) -> OracleTakeover:
    at, done = clean_boundary(run, latest, lambda: oracle_run(run, task, report, stopped))
    following = [stage.name for stage in task.workflow.stages[done:]] or ["saving"]
    note = f"The oracle goes on from step {at}, the last clean stage boundary, with {following[0]}."
    return OracleTakeover(at, oracle_agent(task, variant, done=done), note)


def clean_boundary(run: Run, latest: int, oracle_run: Callable[[], Run]) -> tuple[int, int]:
    """A step no later than `latest`, and how many stages are done at it.

    Those stages and the guards hold there, and no other stage has been touched. An oracle's own run says
    where its stages end. In any other, it is the clean step that looks most as the oracle's screen did.
    """
    history, names = History(run), [stage.name for stage in run.header.stages]
    start = run.prepared_until
    clean: dict[int, list[int]] = {}
    for step in range(start + 1, latest + 1):
        standings = history.standings(step)
        done = [*(standings.get(name) == "pass" for name in names), False].index(False)
        results = history.at(step)
        since = max((at for at, name in history.passes if at <= step and name in names[:done]), default=0)
        begun = any(since < at <= step and name in names[done:] for at, name in history.progress)
        untouched = not begun and all(
            results[name].status == "missing" for name in names[done:] if name in results
        )
        if done and untouched and all(standings.get(each.name) == "pass" for each in run.header.guards):
            clean.setdefault(done, []).append(step)
    own = _stage_ends(run)
    for done in sorted(clean, reverse=True):
        last = names[done - 1]
        end = own[last] if last in own else _most_alike(run, clean[done], oracle_run(), last)
        if end is not None and end in clean[done]:
            return end, done
    return start, 0


def _most_alike(run: Run, steps: list[int], reference: Run, stage: str) -> int | None:
    """The step whose screen is nearest to the oracle's at the end of that stage."""
    end = _stage_ends(reference).get(stage)
    if end is None or reference.header.screen != run.header.screen:
        return None
    wanted = to_pixels(reference.frame(reference.steps[end]))
    return min(steps, key=lambda step: changed_pixels(wanted, to_pixels(run.frame(run.steps[step]))))


def _stage_ends(run: Run) -> dict[str, int]:
    """The last step that an oracle played for each stage, for as long as nobody else had a hand in it."""
    ends = {}
    for step in itertools.takewhile(lambda step: step.actor != PERSON and not step.withheld, run.steps):
        if stage := run.stage_of(step):
            ends[stage] = step.index
    return ends
