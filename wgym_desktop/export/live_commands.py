"""What the live page can ask of an episode."""

import json
from collections.abc import Callable

from wgym_desktop.model.actions import parse_action
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.gestures import Input
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.session.protocol import Hint, PersonInput, Press, Reject, Replace, Steering

Command = Callable[[str], list[Steering]]
"""Given the request's body."""


def _inputs(body: str) -> list[Steering]:
    actions = list(map(parse_action, json.loads(body)))
    if len(inputs := [each for each in actions if isinstance(each, Input)]) != len(actions):
        raise InputError("only the mouse and the keyboard can be sent")
    return list(map(PersonInput, inputs))


CONTROLS: dict[str, Command] = {
    "/pause": lambda _: [Press("pause")],
    "/resume": lambda _: [Press("resume")],
    "/step": lambda _: [Press("step")],
    "/stop": lambda _: [Press("stop")],
}
HELP: dict[str, Command] = {
    "/hint": lambda text: [Hint(text)],
    "/perform": lambda line: [Replace(parse_line(line))],
    "/reject": lambda reason: [Reject(reason)],
    "/take_over": lambda _: [Press("take_over")],
    "/hand_back": lambda _: [Press("hand_back")],
    "/input": _inputs,
}
"""These are refused on the user's own screen, and wherever the player could see the page."""
