"""Plays a task's reference solution, through the same actions as any other agent."""

import dataclasses
from collections import deque
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase

from wgym_desktop.common.scripts import SAVE_PART
from wgym_desktop.model.actions import Click, Done, Infeasible, Wait
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.errors import AgentError, InputError, WgymError
from wgym_desktop.model.oracle import ClickOn, Expect, Oracle, OracleStep, Say, Widget
from wgym_desktop.model.task import Stage, Task

_PATIENCE = 15
"""In waits. An app's own timer can open a window after the frame has settled. The waits show as steps."""

_RESTLESS_WAITS = 6
"""An app that is still at work gets this many steps to finish. After that it is taken to be animating."""


class OracleAgent:
    scripted = True

    def __init__(self, parts: Sequence[tuple[str, Oracle]]) -> None:
        """Each part is a stage's name and its steps."""
        self.parts = parts
        self._queue = deque((stage, step) for stage, steps in parts for step in steps)
        self._stage = ""
        self._narration = ""
        self._waits = 0
        self._answers: list[str] = []
        self._gives_up: Infeasible | None = None

    @property
    def script(self) -> list[OracleStep]:
        """What is left to play, without the narration."""
        return [step for _, step in self._queue if not isinstance(step, Say)]

    @property
    def _where(self) -> str:
        return "while saving" if self._stage == SAVE_PART else f"in stage {self._stage}"

    def act(self, turn: Turn) -> Reply:
        return dataclasses.replace(self._next(turn), stage=self._stage)

    def _next(self, turn: Turn) -> Reply:
        if turn.results and (error := turn.results[-1].error) and not turn.results[-1].withheld:
            raise AgentError(f"{self._where}, the oracle's action failed: {error}")
        if not turn.frame.settled and self._waits < _RESTLESS_WAITS:
            return self._wait()
        seen: list[Sequence[Widget]] = []

        def widgets() -> Sequence[Widget]:
            if not seen:
                seen.append(turn.widgets())
            return seen[0]

        while self._queue:
            self._stage, step = self._queue[0]
            if mismatch := _mismatch(step, turn.frame.window, widgets):
                return self._wait_for(mismatch, blind=seen == [[]])
            self._queue.popleft()
            self._waits = 0
            match step:
                case Say():
                    self._narration = step.text
                case Expect():
                    pass
                case Done():  # An ending waits until the work is saved.
                    self._answers += filter(None, [step.answer])
                case Infeasible():
                    self._gives_up = step
                case ClickOn():
                    return Reply([_click(step, widgets())], self._narration)
                case _:
                    return Reply([step], self._narration)
        if self._gives_up:
            return Reply([self._gives_up], self._gives_up.reason)
        return Reply([Done(answer="; ".join(self._answers) or None)], "The work is done.")

    def _wait_for(self, mismatch: str, *, blind: bool) -> Reply:
        if self._waits >= _PATIENCE:
            if blind:
                raise WgymError("the app lists no widgets at all, so the oracle cannot find its way")
            raise AgentError(f"{self._where}, the oracle expected {mismatch}")
        return self._wait()

    def _wait(self) -> Reply:
        self._waits += 1
        return Reply([Wait(seconds=0.3)], self._narration)


def _mismatch(step: OracleStep, window: str, widgets: Callable[[], Sequence[Widget]]) -> str | None:
    if isinstance(step, Expect) and not fnmatchcase(window, step.window):
        return f"a window titled {step.window!r} and found {window!r}"
    if isinstance(step, Expect | ClickOn) and step.widget and not step.widget.among(widgets()):
        return f"{step.widget} and found none in {window!r}"
    return None


def _click(step: ClickOn, widgets: Sequence[Widget]) -> Click:
    widget = step.widget.among(widgets)
    assert widget
    (x, y), (dx, dy) = widget.centre, step.offset
    return Click(x=x + dx, y=y + dy, count=step.count, button=step.button, modifiers=step.modifiers)


def oracle_agent(task: Task, variant: str = "", *, kept: Collection[str] = ()) -> OracleAgent:
    """`variant` is empty, `skip=STAGE` or `slip=STAGE`. It leaves out the stages that are `kept`."""
    mode, _, name = variant.partition("=")
    if variant and (mode not in ("skip", "slip") or not name):
        raise InputError("write that agent as oracle, oracle:skip=STAGE or oracle:slip=STAGE")
    stages = task.workflow.stages
    chosen = stages[task.workflow.index(name)] if variant else None
    left_out = {*kept, *(task.workflow.dependents(name) if mode == "skip" else ())}
    parts = [
        _part(task, stage, slip=mode == "slip" and stage is chosen)
        for stage in stages
        if stage.name not in left_out
    ]
    # The answers of the stages that are done already have still to be given.
    given = [
        step for each in stages if each.name in kept for step in each.oracle or () if isinstance(step, Done)
    ]
    return OracleAgent([*parts, (SAVE_PART, [*given, *task.workflow.save])])


def oracle_before(task: Task, stage: str) -> OracleAgent:
    """Plays the stages that come before this one, and does not save."""
    return OracleAgent([_part(task, each) for each in task.workflow.stages[: task.workflow.index(stage)]])


def oracle_prelude(task: Task) -> OracleAgent:
    """Plays and saves what level 1 starts with."""
    return OracleAgent(
        [*(_part(task, each) for each in task.workflow.played), (SAVE_PART, task.workflow.save)]
    )


def _part(task: Task, stage: Stage, *, slip: bool = False) -> tuple[str, Oracle]:
    steps = stage.slip if slip else stage.oracle
    if steps is None:
        raise InputError(f"stage {stage.name} of {task.id} has no {'slip' if slip else 'oracle'}")
    return stage.name, [Say(stage.wording), *steps]
