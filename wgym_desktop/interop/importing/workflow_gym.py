"""The rollouts of Workflow-GYM's showcase: ID/manifest.json. Each picture is from before its action."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from wgym_desktop.agents.providers.action_builder import ActionBuilder, press
from wgym_desktop.interop.importing.foreign import (
    Call,
    ForeignRun,
    Reply,
    begins_with,
    kept_as_text,
    picture_in,
    read_json,
)
from wgym_desktop.interop.osworld.actions import from_osworld
from wgym_desktop.model.actions import Action, Done, Type, Wait
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.events import UNKNOWN_ACTION

_CLICKS = {"click": ("left", 1), "left_double": ("left", 2), "right_click": ("right", 1)}


def matches(file: Path) -> bool:
    return file.name == "manifest.json" and begins_with(file, '"action_type"')


def read(file: Path) -> ForeignRun:
    manifest, replies = read_json(file), []
    pictures = [picture_in(file.parent, PurePosixPath(each["image"]).name) for each in manifest["steps"]]
    for step, picture in zip(manifest["steps"], [*pictures[1:], None], strict=False):
        kind, value = step["action_type"], step.get("action_value_1")
        translate = kept_as_text({kind: value}, functools.partial(_translate, kind, value))
        if kind == "unknown" and isinstance(value, str):
            translate = functools.partial(from_osworld, value)
        replies.append(Reply(step.get("thought") or "", [Call(translate, picture)]))
    task, _, agent = re.sub(r"-sample-\d+$", "", manifest["id"]).partition("-")
    return ForeignRun(
        task=task,
        agent=agent,
        replies=replies,
        instruction=manifest.get("query") or "",
        opening=next(iter(pictures), None),
        grid=1000 if "doubao" in agent else None,
    )


def _translate(kind: str, value: Any, hands: ActionBuilder) -> Sequence[Action]:
    match kind, value:
        case _ if kind in _CLICKS:
            return hands.click(value, *_CLICKS[kind])
        case "move", _:
            return hands.move(value)
        case ("hotkey", [str(keys)]) | ("press", str(keys)):
            return press(keys.split())
        case "type", str(text):
            return [Type(text=text)]
        case "scroll", int(notches):
            return hands.scroll(None, dy=-notches)
        case "scroll", {"direction": direction, "point": point}:
            return hands.scroll_towards(_point(point), direction, 1)
        case "drag", {"start_point": start, "end_point": end}:
            return hands.drag([_point(start), _point(end)])
        case "wait", _:
            return [Wait(seconds=0)]
        case "finished", dict():
            return [Done(answer=value.get("content") or None)]
    raise ActionError(UNKNOWN_ACTION)


def _point(text: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", text)))
