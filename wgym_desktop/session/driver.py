"""Drives an episode for an agent that calls us: a shell, a Python program, Gymnasium or an MCP client."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from wgym_desktop.model.actions import Action, Invalid, Zoom
from wgym_desktop.model.agent import Agent, Reply
from wgym_desktop.model.errors import never
from wgym_desktop.model.events import PRELUDE
from wgym_desktop.model.frame import Frame, changed_pixels
from wgym_desktop.model.geometry import Box
from wgym_desktop.session.episode import Episode, EpisodeOver
from wgym_desktop.session.loop import Loop, perform, set_the_scene

_TICK_SECONDS = 0.2


@dataclass(frozen=True)
class View:
    """All that such an agent is told."""

    step: int
    frame: Frame
    changed: int
    error: str | None
    ended: str | None
    messages: Sequence[str]
    skipped: int = 0
    region: Box | None = None
    """Of a zoom."""

    def picture(self) -> Image.Image:
        return self.frame.picture(self.region)


class Driver:
    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self._last_reply = time.monotonic()

    def open(self, prelude: Agent | None = None, hand_over_at: int = 0) -> None:
        """If that fails, the episode has an ending."""
        with contextlib.suppress(EpisodeOver):
            set_the_scene(self.episode)
            if prelude:
                Loop(self.episode, prelude, actor=PRELUDE).run(hand_over_at)

    def serve(self, answer_next: Callable[[float], bool], idle_seconds: float = math.inf) -> None:
        """Until the episode ends. Between calls, a person can have the desktop.

        `answer_next` waits for a call for the seconds that it is given, and says whether one came.
        """
        episode = self.episode
        self._last_reply = time.monotonic()
        while episode.ending is None and not episode.should_stop():
            if time.monotonic() - self._last_reply > idle_seconds or not episode.run.folder.is_dir():
                episode.gate.stop("abandoned")
            elif episode.gate.wants_desktop:
                with contextlib.suppress(EpisodeOver):
                    episode.attend()
                self._last_reply = time.monotonic()
            elif answer_next(_TICK_SECONDS):
                self._last_reply = time.monotonic()

    def look(self) -> View:
        frame = self.episode.observe()
        return self._view(frame, changed_pixels(self.episode.last_frame.pixels, frame.pixels), None)

    def act(
        self, actions: Sequence[Action | Invalid], reasoning: str = "", cancelled: Callable[[], bool] = never
    ) -> View:
        """One round."""
        episode = self.episode
        episode.begin_round()
        before = episode.last_frame
        episode.record_reply(Reply(actions, reasoning), "agent", time.monotonic() - self._last_reply)
        skipped = len(actions) - len(perform(episode, actions, "agent", cancelled))
        if episode.agent_rounds >= episode.run.header.limits.rounds:
            episode.end("round_limit")
        last, frame = episode.last_step, episode.last_frame
        region = last.action.region if isinstance(last.action, Zoom) and not last.error else None
        return self._view(frame, changed_pixels(before.pixels, frame.pixels), last.error, skipped, region)

    def latest(self) -> View:
        """Of the last step. It needs no desktop."""
        step = self.episode.last_step
        return self._view(self.episode.last_frame, step.changed, step.error)

    def _view(
        self, frame: Frame, changed: int, error: str | None, skipped: int = 0, region: Box | None = None
    ) -> View:
        episode = self.episode
        ended = episode.ending.summary if episode.ending else None
        messages = [] if ended else episode.take_messages()
        return View(episode.last_step.index, frame, changed, error, ended, messages, skipped, region)
