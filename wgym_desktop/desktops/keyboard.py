"""Keys and text on X11, delivered exactly or not at all, whatever the layout."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from wgym_desktop.desktops.x11 import Display
from wgym_desktop.model import keys
from wgym_desktop.model.errors import ActionError

# Num Lock decides what these keycodes mean, so they go through spare keycodes instead.
_KEYPAD = {*range(0xFF95, 0xFFA0), 0xFFAE, *range(0xFFB0, 0xFFBA)}
_LAST_CHARACTER_KEYCODE = 65
_REPEAT_SECONDS = 0.003


class Keyboard:
    def __init__(self, display: Display, catch_up: Callable[[], None]) -> None:
        """`catch_up` waits until the app has dealt with the input so far, and raises on a stop."""
        self._display = display
        self._catch_up = catch_up
        self._layout: dict[int, tuple[int, bool]] = {}
        self._spare: list[int] = []
        self._lent: dict[int, int] = {}
        """The keysym that we put on each spare keycode."""
        self._held: dict[int, list[int]] = {}
        """The keycodes that are down for each held keysym."""
        self._last_pressed = 0
        self._read_layout()
        # The first synthetic key makes the server switch keyboards, and apps reload the keymap.
        self._tap(keys.SHIFT)

    def down(self, name: str) -> None:
        with self._plain_layout():
            self._press_all([keys.keysym(name)])

    def up(self, name: str) -> None:
        self._release(keys.keysym(name))

    def repeat(self, name: str) -> None:
        """A release and a press at the same instant, which is how X11 repeats a key."""
        with self._plain_layout(), self._display.auto_repeat_off():
            for code in self._held.get(keys.keysym(name), [])[-1:]:
                self._display.key(code, False)
                self._display.key(code, True)

    def release_all(self) -> None:
        for keysym in reversed(list(self._held)):
            self._release(keysym)

    def restore(self) -> None:
        """Leaves the keyboard as it was found."""
        self.release_all()
        self._read_layout()
        self._remap(dict.fromkeys(self._lent, 0))
        self._display.sync()

    @contextmanager
    def holding(self, names: Sequence[str]) -> Iterator[None]:
        keysyms = [keysym for keysym in dict.fromkeys(map(keys.keysym, names)) if keysym not in self._held]
        self._press_all(keysyms)
        try:
            yield
        finally:
            for keysym in reversed(keysyms):
                self._release(keysym)

    def chord(self, chord: str) -> None:
        *modifiers, last = keys.split_chord(chord)
        keysym = keys.keysym(last)
        with self._plain_layout(), self.holding(modifiers):
            self._make_available([keysym])
            self._tap(keysym)
            # A window switcher closes when Alt is released, and misses a release that comes before it opens.
            if keysym in (keys.TAB, keys.LEFT_TAB) and modifiers:
                self._catch_up()

    def type(self, text: str) -> None:
        text = keys.typeable(text, while_holding=bool(self._held))
        with self._plain_layout(), self._display.caps_lock_off():
            for number, burst in enumerate(self._bursts(text)):
                if number:
                    self._catch_up()
                self._make_available(burst)
                for keysym in burst:
                    self._tap(keysym)

    @contextmanager
    def _plain_layout(self) -> Iterator[None]:
        """On the user's own screen the layout can change at any time, and may be one of several."""
        self._read_layout()
        with self._display.first_layout():
            yield

    def _read_layout(self) -> None:
        keymap = self._display.keymap()
        self._lent = {code: keysym for code, keysym in self._lent.items() if keymap[code][0] == keysym}
        self._spare = [
            code for code, row in keymap.items() if code in self._lent or (code > 8 and not any(row))
        ]
        self._layout = {}
        for shifted, (code, row) in itertools.product((False, True), keymap.items()):
            keysym = row[shifted]
            # Only the main block is trusted with characters: apps treat the keys beyond it as media keys.
            # Their second level, such as Break on Pause, is not reached with Shift.
            trusted = code <= _LAST_CHARACTER_KEYCODE or (0xFF00 <= keysym <= 0xFFFF and not shifted)
            if keysym and trusted and keysym not in _KEYPAD and code not in self._lent:
                self._layout.setdefault(keysym, (code, shifted))

    def _bursts(self, text: str) -> Iterator[list[int]]:
        """Split further, so that none needs more spare keycodes than there are."""
        for piece in keys.bursts(text):
            burst: list[int] = []
            for keysym in map(keys.character_keysym, piece):
                if burst and len({*burst, keysym} - self._layout.keys()) > len(self._spare):
                    yield burst
                    burst = []
                burst.append(keysym)
            yield burst

    def _make_available(self, keysyms: Sequence[int]) -> None:
        """Lends spare keycodes to keysyms that the layout lacks."""
        foreign = [keysym for keysym in dict.fromkeys([*self._held, *keysyms]) if keysym not in self._layout]
        lacking = [keysym for keysym in foreign if keysym not in self._lent.values()]
        free = [code for code in self._spare if self._lent.get(code) not in foreign]
        if len(lacking) > len(free):
            raise ActionError("the keyboard's layout has no spare key left on which to type that")
        if lacking:
            self._remap(dict(zip(free, lacking, strict=False)))
            self._catch_up()

    def _remap(self, keysyms: dict[int, int]) -> None:
        self._display.remap(keysyms)
        self._lent |= keysyms

    def _press_all(self, keysyms: Sequence[int]) -> None:
        """They stay down for as long as the app and the agent take, so the server must not repeat them."""
        self._make_available(keysyms)
        with nullcontext() if keys.MODIFIERS.issuperset(keysyms) else self._display.auto_repeat_off():
            for keysym in keysyms:
                self._press(keysym)

    def _tap(self, keysym: int) -> None:
        self._press(keysym)
        self._release(keysym)

    def _press(self, keysym: int) -> None:
        if keysym in self._held:
            return
        lent = ((code, False) for code, each in self._lent.items() if each == keysym)
        code, shifted = self._layout.get(keysym) or next(lent)
        if code == self._last_pressed:
            # Blender takes a press in the same millisecond as that key's release for auto-repeat.
            self._display.sync()
            time.sleep(_REPEAT_SECONDS)
        self._last_pressed = code
        needs_shift = shifted and keys.SHIFT not in self._held
        self._held[keysym] = [self._layout[keys.SHIFT][0]] * needs_shift + [code]
        for code in self._held[keysym]:
            self._display.key(code, True)

    def _release(self, keysym: int) -> None:
        for code in reversed(self._held.pop(keysym, [])):
            self._display.key(code, False)
