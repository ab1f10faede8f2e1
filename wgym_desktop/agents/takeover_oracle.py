"""The oracle on someone else's work. It closes what is open, and stops at the first stage that goes wrong."""

import dataclasses
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from fnmatch import fnmatchcase

import numpy as np

from wgym_desktop.agents.oracle import OracleAgent
from wgym_desktop.common.scripts import SAVE_PART
from wgym_desktop.model.actions import Click, Done, Infeasible, Move, Wait
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.app import App
from wgym_desktop.model.errors import AgentError
from wgym_desktop.model.oracle import Oracle, Say, press
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.task import Task

_VIEWER = "*Documents"
_BUTTON_INSET = 50, 15
"""Of the taskbar's two buttons, from the screen's lower corners."""

_MAX_WINDOWS = 4
"""To close, one after another."""

_RESULT_WAITS, _WINDOW_WAITS, _START_WAITS = 4, 10, 60
"""Of half a second. An export may be written after the screen has settled."""

Checks = Callable[[], Sequence[NamedResult]]
"""Every rule's result after the last step."""


def is_main_window(app: App, title: str) -> bool:
    matches = any(fnmatchcase(title, each.spec.window) for each in app.members)
    return bool(title) and matches and not fnmatchcase(title, _VIEWER)


class TakeoverOracle:
    scripted = True

    def __init__(
        self, task: Task, oracle: OracleAgent, kept: Collection[str], *, unsaved: bool, advice: str
    ) -> None:
        """`oracle` has the stages that are left. With `unsaved` work, a save may show that fewer are.

        `advice` is a sentence for when it cannot go on.
        """
        self.checks: Checks = tuple
        """With none, it plays its stages without looking at what they did."""
        self._task = task
        self._parts = oracle.parts
        self._kept = kept
        self._unsaved = unsaved
        self._advice = advice
        self._replies = self._take_over()
        self._turn: Turn

    def act(self, turn: Turn) -> Reply:
        self._turn = turn
        try:
            return next(self._replies)
        except AgentError as error:
            why = f"It stopped because {error}"
            raise AgentError(f"the oracle cannot take over this work. {self._advice} {why}") from None

    def _take_over(self) -> Iterator[Reply]:
        workflow = self._task.workflow
        left = {name: steps for name, steps in self._parts if name != SAVE_PART}
        endings = [step for _, steps in self._parts for step in steps if isinstance(step, Done | Infeasible)]
        done = {*self._kept, *(guard.name for guard in workflow.guards)}
        yield from self._close_what_is_open()
        if self._unsaved:
            yield from self._play(SAVE_PART, workflow.save)
            done |= {each.name for each in self.checks() if each.status in ("pass", "wrong")}
        yield from self._confirm(done, "in the work that it found")
        for name, steps in left.items():
            if name not in done:
                done |= set() if _ends_the_run(steps) else {name}
                yield from self._do_stage(name, steps, done)
        yield from self._play(SAVE_PART, workflow.save)
        ending = OracleAgent([(SAVE_PART, endings)])
        while True:
            yield ending.act(self._turn)

    def _do_stage(self, name: str, steps: Oracle, done: Collection[str]) -> Iterator[Reply]:
        """Steps that change nothing may have missed because of a zoom or a panel, which a restart resets."""

        def attempt() -> Iterator[Reply]:
            yield from self._play(name, steps)
            yield from self._confirm(done, f"after its steps for {name}")

        before = self.checks()
        try:
            yield from attempt()
        except AgentError as error:
            if self.checks() != before or self._task.app.pair:
                raise
            try:
                yield from self._close_what_is_open()
                yield from self._play(SAVE_PART, self._task.workflow.save)
                if self.checks() != before:
                    raise error
                yield from self._restart_the_app()
            except AgentError:
                raise error from None
            yield from attempt()

    def _close_what_is_open(self) -> Iterator[Reply]:
        """Menus, dialogs, edits and the viewer, which may show another document than it opens with."""
        say, escape, (x, y) = Say("Close whatever was left open."), press("escape"), _BUTTON_INSET
        documents = Click(x=x, y=self._turn.frame.screen.height - y)
        yield from self._play(None, [say, escape, escape, documents])
        if (yield from self._wait_until(lambda: fnmatchcase(self._turn.window, _VIEWER), _WINDOW_WAITS)):
            yield from self._play(None, [say, press("alt+f4")])
        for keys in ["escape", "alt+f4"] * _MAX_WINDOWS:
            if self._is_in_front():
                return
            yield from self._play(None, [say, press(keys)])
        raise AgentError(f"it cannot get from the window {self._turn.window!r} to the app's main one")

    def _restart_the_app(self) -> Iterator[Reply]:
        (width, height), (x, y) = self._turn.frame.screen, _BUTTON_INSET
        say = Say("That changed nothing. Close the app, and open it afresh.")
        yield from self._play(None, [say, press("alt+f4")])
        if not (yield from self._wait_until(lambda: not self._turn.window, _WINDOW_WAITS)):
            raise AgentError("the app does not close")
        bare = self._turn.frame.pixels
        # The button does nothing until the app's process has ended. A replay skips a wait, but not a move.
        reopen: Oracle = [say, Move(x=width - x, y=height - y), Click(x=width - x, y=height - y)]
        for _ in range(_WINDOW_WAITS):
            if not self._turn.window:
                yield from self._play(None, reopen)
        if not (yield from self._wait_until(self._is_in_front, _START_WAITS)):
            raise AgentError("the app does not start again")
        rows, columns = np.nonzero(self._turn.frame.pixels != bare)
        edge = columns[rows == rows[0]]
        if np.ptp(edge) < 0.9 * width:
            title_bar = Click(x=int(edge.mean()), y=int(rows[0]) + 9, count=2)
            yield from self._play(None, [Say("Maximise it."), title_bar])

    def _confirm(self, names: Collection[str], when: str) -> Iterator[Reply]:
        """Work that is only missing may show once it is saved. It does not save damage that it can see."""

        def failing() -> list[NamedResult]:
            return [each for each in self.checks() if each.name in names and each.status != "pass"]

        if failing() and all(each.status == "missing" for each in failing()):
            yield from self._play(SAVE_PART, self._task.workflow.save)
        if not (yield from self._wait_until(lambda: not failing(), _RESULT_WAITS)):
            raise AgentError(f"{when}, {failing()[0].name} is {failing()[0].summary}")

    def _is_in_front(self) -> bool:
        return is_main_window(self._task.app, self._turn.window)

    def _wait_until(self, condition: Callable[[], bool], waits: int) -> Generator[Reply, None, bool]:
        for _ in range(waits):
            if condition():
                return True
            yield Reply([Wait(seconds=0.5)])
        return condition()

    def _play(self, name: str | None, steps: Oracle) -> Iterator[Reply]:
        """All but their ending, which waits until the work is saved."""
        oracle = OracleAgent([(name or SAVE_PART, steps)])
        while not _ends_the_run((reply := oracle.act(self._turn)).actions):
            yield dataclasses.replace(reply, stage=name)


def _ends_the_run(steps: Sequence[object]) -> bool:
    """A stage that does is checked only then."""
    return any(isinstance(step, Done | Infeasible) for step in steps)
