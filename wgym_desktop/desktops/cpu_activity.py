"""How much CPU a sandbox wants."""

import time
from typing import NamedTuple

from wgym_desktop.desktops.settling import BUSY_SHARE
from wgym_desktop.desktops.threads import Threads, is_init

_DORMANT_LOOKS = 8
"""Most of an app's threads sleep throughout. One that has for so many thorough looks is left to those."""


class _Reading(NamedTuple):
    when: float
    wanted_seconds: float
    """Spent running or waiting to, since the thread began."""
    runnable: bool
    idle_looks: int


class CpuActivity:
    """Whether the sandbox's threads have been running, or waiting to, since the last look."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._readings: dict[str, _Reading] = {}
        self._listed = time.monotonic()

    def busy(self, thorough: bool) -> bool:
        """Only a thorough look sees threads that are new, or have long been asleep."""
        before, unborn = self._readings, _Reading(self._listed, 0, False, _DORMANT_LOOKS)
        if thorough:
            threads = [name for name in self._threads.all() if not is_init(name)]
            self._readings, self._listed = {}, time.monotonic()
        else:
            threads = [name for name, last in before.items() if last.idle_looks < _DORMANT_LOOKS]
        share, starved = 0.0, False
        for name in threads:
            try:
                running, waiting, _ = self._threads.read(f"{name}/schedstat").split()
                runnable = self._threads.state(name) in (b"R", b"D")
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
