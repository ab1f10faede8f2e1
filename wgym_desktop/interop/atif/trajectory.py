"""A run as a trajectory in ATIF, with its pictures in a folder beside it."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wgym_desktop.common.secrets import redacted
from wgym_desktop.export.formats import Job
from wgym_desktop.model import events
from wgym_desktop.model.action_tools import action_tools
from wgym_desktop.model.actions import Zoom
from wgym_desktop.model.frame import enlarged, to_png
from wgym_desktop.model.geometry import Box
from wgym_desktop.model.guide import as_text
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.privacy import path_hider
from wgym_desktop.runs.run import Run

Json = dict[str, Any]

BY_A_PERSON, FAILED = "A person did this: ", "The action failed: "
_SAID_BY_A_PERSON = {"instruction": "{}", "hint": "{}", "answer": "{}", "approval": "Approved: {}"}


def write_into(job: Job, folder: Path) -> None:
    """A run may be a stranger's, so nothing in it is trusted as a path."""
    header = job.run.header
    task, identity = "-".join(re.split(r"[/\\]", header.task)[-2:]), header.id.encode(errors="replace")
    stem = re.sub(r"[^\w-]+", "-", task, flags=re.ASCII).strip("-")[:100]
    name = f"{stem}-seed{header.seed}-{hashlib.sha256(identity).hexdigest()[:12]}.json"
    _write(job.run, folder / name, "images")


def write_alone(job: Job, path: Path) -> None:
    _write(job.run, path, f"{path.stem}-images")


def _write(run: Run, path: Path, images: str) -> None:
    """`images` names a folder beside `path`. Trajectories can share one."""
    (path.parent / images).mkdir(exist_ok=True)
    steps = _Steps(run, path.parent, images).all()
    header, verdict, usage = run.header, run.verdict, run.usage
    played = {"task", "seed", "level", "stage", "app", "screen", "theme", "started"}
    trajectory = {
        "schema_version": "ATIF-v1.8",
        "session_id": header.id,
        "agent": {
            "name": header.agent,
            "version": header.wgym,
            "model_name": run.model,
            "tool_definitions": [
                {"type": "function", "function": dataclasses.asdict(tool)} for tool in action_tools()
            ],
        },
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, start=1)],
        "final_metrics": {
            "total_steps": len(steps),
            **{f"total_{name}": value for name, value in (_metrics(usage) if usage else {}).items()},
        },
        "extra": {
            **header.model_dump(mode="json", include=played),
            "passed": verdict and verdict.passed,
            "outcome": verdict and verdict.outcome,
            "stages": verdict and {each.name: each.status for each in verdict.stages},
            "ended": run.ended and run.ended.reason,
            "assisted": run.assisted,
            "left_out": run.left_out,
            "agent_hash": header.agent_hash,
        },
    }
    text = json.dumps(_cleaned(redacted(trajectory), path_hider([run])), indent=1, ensure_ascii=False)
    path.write_bytes(text.encode(errors="replace") + b"\n")


class _Steps:
    """ATIF's step is our round, and its tool call is our step."""

    def __init__(self, run: Run, folder: Path, images: str) -> None:
        self._run = run
        self._folder = folder
        self._images = images
        self._steps: list[Json] = []
        self._rounds: dict[int, Json] = {}

    def all(self) -> list[Json]:
        run = self._run
        # The agent never saw what was played before its turn.
        first = max((step.index for step in run.steps if step.actor == events.PRELUDE), default=0)
        opening = [self._image(step.frame) for step in run.steps[first : first + 1]]
        self._steps.append({"source": "user", "message": [*self._briefing(), *opening]})
        for event in run.events:
            match event:
                case events.Round() if event.actor != events.PRELUDE:
                    self._rounds[event.index] = self._add(self._reply(event))
                case events.Step() if event.index > first:
                    self._take(event)
                case events.Note() if event.kind in _SAID_BY_A_PERSON:
                    self._add({"source": "user", "message": _SAID_BY_A_PERSON[event.kind].format(event.text)})
        return self._steps

    def _add(self, step: Json) -> Json:
        self._steps.append(step)
        return step

    def _briefing(self) -> list[Json]:
        parts = [part for guided in self._run.all(events.Guided) for part in guided.parts]
        instruction = self._run.header.instruction
        if not any(part.frame for part in parts):
            return [_text(f"{instruction}\n\n{as_text([part.text or '' for part in parts])}".strip())]
        return [_text(instruction)] + [
            self._image(events.StoredFrame(base=part.frame)) if part.frame else _text(part.text or "")
            for part in parts
        ]

    def _reply(self, round_: events.Round) -> Json:
        run, origin = self._run, self._run.header.origin
        is_copied = origin and (not run.has_begun or round_.index <= run.steps[origin.step].round)
        return {
            "source": "agent",
            "message": round_.message,
            "reasoning_content": round_.reasoning or None,
            "reasoning_effort": run.header.model.get("effort"),
            "metrics": _metrics(round_.usage) if round_.usage and not is_copied else None,
            "is_copied_context": True if is_copied else None,
            "extra": {"round": round_.index, "seconds": round_.seconds, "stage": round_.stage or None},
        }

    def _take(self, step: events.Step) -> None:
        is_helper = step.actor == events.PERSON and self._run.header.agent != events.HUMAN
        region = step.action.region if isinstance(step.action, Zoom) and not step.error else None
        picture = self._image(step.frame, region)
        if is_helper and not step.proposed:
            self._add({"source": "user", "message": [_text(BY_A_PERSON + step.as_sent), picture]})
            return
        reply = None if step.actor == events.PERSON and not is_helper else self._rounds.get(step.round)
        reply = reply or self._add({"source": "agent", "message": ""})
        remarks = [f"A person changed this action to: {step.as_sent}"] * is_helper
        remarks += [f"{FAILED}{step.error}"] * (step.error is not None)
        result: Json = {
            "content": [*map(_text, remarks), picture],
            "extra": {"step": step.index, "window": step.window, "sent": step.sent},
        }
        if action := step.proposed or step.action:
            result["source_call_id"] = call = f"step-{step.index}"
            arguments = action.model_dump(mode="json", exclude_defaults=True, exclude={"type"})
            reply.setdefault("tool_calls", []).append(
                {"tool_call_id": call, "function_name": action.type, "arguments": arguments}
            )
        reply.setdefault("observation", {"results": []})["results"].append(result)

    def _image(self, frame: events.StoredFrame, region: Box | None = None) -> Json:
        """Named by its content, so a picture that comes again is stored once."""
        name = hashlib.sha256(repr((frame.base, frame.patch, frame.at, region)).encode()).hexdigest()[:24]
        path = f"{self._images}/{name}.png"
        if not (self._folder / path).exists():
            picture = load_frame(self._run.blobs, frame)
            (self._folder / path).write_bytes(to_png(enlarged(picture, region) if region else picture))
        return {"type": "image", "source": {"media_type": "image/png", "path": path}}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _metrics(usage: events.Usage) -> Json:
    return {
        "prompt_tokens": usage.all_input,
        "cached_tokens": usage.cache_read,
        "completion_tokens": usage.output,
        "cost_usd": usage.cost,
    }


def _cleaned(value: Any, hide: Callable[[str], str]) -> Any:
    """With no nulls, as Harbor writes it, and no path of this machine."""
    if isinstance(value, dict):
        return {key: _cleaned(each, hide) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_cleaned(each, hide) for each in value]
    return hide(value) if isinstance(value, str) else value
