"""What to draw for an action, in desktop pixels. `marks` gives it its look and timing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wgym_desktop.model import actions, keys
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.events import Mark
from wgym_desktop.model.geometry import Box, Point

POINTER_OUTLINE = ((0, 0), (0, 19), (4.6, 14.8), (8, 22.5), (11.2, 21), (7.9, 13.6), (14, 13.6))

_MAX_TEXT = 90


@dataclass(frozen=True)
class Overlay:
    trail: tuple[Point, Point]
    """The pointer's way to where the action begins."""
    rings: int = 0
    """One per click, at the trail's end."""
    arrow: tuple[Point, ...] = ()
    scroll: Point = (0, 0)
    region: Box | None = None
    key_caps: tuple[str, ...] = ()
    text: str = ""
    marks: tuple[Mark, ...] = ()
    """The agent's own, or the places of its answers."""

    @property
    def pointer(self) -> Point:
        """Where the pointer is left."""
        return self.arrow[-1] if self.arrow else self.trail[1]

    @property
    def is_local(self) -> bool:
        """Whether it acts near the pointer. A key may act anywhere, and so may text that tabs on."""
        return bool(self.rings or self.arrow or any(self.scroll) or (self.text and "⇥" not in self.text))

    @property
    def afterwards(self) -> "Overlay":
        """For the screen that the action led to, on which its target may be gone."""
        return Overlay((self.pointer, self.pointer), key_caps=self.key_caps, text=self.text)


def overlay_for(action: actions.Action, pointer: Point, marks: Sequence[Mark] = ()) -> Overlay:
    return replace(_of_action(action, pointer), marks=tuple(marks))


def _of_action(action: actions.Action, pointer: Point) -> Overlay:
    trail = (pointer, next(iter(actions.points(action)), pointer))
    caps: tuple[str, ...] = ()
    if isinstance(action, actions.MouseAction):
        caps = tuple(map(_cap, action.modifiers))
        if action.button != "left":
            caps += (f"{action.button.capitalize()} button",)
    match action:
        case actions.Click():
            return Overlay(trail, rings=action.count, key_caps=caps)
        case actions.MouseDown() | actions.MouseUp():
            return Overlay(trail, rings=1, key_caps=caps)
        case actions.Drag():
            return Overlay(trail, arrow=action.path, key_caps=caps)
        case actions.Scroll():
            return Overlay(trail, scroll=(action.dx, action.dy), key_caps=caps)
        case actions.Zoom():
            return Overlay(trail, region=action.region)
        case actions.Key():
            return Overlay(trail, key_caps=_chord_caps(action.keys))
        case actions.KeyDown():
            return Overlay(trail, key_caps=(f"{_cap(action.key)} ↓",))
        case actions.KeyUp():
            return Overlay(trail, key_caps=(f"{_cap(action.key)} ↑",))
        case actions.Type():
            text = action.text if len(action.text) <= _MAX_TEXT else action.text[: _MAX_TEXT - 1] + "…"
            return Overlay(trail, text=text.replace("\n", " ↵ ").replace("\t", " ⇥ ").strip())
    return Overlay(trail, key_caps=caps)


def _chord_caps(chord: str) -> tuple[str, ...]:
    try:
        return tuple(map(_cap, keys.split_chord(chord)))
    except ActionError:
        return (chord,)


def _cap(name: str) -> str:
    try:
        return keys.key_cap(name)
    except ActionError:
        return name
