"""macOS and Windows, where pynput types any character and hears the stop keys."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from PIL import Image, ImageDraw
from pynput import keyboard

from wgym_desktop.desktops.desktop import Keys, Program
from wgym_desktop.desktops.host.native import NativeProgram
from wgym_desktop.desktops.host.pointer import load_pyautogui
from wgym_desktop.desktops.host.system import System
from wgym_desktop.desktops.workspace import Files
from wgym_desktop.model import keys
from wgym_desktop.model.app import App
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.frame import Cursor
from wgym_desktop.model.overlay import POINTER_OUTLINE

# Key caps whose name in pynput is not simply their lower case.
_NAMES = {
    "RightShift": "shift_r", "RightCtrl": "ctrl_r", "RightAlt": "alt_r", "Super": "cmd",
    "RightSuper": "cmd_r", "CapsLock": "caps_lock", "PageUp": "page_up", "PageDown": "page_down",
    "Print": "print_screen", "ScrollLock": "scroll_lock", "NumLock": "num_lock", "NumEnter": "enter",
}  # fmt: skip
_BUTTONS = {1: "left", 2: "middle", 3: "right"}
_WHEEL = {4: ("vscroll", 1), 5: ("vscroll", -1), 6: ("hscroll", -1), 7: ("hscroll", 1)}
_NOTCH = 120 if sys.platform == "win32" else 1


class PortableKeyboard:
    def __init__(self, catch_up: Callable[[], None]) -> None:
        self._controller = keyboard.Controller()
        self._catch_up = catch_up
        self._held: list[Any] = []

    def down(self, name: str) -> None:
        if (key := _key(name)) not in self._held:
            self._controller.press(key)
            self._held.append(key)

    def repeat(self, name: str) -> None:
        if (key := _key(name)) in self._held:
            self._controller.press(key)

    def up(self, name: str) -> None:
        if (key := _key(name)) in self._held:
            self._controller.release(key)
            self._held.remove(key)

    @contextlib.contextmanager
    def holding(self, names: Sequence[str]) -> Iterator[None]:
        with self._controller.pressed(*[key for key in map(_key, names) if key not in self._held]):
            yield

    def chord(self, chord: str) -> None:
        with self.holding(keys.split_chord(chord)):
            pass

    def type(self, text: str) -> None:
        for number, burst in enumerate(keys.bursts(keys.typeable(text, while_holding=bool(self._held)))):
            if number:
                self._catch_up()
            self._controller.type(burst)

    def release_all(self) -> None:
        while self._held:
            self._controller.release(self._held.pop())


def _key(name: str) -> Any:
    cap = keys.key_cap(name)
    key = cap.lower() if len(cap) == 1 else getattr(keyboard.Key, _NAMES.get(cap, cap.lower()), None)
    if key is None:
        raise ActionError(f"this system has no {cap} key")
    return key


def _button(number: int) -> str:
    if number not in _BUTTONS:
        raise ActionError("this system has only the left, middle and right buttons")
    return _BUTTONS[number]


class PortableSystem(System):
    def __init__(self, catch_up: Callable[[], None], on_stop_keys: Callable[[], None]) -> None:
        self.keyboard: Keys = PortableKeyboard(catch_up)
        self._gui = load_pyautogui()
        self._listener = keyboard.GlobalHotKeys({"<shift>+<esc>": on_stop_keys})
        self._listener.start()
        self._listener.wait()
        self._program: NativeProgram | None = None

    def program(self, app: App, files: Files) -> Program:
        self._program = NativeProgram(app, files)
        return self._program

    def claim_window(self, pattern: str) -> bool:
        """There is no portable list of windows, so the app counts as open once it has run for a moment."""
        return self._program is not None and self._program.age() > 2

    def active_title(self) -> str:
        return getattr(self._gui, "getActiveWindowTitle", str)() or ""  # Only Windows has it.

    def cursor(self) -> Cursor:
        image = Image.new("RGBA", (16, 24))
        ImageDraw.Draw(image).polygon(POINTER_OUTLINE, fill="black", outline="white")
        return Cursor(image, (0, 0))

    def button(self, number: int, down: bool) -> None:
        (self._gui.mouseDown if down else self._gui.mouseUp)(button=_button(number))

    def tap(self, number: int, count: int) -> None:
        if number in _WHEEL:
            function, direction = _WHEEL[number]
            getattr(self._gui, function)(direction * count * _NOTCH)
        elif count == 1:
            self._gui.click(button=_button(number))
        else:  # On macOS, only these two mark their clicks as one gesture.
            (self._gui.doubleClick if count == 2 else self._gui.tripleClick)(button=_button(number))

    def close(self) -> None:
        self.keyboard.release_all()
        self._listener.stop()
