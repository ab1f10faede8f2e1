"""The actions as tools for a model to call: a name, a description and a JSON schema for each."""

from dataclasses import dataclass
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from wgym_desktop.model.actions import ACTION_TYPES

_DESCRIPTIONS = {
    "click": "Click at a pixel. A count of 2 is a double click. Modifiers are held keys, such as ctrl.",
    "move": "Move the pointer to a pixel, and wait for a tooltip.",
    "drag": "Press at the first [x, y] of the path, move through the rest, and release.",
    "scroll": "Turn the wheel over a pixel. dx and dy are in notches, positive right and down.",
    "mouse_down": "Press a button where the pointer is, and keep it down.",
    "mouse_up": "Release a button where the pointer is.",
    "key_down": "Press one key, and keep it down. It repeats only during a wait.",
    "key_up": "Release a key that is down.",
    "type": "Type text. A newline presses Enter, and a tab presses Tab.",
    "key": "Press a key or a chord, such as enter or ctrl+s.",
    "wait": "Wait for some seconds.",
    "screenshot": "Look at the screen.",
    "zoom": "Look closely at the region [left, top, right, bottom]. Points stay those of the whole screen.",
    "done": "End the task, once the work is saved. Give an answer if the task asks for one.",
    "infeasible": "End the task, saying why it cannot be done.",
}


@dataclass(frozen=True)
class ActionTool:
    name: str
    description: str
    parameters: dict[str, Any]


def action_tools() -> list[ActionTool]:
    tools = []
    for name, kind in ACTION_TYPES.items():
        schema = kind.model_json_schema(schema_generator=_PlainSchema)
        del schema["title"], schema["properties"]["type"]
        schema.pop("description", None)
        if modifiers := schema["properties"].get("modifiers"):
            modifiers["maxItems"] = modifiers.pop("maxLength")  # Behind a validator, pydantic misnames it.
        tools.append(ActionTool(name, _DESCRIPTIONS[name], schema))
    return tools


class _PlainSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        """Some clients refuse an array that has no `items`. Our tuples hold one type."""
        found = super().tuple_schema(schema)
        if places := found.pop("prefixItems", None):
            found["items"] = places[0]
        return found
