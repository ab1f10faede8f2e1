"""Lets a window in another process watch and steer an episode. Only the same user can connect."""

import contextlib
import itertools
import queue
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Concatenate, ParamSpec, Protocol

import numpy as np

from wgym_desktop.model import events
from wgym_desktop.model.frame import Pixels
from wgym_desktop.model.version import __version__
from wgym_desktop.runs.run import Run
from wgym_desktop.session.episode import Episode, Listener
from wgym_desktop.session.gate import Gate, GateState
from wgym_desktop.session.shell_client import address, same_user

P = ParamSpec("P")

_FRAME_SECONDS = 1 / 30
_LOG_FRAMES = 30
_GREETING_SECONDS = 10


class Watchable(Protocol):
    """What the window needs of whatever it is showing live."""

    listeners: list[Listener]

    def live_pixels(self) -> Pixels | None: ...

    def app_log(self) -> bytes: ...


class ScreenChanges:
    def __init__(self, live: Watchable) -> None:
        self._live = live
        self._last: Pixels | None = None

    def take(self) -> Pixels | None:
        """The screen, if it has changed since the last call."""
        last, pixels = self._last, self._live.live_pixels()
        if pixels is None or pixels is last:
            return None
        self._last = pixels
        return pixels if last is None or not np.array_equal(pixels, last) else None


@dataclass(frozen=True)
class _Log:
    content: bytes


def _address(run: Run) -> str:
    """Both ends pickle, so both must be the same release."""
    return address(f"{run.header.id[:32]}-{__version__}-window")


@contextlib.contextmanager
def offered(episode: Episode) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    over, guests = threading.Event(), []
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(_address(episode.run))
        listener.listen()

        def admit() -> None:
            with contextlib.suppress(OSError):
                while True:
                    guests.append(
                        threading.Thread(
                            target=_Guest(episode, listener.accept()[0], over).serve, daemon=True
                        )
                    )
                    guests[-1].start()

        door = threading.Thread(target=admit, name="attachments", daemon=True)
        door.start()
        try:
            yield
        finally:
            over.set()
            listener.shutdown(socket.SHUT_RDWR)
            door.join()
            for guest in guests:
                guest.join(timeout=2)  # A window that has stopped reading must not keep the run from ending.


class _Guest:
    def __init__(self, episode: Episode, peer: socket.socket, over: threading.Event) -> None:
        self._episode = episode
        self._peer = peer
        self._over = over
        self._passing: queue.SimpleQueue[events.Event] = queue.SimpleQueue()
        self._screen = ScreenChanges(episode)
        self._shown: dict[type, object] = {}
        self._sent = 0
        self._has_hands = False

    def serve(self) -> None:
        episode = self._episode
        with self._peer:
            if not same_user(self._peer):
                return
            connection = Connection(self._peer.detach())
        pace = episode.gate.pace
        episode.listeners.append(self._passing.put)
        if episode.pending:
            self._passing.put(episode.pending)
        try:
            with connection, contextlib.suppress(EOFError, OSError):
                connection.send(episode.run.folder.resolve())
                self._converse(connection)
        finally:
            episode.listeners.remove(self._passing.put)
            episode.gate.set_pace(pace)
            if self._has_hands and episode.run.header.agent != events.HUMAN:
                episode.gate.hand_back()

    def _converse(
        self, connection: "Connection[object, tuple[Callable[..., None], tuple[object, ...]]]"
    ) -> None:
        for tick in itertools.count():
            last = self._over.is_set()
            for message in self._news(with_log=tick % _LOG_FRAMES == 0):
                connection.send(message)
            if last:
                return
            end = time.monotonic() + _FRAME_SECONDS
            while connection.poll(max(0, end - time.monotonic())):
                command, arguments = connection.recv()
                command(self._episode.gate, *arguments)
                self._has_hands = command is Gate.take_over or (
                    self._has_hands and command is not Gate.hand_back
                )

    def _news(self, *, with_log: bool) -> Iterator[object]:
        episode = self._episode
        passing = [self._passing.get() for _ in range(self._passing.qsize())]
        stored = episode.run.events[self._sent :]
        self._sent += len(stored)
        yield from stored
        # An action that has been performed since is no longer pending.
        yield from (each for each in passing if isinstance(each, events.Progress) or each is episode.pending)
        for present in (episode.gate.state, *([_Log(episode.app_log())] if with_log else [])):
            if present != self._shown.get(type(present)):
                self._shown[type(present)] = present
                yield present
        if (pixels := self._screen.take()) is not None:
            yield pixels


class Attachment:
    """Another process's episode, as the window sees it."""

    def __init__(self, stored: Run, connection: "Connection[object, object]") -> None:
        self.run = Run(stored.folder, stored.header)
        self.listeners: list[Listener] = []
        self.state = GateState()
        self._connection = connection
        self._pixels: Pixels | None = None
        self._log = b""
        self._leaving = threading.Event()

    @classmethod
    def to(cls, run: Run) -> "Attachment | None":
        """None unless some process is playing it."""
        if sys.platform != "linux" or run.verdict:
            return None
        with socket.socket(socket.AF_UNIX) as peer, contextlib.suppress(OSError, EOFError, ValueError):
            peer.connect(_address(run))
            if same_user(peer):
                connection: Connection[object, object] = Connection(peer.detach())
                # A copy of the run has its id too.
                if connection.poll(_GREETING_SECONDS) and connection.recv() == run.folder.resolve():
                    return cls(run, connection)
                connection.close()
        return None

    def follow(self) -> None:
        """Until the episode is over, or `leave` is called."""
        with self._connection as connection, contextlib.suppress(EOFError, OSError):
            while not self._leaving.is_set():
                if connection.poll(0.1):
                    self._take(connection.recv())

    def leave(self) -> None:
        self._leaving.set()

    def steer(self, command: Callable[Concatenate[Gate, P], None], *arguments: P.args, **_: P.kwargs) -> None:
        with contextlib.suppress(OSError):  # It has just ended.
            self._connection.send((command, arguments))

    def live_pixels(self) -> Pixels | None:
        return self._pixels

    def app_log(self) -> bytes:
        return self._log

    def _take(self, message: Any) -> None:
        match message:
            case GateState():
                self.state = message
            case _Log():
                self._log = message.content
            case np.ndarray():
                self._pixels = message
            case _:
                if not isinstance(message, events.Progress | events.Pending):
                    self.run.add(message)
                for listener in self.listeners:
                    listener(message)
