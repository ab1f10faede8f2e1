"""What passes between an episode and an agent."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from PIL import Image
from pydantic import JsonValue

from wgym_desktop.model.actions import Action, Invalid
from wgym_desktop.model.errors import never
from wgym_desktop.model.events import Mark, Stop, Usage
from wgym_desktop.model.frame import Frame
from wgym_desktop.model.geometry import Point
from wgym_desktop.model.oracle import Widget
from wgym_desktop.model.results import Opinion
from wgym_desktop.model.trace import Trace
from wgym_desktop.model.tracer import OpenSpan, Tracer


@dataclass(frozen=True)
class ActionResult:
    error: str | None
    pointer: Point
    picture: Image.Image | None = None
    """What a screenshot or a zoom asked for."""
    during: Sequence[Image.Image] = ()
    """Taken while a drag's button was down, if the run asks for them."""
    withheld: bool = False
    """The person kept the action from the desktop. `error` says why."""


@dataclass(frozen=True)
class Turn:
    instruction: str
    frame: Frame
    round: int = 1
    results: Sequence[ActionResult] = ()
    """One per action of the last reply, up to the first that failed. The rest were not performed."""
    messages: Sequence[str] = ()
    """From the person, such as the answer to a question."""
    guide: Sequence[str | Image.Image] = ()
    """A tutorial of text and frames, in every turn. One of text alone is part of the instruction."""
    widgets: Callable[[], Sequence[Widget]] = list
    """Reads the accessibility tree. Agents that work from pixels leave it alone."""
    notify: Callable[[str], None] = lambda text: None
    """Tells the person why the round is taking long."""
    stopped: Callable[[], bool] = never
    """True once nobody is waiting for the reply."""
    params: Mapping[str, str] = field(default_factory=dict)
    tracer: Tracer = field(default_factory=Tracer)

    @contextlib.contextmanager
    def span(
        self, name: str, input: object = None, *, model: str | None = None, **attributes: object
    ) -> Iterator[OpenSpan]:
        """Times a part of the round, and keeps what went in and came out."""
        with self.tracer.span(name, input, attributes) as span:
            span.model = model
            yield span

    def mark(self, label: str, box: Sequence[float] | None = None, *, point: Sequence[float] = ()) -> None:
        """Drawn on the frame, for people only."""
        self.tracer.mark(label, point if box is None else box)

    @property
    def screenshot(self) -> Image.Image:
        return self.frame.picture()

    @property
    def window(self) -> str:
        return self.frame.window


@dataclass(frozen=True)
class Reply:
    actions: Sequence[Action | Invalid]
    reasoning: str = ""
    usage: Usage | None = None
    stop: Stop | None = None
    """Why there are no actions, when that is not because the work is finished."""
    message: str = ""
    """The refusal or the question."""
    confirmation: str | None = None
    """A safety check. The actions are performed only if the person approves it."""
    images: Sequence[bytes] = ()
    """The pictures that are new to the model in this round, exactly as sent. The screenshot is first."""
    request: JsonValue = None
    """How this round's request differs from the last. With `response`, it is enough to restore the agent."""
    response: JsonValue = None
    stage: str | None = None
    """The one that an oracle is playing."""
    trace: Trace | None = None
    trace_pictures: Mapping[str, bytes] = field(default_factory=dict)
    marks: Sequence[Mark] = ()


Past = Sequence[tuple[Turn, Reply]]
"""Rounds from a record. Each turn's pictures are blank: those that the model saw are in the reply."""


class Agent(Protocol):
    """One thread makes every call. An agent with a `close()` has it called at the end, from another.

    One with a `restore(past)` is given its earlier rounds when a run is forked, and says whether it could.
    """

    def act(self, turn: Turn) -> Reply:
        """Raise WgymError when the failure is not the agent's, as when its service stays down."""


Judge = Callable[[str, Image.Image], Opinion]
"""Given a rubric and the last screen. A failure is an opinion of `error`."""


class Person(Protocol):
    """Whoever is watching. Each call gives up as soon as `stopped` says so."""

    def answer(self, question: str, stopped: Callable[[], bool]) -> str | None: ...

    def follow_up(self, answer: str | None, stopped: Callable[[], bool]) -> str | None:
        """Their next instruction, once the agent has finished one that they typed."""

    def approve(self, check: str, stopped: Callable[[], bool]) -> bool: ...
