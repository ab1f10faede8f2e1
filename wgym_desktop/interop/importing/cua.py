"""Cua's trajectories: metadata.json, and numbered files in turn_000 and so on."""

import functools
from pathlib import Path

from wgym_desktop.agents.providers.openai_actions import translate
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
from wgym_desktop.model.events import Usage


def matches(file: Path) -> bool:
    return file.name == "metadata.json" and begins_with(file, '"trajectory_id"')


def read(file: Path) -> ForeignRun:
    folder, given = file.parent, read_json(file).get("kwargs") or {}
    messages = given.get("messages") or []
    asked = (
        [messages]
        if isinstance(messages, str)
        else [each.get("content") for each in messages if each.get("role") == "user"]
    )
    run = ForeignRun(
        folder.name, given.get("model") or "", [], "\n\n".join(filter(None, map(text_in, asked)))
    )
    picture = None
    for path in sorted(folder.glob("turn_*/[0-9]*_*.*"), key=lambda each: int(each.name.partition("_")[0])):
        match path.name.partition("_")[2]:
            case "screenshot_action.png":
                pass  # It has a crosshair drawn on it.
            case name if name.endswith(".png"):
                picture = picture_in(folder, str(path))
                run.opening = run.opening if run.replies else picture
            case "agent_response.json":
                response, picture = read_json(path)["response"], None
                output, used = response.get("output") or [], response.get("usage") or {}
                said = (text_in(each.get("summary") or each.get("content")) for each in output)
                tokens = {"input": "prompt_tokens", "output": "completion_tokens"}
                counts = {
                    name: used.get(f"{name}_tokens") or used.get(other) or 0 for name, other in tokens.items()
                }
                usage = Usage(**counts, cost=used.get("response_cost")) if used else None
                run.replies.append(reply := Reply("\n".join(filter(None, said)), usage=usage))
                is_last = not any(each.get("type", "").endswith("_call") for each in output)
                run.answer = reply.reasoning if is_last else None
            case "computer_call_result.json":
                action = read_json(path)["item"]["action"]
                run.replies[-1].calls.append(
                    Call(kept_as_text(action, functools.partial(translate, action)), picture)
                )
                picture = None
    return run
