"""A held key repeats only during a wait, so the count never depends on how slow the app or the agent is."""

import time
from collections.abc import Callable

from wgym_desktop.model import keys
from wgym_desktop.model.actions import Action, KeyUp, Screenshot, Wait, Zoom

# The X server's defaults.
_DELAY_MS = 660
_INTERVAL_MS = 40


class KeyRepeat:
    def __init__(self) -> None:
        self.key: str | None = None
        """The one that went down last, if no other input has come since."""
        self._due_ms = 0
        """How much more waiting brings the next repeat."""

    def start(self, key: str) -> None:
        if keys.keysym(key) not in keys.MODIFIERS:
            self.key, self._due_ms = key, _DELAY_MS

    def end(self) -> None:
        self.key = None

    def end_at(self, action: Action) -> None:
        """Any input ends it, but the release of another key."""
        if isinstance(action, KeyUp) and self.key and keys.keysym(action.key) != keys.keysym(self.key):
            return
        if not isinstance(action, Wait | Screenshot | Zoom):
            self.end()

    def wait(self, seconds: float, sleep: Callable[[float], None], repeat: Callable[[str], None]) -> None:
        began, length_ms = time.monotonic(), round(seconds * 1000)
        if key := self.key:
            times_ms = range(self._due_ms, length_ms + 1, _INTERVAL_MS)
            self._due_ms += len(times_ms) * _INTERVAL_MS - length_ms
            for at_ms in times_ms:
                sleep(began + at_ms / 1000 - time.monotonic())
                repeat(key)
        sleep(began + seconds - time.monotonic())
