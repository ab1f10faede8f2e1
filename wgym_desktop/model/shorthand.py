"""Actions as people write them: a JSON object, or shorthand such as `click 766 684`."""

import contextlib
import json
import re
from collections.abc import Sequence
from typing import Any, get_args

from wgym_desktop.model.actions import Action, Button, parse_action, points
from wgym_desktop.model.errors import ActionError, unknown
from wgym_desktop.model.printed_actions import as_shorthand, is_printed

MAX_LINE = 2_000_000
"""In characters. The longest text fits, even with every character escaped."""

USAGE = {
    "click": "X Y [BUTTON] [MODIFIER...]",
    "double_click": "X Y",
    "triple_click": "X Y",
    "right_click": "X Y",
    "middle_click": "X Y",
    "move": "X Y",
    "drag": "X Y X Y [X Y...]",
    "scroll": "X Y [DX] DY",
    "mouse_down": "[BUTTON]",
    "mouse_up": "[BUTTON]",
    "type": "TEXT",
    "key": "CHORD",
    "key_down": "KEY",
    "key_up": "KEY",
    "wait": "[SECONDS]",
    "screenshot": "",
    "zoom": "LEFT TOP RIGHT BOTTOM",
    "done": "[ANSWER]",
    "infeasible": "[REASON]",
}
TEXT_VERBS = ("type", "done", "infeasible")
"""All that follows one of these is its text."""

_CLICKS: dict[str, dict[str, object]] = {
    "click": {},
    "double_click": {"count": 2},
    "triple_click": {"count": 3},
    "right_click": {"button": "right"},
    "middle_click": {"button": "middle"},
}
_FREE_TEXT = {
    "type": "text",
    "key": "keys",
    "key_down": "key",
    "key_up": "key",
    "wait": "seconds",
    "done": "answer",
    "infeasible": "reason",
}
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\"}


def parse_line(line: str) -> Action:
    if len(line) > MAX_LINE:
        raise ActionError(f"the action is longer than {MAX_LINE:,} characters")
    line = line.lstrip()
    if line.startswith(("```", "//")):
        raise ActionError("not an action; remove it, or make it a comment with #")
    if line.rstrip() in ("{", "["):
        raise ActionError("each action is one JSON object on one line, with no list around them")
    if line.startswith(("{", "[")):
        try:
            return parse_action(json.loads(line))
        except (ValueError, RecursionError) as error:
            reason = (
                f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            )
            raise ActionError(f"not valid JSON: {reason}") from None
    line = as_shorthand(line)
    verb, rest = _split_verb(line)
    if verb not in USAGE:
        raise ActionError(unknown("action", line[: len(verb)], USAGE))
    rest = re.sub(r"\\[nt\\]", lambda escape: _ESCAPES[escape[0]], rest) if verb == "type" else rest.strip()
    if verb == "wait":
        rest = re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", rest)
    if verb in _FREE_TEXT:
        return parse_action({"type": verb} | ({_FREE_TEXT[verb]: rest} if rest else {}))
    return parse_action(_pointing(verb, rest.replace(",", " ").split()))


def to_line(action: Action) -> str:
    """Shorthand that reads back as the same action, or else JSON."""
    fields = action.model_dump(exclude_defaults=True)
    verb = next(
        (name for name, given in _CLICKS.items() if given and given.items() <= fields.items()), action.type
    )
    words = [verb, *(number for point in points(action) for number in point)]
    words += [fields.get("dx", 0), fields.get("dy", 0)] * (verb == "scroll") + [*fields.get("region", ())]
    words += [fields.get("button")] * (verb == action.type) + [*fields.get("modifiers", ())]
    text = fields.get(_FREE_TEXT.get(verb, ""))
    if verb == "type":
        text = action.model_dump()["text"].translate({ord(plain): code for code, plain in _ESCAPES.items()})
    line = " ".join(str(word) for word in [*words, text] if word is not None)
    with contextlib.suppress(ActionError):
        if line.isprintable() and parse_line(line) == action:
            return line
    return json.dumps({"type": action.type, **fields})


def parse_arguments(arguments: Sequence[str]) -> list[Action]:
    """Each argument is a whole action, or a word of one: `click 5 9 'type hi' key enter`."""
    lines: list[str] = []
    for argument in arguments:
        last = as_shorthand(lines[-1]) if lines else ""
        wants_text = last.replace("-", "_") in _FREE_TEXT.keys() - {"wait"}
        # Among words to type, "press" and "hold" are only words.
        in_text = _split_verb(last)[0] in TEXT_VERBS and not last.endswith(("\\n", "\\t"))
        starts_action = argument.lstrip().startswith("{") or _split_verb(argument)[0] in USAGE
        starts_action |= is_printed(argument) and not in_text
        if not lines or lines[-1].lstrip().startswith("{") or (starts_action and not wants_text):
            lines.append(argument)
        elif argument.startswith("--") and not wants_text:
            raise ActionError(f"there is no option {argument}")
        else:
            lines[-1] += f" {argument}"
    return [parse_line(line) for line in lines]


def _split_verb(line: str) -> tuple[str, str]:
    verb, *rest = re.split(r"\s", line, maxsplit=1)
    return verb.lower().replace("-", "_"), "".join(rest)


def _pointing(verb: str, words: list[str]) -> dict[str, Any]:
    numbers = [int(word) for word in words if re.fullmatch(r"[-+]?\d{1,9}", word)]
    names = words[len(numbers) :]
    usage = ActionError(f"write it as: {verb} {USAGE[verb]}".rstrip())
    if not all(name[0].isalpha() for name in names):
        raise usage
    fields: dict[str, Any] = {"type": "click", **_CLICKS[verb]} if verb in _CLICKS else {"type": verb}
    for name in names:
        if name in get_args(Button):
            fields["button"] = name
        else:
            fields.setdefault("modifiers", []).extend(name.split("+"))
    match fields["type"], numbers:
        case "click" | "move", [x, y]:
            return fields | {"x": x, "y": y}
        case "scroll", [x, y, dy]:
            return fields | {"x": x, "y": y, "dy": dy}
        case "scroll", [x, y, dx, dy]:
            return fields | {"x": x, "y": y, "dx": dx, "dy": dy}
        case "drag", [_, _, _, _, *more] if len(more) % 2 == 0:
            return fields | {"path": list(zip(numbers[::2], numbers[1::2], strict=True))}
        case "zoom", [_, _, _, _]:
            return fields | {"region": numbers}
        case "mouse_down" | "mouse_up" | "screenshot", []:
            return fields
    raise usage
