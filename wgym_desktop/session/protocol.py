"""The control protocol: all that a client can say to an episode, and all that it can hear.

The shell, an attached window and an evaluation send these messages through a `Channel`. The window and the
live page hand the same ones to an episode in their own process. It imports little, for `wgym act`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from wgym_desktop.model.actions import Action, Done, Infeasible
from wgym_desktop.model.breakpoints import Breakpoint
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Ending, Event
from wgym_desktop.model.gestures import Input, StageEnd
from wgym_desktop.model.oracle import Widget

VERSION = 1
"""Raise it when a message is removed or changes its meaning. A field that a reader lacks is passed over."""

Button = Literal["pause", "resume", "step", "stop", "take_over", "hand_back"]


@dataclass(frozen=True)
class Press:
    button: Button


@dataclass(frozen=True)
class Replace:
    """Performs this in place of the action that is held."""

    action: Action


@dataclass(frozen=True)
class Reject:
    reason: str


@dataclass(frozen=True)
class Hint:
    text: str


@dataclass(frozen=True)
class SetPace:
    seconds: float


@dataclass(frozen=True)
class SetBreakpoints:
    breakpoints: frozenset[Breakpoint]


@dataclass(frozen=True)
class PersonInput:
    event: Input | Done | Infeasible | StageEnd


Steering = Press | Replace | Reject | Hint | SetPace | SetBreakpoints | PersonInput


@dataclass(frozen=True)
class ForkPoint:
    run: Path
    at: int
    hint: str | None = None
    force: bool = False


@dataclass(frozen=True)
class Start:
    """The first message to a process that was started to play an episode."""

    config: dict[str, Any]
    """A RunConfig. The next four are the options of `wgym start`."""
    play: str | None = None
    until: str | None = None
    idle_seconds: float | None = None
    web_port: int | None = None
    fork: ForkPoint | None = None


@dataclass(frozen=True)
class Watch:
    """Asks for every event so far, and from then on for each change."""


@dataclass(frozen=True)
class Look:
    widgets: bool


@dataclass(frozen=True)
class Act:
    actions: tuple[Action, ...]
    reasoning: str
    widgets: bool


@dataclass(frozen=True)
class Finish:
    """The connection closes once the run is graded."""


Command = Steering | Watch | Look | Act | Finish


@dataclass(frozen=True)
class Hello:
    version: int
    run: Path


@dataclass(frozen=True)
class GateState:
    paused: bool = False
    why: str = ""
    """The breakpoint that paused it, if one did."""
    holding: bool = False
    """An action is waiting, and can be edited or rejected."""
    taken_over: bool = False
    stop_reason: Ending | None = None
    breakpoints: frozenset[Breakpoint] = frozenset()


@dataclass(frozen=True)
class AppLog:
    raw: bytes


@dataclass(frozen=True)
class LiveScreen:
    width: int
    raw: bytes


@dataclass(frozen=True)
class LivePage:
    invitation: str


class ShellView(Record):
    """The answer to Start, Look and Act. Pictures are paths."""

    step: int
    screenshot: str
    settled: bool
    window: str
    changed: int
    error: str | None
    ended: str | None
    messages: tuple[str, ...]
    skipped: int | None = None
    during: tuple[str, ...] | None = None
    widgets: tuple[Widget, ...] | None = None
    run: str | None = None
    instruction: str | None = None
    guide: tuple[dict[str, str], ...] | None = None


@dataclass(frozen=True)
class Failure:
    message: str
    is_bad_input: bool

    @classmethod
    def of(cls, error: BaseException) -> Self:
        return cls(str(error), isinstance(error, InputError))

    def error(self) -> WgymError:
        return (InputError if self.is_bad_input else WgymError)(self.message)


Update = Event | Hello | GateState | AppLog | LiveScreen | LivePage | ShellView | Failure
Message = Start | Command | Update
