"""Ending a fork or a case as soon as the stage that it is about is decided."""

import sys

from wgym_desktop.agents.oracle import OracleAgent
from wgym_desktop.agents.takeover_oracle import TakeoverOracle
from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.errors import InputError, unknown
from wgym_desktop.model.events import WGYM
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.session.driver import Driver
from wgym_desktop.session.episode import Episode


def check_until(run: Run, at: int, task: Task, until: str | None) -> None:
    if until is None:
        return
    stages = {stage.name: stage for stage in task.workflow.stages}
    if until not in stages:
        raise InputError(f"--until: {unknown('stage', until, stages)}")
    if stages[until].check is None:
        raise InputError(f"--until: {until} has only a rubric, which is judged at the end alone")
    if until in run.holding_at(at):
        raise InputError(
            f"--until: {until} already passes at step {at}. Name an earlier step, or another stage."
        )


def is_decided(episode: Episode) -> bool:
    """Whether all that is judged passes, or else the agent has left the stage wrong and moved on.

    Other trouble decides nothing, since the agent may yet put it right.
    """
    run, until = episode.run, episode.run.header.until
    if not (until and run.header.origin):
        return False
    if _holds(episode):
        return episode.last_step.peek is None or bool(episode.task.workflow.save)
    history = History(run)
    since, result = history.changes[until][-1]
    return result.status == "wrong" and history.moved_on(
        until, max(since, run.header.origin.step), episode.last_step.index
    )


def conclude(episode: Episode) -> None:
    """No verdict rests on a peek, so work that passes in one is saved first."""
    if _holds(episode) and episode.last_step.peek:
        saver = TakeoverOracle(episode.task, OracleAgent([]), (), unsaved=False, advice="")
        Driver(episode, saver, actor=WGYM).run(hand_over_at=sys.maxsize)
        if episode.ending and episode.ending.reason == "agent_crashed":
            episode.disown_ending("the work could not be saved")
    episode.end("decided")


def _holds(episode: Episode) -> bool:
    results = episode.checked()
    return all(each.status == "pass" for each in results if episode.run.judges(each.name))
