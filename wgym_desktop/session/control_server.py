"""Serves the control protocol for an episode, to other processes of the same user."""

import contextlib
import itertools
import queue
import socket
import sys
import threading
import time
from collections.abc import Iterator

from wgym_desktop.model import events
from wgym_desktop.session import protocol
from wgym_desktop.session.channel import Channel, address, same_user
from wgym_desktop.session.episode import Episode
from wgym_desktop.session.live import ScreenChanges
from wgym_desktop.session.shell import Shell

_FRAME_SECONDS = 1 / 30
_LOG_FRAMES = 30


@contextlib.contextmanager
def serve_control(episode: Episode, shell: Shell | None) -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    over, clients = threading.Event(), list[threading.Thread]()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address(episode.run.header.id))
        listener.listen()

        def admit() -> None:
            with contextlib.suppress(OSError):
                while True:
                    with listener.accept()[0] as peer:
                        if same_user(peer):
                            client = _Client(episode, shell, Channel(peer))
                            clients.append(threading.Thread(target=client.serve, args=[over], daemon=True))
                            clients[-1].start()

        admitting = threading.Thread(target=admit, name="control", daemon=True)
        admitting.start()
        try:
            yield
        finally:
            over.set()
            listener.shutdown(socket.SHUT_RDWR)
            admitting.join()
            for each in clients:
                each.join(timeout=2)  # A window that has stopped reading must not keep the run from ending.


class _Client:
    def __init__(self, episode: Episode, shell: Shell | None, channel: Channel) -> None:
        self._episode = episode
        self._shell = shell
        self._channel = channel
        self._gone = threading.Event()
        self._leaving = contextlib.ExitStack()
        self._watches = self._has_desktop = False
        self._unstored: queue.SimpleQueue[events.Event] = queue.SimpleQueue()
        self._screen = ScreenChanges(episode)
        self._shown: dict[type, object] = {}
        self._sent = 0

    def serve(self, over: threading.Event) -> None:
        episode, channel = self._episode, self._channel
        with self._leaving, contextlib.closing(channel), contextlib.suppress(OSError):
            channel.send(protocol.Hello(protocol.VERSION, episode.run.folder))
            for tick in itertools.count():
                last = over.is_set()
                for update in self._news(with_log=tick % _LOG_FRAMES == 1) if self._watches else ():
                    channel.send(update)
                if last:
                    break
                end = time.monotonic() + _FRAME_SECONDS
                while channel.poll(max(0, end - time.monotonic())):
                    self._obey(channel.receive())
        self._gone.set()
        if self._has_desktop and episode.run.header.agent != events.HUMAN:
            episode.gate.hand_back()

    def _obey(self, command: protocol.Message) -> None:
        episode = self._episode
        if isinstance(command, protocol.Steering):
            episode.gate.obey(command)
            if command in (protocol.Press("take_over"), protocol.Press("hand_back")):
                self._has_desktop = episode.gate.state.taken_over
        elif isinstance(command, protocol.Watch):
            self._watches = True
            episode.listeners.append(self._unstored.put)
            self._leaving.callback(episode.listeners.remove, self._unstored.put)
            self._leaving.callback(episode.gate.obey, protocol.SetPace(episode.gate.pace))
            if episode.steering.pending:
                self._unstored.put(episode.steering.pending)
        elif self._shell and isinstance(command, protocol.Look | protocol.Act | protocol.Finish):
            self._shell.obey(command, self._channel, self._gone)
        else:
            raise ConnectionError("this episode does not take that command")

    def _news(self, *, with_log: bool) -> Iterator[protocol.Update]:
        episode = self._episode
        unstored = [self._unstored.get() for _ in range(self._unstored.qsize())]
        stored = episode.run.events[self._sent :]
        self._sent += len(stored)
        yield from stored
        # An action that has been performed since is no longer pending.
        yield from (
            each for each in unstored if isinstance(each, events.Progress) or each is episode.steering.pending
        )
        states: list[protocol.Update] = [protocol.AppLog(episode.app_log())] if with_log else []
        for present in (episode.gate.state, *states):
            if present != self._shown.get(type(present)):
                self._shown[type(present)] = present
                yield present
        if (pixels := self._screen.take()) is not None:
            yield protocol.LiveScreen(pixels.shape[1], pixels.tobytes())
