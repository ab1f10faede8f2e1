"""The user's real pointer, through pyautogui. It notices when somebody else moves it."""

import contextlib
import io
import math
import sys
import threading
import time
from typing import Any

from wgym_desktop.desktops.host.monitor import Monitor
from wgym_desktop.desktops.host.system import System
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.geometry import Point

_JITTER = 8


def load_pyautogui() -> Any:
    """It connects to the display as it loads, so that waits until one is wanted."""
    modules: dict[str, Any] = sys.modules
    modules.setdefault("mouseinfo", None)  # Without Tk, importing this optional part ends the process.
    with contextlib.ExitStack() as loading:
        loading.enter_context(contextlib.redirect_stdout(io.StringIO()))
        if sys.platform == "linux":
            from wgym_desktop.desktops.host.xauthority import exact_authority

            loading.enter_context(exact_authority())
        try:
            import pyautogui
        except Exception as error:  # Each system's back end has errors of its own.
            raise WgymError(f"pyautogui cannot reach the screen: {error}") from None

    # Its fail-safe raises in the screen's corners, where agents rightly go. We have stops of our own.
    pyautogui.FAILSAFE, pyautogui.PAUSE = False, 0
    return pyautogui


class RealPointer:
    """On X11 pyautogui has a connection of its own, so input keeps its order only if each side syncs."""

    def __init__(self, monitor: Monitor, system: System) -> None:
        self._system = system
        self._gui = load_pyautogui()
        self._monitor = monitor
        self._lock = threading.Lock()
        self._left_at: Point = tuple(self._gui.position())
        self.touched_at = -math.inf
        """When somebody else last moved it."""

    def pointer(self) -> Point:
        with self._lock:
            return self._monitor.from_system(tuple(self._gui.position()))

    def move(self, point: Point) -> None:
        self._system.sync()
        with self._lock:
            self._gui.moveTo(*self._monitor.to_system(point))
            self._left_at = tuple(self._gui.position())

    def button(self, number: int, down: bool) -> None:
        self._system.button(number, down)
        self._system.sync()

    def tap(self, number: int, count: int) -> None:
        self._system.tap(number, count)
        self._system.sync()

    def moved_by_hand(self) -> bool:
        """Since the last call."""
        with self._lock:
            here = tuple(self._gui.position())
            if math.dist(here, self._left_at) <= _JITTER:
                return False
            self._left_at, self.touched_at = here, time.monotonic()
            return True
