"""An app on the user's own screen."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence

import mss
import numpy as np

from wgym_desktop.desktops import settling
from wgym_desktop.desktops.desktop import Controls, Desktop
from wgym_desktop.desktops.host.monitor import BAR_EDGE, Curtain, Monitor
from wgym_desktop.desktops.host.pointer import RealPointer
from wgym_desktop.desktops.host.system import System
from wgym_desktop.desktops.mouse import Mouse
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.model import actions, keys
from wgym_desktop.model.app import App
from wgym_desktop.model.errors import ActionError, WgymError, never
from wgym_desktop.model.frame import Frame, Pixels
from wgym_desktop.model.geometry import Box
from wgym_desktop.model.oracle import Widget

_MOUSE_IDLE_SECONDS = 0.7
"""How long the mouse must lie still before the agent has it back."""

_KeyAction = actions.Key | actions.KeyDown | actions.KeyUp
_FOCUS_SECONDS = 0.3
_FADE_QUIET = 0.03
_CURTAIN_SECONDS = 5


class HostDesktop(Desktop):
    def __init__(
        self, app: App, monitor: Monitor, files: Files, controls: Controls, curtain: Curtain
    ) -> None:
        super().__init__(app, monitor.screen, controls)
        self._monitor = monitor
        self._controls = controls
        self._curtain = curtain
        self._latest: Pixels | None = None
        self._seen: tuple[object, float] = (None, 0)
        """The active window in the last frame, and when that was taken."""
        self._input_lock = threading.RLock()
        self._held: set[object] = set()
        self._dropped = False
        self._acting_since: float | None = None
        self._closing = threading.Event()
        with contextlib.ExitStack() as resources:
            self._capturer = resources.enter_context(mss.MSS())
            self._system = _this_system(monitor, self._catch_up, controls.stop)
            resources.callback(self._system.close)
            self._keyboard = self._system.keyboard
            self._pointer = RealPointer(monitor, self._system)
            self._mouse = Mouse(self._pointer, self._sleep, self._catch_up)
            resources.callback(self._release_buttons)
            self.program = self._system.program(app, files)
            resources.callback(self.program.close)
            self._resources = resources.pop_all()

    def launch(self, documents: Sequence[str | None]) -> Frame:
        with self._connected():
            self._await(self._system.ready_for_app, "the window manager did not start")
            frame = self._open_apps(documents, self._system.claim_window)
        # Only from now on is the mouse the agent's. Until then the person was still using it.
        self._pointer.moved_by_hand()
        watcher = threading.Thread(target=self._watch_mouse, name="mouse watch", daemon=True)
        watcher.start()
        self._resources.callback(watcher.join)
        self._resources.callback(self._closing.set)
        return frame

    def wait_for_hands(self) -> None:
        with self._connected():
            while (rest := self._pointer.touched_at + _MOUSE_IDLE_SECONDS - time.monotonic()) > 0:
                self._sleep(rest)

    def perform(self, action: actions.Action, *, drag_frames: bool = False) -> None:
        repeats = isinstance(action, actions.Wait) and self.holds_a_key
        if not (repeats or isinstance(action, actions.MouseAction | actions.Type | _KeyAction)):
            return super().perform(action)
        with self._input_lock:
            self._refuse_stop_keys(action)
            self._take_back_control()
            if isinstance(action, actions.MouseAction) and self._touches_bar(action):
                self._curtain.hide()  # Until the frame is taken, so the action reaches what lies beneath.
            self._acting_since = time.monotonic()
            try:
                super().perform(action, drag_frames=drag_frames)
            finally:
                self._acting_since = None
            match action:
                case actions.KeyDown() | actions.MouseDown():
                    self._held.add(_held_thing(action))
                case actions.KeyUp() | actions.MouseUp():
                    self._held.discard(_held_thing(action))
        return None

    def release_input(self) -> None:
        with self._input_lock:
            super().release_input()
            self._held.clear()

    def _release_buttons(self) -> None:
        with contextlib.suppress(WgymError), self._connected():  # The display may have gone.
            self._mouse.release_all()

    def _take_back_control(self) -> None:
        """The action was planned for the last frame, and the person may have been at work since."""
        if self._dropped:
            self._dropped = False
            raise ActionError(
                "the person moved the mouse, so the keys and buttons that you held were released"
            )
        system, (planned_for, since) = self._system, self._seen
        with self._connected():
            active = system.active_window()
            if active != planned_for and (self._pointer.touched_at > since or system.is_users(active)):
                system.activate(planned_for)
                self._sleep(_FOCUS_SECONDS)
                if system.active_window() != planned_for:
                    raise ActionError("the person switched to another window, so this was not performed")

    def live_pixels(self) -> Pixels | None:
        """The last frame. A live one would show the window that shows it."""
        return self._latest

    def widgets(self) -> list[Widget]:
        with self._connected():
            widgets = self.program.widgets(self._system.active_title())
        place = self._monitor.from_system
        return [
            each.model_copy(update={"box": (*place(each.box[:2]), *place(each.box[2:]))}) for each in widgets
        ]

    def _watch_mouse(self) -> None:
        while not self._closing.wait(0.02):
            still_since = self._pointer.touched_at
            # The hand that has just pressed Resume is still moving, and that is no new pause.
            if self._pointer.moved_by_hand() and self._pointer.touched_at - still_since > _MOUSE_IDLE_SECONDS:
                self._controls.pause()
                with self._input_lock, contextlib.suppress(WgymError):
                    self._dropped |= bool(self._held)
                    self.release_input()

    def _refuse_stop_keys(self, action: actions.Action) -> None:
        names = () if isinstance(action, actions.KeyUp) else actions.key_names(action)
        down = self._held | set(map(keys.keysym, names))
        if keys.ESCAPE in down and not down.isdisjoint(keys.SHIFTS):
            raise ActionError("Shift+Esc is reserved for the person on this desktop")

    def _touches_bar(self, action: actions.Action) -> bool:
        left, top, right, bottom = self._curtain.bar() or (0, 0, -9, -9)
        targets = actions.points(action) or [self._pointer.pointer()]
        return any(left - 4 <= x <= right + 4 and top - 4 <= y <= bottom + 4 for x, y in targets)

    def _sleep(self, seconds: float, unless: Callable[[], bool] = never) -> None:
        super()._sleep(seconds, unless)
        # The rest of the text would go to whichever window the person clicks.
        if self._acting_since is not None and self._pointer.touched_at > self._acting_since:
            raise ActionError("the person moved the mouse, so this action was cut short")

    def _capture(self, quiet: float, deadline: float, enough: Callable[[], bool] = never) -> Frame:
        frame = super()._capture(quiet, deadline, enough)
        # As dialogs close, the window manager may pass over their app and focus the viewer.
        if front := self._system.covering_viewer():
            self._system.activate(front)
            return super()._capture(quiet, deadline, enough)
        return frame

    def _read(self, into: Pixels | None) -> Pixels:
        shot = self._capturer.grab(self._monitor.area)
        if tuple(shot.size) != self.screen:
            raise WgymError(f"the monitor is no longer {self.screen}")
        return np.frombuffer(shot.raw, np.uint32).reshape(shot.height, shot.width) & np.uint32(0xFFFFFF)

    def _frame(self, pixels: Pixels, settled: bool) -> Frame:
        if bar := self._curtain.bar():
            pixels = self._behind_curtain(bar)
        self._latest, self._seen = pixels, (self._system.active_window(), time.monotonic())
        return Frame(
            pixels, self._pointer.pointer(), self._system.cursor(), self._system.active_title(), settled
        )

    def _behind_curtain(self, bar: Box) -> Pixels:
        self._curtain.hide()
        try:
            # A compositor removes a window in its own time, and may fade it out.
            deadline = time.monotonic() + _CURTAIN_SECONDS
            while _shows_bar(self._read(None), bar):
                if time.monotonic() > deadline:
                    raise WgymError("the overlay could not be hidden, so no frame was taken")
                time.sleep(0.005)
            return settling.settle(
                self._read, lambda _: False, quiet=_FADE_QUIET, deadline=0.6, give_up=never
            )[0]
        finally:
            self._curtain.show()

    def _sync(self) -> None:
        self._system.sync()

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            with self._system.connected():
                yield
        except mss.ScreenShotError as error:
            raise WgymError(f"the screen cannot be read: {error}") from None


def _this_system(monitor: Monitor, catch_up: Callable[[], None], on_stop_keys: Callable[[], None]) -> System:
    if sys.platform == "linux":
        from wgym_desktop.desktops.host.linux import X11System

        return X11System(monitor, catch_up, on_stop_keys)
    from wgym_desktop.desktops.host.portable import PortableSystem

    return PortableSystem(catch_up, on_stop_keys)


def _held_thing(action: actions.KeyDown | actions.KeyUp | actions.MouseDown | actions.MouseUp) -> object:
    return action.button if isinstance(action, actions.MouseAction) else keys.keysym(action.key)


def _shows_bar(pixels: Pixels, bar: Box) -> bool:
    left, top, right, bottom = bar
    return (
        int(np.count_nonzero(pixels[max(0, top) : bottom, max(0, left) : right] == BAR_EDGE)) > right - left
    )
