"""Whether any run of this user's is at work just now, in any process. A spare gives way to it."""

import contextlib
import time

from wgym_desktop.sandbox.home import home

QUIET_SECONDS = 0.25
"""Longer than the gap between two steps of an agent that does not think."""

_marked = 0.0


def mark() -> None:
    """Call it often while a desktop works."""
    global _marked
    if time.monotonic() - _marked > QUIET_SECONDS / 5:
        _marked = time.monotonic()
        with contextlib.suppress(OSError):
            (home() / "locks" / "activity").touch()


def is_quiet() -> bool:
    try:
        return abs(time.time() - (home() / "locks" / "activity").stat().st_mtime) > QUIET_SECONDS
    except OSError:
        return True
