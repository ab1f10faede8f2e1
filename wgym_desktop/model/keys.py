"""Key names. X11, pyautogui and browser spellings all lead to one X keysym."""

import contextlib
import functools
import importlib
import re

from wgym_desktop.model.errors import ActionError, unknown

SHIFT, RETURN, TAB, LEFT_TAB, ESCAPE = 0xFFE1, 0xFF0D, 0xFF09, 0xFE20, 0xFF1B
SHIFTS = (SHIFT, 0xFFE2)
SUPERS = frozenset(range(0xFFEB, 0xFFEF))
"""Super and Hyper, left and right."""
MODIFIERS = frozenset({*range(SHIFT, 0xFFEF), 0xFF7F, 0xFF14, 0xFF7E, 0xFE03})
"""With the locks: the keys that never repeat."""

_BURST = 40
"""Characters sent before letting the app catch up. A stop leaves no more than these in its queue."""

# Keysym, then its spellings. The first is the one shown on a key cap.
_NAMED_KEYS = {
    SHIFT: "Shift Shift_L ShiftLeft",
    0xFFE2: "RightShift Shift_R ShiftRight",
    0xFFE3: "Ctrl Control Control_L ControlLeft CtrlLeft Ctrl_L",
    0xFFE4: "RightCtrl Control_R ControlRight CtrlRight Ctrl_R",
    0xFFE9: "Alt Alt_L AltLeft Option OptionLeft",
    0xFFEA: "RightAlt Alt_R AltRight OptionRight AltGr AltGraph",
    0xFFEB: "Super Super_L Win WinLeft Windows Meta Meta_L MetaLeft Cmd Command OS",
    0xFFEC: "RightSuper Super_R WinRight Meta_R MetaRight",
    0xFFE5: "CapsLock",
    RETURN: "Enter Return",
    TAB: "Tab",
    ESCAPE: "Esc Escape",
    0xFF08: "Backspace",
    0xFFFF: "Delete Del",
    0xFF63: "Insert Ins",
    0xFF50: "Home",
    0xFF57: "End",
    0xFF55: "PageUp Prior PgUp",
    0xFF56: "PageDown Next PgDn",
    0xFF51: "Left ArrowLeft",
    0xFF52: "Up ArrowUp",
    0xFF53: "Right ArrowRight",
    0xFF54: "Down ArrowDown",
    0xFF67: "Menu Apps ContextMenu",
    0xFF61: "Print PrintScreen PrntScrn PrtSc PrtScr",
    0xFF13: "Pause",
    0xFF14: "ScrollLock",
    0xFF7F: "NumLock",
    0xFF8D: "NumEnter KP_Enter NumpadEnter",
    0xFFAA: "NumMultiply KP_Multiply NumpadMultiply Multiply",
    0xFFAB: "NumAdd KP_Add NumpadAdd Add",
    0xFFAD: "NumSubtract KP_Subtract NumpadSubtract Subtract",
    0xFFAE: "NumDecimal KP_Decimal NumpadDecimal Decimal",
    0xFFAF: "NumDivide KP_Divide NumpadDivide Divide",
    0x20: "Space Spacebar",
    **{0xFFB0 + digit: f"Num{digit} KP_{digit} Numpad{digit}" for digit in range(10)},
    **{0xFFBD + number: f"F{number}" for number in range(1, 25)},
}
# Of X11's groups of names, and which of each. The rest can end the X server, or turn the machine off.
_X11_GROUPS = {
    **dict.fromkeys(["latin1", "latin2", "latin3", "latin4", "cyrillic", "greek", "miscellany"], r".*"),
    "xkb": r"ISO_(Left_Tab|Enter|Level3_Shift)|dead_.*",
    "xf86": r"XF86_(Audio.*|Back|Forward|Refresh|Reload|Search|Copy|Cut|Paste|Zoom.*)",
}
_NAMED_CHARACTERS = {
    "!": "exclam", '"': "quotedbl", "#": "numbersign", "$": "dollar", "%": "percent", "&": "ampersand",
    "'": "apostrophe quote", "(": "parenleft", ")": "parenright", "*": "asterisk", "+": "plus",
    ",": "comma", "-": "minus", ".": "period", "/": "slash", ":": "colon", ";": "semicolon", "<": "less",
    "=": "equal equals", ">": "greater", "?": "question", "@": "at", "[": "bracketleft", "\\": "backslash",
    "]": "bracketright", "^": "asciicircum", "_": "underscore", "`": "grave backquote", "{": "braceleft",
    "|": "bar", "}": "braceright", "~": "asciitilde",
    **{letter: f"key{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"},
    **{digit: f"digit{digit}" for digit in "0123456789"},
}  # fmt: skip


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


_KEYSYMS = {_folded(name): keysym for keysym, names in _NAMED_KEYS.items() for name in names.split()} | {
    name: ord(character) for character, names in _NAMED_CHARACTERS.items() for name in names.split()
}


@functools.cache
def _x11_keysyms() -> dict[str, tuple[int, str]]:
    """For each folded name, the keysym and the name. Where two differ only in case, the small letter's."""
    found: dict[str, tuple[int, str]] = {}
    with contextlib.suppress(ImportError):  # Only Linux has these names, and only X11 such keys.
        for group, wanted in _X11_GROUPS.items():
            defined = vars(importlib.import_module(f"Xlib.keysymdef.{group}"))
            names = sorted(name[3:] for name in defined if re.fullmatch(f"XK_({wanted})", name))
            found |= {_folded(name): (defined[f"XK_{name}"], name) for name in names}
    return found


def character_keysym(character: str) -> int:
    code = ord(character)
    if character in "\n\t":
        return RETURN if character == "\n" else TAB
    if code < 0x20 or 0x7F <= code < 0xA0 or 0xD800 <= code < 0xE000:
        raise ActionError(f"U+{code:04X} is not a character that can be typed")
    return code if code < 0x100 else 0x01000000 + code


def typeable(text: str, *, while_holding: bool) -> str:
    """The text with each line ending as one Enter. It raises unless all of it can be typed exactly."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for character in set(text):
        character_keysym(character)
    if while_holding:
        raise ActionError("a key is still held down and would change the text; release it with key_up first")
    return text


def bursts(text: str) -> list[str]:
    """Short pieces, which also end wherever the focus may move."""
    return re.findall(rf"[^\n\t]{{0,{_BURST - 1}}}[\s\S]", text)


def keysym(name: str) -> int:
    """A letter names its key, so `A` is the A key and not Shift with it."""
    if len(name) == 1:
        return character_keysym(name.lower()[0])
    folded = _folded(name)
    if folded in _KEYSYMS:
        return _KEYSYMS[folded]
    if folded in _x11_keysyms():
        return _x11_keysyms()[folded][0]
    raise ActionError(unknown("key", name, (names.split()[0] for names in _NAMED_KEYS.values())))


def is_command(name: str) -> bool:
    """Whether it is a spelling of a Mac's Command key."""
    return re.fullmatch(r"⌘|(left|right)?(cmd|command|meta)(l|r|left|right)?", _folded(name)) is not None


def split_chord(chord: str) -> list[str]:
    """`ctrl++` is Ctrl and the plus key."""
    if not re.fullmatch(r"(?s).[^+]*(\+.[^+]*)*", chord):
        raise ActionError(f"{chord!r} is not a chord such as ctrl+s")
    return [name.strip() or name[0] for name in re.findall(r"(?s)(.[^+]*)\+?", chord)]


def key_cap(name: str) -> str:
    """What is printed on the key."""
    symbol = keysym(name)
    if symbol in _NAMED_KEYS:
        return _NAMED_KEYS[symbol].split()[0]
    if len(name) == 1 or symbol < 0x100:
        return chr(symbol & 0xFFFFFF).upper()
    return _x11_keysyms()[_folded(name)][1]
