"""Talks to an episode that `wgym start` left running. It imports little, as every command pays for that."""

import json
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from wgym_desktop.model.errors import InputError, WgymError

Message = dict[str, Any]


def address(run_id: str) -> str:
    """An abstract socket: no file to go stale, and the sandbox has a network namespace of its own."""
    return f"\0wgym-{os.getuid()}-{run_id}"


def same_user(connection: socket.socket) -> bool:
    _, uid, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return bool(uid == os.getuid())


def raise_if_failed(message: Message) -> Message:
    if "failure" in message:
        raise (InputError if message["status"] == InputError.exit_status else WgymError)(message["failure"])
    return message


def spawn_server(request: Message) -> "subprocess.Popen[bytes]":
    """The server prints a JSON line for each piece of progress, then the opening view, and lets go."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "wgym_desktop.cli.serve", json.dumps(request)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )


def ask(run: Path, request: Message) -> Message | None:
    """None if no process is playing this run."""
    try:
        run_id = json.loads((run / "run.json").read_bytes())["id"]
    except (OSError, ValueError, LookupError, TypeError):
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(address(run_id))
            if not same_user(connection):
                return None
            connection.sendall(json.dumps(request | {"run": str(run.resolve())}).encode() + b"\n")
            with connection.makefile("rb") as stream:
                line = stream.readline()
        except OSError:
            return None
    return raise_if_failed(json.loads(line)) if line else None
