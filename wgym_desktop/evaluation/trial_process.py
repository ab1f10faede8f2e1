"""Plays one trial, in a process that does not outlive its evaluation.

It is sent the agent's name and then a Setup. It sends back each step's number and each cost, and after a
cost is told whether to go on.
"""

import contextlib
import os
import select
import signal
import socket
import sys
import threading
from multiprocessing.connection import Connection

import psutil

from wgym_desktop.common.agent_names import remember_secrets_of
from wgym_desktop.common.streams import cleaned, guard_streams


def _play(channel: Connection) -> None:
    from wgym_desktop.model.errors import WgymError
    from wgym_desktop.model.events import Event, Step, cost_of

    guard_streams()
    try:
        play = channel.recv().ready(lambda progress: None)
    except WgymError as error:
        sys.exit(str(error))

    def relay(event: Event) -> None:
        try:
            if isinstance(event, Step):
                channel.send(("step", event.index))
            elif cost := cost_of(event):
                channel.send(("cost", cost))
                if not channel.recv():
                    play.episode.stop()
        except (EOFError, OSError):
            signal.pause()  # The evaluation is gone. That is not this run's error, and the warden is coming.

    play.episode.listeners.append(relay)
    play.run()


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
    channel, lock = map(int, sys.argv[1:])
    os.set_inheritable(channel, False)
    connection = Connection(channel)
    remember_secrets_of(connection.recv())
    printed, printing = os.pipe()
    if player := os.fork():
        os.close(printing)
        logging = threading.Thread(target=_log, args=[printed], daemon=True)
        logging.start()
        _ward(psutil.Process(player), socket.socket(fileno=channel), logging)
        os.killpg(0, signal.SIGKILL)  # Whatever the agent left running, and this process.
    os.close(lock)
    for stream in (1, 2):
        os.dup2(printing, stream)
    _play(connection)


if __name__ == "__main__":
    main()
