"""The user's X11 session."""

import os
import select
import threading
from collections.abc import Callable

import xcffib
import xcffib.xinput as xinput

from wgym_desktop.desktops.desktop import Keys, Program
from wgym_desktop.desktops.host.monitor import Monitor
from wgym_desktop.desktops.host.native import NativeProgram
from wgym_desktop.desktops.host.xauthority import authority_file, display_number
from wgym_desktop.desktops.keyboard import Keyboard
from wgym_desktop.desktops.rooted import RootedProgram
from wgym_desktop.desktops.sandbox_process import ACCESSIBILITY_BUS, HostDisplay
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.desktops.x11 import Display, connected
from wgym_desktop.model import keys
from wgym_desktop.model.app import App

_SCALE_VARIABLES = ("GDK_SCALE", "GDK_DPI_SCALE", "QT_SCALE_FACTOR", "XCURSOR_SIZE")


class X11System:
    connected = staticmethod(connected)

    def __init__(
        self, monitor: Monitor, catch_up: Callable[[], None], on_stop_keys: Callable[[], None]
    ) -> None:
        self._monitor = monitor
        with connected():
            self._display = display = Display()
            self.active_title, self.cursor, self.sync = display.active_title, display.cursor, display.sync
            # Sent with the keys and all at once, a click keeps its modifiers and a double click stays one.
            self.button, self.tap = display.button, display.tap
            # With no compositor, hiding the overlay would leave its pixels on any app too busy to repaint.
            display.keep_window_contents()
            self._keyboard = Keyboard(display, catch_up)
            self.keyboard: Keys = self._keyboard
            self._awaits_manager = not display.has_window_manager()
            # A window manager that has gone leaves its list behind, and new windows take the same numbers.
            self._users_windows = [] if self._awaits_manager else display.app_windows()
            self._stop_keys = _StopKeys(display.keymap(), on_stop_keys)

    def program(self, app: App, files: Files) -> Program:
        if app.native_command:
            self._awaits_manager = False  # Only a sandbox brings one of its own.
            return NativeProgram(app, files)
        env = {name: os.environ[name] for name in _SCALE_VARIABLES if name in os.environ}
        # The user's own bus is out of reach. Set only then, as Qt 5 exposes nothing when given an address.
        if self._display.names_accessibility_bus() and not self._awaits_manager:
            env["AT_SPI_BUS_ADDRESS"] = ACCESSIBILITY_BUS
        display = HostDisplay(
            number=display_number(),
            authority=authority_file(),
            taskbar_monitor=self._monitor.number,
            needs_window_manager=self._awaits_manager,
            env=env,
        )
        return RootedProgram(app, files, display)

    def active_window(self) -> object:
        return self._display.active_window()

    def activate(self, window: object) -> None:
        if isinstance(window, int) and window:
            self._display.activate(window)

    def is_users(self, window: object) -> bool:
        return window in self._users_windows

    def covering_viewer(self) -> object:
        active = self._display.active_window()
        if self.is_users(active) or not self.active_title().endswith("Documents"):
            return None
        front = self._display.covering(active)
        return None if self.is_users(front) else front

    def ready_for_app(self) -> bool:
        return not self._awaits_manager or self._display.has_window_manager()

    def claim_window(self, pattern: str) -> bool:
        return self._display.maximise_first(pattern, ignored=self._users_windows, at=self._monitor.origin)

    def close(self) -> None:
        self._stop_keys.close()
        try:
            self._keyboard.restore()
        except xcffib.ConnectionException:
            pass  # The display has gone, and its keymap with it.
        finally:
            self._display.close()


class _StopKeys:
    """Raw key events arrive even while a menu holds the keyboard, which a passive grab's would not."""

    def __init__(self, keymap: dict[int, list[int]], pressed: Callable[[], None]) -> None:
        self._shifts = {code for code, row in keymap.items() if row[0] in keys.SHIFTS}
        self._escapes = {code for code, row in keymap.items() if row[0] == keys.ESCAPE}
        self._pressed = pressed
        self._connection = xcffib.Connection()
        extension = self._connection(xinput.key)
        extension.XIQueryVersion(2, 2).reply()
        wanted = xinput.XIEventMask.RawKeyPress | xinput.XIEventMask.RawKeyRelease
        mask = xinput.EventMask.synthetic(xinput.Device.AllMaster, 1, [wanted])
        extension.XISelectEventsChecked(self._connection.get_setup().roots[0].root, 1, [mask]).check()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="stop keys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._connection.disconnect()

    def _listen(self) -> None:
        down: set[int] = set()
        try:
            while not self._closing.is_set():
                event = self._connection.poll_for_event()
                if event is None:
                    select.select([self._connection.get_file_descriptor()], [], [], 0.05)
                elif isinstance(event, xinput.RawKeyReleaseEvent):
                    down.discard(event.detail)
                elif isinstance(event, xinput.RawKeyPressEvent):
                    down.add(event.detail)
                    if event.detail in self._escapes and down & self._shifts:
                        self._pressed()
        except xcffib.ConnectionException:
            return  # The episode meets the same loss, and reports it.
