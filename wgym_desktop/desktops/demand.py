"""How much CPU a sandbox wants, from its own /proc."""

import os
import time
from collections.abc import Collection
from typing import NamedTuple

from wgym_desktop.desktops.settling import BUSY_SHARE

_DORMANT_LOOKS = 8
"""Most of an app's threads sleep throughout. One that has for so many thorough looks is left to those."""


class _Reading(NamedTuple):
    when: float
    wanted_seconds: float
    """Spent running or waiting to, since the thread began."""
    runnable: bool
    idle_looks: int


class Demand:
    """Whether the sandbox's threads have been running, or waiting to, since the last look."""

    def __init__(self, proc: int, ignored: Collection[int]) -> None:
        self._proc = proc
        self._ignored = {str(pid) for pid in ignored}
        self._readings: dict[str, _Reading] = {}
        self._listed = time.monotonic()

    def busy(self, thorough: bool) -> bool:
        """Only a thorough look sees threads that are new, or have long been asleep."""
        before, unborn = self._readings, _Reading(self._listed, 0, False, _DORMANT_LOOKS)
        if thorough:
            threads, self._readings, self._listed = self._threads(), {}, time.monotonic()
        else:
            threads = [name for name, last in before.items() if last.idle_looks < _DORMANT_LOOKS]
        share, starved = 0.0, False
        for name in threads:
            try:
                running, waiting, _ = self._content(f"{name}/schedstat").split()
                runnable = self._content(f"{name}/stat").rpartition(b") ")[2][:1] in (b"R", b"D")
            except (OSError, ValueError):
                continue  # It has just ended.
            now, wanted = time.monotonic(), (int(running) + int(waiting)) / 1e9
            last = before.get(name, unborn)
            share += (wanted - last.wanted_seconds) / (now - last.when)
            # The kernel counts a wait only once it is over, so a starved thread shows only by its state.
            starved |= runnable and (last.runnable or last.idle_looks >= _DORMANT_LOOKS)
            idle_looks = 0 if runnable or wanted != last.wanted_seconds else last.idle_looks + thorough
            self._readings[name] = _Reading(now, wanted, runnable, idle_looks)
        return starved or share > BUSY_SHARE

    def _threads(self) -> list[str]:
        pids = [pid for pid in self._entries("") if pid.isdigit() and pid not in self._ignored]
        return [f"{pid}/task/{tid}" for pid in pids for tid in self._entries(f"{pid}/task")]

    def _entries(self, folder: str) -> list[str]:
        try:
            return os.listdir(f"/proc/self/fd/{self._proc}/{folder}")  # noqa: PTH208  (pathlib is too slow)
        except OSError:
            return []

    def _content(self, path: str) -> bytes:
        descriptor = os.open(path, os.O_RDONLY, dir_fd=self._proc)
        try:
            return os.read(descriptor, 512)
        finally:
            os.close(descriptor)
