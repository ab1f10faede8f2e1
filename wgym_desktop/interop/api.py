"""The Python API. Import these names from `wgym_desktop`; docs/interfaces.md describes them."""

import dataclasses
import threading
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar, Unpack

from PIL import Image

from wgym_desktop.agents.own import to_actions
from wgym_desktop.agents.python import PythonAgent, name_of
from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.interop.background import BackgroundSession
from wgym_desktop.interop.options import AnyPath, Options, config_of
from wgym_desktop.model.errors import InputError as InputError
from wgym_desktop.model.errors import WgymError as WgymError
from wgym_desktop.model.events import HUMAN
from wgym_desktop.model.oracle import Widget
from wgym_desktop.model.results import Outcome, Status
from wgym_desktop.runs.run import Run
from wgym_desktop.session.caller import View
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare, prepare_for_caller
from wgym_desktop.session.spares import Spares

T = TypeVar("T")


@dataclass(frozen=True)
class Observation:
    screenshot: Image.Image
    """The settled screen, or the region of a zoom."""
    step: int
    window: str
    settled: bool
    error: str | None
    """Why the last action failed. Those after it were not performed."""
    messages: tuple[str, ...]
    """From a person who is attached."""
    ended: str | None
    """Why the episode is over, once it is."""


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    expected: str | None
    found: str | None


@dataclass(frozen=True)
class Finding:
    label: str
    stage: str | None
    step: int | None
    evidence: str


@dataclass(frozen=True)
class Result:
    run: Path
    task: str
    seed: int
    steps: int
    passed: bool | None
    """None if wgym could not judge."""
    outcome: Outcome
    ended: str
    stages: tuple[Check, ...]
    guards: tuple[Check, ...]
    findings: tuple[Finding, ...]
    """What `wgym explain` finds, the root cause first."""


class Episode:
    """A task being played. `start` gives one, and leaving its `with` block finishes it."""

    def __init__(self, _config: RunConfig, _spares: Spares | None = None) -> None:
        self._session = BackgroundSession(prepare_for_caller(_config), _spares)
        self._caller, episode = self._session.caller, self._session.episode
        self._told_of_end = False
        # It does not wait, as the collector may run on a thread that grading needs.
        weakref.finalize(self, episode.stop)
        try:
            self._opening = self._caller.opening().result()
        except BaseException:
            self._session.close()
            raise
        self._unread = tuple(self._opening.messages)
        self.run: Path = episode.run.folder
        self.instruction: str = episode.instruction
        self.guide: tuple[str | Image.Image, ...] = tuple(episode.tutorial)
        """The text and frames of a video guide. A text guide is part of the instruction."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            self._session.finish()
        elif isinstance(error, Exception):
            self._session.finish("agent_crashed", repr(error))
        else:
            self._session.close()

    def observe(self) -> Observation:
        """The settled screen now. It is not a step."""
        return self._observation(self._caller.look().result())

    def widgets(self) -> list[Widget]:
        """Of the active window, from the app's accessibility tree."""
        return self._caller.call(self._session.episode.widgets).result()

    def step(self, *actions: str | Mapping[str, object], reasoning: str = "") -> Observation:
        """One round. Each action is a dict or shorthand. A bad one gives an `error`, and raises nothing."""
        if self._told_of_end:
            raise InputError("the episode is over. finish() gives its result.")
        if not actions or not isinstance(reasoning, str):
            raise InputError('step() takes one or more actions, such as "click 10 20", and reasoning as text')
        cancel = threading.Event()
        acted = self._caller.play(to_actions(actions), reasoning, cancel.is_set)
        try:
            return self._observation(acted.result())
        finally:
            acted.cancel()  # For Ctrl+C, which drops the rest and leaves the episode open.
            cancel.set()

    def finish(self) -> Result:
        """Stops the desktop and grades the saved files. Calling it again gives the same result."""
        self._session.finish()
        self._told_of_end = True
        return _result(self._session.episode.run)

    def _observation(self, view: View) -> Observation:
        self._told_of_end = view.ended is not None
        frame, messages = view.frame, (*self._unread, *view.messages)
        self._unread = ()
        return Observation(
            view.picture(), view.step, frame.window, frame.settled, view.error, messages, view.ended
        )


def start(task: AnyPath, **options: Unpack[Options]) -> Episode:
    """Opens a task for you to play step by step. The first use of an app installs it."""
    return Episode(config_of(task, "python", options))


def run(task: AnyPath, agent: object, *, max_cost: float | None = None, **options: Unpack[Options]) -> Result:
    """Plays a task to its end. `agent` is a name as for --agent, or your own function, class or object."""
    if agent == HUMAN:
        raise InputError("the human agent needs the window, so use `wgym run`")
    name = agent if isinstance(agent, str) else name_of(agent)
    config = config_of(task, name, {**options, "max_cost": max_cost})
    session = (
        prepare(config) if isinstance(agent, str) else prepare(config, agent=PythonAgent(agent), given=agent)
    )
    session.run()
    return _result(session.episode.run)


def load(run: AnyPath) -> Result:
    """Reads a stored run, a folder or a .zip of one. Nothing in it is executed."""
    return _result(Run.open(Path(run).expanduser()))


def _result(run: Run) -> Result:
    verdict, header = run.verdict, run.header
    if verdict is None:
        raise InputError(f"{run.folder} has no verdict: it is being played, or wgym was cut off")
    return Result(
        run=run.folder.resolve(),
        task=header.task,
        seed=header.seed,
        steps=max(0, len(run.steps) - 1),
        passed=verdict.passed,
        outcome=verdict.outcome,
        ended=run.ended.summary if run.ended else "",
        stages=tuple(_as(Check, each) for each in verdict.stages),
        guards=tuple(_as(Check, each) for each in verdict.guards),
        findings=tuple(_as(Finding, each) for each in explain(run)),
    )


def _as(public: type[T], record: object) -> T:
    """Leaves out whatever else a record has, so that it stays private."""
    return public(*(getattr(record, each.name) for each in dataclasses.fields(public)))  # type: ignore[arg-type]
