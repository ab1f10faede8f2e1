"""Keeps an episode alive between `wgym start`, `act`, `look` and `finish`."""

import contextlib
import json
import os
import select
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path

from wgym_desktop.agents.oracle import oracle_before
from wgym_desktop.episode.episode import Episode, EpisodeOver
from wgym_desktop.model.actions import Zoom, parse_action
from wgym_desktop.model.agent import Agent, Reply
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import PRELUDE, Event, Progress
from wgym_desktop.model.frame import Frame, changed_pixels, to_png
from wgym_desktop.model.geometry import Box
from wgym_desktop.runner.attachment import offered
from wgym_desktop.runner.loop import Loop, perform, set_the_scene
from wgym_desktop.runner.setup import Setup
from wgym_desktop.runner.shell_client import Message, address, same_user

_MAX_REQUEST = 16 * 2**20


class ShellServer:
    def __init__(self, episode: Episode, idle_seconds: float) -> None:
        self._episode = episode
        self._idle_seconds = idle_seconds
        self._last_reply = time.monotonic()
        self._looks = 0
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(address(episode.run.header.id))
        self._listener.listen()

    def serve(self) -> None:
        """Until the episode ends. The listener stays open during grading, so a `finish` waits for that."""
        episode = self._episode
        self._last_reply = time.monotonic()
        while episode.ending is None and not episode.should_stop():
            if time.monotonic() - self._last_reply > self._idle_seconds or not episode.run.folder.is_dir():
                episode.gate.stop("abandoned")
            elif episode.gate.wants_desktop:
                with contextlib.suppress(EpisodeOver):
                    episode.attend()
                self._last_reply = time.monotonic()
            elif select.select([self._listener], [], [], 0.2)[0]:
                connection, _ = self._listener.accept()
                # A command that was killed takes only its own answer with it.
                with connection, contextlib.suppress(ConnectionError, TimeoutError):
                    self._answer(connection)
                self._last_reply = time.monotonic()

    def _answer(self, connection: socket.socket) -> None:
        if not same_user(connection):
            return
        connection.settimeout(10)
        with connection.makefile("rb") as stream:
            line = stream.readline(_MAX_REQUEST)
        if not line.endswith(b"\n"):
            return
        request = json.loads(line)
        if Path(request["run"]) != self._episode.run.folder.resolve():
            return  # A copy of the run has its id, but is not being played.
        try:
            reply = self._obey(request, hung_up=lambda: bool(select.select([connection], [], [], 0)[0]))
        except EpisodeOver:
            reply = failure(self._episode)
        connection.sendall(json.dumps(reply).encode() + b"\n")

    def _obey(self, request: Message, hung_up: Callable[[], bool]) -> Message:
        episode = self._episode
        if request["command"] == "finish":
            episode.finish()
            return {}
        if request["command"] == "look":
            frame = episode.observe()
            self._looks += 1
            view = self.view(frame, f"-look{self._looks}") | {"error": None}
            view["changed"] = changed_pixels(episode.last_frame.pixels, frame.pixels)
        else:
            actions = [parse_action(action) for action in request["actions"]]
            before = episode.last_frame
            episode.begin_round()
            episode.record_reply(
                Reply(actions, request["reasoning"]), "agent", time.monotonic() - self._last_reply
            )
            performed = len(perform(episode, actions, "agent", hung_up))
            last = episode.last_step
            region = last.action.region if isinstance(last.action, Zoom) and not last.error else None
            view = self.view(episode.last_frame, region=region) | {"skipped": len(actions) - performed}
            if during := episode.last_frame.during:
                view["during"] = [
                    self.view(each, f"-drag{n}")["screenshot"] for n, each in enumerate(during, start=1)
                ]
            view["changed"] = changed_pixels(before.pixels, episode.last_frame.pixels)
        if request["widgets"] and episode.ending is None:
            view["widgets"] = [widget.model_dump() for widget in episode.widgets()]
        return view

    def view(self, frame: Frame, suffix: str = "", region: Box | None = None) -> Message:
        episode, step = self._episode, self._episode.last_step
        path = episode.run.folder / "screenshots" / f"{step.index:04}{suffix}.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(to_png(frame.picture(region)))
        return {
            "step": step.index,
            "screenshot": str(path),
            "settled": frame.settled,
            "window": frame.window,
            "changed": step.changed,
            "error": step.error,
            "ended": episode.ending.summary if episode.ending else None,
            "messages": [] if episode.ending else episode.take_messages(),
        }


def failure(episode: Episode) -> Message:
    assert episode.ending
    kind = WgymError if episode.ending.reason == "our_error" else InputError
    return {"failure": f"the episode is over: {episode.ending.summary}", "status": kind.exit_status}


def prepare(request: Message) -> tuple[Episode, Callable[[], None]]:
    """The episode, and what opens it and serves commands until it ends."""
    setup = Setup.model_validate(request["setup"])
    task = setup.load_task()
    place = setup.place(task)
    play, until = request["play"], request["until"]
    prelude = setup.make_agent(play or "oracle", task, place) if play or until else None
    if play and prelude is None:
        raise InputError("--play takes an agent that plays by itself")
    hand_over_at = int(until) if until and until.isdecimal() else sys.maxsize
    if until and not until.isdecimal():
        if play not in (None, "oracle"):
            raise InputError("--until takes a stage's name only with the oracle; give a step number")
        prelude = oracle_before(task, until)
    episode = setup.episode(task, place)
    return episode, lambda: _serve(episode, prelude, hand_over_at, request["idle_seconds"])


def _written_out(episode: Episode) -> list[dict[str, str]]:
    parts = []
    for number, part in enumerate(episode.tutorial):
        if isinstance(part, str):
            parts.append({"text": part})
        else:
            path = episode.run.folder / "guide" / f"{number:03}.png"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(to_png(part))
            parts.append({"picture": str(path)})
    return parts


def tell_starter(message: Message) -> None:
    os.write(1, json.dumps(message).encode() + b"\n")


def _serve(episode: Episode, prelude: Agent | None, hand_over_at: int, idle_seconds: float) -> None:
    def relay(event: Event) -> None:
        if isinstance(event, Progress):
            tell_starter({"progress": vars(event)})

    with offered(episode), episode:
        server = ShellServer(episode, idle_seconds)
        episode.listeners.append(relay)
        try:
            with contextlib.suppress(EpisodeOver):
                set_the_scene(episode)
                if prelude:
                    Loop(episode, prelude, actor=PRELUDE).run(hand_over_at)
        finally:
            episode.listeners.remove(relay)
        if episode.ending:
            episode.finish()
            tell_starter(failure(episode))
            return
        opening: Message = {"run": str(episode.run.folder), "instruction": episode.instruction}
        opening |= {"guide": _written_out(episode)}
        tell_starter(server.view(episode.last_frame) | opening)
        # Letting go of the pipe lets `wgym start` return.
        log = os.open(episode.run.folder / "wgym.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        os.dup2(log, 1)
        os.dup2(log, 2)
        server.serve()
