"""Kimi as it often writes: every key, even of a text, as a keyDown and a keyUp."""

from tests.services.chat import Kimi
from wgym_desktop.model.actions import Key, Type
from wgym_desktop.model.keys import split_chord

_NAMES = {"\n": "return", "\t": "tab", " ": "space"}


def _down_and_up(names):
    downs = [f"pyautogui.keyDown({name!r})" for name in names]
    return "\n".join([*downs, *(f"pyautogui.keyUp({name!r})" for name in reversed(names))])


class KeyByKeyKimi(Kimi):
    def _code(self, action):
        match action:
            case Key():
                return _down_and_up(split_chord(action.keys.lower()))
            case Type():
                return "\n".join(_down_and_up([_NAMES.get(each, each)]) for each in action.text)
        return super()._code(action)
