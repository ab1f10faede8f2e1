"""What an agent can do. Each action is data, parsed and never executed."""

import json
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field, ValidationError

from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import ActionError, field_problems, unknown
from wgym_desktop.model.geometry import Box, Point
from wgym_desktop.model.keys import split_chord

MAX_TEXT = 100_000
MAX_WAIT = 300

Button = Literal["left", "middle", "right", "back", "forward"]


def _joined(keys: object) -> object:
    return "+".join(map(str, keys)) if isinstance(keys, list) else keys


def _listed(modifiers: object) -> object:
    return modifiers.split("+") if isinstance(modifiers, str) else modifiers


class MouseAction(Spec):
    button: Button = "left"
    modifiers: Annotated[tuple[str, ...], BeforeValidator(_listed), Field(max_length=8)] = ()


class Click(MouseAction):
    type: Literal["click"] = "click"
    x: int
    y: int
    count: int = Field(default=1, ge=1, le=3)


class Move(MouseAction):
    type: Literal["move"] = "move"
    x: int
    y: int


class Drag(MouseAction):
    type: Literal["drag"] = "drag"
    path: tuple[Point, ...] = Field(min_length=2, max_length=1000)


class Scroll(MouseAction):
    """In notches, positive down and right."""

    type: Literal["scroll"] = "scroll"
    x: int
    y: int
    dx: int = Field(default=0, ge=-1000, le=1000)
    dy: int = Field(default=0, ge=-1000, le=1000)


class MouseDown(MouseAction):
    type: Literal["mouse_down"] = "mouse_down"


class MouseUp(MouseAction):
    type: Literal["mouse_up"] = "mouse_up"


class KeyDown(Spec):
    type: Literal["key_down"] = "key_down"
    key: str = Field(min_length=1, max_length=100)


class KeyUp(Spec):
    type: Literal["key_up"] = "key_up"
    key: str = Field(min_length=1, max_length=100)


class Type(Spec):
    type: Literal["type"] = "type"
    text: str = Field(max_length=MAX_TEXT)


class Key(Spec):
    """One chord, such as `ctrl+s`."""

    type: Literal["key"] = "key"
    keys: Annotated[str, Field(min_length=1, max_length=100), BeforeValidator(_joined)]


class Wait(Spec):
    type: Literal["wait"] = "wait"
    seconds: float = Field(default=1, ge=0, le=MAX_WAIT)


class Screenshot(Spec):
    type: Literal["screenshot"] = "screenshot"


class Zoom(Spec):
    type: Literal["zoom"] = "zoom"
    region: Box


class Done(Spec):
    type: Literal["done"] = "done"
    answer: str | None = Field(default=None, max_length=MAX_TEXT, coerce_numbers_to_str=True)


class Infeasible(Spec):
    type: Literal["infeasible"] = "infeasible"
    reason: str = Field(default="", max_length=MAX_TEXT)


Action = (
    Click | Move | Drag | Scroll | MouseDown | MouseUp
    | KeyDown | KeyUp | Type | Key
    | Wait | Screenshot | Zoom | Done | Infeasible
)  # fmt: skip

ACTION_TYPES: dict[str, type[Action]] = {kind.model_fields["type"].default: kind for kind in get_args(Action)}


@dataclass(frozen=True)
class Invalid:
    """What an agent sent in place of an action. It becomes a step that carries the error."""

    sent: str
    error: str


def parse_action(data: object) -> Action:
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise ActionError('an action is a JSON object with a "type", such as {"type":"click","x":10,"y":20}')
    kind = ACTION_TYPES.get(data["type"])
    if kind is None:
        raise ActionError(unknown("action type", data["type"], ACTION_TYPES))
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise ActionError(f"{data['type']}: {field_problems(error)}") from None


def points(action: Action) -> tuple[Point, ...]:
    """Where the action takes the pointer, in order."""
    match action:
        case Click() | Move() | Scroll():
            return ((action.x, action.y),)
        case Drag():
            return action.path
    return ()


def key_names(action: Action) -> tuple[str, ...]:
    """The keys that the action presses, holds or releases. Text names none."""
    match action:
        case Key():
            return tuple(split_chord(action.keys))
        case KeyDown() | KeyUp():
            return (action.key,)
        case MouseAction():
            return action.modifiers
    return ()


def describe(action: Action, *, whole: bool = False) -> str:
    """One line for a person. Text is cut at 60 characters, or at 2,000 if it is to be `whole`."""
    held = "".join(f"{name}+" for name in action.modifiers) if isinstance(action, MouseAction) else ""
    button = f"{action.button}-" if isinstance(action, MouseAction) and action.button != "left" else ""
    match action:
        case Click():
            times = {1: "", 2: "double-", 3: "triple-"}[action.count]
            return f"{held}{times}{button}click {action.x}, {action.y}"
        case Move():
            return f"{held}move to {action.x}, {action.y}"
        case Drag():
            (x0, y0), (x1, y1) = action.path[0], action.path[-1]
            return f"{held}{button}drag {x0}, {y0} → {x1}, {y1}"
        case Scroll():
            ways = [("down", action.dy), ("up", -action.dy), ("right", action.dx), ("left", -action.dx)]
            amount = "".join(f" {way} {notches}" for way, notches in ways if notches > 0)
            return f"{held}scroll{amount} at {action.x}, {action.y}"
        case MouseDown() | MouseUp():
            return f"{held}{button}{action.type.replace('_', ' ')}"
        case KeyDown():
            return f"hold {action.key}"
        case KeyUp():
            return f"release {action.key}"
        case Type():
            return f"type {_quoted(action.text, whole)}"
        case Key():
            return f"press {action.keys}"
        case Wait():
            return f"wait {action.seconds:g} s"
        case Screenshot():
            return "screenshot"
        case Zoom():
            return "zoom {}, {} to {}, {}".format(*action.region)
        case Done():
            return f"done {_quoted(action.answer, whole)}" if action.answer else "done"
        case Infeasible():
            return f"infeasible {_quoted(action.reason, whole)}"


def _quoted(text: str, whole: bool) -> str:
    most = 2000 if whole else 60
    return json.dumps(text if len(text) <= most else text[: most - 1] + "…", ensure_ascii=False)
