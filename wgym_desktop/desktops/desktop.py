"""What every desktop does the same way: delivering actions, and waiting for the app."""

import contextlib
import dataclasses
import functools
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from wgym_desktop.desktops import settling
from wgym_desktop.desktops.key_repeat import KeyRepeat
from wgym_desktop.desktops.mouse import Mouse
from wgym_desktop.desktops.workspace import Entry, Files, Walk
from wgym_desktop.model import actions, gestures, keys
from wgym_desktop.model.app import App
from wgym_desktop.model.company import Company
from wgym_desktop.model.errors import ActionError, Interrupted, WgymError, never
from wgym_desktop.model.events import DesktopKind, Progress
from wgym_desktop.model.frame import Frame, Pixels
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.hit import Hit
from wgym_desktop.model.oracle import Widget

SETTLE_SECONDS = 5
"""After this long a step ends anyway, and its frame is marked unsettled."""

_READY_SECONDS = 120
_READY_QUIET = 0.3
_TOOLTIP_SECONDS = 0.8
_LAST_QUIET = 0.5


class Controls(Protocol):
    """The episode's side of a desktop. Safe from any thread."""

    def interrupted(self) -> bool:
        """Whether to give up the action under way."""

    def pause(self) -> None: ...

    def stop(self) -> None: ...

    def announce(self, event: Progress) -> None: ...


class DesktopProvider(Protocol):
    """Where an episode's desktop will be."""

    kind: DesktopKind
    screen: Screen
    theme: Company | None

    def provide(
        self, app: App, report: Callable[[Progress], None], stopped: Callable[[], bool]
    ) -> Mapping[str, str]:
        """Installs the app if need be, and gives the versions of its packages."""

    def open(self, app: App, files: Files, controls: Controls) -> "Desktop": ...


class Program(Protocol):
    """The app's processes and its files."""

    walk: Walk

    def launch(self, member: int, document: str | None) -> None: ...

    def peek(self, stopped: Callable[[], bool]) -> Iterator[Entry] | None:
        """Copies of the documents that have unsaved changes. None if the app cannot say just now."""

    def busy(self, thorough: bool = True) -> bool:
        """Whether it has wanted the CPU since the last call. Unless thorough, some work may show late."""

    def exit_status(self) -> int | None:
        """Raises WgymError if what it runs on has failed."""

    def excess(self) -> str | None:
        """The limit at which it was stopped, as of the last `exit_status`."""

    def widgets(self, window: str) -> list[Widget]: ...

    def log(self) -> bytes: ...

    def stop(self) -> None:
        """Returns once every process is gone. Its files can still be read."""

    def close(self) -> None: ...


class Keys(Protocol):
    def down(self, name: str) -> None:
        """One press, however long the key stays down."""

    def repeat(self, name: str) -> None:
        """One more press of a key that is down."""

    def up(self, name: str) -> None: ...

    def holding(self, names: Sequence[str]) -> AbstractContextManager[None]: ...

    def chord(self, chord: str) -> None: ...

    def type(self, text: str) -> None: ...

    def release_all(self) -> None: ...


class Desktop(ABC):
    """Call it from one thread at a time. Only `live_pixels` may be called from another."""

    program: Program
    _keyboard: Keys
    _mouse: Mouse
    _resources: contextlib.ExitStack

    def __init__(self, app: App, screen: Screen, controls: Controls) -> None:
        self.app = app
        self.screen = screen
        self.obey(controls)
        self._quiet = app.spec.quiet_ms / 1000
        self._click_seconds = app.spec.click_ms / 1000
        self._during: list[Frame] = []
        self._modifiers = contextlib.ExitStack()
        self._repeat = KeyRepeat()

    @property
    def holds_a_key(self) -> bool:
        """Whether a wait would now repeat a key."""
        return self._repeat.key is not None

    @abstractmethod
    def launch(self, documents: Sequence[str | None]) -> Frame:
        """The opening frame, once each app's main window is up, maximised and at rest."""

    @abstractmethod
    def live_pixels(self) -> Pixels | None:
        """The screen this instant, for a person watching. A still one may be the same array again."""

    @abstractmethod
    def widgets(self) -> list[Widget]: ...

    @abstractmethod
    def _read(self, into: Pixels | None) -> Pixels:
        """`into` may be reused."""

    @abstractmethod
    def _frame(self, pixels: Pixels, settled: bool) -> Frame: ...

    @abstractmethod
    def _sync(self) -> None:
        """Returns once the display has handled the input so far."""

    @abstractmethod
    def _connected(self) -> AbstractContextManager[None]:
        """Turns the loss of the display into a WgymError."""

    def _repainted(self) -> bool:
        """Whether the screen may have changed since the last call."""
        return True

    def _asleep(self, seconds: float) -> bool:
        """Whether it is known that nothing will happen by itself, were one to wait so long."""
        return False

    def hit_by(self, action: actions.Action) -> Hit | None:
        """The widget that the action would go to, were it performed now, where the app tells."""
        return None

    def is_unresponsive(self) -> bool:
        """Whether the window in front is known to have stopped taking its events."""
        return False

    def refused_hosts(self) -> Sequence[str]:
        """Those that the app asked for, and that the run does not allow."""
        return ()

    def wait_for_hands(self) -> None:  # noqa: B027
        """Returns once no person is using the mouse."""

    def perform(self, action: actions.Action, *, drag_frames: bool = False) -> None:
        """Raises ActionError if it cannot be delivered exactly, and Interrupted if it is stopped."""
        self._check_bounds(action)
        self._repeat.end_at(action)
        modifiers = action.modifiers if isinstance(action, actions.MouseAction) else ()
        with self._connected(), self._keyboard.holding(modifiers):
            if self.app.spec.hover_first and isinstance(
                action, actions.Click | actions.Drag | actions.Scroll
            ):
                self._mouse.move(actions.points(action)[0])
                self._catch_up()
            match action:
                case actions.Click():
                    self._mouse.click((action.x, action.y), action.button, action.count, self._click_seconds)
                case actions.Move():
                    self._mouse.move((action.x, action.y))
                    self._sleep(_TOOLTIP_SECONDS)  # Tooltips come on a timer, which settling cannot see.
                case actions.Drag():
                    self._mouse.drag(action.path, action.button, self._keep_frame if drag_frames else None)
                case actions.Scroll():
                    self._mouse.scroll((action.x, action.y), action.dx, action.dy)
                case actions.MouseDown():
                    self._mouse.down(action.button)
                case actions.MouseUp():
                    self._mouse.up(action.button)
                case actions.KeyDown():
                    self._keyboard.down(action.key)
                    self._repeat.start(action.key)
                case actions.KeyUp():
                    self._keyboard.up(action.key)
                case actions.Key():
                    self._keyboard.chord(action.keys)
                case actions.Type() if self.app.spec.first_key_alone:
                    text = keys.typeable(action.text, while_holding=False)
                    self._keyboard.type(text[:1])
                    self._catch_up()
                    self._keyboard.type(text[1:])
                case actions.Type():
                    self._keyboard.type(action.text)
                case actions.Wait():
                    self._repeat.wait(action.seconds, self._sleep, self._keyboard.repeat)
            if self.app.spec.enter_ms and _may_press_a_button(action):
                self._catch_up()  # The app's timer starts only once it gets to the key.
                seconds = self.app.spec.enter_ms / 1000
                self._sleep(seconds, unless=lambda: self._asleep(seconds))

    def mirror(self, event: gestures.Input) -> None:
        """A person's input, passed on at once. Modifiers stay held for as long as a button does."""
        if not isinstance(event, actions.Move):
            self._repeat.end()
        with self._connected():
            match event:
                case actions.Move():
                    self._mouse.follow((event.x, event.y))
                case actions.MouseDown():
                    self._modifiers.enter_context(self._keyboard.holding(event.modifiers))
                    self._mouse.press(event.button)
                case actions.MouseUp():
                    self._mouse.up(event.button)
                    self._modifiers.close()
                case actions.Scroll():
                    with self._keyboard.holding(event.modifiers):
                        self._mouse.scroll((event.x, event.y), event.dx, event.dy)
                case actions.Key():
                    self._keyboard.chord(event.keys)
                case actions.Type():
                    self._keyboard.type(event.text)
            self._sync()

    def release_input(self) -> None:
        self._repeat.end()
        with self._connected():
            self._keyboard.release_all()
            self._mouse.release_all()
            self._sync()

    def capture(self, enough: Callable[[], bool] = never) -> Frame:
        """The screen once the app has come to rest, or as it is when `enough`, which is asked often."""
        during, self._during = tuple(self._during), []
        with self._connected():
            return dataclasses.replace(self._capture(self._quiet, SETTLE_SECONDS, enough), during=during)

    def let_finish(self) -> None:
        """Before the app is stopped. A save may begin only once its dialog has faded, after its step."""
        settling.drain(
            self.program.busy, self._asleep, quiet=_LAST_QUIET, deadline=SETTLE_SECONDS, sleep=time.sleep
        )

    def app_crash(self) -> str | None:
        """How the app died, if it did. Quitting is no crash: the taskbar can open it again."""
        status = self.program.exit_status()
        if excess := self.program.excess():
            return f"{self.app.spec.title} had to be stopped: {excess}"
        if not status:
            return None
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"{'one of ' * bool(self.app.pair)}{self.app.spec.title} {how}"

    def obey(self, controls: Controls) -> None:
        """From now on."""
        self._stopped = controls.interrupted

    def close(self) -> None:
        self._resources.close()

    def _check_bounds(self, action: actions.Action) -> None:
        width, height = self.screen
        for x, y in actions.points(action):
            if not self.screen.holds((x, y)):
                raise ActionError(f"({x}, {y}) is outside the {self.screen} screen")
        if isinstance(action, actions.Zoom):
            left, top, right, bottom = action.region
            if not (0 <= left < right <= width and 0 <= top < bottom <= height):
                raise ActionError(
                    f"{list(action.region)} is not left, top, right, bottom within {self.screen}"
                )

    def _await(self, condition: Callable[[], object], complaint: str) -> None:
        deadline = time.monotonic() + _READY_SECONDS
        while not condition():
            if (crash := self.app_crash()) or time.monotonic() > deadline:
                log = self.program.log()[-1000:].decode(errors="replace").strip()
                if not crash and (title := self._frame(self._read(None), False).window):
                    complaint += f". The window in front is {title!r}"
                raise WgymError(f"{crash or complaint}\n{log}".strip())
            self._sleep(0.02)

    def _open_apps(self, documents: Sequence[str | None], claim_window: Callable[[str], object]) -> Frame:
        """The first is opened last, so that it is in front."""
        for member, app in reversed(list(enumerate(self.app.members))):
            self.program.launch(member, documents[member])
            complaint = f"{app.spec.title} opened no window whose title matches {app.spec.window!r}"
            self._await(functools.partial(claim_window, app.spec.window), complaint)
            frame = self._capture(max(_READY_QUIET, self._quiet), deadline=_READY_SECONDS / 2)
        return frame

    def _keep_frame(self) -> None:
        self._during.append(self._capture(self._quiet, deadline=1))

    def _capture(self, quiet: float, deadline: float, enough: Callable[[], bool] = never) -> Frame:
        self._sync()
        # After a stop the app still gets a moment to work off its queue, but no long wait.
        patience = time.monotonic() + 1
        pixels, settled = settling.settle(
            self._read,
            self.program.busy,
            quiet=quiet,
            deadline=deadline,
            give_up=lambda: enough() or (self._stopped() and time.monotonic() > patience),
            repainted=self._repainted,
            asleep=self._asleep,
        )
        return self._frame(pixels, settled)

    def _catch_up(self) -> None:
        self._sync()
        settling.drain(
            self.program.busy, self._asleep, quiet=self._quiet / 2, deadline=SETTLE_SECONDS, sleep=self._sleep
        )

    def _sleep(self, seconds: float, unless: Callable[[], bool] = never) -> None:
        self._sync()
        end = time.monotonic() + seconds
        while not self._stopped():
            if (left := end - time.monotonic()) <= 0 or unless():
                return
            time.sleep(min(left, 0.02))
        raise Interrupted


def _may_press_a_button(action: actions.Action) -> bool:
    if isinstance(action, actions.Type):
        return action.text.endswith("\n")
    caps = map(keys.key_cap, () if isinstance(action, actions.MouseAction) else actions.key_names(action))
    return not {"Enter", "NumEnter", "Space", "Alt"}.isdisjoint(caps)
