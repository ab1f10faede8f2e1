"""An agent that calls wgym: a shell, a Python program, Gymnasium or an MCP client."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from PIL import Image

from wgym_desktop.model.actions import Action, Invalid, Zoom
from wgym_desktop.model.agent import Reply, Turn
from wgym_desktop.model.errors import WgymError, never
from wgym_desktop.model.events import PERSON, Ending, Step
from wgym_desktop.model.frame import Frame, changed_pixels
from wgym_desktop.model.geometry import Box
from wgym_desktop.model.oracle import Widget
from wgym_desktop.session.episode import Episode, EpisodeOver

T = TypeVar("T")

_TICK_SECONDS = 0.1


@dataclass(frozen=True)
class View:
    """All that such an agent is told."""

    step: int
    frame: Frame
    changed: int
    error: str | None
    ended: str | None
    messages: Sequence[str]
    skipped: int
    region: Box | None
    """Of a zoom."""
    widgets: Sequence[Widget] | None

    def picture(self) -> Image.Image:
        return self.frame.picture(self.region)


@dataclass(frozen=True)
class _Call:
    answer: Callable[[], object]
    reply: Reply | None = None
    """To be played before it is answered."""
    cancelled: Callable[[], bool] = never
    future: Future[Any] = field(default_factory=Future)


class Caller:
    """Any thread may call. The driver answers in order, and lends a person the desktop between calls."""

    def __init__(self, episode: Episode, idle_seconds: float | None = None) -> None:
        self.episode = episode
        self._idle_seconds = idle_seconds or math.inf
        self._calls: queue.SimpleQueue[_Call] = queue.SimpleQueue()
        self._playing: _Call | None = None
        self._before: tuple[Step, Frame] | None = None
        """The last step as the latest call had its turn."""
        self._unread: list[str] = []
        self._closing = threading.Lock()
        self._closed = False

    def opening(self) -> Future[View]:
        """The last step before the caller's first."""

        def last_step() -> View:
            view, step = self._view((), with_widgets=False), self.episode.last_step
            return replace(view, changed=step.changed, error=step.error)

        return self.call(last_step)

    def look(self, *, widgets: bool = False) -> Future[View]:
        return self.call(lambda: self._view((), widgets, afresh=True))

    def play(
        self,
        actions: Sequence[Action | Invalid],
        reasoning: str,
        cancelled: Callable[[], bool],
        *,
        widgets: bool = False,
    ) -> Future[View]:
        """One round."""
        return self._put(_Call(lambda: self._view(actions, widgets), Reply(actions, reasoning), cancelled))

    def call(self, work: Callable[[], T]) -> Future[T]:
        return self._put(_Call(work))

    def end(self, reason: Ending = "done", detail: str = "") -> None:
        self.call(lambda: self.episode.end(self.episode.gate.stop_reason or reason, detail))

    def act(self, turn: Turn) -> Reply:
        """On the driver's thread. Answers the last round, and then each call until one brings actions."""
        episode, heard = self.episode, time.monotonic()
        self._unread += turn.messages
        self._answer(self._playing)
        while True:
            if time.monotonic() - heard > self._idle_seconds or not episode.run.folder.is_dir():
                episode.gate.stop("abandoned")
            if episode.gate.wants_desktop:
                episode.attend()
                heard = time.monotonic()
            episode.begin_round()  # It raises once the episode is over.
            with contextlib.suppress(queue.Empty):
                if reply := self._begin(self._calls.get(timeout=_TICK_SECONDS)):
                    return reply
                heard = time.monotonic()

    def cancelled(self) -> bool:
        """Whether the caller has given up on the round that is being played."""
        return self._playing is not None and self._playing.cancelled()

    def hang_up(self) -> None:
        """Once the episode has ended. From now on a call is answered at once."""
        with self._closing:
            self._closed = True
            self._answer(self._playing)
            while not self._calls.empty():
                self._begin(self._calls.get())

    def _put(self, call: _Call) -> Future[Any]:
        with self._closing:
            if self._closed:
                self._begin(call)
            else:
                self._calls.put(call)
        return call.future

    def _begin(self, call: _Call) -> Reply | None:
        episode = self.episode
        if not call.future.set_running_or_notify_cancel():
            return None
        self._before = (episode.last_step, episode.last_frame) if episode.run.steps else None
        if call.reply and not self._closed:
            self._playing = call
            return call.reply
        self._answer(call)
        return None

    def _answer(self, call: _Call | None) -> None:
        self._playing = None
        if call is None:
            return
        try:
            call.future.set_result(call.answer())
        except Exception as error:
            if not isinstance(error, WgymError):
                self.episode.end("our_error", repr(error))
            call.future.set_exception(error)

    def _view(self, sent: Sequence[Action | Invalid], with_widgets: bool, afresh: bool = False) -> View:
        """An episode can end between calls. That is news like any other, unless the fault is ours."""
        episode, frame, widgets = self.episode, None, None
        with contextlib.suppress(EpisodeOver):
            frame = episode.observe() if afresh else None
            widgets = episode.widgets() if with_widgets else None
            self._unread += episode.take_messages()
        ending = episode.ending
        if self._before is None or (ending.reason == "our_error" if ending else self._closed):
            raise WgymError(ending.summary if ending else "wgym could not go on")
        (earlier, before), frame = self._before, frame or episode.last_frame
        own = [
            each for each in episode.run.steps[earlier.index + 1 :] if each.actor != PERSON or each.proposed
        ]
        last = own[-1] if own else None
        messages, self._unread = self._unread, []
        return View(
            step=episode.last_step.index,
            frame=frame,
            changed=changed_pixels(before.pixels, frame.pixels),
            error=last.error if last else None,
            ended=ending.summary if ending else None,
            messages=messages,
            skipped=len(sent) - sum(each.answers for each in own),
            region=last.action.region if last and isinstance(last.action, Zoom) and not last.error else None,
            widgets=widgets,
        )
