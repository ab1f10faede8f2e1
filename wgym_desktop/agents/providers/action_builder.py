"""Builds actions from a model's coordinates, keeping track of the pointer through a batch."""

import contextlib
import json
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import ValidationError

from wgym_desktop.agents.providers.viewport import Viewport
from wgym_desktop.model import actions, keys
from wgym_desktop.model.actions import Action, Invalid
from wgym_desktop.model.errors import ActionError, field_problems
from wgym_desktop.model.geometry import Point

MAX_REPEAT = 100
MAX_ACTIONS = 2000

NAMED_CLICKS = {
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
"""The button and count of each click, as Claude names them and Qwen after it."""

_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_PIXELS_PER_NOTCH = 100


class ActionBuilder:
    """Arguments are as the model gave them, of any type. A `point` of None is where the pointer is."""

    def __init__(self, view: Viewport, pointer: Point) -> None:
        self.view = view
        self.pointer = pointer
        self._held: set[str] = set()

    def _move_to(self, point: object) -> dict[str, Any]:
        if point is not None:
            self.pointer = self.view.to_desktop(unquoted(point))
        return {"x": self.pointer[0], "y": self.pointer[1]}

    def click(self, point: object, button: Any = "left", count: Any = 1, held: Any = None) -> list[Action]:
        return [actions.Click(**self._move_to(point), button=button, count=count, modifiers=held or ())]

    def move(self, point: object, held: Any = None) -> list[Action]:
        return [actions.Move(**self._move_to(point), modifiers=held or ())]

    def drag(self, path: Sequence[object], button: Any = "left", held: Any = None) -> list[Action]:
        points = tuple((place["x"], place["y"]) for place in map(self._move_to, path))
        return [actions.Drag(path=points, button=button, modifiers=held or ())]

    def button(self, down: bool, point: object = None, button: Any = "left") -> list[Action]:
        kind = actions.MouseDown if down else actions.MouseUp
        return [*(self.move(point) if point is not None else []), kind(button=button)]

    def zoom(self, region: object) -> list[Action]:
        return [actions.Zoom(region=self.view.region_to_desktop(unquoted(region)))]

    def key_down(self, key: Any) -> list[Action]:
        """As pyautogui does it, `A` alone goes down with Shift."""
        down, alone = actions.KeyDown(key=key), not self._held
        self._held.add(key.lower())
        if alone and len(key) == 1 and key.isupper():
            return [actions.KeyDown(key="shift"), down, actions.KeyUp(key="shift")]
        return [down]

    def key_up(self, key: Any) -> list[Action]:
        up = actions.KeyUp(key=key)
        self._held.discard(key.lower())
        return [up]

    def scroll(self, point: object, dx: Any = 0, dy: Any = 0, held: Any = None) -> list[Action]:
        return [actions.Scroll(**self._move_to(point), dx=dx, dy=dy, modifiers=held or ())]

    def scroll_towards(self, point: object, direction: Any, notches: Any, held: Any = None) -> list[Action]:
        if direction not in _DIRECTIONS:
            raise ActionError(f"the direction must be one of {', '.join(_DIRECTIONS)}")
        dx, dy = _DIRECTIONS[direction]
        return self.scroll(point, dx * int(unquoted(notches)), dy * int(unquoted(notches)), held)


def unquoted(value: Any) -> Any:
    """Models often write numbers as text: `"400"`, `["400", "600"]` or `"[400, 600]"`. All else is left."""
    if isinstance(value, list | tuple):
        return [unquoted(each) if isinstance(each, str) else each for each in value]
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            numbers = [float(word) for word in value.strip("[]() ").split(",")]
            numbers = [int(each) if each.is_integer() else each for each in numbers]
            return numbers[0] if len(numbers) == 1 else numbers
    return value


def notches(pixels: Any) -> int:
    """Any distance is at least one notch."""
    pixels = unquoted(pixels)
    return 0 if not pixels else max(1, round(abs(pixels) / _PIXELS_PER_NOTCH)) * (1 if pixels > 0 else -1)


def press(chord: Any, repeat: Any = 1) -> list[Action]:
    if type(repeat := unquoted(repeat)) is not int or not 1 <= repeat <= MAX_REPEAT:
        raise ActionError(f"a key can be repeated 1 to {MAX_REPEAT} times")
    return [actions.Key(keys=chord)] * repeat


def hold(chord: str, seconds: Any) -> list[Action]:
    names = keys.split_chord(chord)
    for name in names:
        keys.keysym(name)  # A bad name halfway would leave the earlier keys down.
    downs: list[Action] = [actions.KeyDown(key=name) for name in names]
    return [*downs, actions.Wait(seconds=seconds), *(actions.KeyUp(key=name) for name in reversed(names))]


def translated(sent: object, translate: Callable[[], Sequence[Action]]) -> Sequence[Action | Invalid]:
    """Whatever is wrong with a model's call becomes an error for the model."""
    try:
        if len(made := translate()) > MAX_ACTIONS:
            raise ActionError(f"one call may make at most {MAX_ACTIONS:,} actions")
        return made
    except ActionError as error:
        reason = str(error)
    except ValidationError as error:
        reason = field_problems(error)
    except KeyError as error:
        reason = f"{error} is required"
    except (MemoryError, RecursionError):  # Python's own parser raises the first.
        reason = "the arguments are nested too deeply"
    except (SyntaxError, TypeError, ValueError, AttributeError, OverflowError) as error:
        reason = f"the arguments do not fit this action: {error}"
    return [Invalid((sent if isinstance(sent, str) else json.dumps(sent))[:2000], reason)]
