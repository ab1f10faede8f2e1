"""The process that `wgym start` leaves behind. Standard input is its channel to that command."""

import contextlib
import os
import socket
import sys

from wgym_desktop.agents.oracle import oracle_before
from wgym_desktop.cli.playing import live_page, run_without_window
from wgym_desktop.common.signals import on_stop
from wgym_desktop.common.streams import guard_streams
from wgym_desktop.model.agent import Agent
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Event, Progress
from wgym_desktop.model.task import Task
from wgym_desktop.session.caller import Caller
from wgym_desktop.session.channel import Channel
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare_for_caller
from wgym_desktop.session.protocol import Failure, LivePage, Start
from wgym_desktop.session.shell import Shell


def main() -> None:
    guard_streams()
    starter = Channel(socket.socket(fileno=os.dup(0)))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    start = starter.receive()
    assert isinstance(start, Start)
    try:
        _serve(start, starter)
    except WgymError as error:
        starter.send(Failure.of(error))


def _serve(start: Start, starter: Channel) -> None:
    config = RunConfig.model_validate(start.config)
    task = config.load_task()
    head_start = _head_start(start, config, task)
    with live_page(start.web_port) as page:
        session = prepare_for_caller(config, task, start.idle_seconds)
        episode, caller = session.episode, session.agent
        assert isinstance(caller, Caller)
        on_stop(lambda _: episode.stop())
        if page:
            page.show(episode)
            starter.send(LivePage(page.invitation))

        def relay(event: Event) -> None:
            with contextlib.suppress(OSError):  # The command has returned.
                if isinstance(event, Progress):
                    starter.send(event)

        def print_into_the_run() -> None:
            log = os.open(episode.run.folder / "wgym.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
            os.dup2(log, 1)
            os.dup2(log, 2)

        episode.listeners.append(relay)
        session.head_start, session.shell = head_start, Shell(caller)
        caller.call(print_into_the_run)
        session.shell.greet(starter)
        run_without_window(session)


def _head_start(start: Start, config: RunConfig, task: Task) -> tuple[Agent, int] | None:
    play, until = start.play, start.until
    if not (play or until):
        return None
    agent = config.make_agent(play or "oracle", task, config.provider(task))
    if agent is None:
        raise InputError("--play takes an agent that plays by itself")
    if not until or until.isdecimal():
        return agent, int(until or sys.maxsize)
    if play not in (None, "oracle"):
        raise InputError("--until takes a stage's name only with the oracle; give a step number")
    return oracle_before(task, until), sys.maxsize


if __name__ == "__main__":
    main()
