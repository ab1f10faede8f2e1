"""pyautogui source text, as actions."""

from collections.abc import Callable
from typing import Any

from wgym_desktop.agents.providers.action_builder import ActionBuilder, press, unquoted
from wgym_desktop.agents.providers.calls import LiteralCall
from wgym_desktop.model.actions import Action, Screenshot, Type, Wait
from wgym_desktop.model.errors import ActionError, unknown

_BUTTONS = {"primary": "left", "secondary": "right", 1: "left", 2: "middle", 3: "right"}
_NUMBERS = ("x", "y", "xOffset", "yOffset", "clicks")
_TIMING = ("interval", "duration", "tween", "logScreenshot", "_pause")

# Each function's parameters, in pyautogui's order.
_PARAMETERS = {
    "click": "x y clicks interval button duration",
    "leftClick": "x y interval duration",
    "rightClick": "x y interval duration",
    "middleClick": "x y interval duration",
    "doubleClick": "x y interval button duration",
    "tripleClick": "x y interval button duration",
    "moveTo": "x y duration",
    "moveRel": "xOffset yOffset duration",
    "move": "xOffset yOffset duration",
    "dragTo": "x y duration tween button",
    "dragRel": "xOffset yOffset duration tween button",
    "drag": "xOffset yOffset duration tween button",
    "mouseDown": "x y button duration",
    "mouseUp": "x y button duration",
    "scroll": "clicks x y",
    "vscroll": "clicks x y",
    "hscroll": "clicks x y",
    "write": "message interval",
    "typewrite": "message interval",
    "press": "keys presses interval",
    "hotkey": "keys",
    "keyDown": "key",
    "keyUp": "key",
    "sleep": "seconds",
    "screenshot": "",
}


def translate(
    call: LiteralCall, builder: ActionBuilder, locate: Callable[[Any, Any], list[Any]] | None = None
) -> list[Action]:
    """`locate` turns x and y into a point of the picture, for a family that does not write its pixels."""
    name = "sleep" if call.name == "time.sleep" else call.name.removeprefix("pyautogui.")
    if name not in _PARAMETERS:
        raise ActionError(unknown("function", call.name, [f"pyautogui.{known}" for known in _PARAMETERS]))
    given = _bind(name, call)
    x, y = given.get("x"), given.get("y")
    if isinstance(x, list | tuple) and y is None:
        x, y = x
    point = None if x is None and y is None else locate(x, y) if locate else [x, y]
    if "xOffset" in _PARAMETERS[name]:
        here = builder.view.from_desktop(builder.pointer)
        offset = [given.get("xOffset") or 0, given.get("yOffset") or 0]
        point = [start + way for start, way in zip(here, locate(*offset) if locate else offset, strict=True)]
    button = given.get("button", "left")
    button = _BUTTONS.get(button, button)
    match name:
        case "click":
            return builder.click(point, button, given.get("clicks", 1))
        case "leftClick" | "rightClick" | "middleClick":
            return builder.click(point, name.removesuffix("Click"))
        case "doubleClick" | "tripleClick":
            return builder.click(point, button, 2 if name == "doubleClick" else 3)
        case "moveTo" | "moveRel" | "move":
            return builder.move(point)
        case "dragTo" | "dragRel" | "drag":
            return builder.drag([None, point], button)
        case "mouseDown" | "mouseUp":
            return builder.button(name == "mouseDown", point, button)
        case "scroll" | "vscroll":
            return builder.scroll(point, dy=-round(given["clicks"]))
        case "hscroll":
            return builder.scroll(point, dx=round(given["clicks"]))
        case "write" | "typewrite":
            text = given["message"]
            return [Type(text=text)] if isinstance(text, str) else _presses(text, 1)
        case "press":
            return _presses(given["keys"], given.get("presses", 1))
        case "hotkey":
            return press(given["keys"])
        case "keyDown":
            return builder.key_down(given["key"])
        case "keyUp":
            return builder.key_up(given["key"])
        case "sleep":
            return [Wait(seconds=given["seconds"])]
    return [Screenshot()]


def _bind(name: str, call: LiteralCall) -> dict[str, Any]:
    parameters, positional = _PARAMETERS[name].split(), call.positional
    if name == "hotkey" and len(positional) > 1:
        positional = [positional]
    unexpected = call.named.keys() - {*parameters, *_TIMING}
    if unexpected or len(positional) > len(parameters):
        raise ActionError(f"{call.name} takes {', '.join(parameters) or 'no arguments'}")
    given = dict(zip(parameters, positional, strict=False)) | call.named
    return {key: unquoted(value) if key in _NUMBERS else value for key, value in given.items()}


def _presses(keys: Any, times: Any) -> list[Action]:
    """To pyautogui, pressing `A` types a capital."""
    names = [keys] if isinstance(keys, str) else keys
    chords = [f"shift+{name}" if len(name) == 1 and name.isupper() else name for name in names]
    rounds = zip(*(press(chord, times) for chord in chords), strict=True)
    return [action for each in rounds for action in each]
