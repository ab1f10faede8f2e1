"""A trajectory in ATIF. Its tools are its own, so only calls that are named as our actions are read."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wgym_desktop.agents.providers.action_builder import ActionBuilder
from wgym_desktop.interop.atif.trajectory import BY_A_PERSON, FAILED
from wgym_desktop.interop.importing.foreign import (
    Call,
    ForeignRun,
    Reply,
    begins_with,
    kept_as_text,
    picture_in,
    read_json,
    text_in,
)
from wgym_desktop.model.actions import Action, Invalid, parse_action
from wgym_desktop.model.events import Usage
from wgym_desktop.model.shorthand import parse_line

Json = dict[str, Any]


def matches(file: Path) -> bool:
    return file.suffix.lower() == ".json" and begins_with(file, '"ATIF-v')


def read(file: Path) -> ForeignRun:
    trajectory = read_json(file)
    extra, agent = trajectory.get("extra") or {}, trajectory["agent"]
    run = ForeignRun(str(extra.get("task") or file.stem), agent.get("model_name") or agent["name"], [])
    run.score = float(extra["passed"]) if isinstance(extra.get("passed"), bool) else None
    for step in trajectory["steps"]:
        said, picture = text_in(step.get("message")), _picture(file, step.get("message"))
        if step["source"] == "agent":
            reasoning = "\n".join(filter(None, [step.get("reasoning_content"), said]))
            run.replies.append(Reply(reasoning, list(_calls(file, step)), _usage(step.get("metrics"))))
        elif step["source"] == "user" and said.startswith(BY_A_PERSON):
            line = said.removeprefix(BY_A_PERSON)
            call = Call(kept_as_text(line, functools.partial(_printed, line)), picture)
            run.replies.append(Reply("", [call], is_a_persons=True))
        elif step["source"] == "user" and not run.replies:
            run.instruction = "\n\n".join(filter(None, [run.instruction, said]))
            run.opening = picture or run.opening
    return run


def _calls(file: Path, step: Json) -> Iterator[Call]:
    results = (step.get("observation") or {}).get("results") or []
    for call in step.get("tool_calls") or []:
        result: Json = next(
            (each for each in results if each.get("source_call_id") == call["tool_call_id"]), {}
        )
        _, _, error = text_in(result.get("content")).partition(FAILED)
        sent = (call.get("arguments") or {}) | {"type": call["function_name"]}
        # A zoom's picture is not of the whole screen.
        picture = None if sent["type"] == "zoom" else _picture(file, result.get("content"))
        yield Call(kept_as_text(sent, functools.partial(_named, sent)), picture, error or None)
    for result in (each for each in results if not each.get("source_call_id")):
        if (text := (result.get("extra") or {}).get("sent")) is not None:
            invalid = Invalid(text, text_in(result.get("content")).removeprefix(FAILED))
            yield Call(lambda _, invalid=invalid: [invalid], _picture(file, result.get("content")))  # type: ignore[misc]


def _named(sent: Json, hands: ActionBuilder) -> Sequence[Action]:
    return [parse_action(sent)]


def _printed(line: str, hands: ActionBuilder) -> Sequence[Action]:
    return [parse_line(line)]


def _picture(file: Path, content: object) -> Path | None:
    images = [each for each in content if each.get("type") == "image"] if isinstance(content, list) else []
    return picture_in(file.parent, images[-1]["source"].get("path")) if images else None


def _usage(metrics: Json | None) -> Usage | None:
    if not metrics:
        return None
    sent, cached, got = (metrics.get(f"{name}_tokens") or 0 for name in ("prompt", "cached", "completion"))
    return Usage(input=max(0, sent - cached), cache_read=cached, output=got, cost=metrics.get("cost_usd"))
