"""Waiting for the app: until the pixels are still and its processes want no CPU."""

import time
from collections.abc import Callable

import numpy as np

from wgym_desktop.model.frame import Pixels

_POLL_SECONDS = 0.015
BUSY_SHARE = 0.3
"""Of one core. Idle apps tick, so any use at all would never settle."""

Busy = Callable[[bool], bool]
"""Whether the app has wanted the CPU since the last call. The argument asks for a thorough, dearer look."""


def settle(
    read: Callable[[Pixels | None], Pixels],
    busy: Busy,
    *,
    quiet: float,
    deadline: float,
    give_up: Callable[[], bool],
    repainted: Callable[[], bool] = lambda: True,
) -> tuple[Pixels, bool]:
    """The last pixels, and whether everything rested for `quiet` seconds within `deadline` seconds.

    Reading the screen takes CPU from the app. So it is read only once the app rests, and again only if
    `repainted` since, or to confirm that it is still.
    """
    start = last_busy = time.monotonic()
    busy(True)
    pixels = spare = None
    while not give_up() and time.monotonic() - start < deadline:
        time.sleep(_POLL_SECONDS)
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


def drain(busy: Busy, *, quiet: float, deadline: float, sleep: Callable[[float], None]) -> None:
    """Waits on the CPU alone, between the parts of one action. An animation must not hold up typing."""
    start = last_busy = time.monotonic()
    busy(True)
    while time.monotonic() - start < deadline:
        sleep(_POLL_SECONDS)
        rested = time.monotonic() - last_busy >= quiet
        if busy(rested):
            last_busy = time.monotonic()
        elif rested:
            return
