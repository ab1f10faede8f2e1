"""The actions of OpenAI's computer tool, which Cua's trajectories use too."""

from typing import Any

from wgym_desktop.agents.providers.action_builder import ActionBuilder, notches, press
from wgym_desktop.model.actions import Action, Screenshot, Type, Wait
from wgym_desktop.model.errors import ActionError


def translate(action: dict[str, Any], builder: ActionBuilder) -> list[Action]:
    point, held = [action.get("x"), action.get("y")], action.get("keys")
    match action["type"]:
        case "click":
            button = action.get("button") or "left"
            return builder.click(point, "middle" if button == "wheel" else button, held=held)
        case "double_click":
            return builder.click(point, count=2, held=held)
        case "move":
            return builder.move(point, held)
        case "drag":
            return builder.drag([[step["x"], step["y"]] for step in action["path"]], held=held)
        case "scroll":
            return builder.scroll(
                point, notches(action.get("scroll_x", 0)), notches(action.get("scroll_y", 0)), held
            )
        case "keypress":
            return press(action["keys"])
        case "type":
            return [Type(text=action["text"])]
        case "wait":
            return [Wait(seconds=2)]
        case "screenshot":
            return [Screenshot()]
    raise ActionError(f"there is no action {action['type']!r}")
