"""What a window shows live: an episode in this process or in another, or an app that is open."""

import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Protocol, Self

import numpy as np

from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.frame import Pixels
from wgym_desktop.runs.run import Run
from wgym_desktop.session import protocol
from wgym_desktop.session.channel import Channel, connect


class Live(Protocol):
    listeners: list[Callable[[events.Event], None]]

    def live_pixels(self) -> Pixels | None: ...

    def app_log(self) -> bytes: ...


class ScreenChanges:
    def __init__(self, live: Live) -> None:
        self._live = live
        self._last: Pixels | None = None

    def take(self) -> Pixels | None:
        """The screen, if it has changed since the last call."""
        last, pixels = self._last, self._live.live_pixels()
        if pixels is None or pixels is last:
            return None
        self._last = pixels
        return pixels if last is None or not np.array_equal(pixels, last) else None


class RemoteEpisode:
    """Another process's episode, and its gate."""

    def __init__(self, stored: Run, channel: Channel) -> None:
        self.run = Run(stored.folder, stored.header)
        self.listeners: list[Callable[[events.Event], None]] = []
        self.state = protocol.GateState()
        self._channel = channel
        self._pixels: Pixels | None = None
        self._log = b""
        self._leaving = threading.Event()
        self.obey(protocol.Watch())

    @classmethod
    def playing(cls, run: Run) -> Self | None:
        """None unless some process is playing it, and speaks this version of the protocol."""
        with contextlib.suppress(InputError):
            if sys.platform == "linux" and not run.verdict and (channel := connect(run.folder)):
                return cls(run, channel)
        return None

    def follow(self) -> None:
        """Until the episode is over, or `leave` is called."""
        with contextlib.closing(self._channel) as channel, contextlib.suppress(ConnectionError):
            while not self._leaving.is_set():
                if channel.poll(0.1):
                    self._take(channel.receive())

    def leave(self) -> None:
        self._leaving.set()

    def obey(self, command: protocol.Command) -> None:
        with contextlib.suppress(OSError):  # It has just ended.
            self._channel.send(command)

    def live_pixels(self) -> Pixels | None:
        return self._pixels

    def app_log(self) -> bytes:
        return self._log

    def _take(self, update: protocol.Message) -> None:
        if isinstance(update, protocol.GateState):
            self.state = update
        elif isinstance(update, protocol.AppLog):
            self._log = update.raw
        elif isinstance(update, protocol.LiveScreen):
            self._pixels = np.frombuffer(update.raw, np.uint32).reshape(-1, update.width)
        elif isinstance(update, events.Event):
            if isinstance(update, events.StoredEvent):
                self.run.add(update)
            for listener in self.listeners:
                listener(update)
