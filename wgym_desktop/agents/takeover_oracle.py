"""The oracle on someone else's work. It closes what is open, and stops at the first stage that goes wrong."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from wgym_desktop.agents.oracle import OracleAgent
from wgym_desktop.common.scripts import SAVE_PART
from wgym_desktop.model.actions import Click, Done, Infeasible, Wait
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.app import App
from wgym_desktop.model.errors import AgentError
from wgym_desktop.model.oracle import Expect, Oracle, Say, press
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.task import Task

VIEWER = "*Documents"
"""The title of the desktop's document viewer."""

_MAX_WINDOWS = 4
"""That are closed one after another, before it is taken that they will not close."""

_LATE_RESULT_WAITS = 4
"""An export may be written after the screen has settled."""

Checks = Callable[[], Sequence[NamedResult]]
"""Every rule's result after the last step."""


def is_main_window(app: App, title: str) -> bool:
    patterns = (each.spec.window for each in app.members)
    return bool(title) and not fnmatchcase(title, VIEWER) and any(fnmatchcase(title, each) for each in patterns)


class TakeoverOracle:
    scripted = True

    def __init__(
        self, task: Task, oracle: OracleAgent, *, viewer_open: bool, unsaved: bool, advice: str
    ) -> None:
        """`oracle` has the stages that are left. With `unsaved` work, only a save will show which those are.

        `advice` ends the message if it cannot go on.
        """
        self.checks: Checks = tuple
        """With none, it plays its stages without looking at what they did."""
        self._task = task
        self._parts = oracle.parts
        self._viewer_open = viewer_open
        self._unsaved = unsaved
        self._advice = advice
        self._replies = self._take_over()
        self._turn: Turn

    def act(self, turn: Turn) -> Reply:
        self._turn = turn
        try:
            return next(self._replies)
        except AgentError as error:
            raise AgentError(f"the oracle cannot take over this work: {error}. {self._advice}") from None

    def _take_over(self) -> Iterator[Reply]:
        workflow = self._task.workflow
        stages = {name: steps for name, steps in self._parts if name != SAVE_PART}
        endings = [step for _, steps in self._parts for step in steps if isinstance(step, Done | Infeasible)]
        yield from self._close_what_is_open()
        if self._unsaved:
            yield from self._play(SAVE_PART, workflow.save)
            self._stop_at_wrong("the unsaved work is not right")
            holding = {each.name for each in self.checks() if each.status == "pass"}
            stages = {name: steps for name, steps in stages.items() if name not in holding}
        done = {each.name for each in (*workflow.stages, *workflow.guards)} - stages.keys()
        yield from self._confirm(done, "once what was open is closed")
        for name, steps in stages.items():
            yield from self._play(name, steps)
            if not any(step in endings for step in steps):  # An answer is checked only once it is given.
                done.add(name)
            yield from self._confirm(done, f"after its steps for {name}")
        yield from self._play(SAVE_PART, workflow.save)
        ending = OracleAgent([(SAVE_PART, endings)])
        while True:
            yield ending.act(self._turn)

    def _close_what_is_open(self) -> Iterator[Reply]:
        """Menus, dialogs, edits and the viewer, which may show another document than it opens with."""
        say = Say("Close whatever was left open.")
        yield from self._play(None, [say, press("escape"), press("escape")])
        if self._viewer_open:
            documents = Click(x=50, y=self._turn.frame.screen.height - 15)
            yield from self._play(None, [say, documents, Expect(VIEWER), press("alt+f4")])
        for keys in ["escape", "alt+f4"] * _MAX_WINDOWS:
            if is_main_window(self._task.app, self._turn.window):
                return
            yield from self._play(None, [say, press(keys)])
        raise AgentError(f"it cannot get from the window {self._turn.window!r} to the app's main one")

    def _play(self, name: str | None, steps: Oracle) -> Iterator[Reply]:
        oracle = OracleAgent([(name or SAVE_PART, steps)])
        while not isinstance((reply := oracle.act(self._turn)).actions[0], Done | Infeasible):
            yield dataclasses.replace(reply, stage=name)

    def _confirm(self, names: set[str], when: str) -> Iterator[Reply]:
        """Work that is only missing may show late, or only once it is saved."""

        def failing() -> list[NamedResult]:
            return [each for each in self.checks() if each.name in names and each.status != "pass"]

        if failing() and all(each.status == "missing" for each in failing()):
            yield from self._play(SAVE_PART, self._task.workflow.save)
        for _ in range(_LATE_RESULT_WAITS):
            if failing():
                yield from self._play(None, [Wait(seconds=0.5)])
        if left := failing():
            raise AgentError(f"{when}, {left[0].name} is {left[0].summary}")

    def _stop_at_wrong(self, why: str) -> None:
        for each in self.checks():
            if each.status == "wrong":
                raise AgentError(f"{why}, as {each.name} is {each.summary}")
