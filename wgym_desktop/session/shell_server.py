"""Keeps an episode alive between `wgym start`, `act`, `look` and `finish`."""

import contextlib
import json
import os
import select
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from wgym_desktop.agents.oracle import oracle_before
from wgym_desktop.model.actions import parse_action
from wgym_desktop.model.agent import Agent
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Event, Progress
from wgym_desktop.model.frame import to_png
from wgym_desktop.session.attachment import offered
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.driver import Driver, View
from wgym_desktop.session.episode import Episode, EpisodeOver
from wgym_desktop.session.shell_client import Message, address, same_user

_MAX_REQUEST = 16 * 2**20


class ShellServer:
    def __init__(self, driver: Driver) -> None:
        """The listener stays open during grading, so a `finish` waits for that."""
        self._driver = driver
        self._episode = episode = driver.episode
        self._looks = 0
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(address(episode.run.header.id))
        self._listener.listen()

    def answer_next(self, seconds: float) -> bool:
        if not select.select([self._listener], [], [], seconds)[0]:
            return False
        connection, _ = self._listener.accept()
        # A command that was killed takes only its own answer with it.
        with connection, contextlib.suppress(ConnectionError, TimeoutError):
            self._answer(connection)
        return True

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
            self._looks += 1
            reply = self.message(self._driver.look(), f"-look{self._looks}")
        else:
            actions = [parse_action(action) for action in request["actions"]]
            view = self._driver.act(actions, request["reasoning"], hung_up)
            reply = self.message(view) | {"skipped": view.skipped}
            if during := view.frame.during:
                reply["during"] = [
                    self._saved(each.picture(), f"-drag{n}") for n, each in enumerate(during, start=1)
                ]
        if request["widgets"] and episode.ending is None:
            reply["widgets"] = [widget.model_dump() for widget in episode.widgets()]
        return reply

    def message(self, view: View, suffix: str = "") -> Message:
        return {
            "step": view.step,
            "screenshot": self._saved(view.picture(), suffix),
            "settled": view.frame.settled,
            "window": view.frame.window,
            "changed": view.changed,
            "error": view.error,
            "ended": view.ended,
            "messages": view.messages,
        }

    def _saved(self, picture: Image.Image, suffix: str) -> str:
        episode = self._episode
        path = episode.run.folder / "screenshots" / f"{episode.last_step.index:04}{suffix}.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(to_png(picture))
        return str(path)


def failure(episode: Episode) -> Message:
    assert episode.ending
    kind = WgymError if episode.ending.reason == "our_error" else InputError
    return {"failure": f"the episode is over: {episode.ending.summary}", "status": kind.exit_status}


def prepare(request: Message) -> tuple[Episode, Callable[[], None]]:
    """The episode, and what opens it and serves commands until it ends."""
    config = RunConfig.model_validate(request["setup"])
    task = config.load_task()
    provider = config.provider(task)
    play, until = request["play"], request["until"]
    prelude = config.make_agent(play or "oracle", task, provider) if play or until else None
    if play and prelude is None:
        raise InputError("--play takes an agent that plays by itself")
    hand_over_at = int(until) if until and until.isdecimal() else sys.maxsize
    if until and not until.isdecimal():
        if play not in (None, "oracle"):
            raise InputError("--until takes a stage's name only with the oracle; give a step number")
        prelude = oracle_before(task, until)
    episode = config.episode(task, provider)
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
        server = ShellServer(driver := Driver(episode))
        episode.listeners.append(relay)
        try:
            driver.open(prelude, hand_over_at)
        finally:
            episode.listeners.remove(relay)
        if episode.ending:
            episode.finish()
            tell_starter(failure(episode))
            return
        opening: Message = {"run": str(episode.run.folder), "instruction": episode.instruction}
        opening |= {"guide": _written_out(episode)}
        tell_starter(server.message(driver.latest()) | opening)
        # Letting go of the pipe lets `wgym start` return.
        log = os.open(episode.run.folder / "wgym.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        os.dup2(log, 1)
        os.dup2(log, 2)
        driver.serve(server.answer_next, idle_seconds)
