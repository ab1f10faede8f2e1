"""Plays one trial, in a process that does not outlive its evaluation.

It is sent a Setup. It sends back each step's number and each round's cost, and after a cost is told
whether to go on.
"""

import contextlib
import os
import select
import signal
import socket
import sys
from multiprocessing.connection import Connection

import psutil


def _play(channel: Connection) -> None:
    from wgym_desktop.model.errors import WgymError
    from wgym_desktop.model.events import Event, Round, Step

    try:
        play = channel.recv().ready(lambda progress: None)
    except WgymError as error:
        sys.exit(str(error))

    def relay(event: Event) -> None:
        try:
            if isinstance(event, Step):
                channel.send(("step", event.index))
            elif isinstance(event, Round) and event.usage and event.usage.cost:
                channel.send(("cost", event.usage.cost))
                if not channel.recv():
                    play.episode.stop()
        except (EOFError, OSError):
            signal.pause()  # The evaluation is gone. That is not this run's error, and the warden is coming.

    play.episode.listeners.append(relay)
    play.run()


def _ward(player: psutil.Process, channel: socket.socket) -> None:
    """A process apart, so that it works even while an agent's code hangs the player."""
    hangup = select.poll()
    hangup.register(channel, select.POLLRDHUP)
    while not hangup.poll(100):
        ended, status = os.waitpid(player.pid, os.WNOHANG)
        if ended:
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
    channel, lock = map(int, sys.argv[1:])
    os.set_inheritable(channel, False)
    if player := os.fork():
        _ward(psutil.Process(player), socket.socket(fileno=channel))
        os.killpg(0, signal.SIGKILL)  # Whatever the agent left running, and this process.
    os.close(lock)
    _play(Connection(channel))


if __name__ == "__main__":
    main()
