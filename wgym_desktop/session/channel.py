"""Carries the control protocol between two processes of one user."""

import functools
import json
import os
import socket
import struct
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from wgym_desktop.model.errors import InputError
from wgym_desktop.session.protocol import VERSION, Hello, Message

_GREETING_SECONDS = 10
_KINDS = {kind.__name__: kind for kind in get_args(Message)}
_adapter: Callable[[type], TypeAdapter[Any]] = functools.cache(TypeAdapter)


class Channel:
    """A message is a line of JSON, `[kind, fields]`, and then the bytes of its `raw` field, if it has one."""

    def __init__(self, peer: socket.socket) -> None:
        self._connection = Connection(peer.detach())
        self._sending = threading.Lock()

    def send(self, message: Message) -> None:
        fields = _adapter(type(message)).dump_python(message, mode="json", exclude={"raw"})
        line = json.dumps([type(message).__name__, fields]).encode()
        with self._sending:
            self._connection.send_bytes(line + b"\n" + getattr(message, "raw", b""))

    def receive(self) -> Message:
        """Raises ConnectionError once the other end has gone, or has sent what is no message."""
        try:
            line, _, raw = self._connection.recv_bytes().partition(b"\n")
            kind, fields = json.loads(line)
            message: Message = _adapter(_KINDS[kind]).validate_python(fields | {"raw": raw})
        except (EOFError, OSError, ValueError, LookupError, TypeError) as error:
            raise ConnectionError(repr(error)) from None
        return message

    def poll(self, seconds: float) -> bool:
        return self._connection.poll(seconds)

    def fileno(self) -> int:
        return self._connection.fileno()

    def close(self) -> None:
        with self._sending:
            self._connection.close()


def address(run_id: str) -> str:
    """An abstract socket: no file to go stale, and the sandbox has a network namespace of its own."""
    return f"\0wgym-{os.getuid()}-{run_id[:32]}-control"


def same_user(peer: socket.socket) -> bool:
    _, uid, _ = struct.unpack("3i", peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return bool(uid == os.getuid())


def connect(run: Path) -> Channel | None:
    """None unless a process of this user's is playing the run."""
    channel = None
    try:
        with socket.socket(socket.AF_UNIX) as peer:
            peer.connect(address(json.loads((run / "run.json").read_bytes())["id"]))
            channel = Channel(peer) if same_user(peer) else None
        hello = channel.receive() if channel and channel.poll(_GREETING_SECONDS) else None
    except (OSError, ValueError, LookupError, TypeError):
        hello = None
    if hello == Hello(VERSION, run.resolve()):  # A copy of the run has its id too.
        return channel
    if channel:
        channel.close()
    if isinstance(hello, Hello) and hello.version != VERSION:
        raise InputError(f"{run} is being played by another release of wgym. Use that one.")
    return None
