"""A person's input, gathered into the actions that an agent would have sent."""

import math
from dataclasses import dataclass, field
from typing import Any

from wgym_desktop.model.actions import Action, Click, Drag, Key, MouseDown, MouseUp, Move, Scroll, Type
from wgym_desktop.model.geometry import Point

Input = Move | MouseDown | MouseUp | Scroll | Key | Type
"""One event each: a motion, a button, a notch of the wheel, a chord or a character."""


@dataclass(frozen=True)
class StageEnd:
    """Among a person's input, says that a stage has just been finished."""

    wording: str


_SAME_PLACE = 4
"""In pixels. A hand moves this much during a click."""
_DOUBLE_CLICK_SECONDS = 0.4
_TYPING_SECONDS = 1.0
_BEND = 3
"""How far a drag must stray from a straight line, in pixels, for the corner to be kept."""


@dataclass
class Gestures:
    """Holds the gesture under way. Times are in seconds."""

    pointer: Point
    _action: Action | None = None
    _pressed: MouseDown | None = None
    _path: list[Point] = field(default_factory=list)
    _last_at: float = 0

    @property
    def holds_a_button(self) -> bool:
        return self._pressed is not None

    @property
    def is_idle(self) -> bool:
        return self._action is None and not self.holds_a_button

    def is_hover(self, event: Input) -> bool:
        return isinstance(event, Move) and not self.holds_a_button

    def is_over(self, now: float) -> bool:
        """Whether there is a gesture that nothing more can join."""
        if self._action is None or self.holds_a_button:
            return False
        typing = isinstance(self._action, Type) and not self._action.text.endswith("\n")
        return now - self._last_at > (_TYPING_SECONDS if typing else _DOUBLE_CLICK_SECONDS)

    def is_ended_by(self, event: Input, now: float) -> bool:
        """If so, `take` the gesture before adding the event."""
        if self._action and self.holds_a_button and isinstance(event, Move):
            return math.dist(self._path[0], (event.x, event.y)) > _SAME_PLACE  # No double click, but a drag.
        if self._action is None or self.holds_a_button or isinstance(event, Move | MouseUp):
            return False
        match self._action, event:
            case Type() as typed, Type():
                joins = not typed.text.endswith("\n")
            case Click() as click, MouseDown():
                joins = click.count < 3 and self._repeats(click, event)
            case Scroll() as scroll, Scroll():
                joins = scroll.dx * event.dx + scroll.dy * event.dy > 0 and self._repeats(scroll, event)
                joins &= max(abs(scroll.dx + event.dx), abs(scroll.dy + event.dy)) <= 1000
            case _:
                joins = False
        return not joins or self.is_over(now)

    def accepts(self, event: Input) -> bool:
        """No action says that a key, or a second button, was pressed in the middle of a drag."""
        if self._pressed is None:
            return not isinstance(event, MouseUp)
        return isinstance(event, Move) or (
            isinstance(event, MouseUp) and event.button == self._pressed.button
        )

    def add(self, event: Input, now: float) -> None:
        if not self.is_hover(event):
            self._last_at = now
        match self._action, event:
            case _, Move():
                self.pointer = (event.x, event.y)
                self._path += [self.pointer] * self.holds_a_button
            case _, MouseDown():
                self._pressed, self._path = event, [self.pointer]
            case _, MouseUp():
                self._release()
            case Type() as typed, Type():
                self._action = Type(text=typed.text + event.text)
            case Scroll() as scroll, Scroll():
                self._action = scroll.model_copy(
                    update={"dx": scroll.dx + event.dx, "dy": scroll.dy + event.dy}
                )
            case _:
                self._action = event

    def lift(self) -> MouseUp | None:
        """What would release the button, if one is down."""
        return MouseUp(button=self._pressed.button) if self._pressed else None

    def take(self) -> Action | None:
        action, self._action = self._action, None
        if isinstance(action, Type) and action.text in ("\n", "\t"):
            return Key(keys="enter" if action.text == "\n" else "tab")
        return action

    def _repeats(self, action: Click | Scroll, event: MouseDown | Scroll) -> bool:
        near = math.dist((action.x, action.y), self.pointer) <= _SAME_PLACE
        return near and (action.button, action.modifiers) == (event.button, event.modifiers)

    def _release(self) -> None:
        assert self._pressed
        held: dict[str, Any] = {"button": self._pressed.button, "modifiers": self._pressed.modifiers}
        self._pressed, (x, y) = None, self._path[0]
        if any(math.dist((x, y), point) > _SAME_PLACE for point in self._path):
            self._action = Drag(path=_corners(self._path), **held)
        elif isinstance(self._action, Click):
            self._action = self._action.model_copy(update={"count": self._action.count + 1})
        else:
            self._action = Click(x=x, y=y, **held)


def _corners(path: list[Point]) -> tuple[Point, ...]:
    from shapely import LineString

    kept = [(round(x), round(y)) for x, y in LineString(path).simplify(_BEND).coords]
    return (*kept[:-1][:: len(kept) // 999 + 1], kept[-1])
