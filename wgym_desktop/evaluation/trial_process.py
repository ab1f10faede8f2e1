"""Plays one trial, in a process that does not outlive its evaluation.

It is sent Start, prepares a spare, and plays at `resume`. It sends back each step, and each event that has
a cost. After a cost it waits for `resume` or `stop`.
"""

import contextlib
import os
import select
import signal
import socket
import sys
import threading

import psutil

from wgym_desktop.common.agent_names import remember_secrets_of
from wgym_desktop.common.secrets import remember
from wgym_desktop.common.streams import cleaned, guard_streams
from wgym_desktop.session import activity
from wgym_desktop.session.channel import Channel
from wgym_desktop.session.protocol import Press, Start


def _play(channel: Channel, start: Start) -> None:
    while not (channel.poll(0.02) or activity.is_quiet()):
        pass  # Even these imports would slow the trials that are playing.
    from wgym_desktop.model.errors import WgymError
    from wgym_desktop.model.events import Event, Step, cost_of
    from wgym_desktop.session.config import RunConfig
    from wgym_desktop.session.forks import Fork
    from wgym_desktop.session.preparing import prepare
    from wgym_desktop.session.spare import Target
    from wgym_desktop.session.spares import Spares

    def relay(event: Event) -> None:
        is_paid = cost_of(event) and session.episode.run.has_begun  # A fork's first rounds were paid for.
        try:
            if isinstance(event, Step) or is_paid:
                channel.send(event)
            if is_paid and channel.receive() == Press("stop"):
                session.episode.stop()
        except OSError:
            signal.pause()  # The evaluation is gone. That is not this run's error, and the warden is coming.

    guard_streams()
    config = RunConfig.model_validate(start.config)
    with contextlib.closing(Spares()) as spares:
        try:
            fork = start.fork and Fork.sent(config, start.fork)
            if not channel.poll(0):
                spares.want(fork.target() if fork else Target(config))
            channel.receive()
            session = fork.prepare() if fork else prepare(config)
        except ConnectionError:
            return  # It was not needed.
        except WgymError as error:
            sys.exit(str(error))
        session.episode.listeners.append(relay)
        session.run(spares=spares)


def _log(printed: int) -> None:
    """All that the trial prints comes through here, even from a child of the agent's or from C code."""
    with open(printed, "rb") as lines:
        for line in lines:
            os.write(2, cleaned(line))


def _ward(player: psutil.Process, channel: socket.socket, logging: threading.Thread) -> None:
    """A process apart, so that it works even while an agent's code hangs the player."""
    hangup = select.poll()
    hangup.register(channel, select.POLLRDHUP)
    while not hangup.poll(100):
        ended, status = os.waitpid(player.pid, os.WNOHANG)
        if ended:
            logging.join(1)  # What the agent left running may keep the pipe open.
            if (code := os.waitstatus_to_exitcode(status)) not in (0, 1):
                print(f"the trial's process ended with status {code}", file=sys.stderr, flush=True)
            channel.shutdown(socket.SHUT_RDWR)
            return
    # The player first, or it would record the others' deaths as the agent's failure.
    player.suspend()
    for process in [player, *player.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            process.kill()
    player.wait()


def main() -> None:
    channel, *locks = map(int, sys.argv[1:])
    os.set_inheritable(channel, False)
    connection = Channel(socket.socket(fileno=channel))
    start = connection.receive()
    assert isinstance(start, Start)
    remember_secrets_of(start.config["agent"])
    for name, value in start.config["params"].items():
        remember(name, value)
    printed, printing = os.pipe()
    if player := os.fork():
        os.close(printing)
        logging = threading.Thread(target=_log, args=[printed], daemon=True)
        logging.start()
        _ward(psutil.Process(player), socket.socket(fileno=channel), logging)
        os.killpg(0, signal.SIGKILL)  # Whatever the agent left running, and this process.
    for lock in locks:
        os.close(lock)
    for stream in (1, 2):
        os.dup2(printing, stream)
    _play(connection, start)


if __name__ == "__main__":
    main()
