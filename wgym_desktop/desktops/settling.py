"""Waiting for the app: until the pixels are still and its processes want no CPU."""

import time
from collections.abc import Callable

import numpy as np

from wgym_desktop.model.frame import Pixels

_POLL_SECONDS = 0.015
_GLANCES = 5
"""In each poll, for whether the desktop has fallen asleep."""
_FROZEN_SECONDS = 0.1
"""A `give_up` that takes so long has frozen the desktop meanwhile, which is no rest."""
BUSY_SHARE = 0.3
"""Of one core. Idle apps tick, so any use at all would never settle."""

Busy = Callable[[bool], bool]
"""Whether the app has wanted the CPU since the last call. The argument asks for a thorough, dearer look."""

Asleep = Callable[[float], bool]
"""Whether a wait of so many seconds is known to be idle, and so can be left out."""


def settle(
    read: Callable[[Pixels | None], Pixels],
    busy: Busy,
    *,
    quiet: float,
    deadline: float,
    give_up: Callable[[], bool],
    repainted: Callable[[], bool] = lambda: True,
    asleep: Asleep = lambda seconds: False,
) -> tuple[Pixels, bool]:
    """The last pixels, and whether everything rested for `quiet` seconds, or would, by `deadline`.

    Reading the screen takes CPU from the app. So it is read only once the app rests, and again only if
    `repainted` since, or to confirm that it is still.
    """
    start = last_busy = time.monotonic()
    busy(True)
    pixels = spare = None
    while (asked := time.monotonic()) - start < deadline and not give_up():
        if time.monotonic() - asked > _FROZEN_SECONDS:
            busy(True)
            last_busy = time.monotonic()
        if _falls_asleep(asleep, quiet, time.sleep):
            return read(spare), True
        rested = time.monotonic() - last_busy >= quiet
        if busy(rested):
            last_busy = time.monotonic()
        elif repainted() or rested or pixels is None:
            pixels, spare = read(spare), pixels
            if spare is None or not np.array_equal(pixels, spare):
                last_busy = time.monotonic()
            elif rested:
                return pixels, True
    return read(spare), False


def drain(
    busy: Busy, asleep: Asleep, *, quiet: float, deadline: float, sleep: Callable[[float], None]
) -> None:
    """Waits on the CPU alone, between the parts of one action. An animation must not hold up typing."""
    start = last_busy = time.monotonic()
    busy(True)
    while time.monotonic() - start < deadline and not _falls_asleep(asleep, quiet, sleep):
        rested = time.monotonic() - last_busy >= quiet
        if busy(rested):
            last_busy = time.monotonic()
        elif rested:
            return


def _falls_asleep(asleep: Asleep, quiet: float, sleep: Callable[[float], None]) -> bool:
    """Takes one poll's time, unless it does."""
    end = time.monotonic() + _POLL_SECONDS
    while time.monotonic() < end:
        sleep(_POLL_SECONDS / _GLANCES)
        if asleep(quiet):
            return True
    return False
