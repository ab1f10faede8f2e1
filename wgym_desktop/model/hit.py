"""The widget that an action went to, and how the step then reads."""

import re

from wgym_desktop.model.actions import Action, Click, Drag, Key, Type, describe, points
from wgym_desktop.model.data import Record
from wgym_desktop.model.geometry import Box, Screen

_SPOT = 280, 90
_ROLES = {
    "push button": "button",
    "toggle button": "button",
    "text": "field",
    "entry": "field",
    "password text": "password field",
    "spin button": "number field",
    "spin box": "number field",
    "combo box": "drop-down list",
    "page tab": "tab",
    "table cell": "cell",
    "tree item": "row",
    "list item": "row",
    "check menu item": "menu item",
    "radio menu item": "menu item",
}
_BACKGROUNDS = {
    "filler", "panel", "frame", "dialog", "window", "viewport", "scroll pane", "split pane", "layered pane",
    "root pane", "drawing area", "canvas", "unknown", "application", "page tab list", "section",
}  # fmt: skip
"""An app may draw anything on these, so they say nothing of what was hit."""


class Hit(Record):
    """What was under the pointer, or had the keyboard, as the action began. It is the app's own word."""

    role: str
    name: str
    box: Box
    window: str = ""
    """Its title. A menu has none."""

    @property
    def kind(self) -> str:
        return "" if self.role in _BACKGROUNDS else _ROLES.get(self.role, self.role)

    @property
    def summary(self) -> str:
        name, title = " ".join(self.name.split()).rstrip(":"), _short_title(self.window)
        what = f"{'an' if self.kind[0] in 'aeiou' else 'a'} {self.kind}" + f" in {title}" * bool(title)
        return f"{name if len(name) <= 40 else name[:39] + '…'}, {what}" if name else what


def described(action: Action, hit: Hit | None, *, whole: bool = False) -> str:
    """As in `click Post, a button in Edit Bill`."""
    plain = describe(action, whole=whole)
    goes_elsewhere = (isinstance(action, Key) and "+" in action.keys) or plain.startswith('type "\\t')
    if hit is None or not hit.kind or goes_elsewhere:
        return plain
    if isinstance(action, Click) and hit.name.strip():
        return f"{plain.removesuffix(f'{action.x}, {action.y}')}{hit.summary}"
    return f"{plain} {'into' if isinstance(action, Type) and 'field' in hit.kind else 'on'} {hit.summary}"


def spot(action: Action | None, hit: Hit | None, screen: Screen) -> Box | None:
    """The part of the screen that shows what was hit, where the app does not name it."""
    if not isinstance(action, Click | Drag) or (hit and hit.kind and hit.name):
        return None
    (x, y), (width, height) = points(action)[0], _SPOT
    return (
        (x - width // 2, y - height // 2, x + width // 2, y + height // 2) if screen.holds((x, y)) else None
    )


def _short_title(title: str) -> str:
    """A main window's title ends with its app's name or its file's."""
    return re.split(" [-–—] ", re.sub(r"/\S*/", "", title))[-1]
