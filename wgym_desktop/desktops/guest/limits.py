"""Pid 1's watch on what the kernel will not cap without root rights: a sandbox's memory and threads."""

import contextlib
import os
import re
import signal
from collections.abc import Collection
from typing import Any

MAX_FILES = 200_000
"""In one folder that is held in memory, where even an empty file costs a kilobyte."""

_MEMORY = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_THREADS = re.compile(rb"^Threads:\s*(\d+)", re.MULTILINE)


def passed(limits: dict[str, Any]) -> str | None:
    """What the app did, if it has passed a limit."""
    kilobytes, threads = _usage()
    if threads > limits["threads"]:
        return f"it ran more than {limits['threads']:,} processes and threads (max_threads in app.toml)"
    if kilobytes > limits["memory_mb"] * 1024:
        return f"it took more than {limits['memory_mb']:,} MB of memory (memory_mb in app.toml)"
    for folder, remedy in limits["folders"].items():
        room = os.statvfs(folder)
        if not room.f_bavail:
            return f"it filled the {room.f_blocks * room.f_frsize // 2**20:,} MB of {folder}{remedy}"
        if room.f_files - room.f_ffree > MAX_FILES:
            return f"it made more than {MAX_FILES:,} files in {folder}"
    return None


def megabytes(limits: dict[str, Any]) -> int:
    """Of the processes, and of the folders that are held in memory."""
    rooms = [os.statvfs(folder) for folder in limits["folders"]]
    return (
        _usage()[0] * 1024 + sum((room.f_blocks - room.f_bfree) * room.f_frsize for room in rooms)
    ) // 2**20


def kill_all_but(spared: Collection[int]) -> None:
    """Everything is frozen first, so that nothing can fork faster than it is killed."""
    os.kill(-1, signal.SIGSTOP)
    for pid in _processes():
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT if pid in spared else signal.SIGKILL)


def _usage() -> tuple[int, int]:
    kilobytes = threads = 0
    for pid in _processes():
        with contextlib.suppress(OSError), open(f"/proc/{pid}/status", "rb") as file:  # noqa: PTH123
            status = file.read()
            kilobytes += sum(map(int, _MEMORY.findall(status)))
            threads += sum(map(int, _THREADS.findall(status)))
    return kilobytes, threads


def _processes() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]  # noqa: PTH208
