"""Qwen's vision models: one function, `computer_use`, called in JSON or, from Qwen3.5, in tags."""

import ast
import json
import re

from wgym_desktop.agents.providers.action_builder import NAMED_CLICKS, ActionBuilder, notches, press, unquoted
from wgym_desktop.agents.providers.base import BASE_PROMPT
from wgym_desktop.agents.providers.chat import ChatAgent
from wgym_desktop.agents.providers.pictures import Json
from wgym_desktop.agents.providers.tagged import parse_tagged
from wgym_desktop.agents.providers.viewport import Viewport, fit, snap
from wgym_desktop.model.actions import Action, Done, Infeasible, Type, Wait
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.geometry import Screen

_ACTIONS = [
    "key",
    "type",
    "mouse_move",
    *NAMED_CLICKS,
    "left_click_drag",
    "scroll",
    "hscroll",
    "wait",
    "terminate",
    "answer",
]
_PARAMETERS = {
    "action": {"type": "string", "enum": _ACTIONS, "description": "A drag starts where the pointer is."},
    "coordinate": {"type": "array", "description": "[x, y], for the mouse."},
    "keys": {"type": "array", "description": "For key: the keys of one chord."},
    "text": {"type": "string", "description": "For type and answer; for a click or scroll, a key to hold."},
    "pixels": {"type": "number", "description": "Wheel notches. Positive is up, or right for hscroll."},
    "time": {"type": "number", "description": "For wait, in seconds."},
    "status": {"type": "string", "enum": ["success", "failure"], "description": "For terminate."},
}
_JSON_CALL = '{"name": "computer_use", "arguments": {"action": "left_click", "coordinate": [10, 20]}}'
_TAGGED_CALL = (
    "<function=computer_use>\n<parameter=action>\nleft_click\n</parameter>\n"
    "<parameter=coordinate>\n[10, 20]\n</parameter>\n</function>"
)
_MOST_NOTCHES = 50


class Adapter(ChatAgent):
    key_variable = "DASHSCOPE_API_KEY"

    def viewport(self, screen: Screen, largest: Screen) -> Viewport:
        largest = fit(largest, self.largest_picture)
        by_name = "pixels" if re.search(r"(?i)qwen-?2", self.model) else "grid"
        if (self.settings.coordinates or by_name) == "pixels":
            return Viewport(screen, snap(largest, 28))
        return Viewport(screen, snap(largest, 32), grid=999)

    @property
    def prompt(self) -> str:
        size = "1000x1000" if self.view.grid else self.view.sent
        function = {
            "name": "computer_use",
            "description": f"Mouse and keyboard. The screen's resolution is {size}.",
            "parameters": {"type": "object", "properties": _PARAMETERS, "required": ["action"]},
        }
        tagged = re.search(r"(?i)qwen-?(3[._][5-9](?!\d*b)|[4-9])", self.model)
        tools = json.dumps({"type": "function", "function": function})
        return (
            f"{BASE_PROMPT}\n\n# Tools\n\n<tools>\n{tools}\n</tools>"
            "\n\nAt each step write `Action:` and what you will do, on one line, then one call:"
            f"\n<tool_call>\n{_TAGGED_CALL if tagged else _JSON_CALL}\n</tool_call>"
        )

    def reply_text(self, message: Json) -> str:
        """A server with a tool parser moves the calls out of the text, so they are put back."""
        moved = [call["function"]["arguments"] for call in message.get("tool_calls") or []]
        return super().reply_text(message) + "".join(
            f'\n<tool_call>\n{{"name": "computer_use", "arguments": {arguments}}}\n</tool_call>'
            for arguments in moved
        )

    def split(self, text: str) -> tuple[str, str | None]:
        prose, found, calls = text.partition("<tool_call>")
        return prose.removeprefix("Action:"), calls if found else None

    def translate(self, code: str, builder: ActionBuilder) -> list[Action]:
        bodies = [piece.partition("</tool_call>")[0].strip() for piece in code.split("<tool_call>")]
        return [
            action for body in bodies for given in _arguments(body) for action in _translate(given, builder)
        ]


def _arguments(body: str) -> list[Json]:
    if body.startswith("{"):
        return [json.loads(body, strict=False)["arguments"]]
    return [
        {
            key: ast.literal_eval(value.strip()) if _is_literal(key, value) else value
            for key, value in given.items()
        }
        for _, given in parse_tagged(body)
    ]


def _is_literal(key: str, value: str) -> bool:
    return key in ("coordinate", "pixels", "time") or (key == "keys" and value.startswith(('["', "['")))


def _translate(given: Json, builder: ActionBuilder) -> list[Action]:
    name, point, text = given["action"], given.get("coordinate"), given.get("text")
    match name:
        case _ if name in NAMED_CLICKS:
            return builder.click(point, *NAMED_CLICKS[name], held=text)
        case "mouse_move":
            return builder.move(given["coordinate"])
        case "left_click_drag":
            return builder.drag([None, given["coordinate"]])
        case "scroll" | "hscroll":
            # The models write both -5 and -500, and nobody means 500 notches.
            pixels = unquoted(given["pixels"])
            amount = notches(pixels) if abs(pixels) > _MOST_NOTCHES else round(pixels)
            dx, dy = (0, -amount) if name == "scroll" else (amount, 0)
            return builder.scroll(point, dx, dy, text)
        case "key":
            return press(given["keys"])
        case "type":
            return [Type(text=given["text"])]
        case "wait":
            return [Wait(seconds=given.get("time", 1))]
        case "answer":
            return [Done(answer=text)]
        case "terminate":
            return [Done() if given["status"] == "success" else Infeasible()]
    raise ActionError(f"there is no action {name!r}")
