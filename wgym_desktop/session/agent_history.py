"""Giving an agent its past, when it goes on from a fork or a case, or is asked again."""

import json
from collections.abc import Sequence

import numpy as np
from PIL import Image
from pydantic import JsonValue

from wgym_desktop.agents.recap import shortened
from wgym_desktop.model.actions import Action, Screenshot, Zoom
from wgym_desktop.model.agent import ActionResult, Agent, Past, Reply, Turn
from wgym_desktop.model.events import PERSON, PRELUDE, TOLD, WGYM, Note, Round, Step
from wgym_desktop.model.frame import Frame, to_pixels
from wgym_desktop.model.guide import Part
from wgym_desktop.runs.run import Run

_MAX_RECAP = 60_000
_MAX_THOUGHT = 600
_BLANK = Image.new("RGB", (1, 1))


def resume(
    agent: Agent | None, run: Run, earlier: str, instruction: str, guide: Sequence[Part]
) -> tuple[list[ActionResult], list[str], str]:
    """The results and messages for its next turn, and a sentence on how it was given its past.

    `run` is the past, with this agent's name. `earlier` names the one that played it.
    """
    rounds = [each for each in run.all(Round) if each.actor not in (PRELUDE, WGYM)]
    same = _lineage(run.header.agent) == _lineage(earlier)
    restore = getattr(agent, "restore", None)
    if agent is None or (getattr(agent, "scripted", False) and not (same and restore)):
        return [], [], ""
    if not any(step.actor != PRELUDE for step in run.steps[1:]):
        return [], [], ""
    if same and rounds and restore and restore(_past(run, rounds, instruction, guide)):
        latest = [step for step in run.steps if step.round == rounds[-1].index]
        helped = [step.as_sent for step in latest if step.actor == PERSON]
        messages = [f"A person had a hand in it since, and did: {'; '.join(helped)}."] * bool(helped)
        since = run.events[run.events.index(rounds[-1]) :]
        messages += [each.text for each in since if isinstance(each, Note) and each.kind in TOLD]
        own = [step for step in latest if step.actor != PERSON or step.proposed]
        results = [_result(run, step) for step in own for _ in range(step.answers)]
        return results, messages, "The agent has its own history back."
    if same and run.header.agent.startswith("cmd:"):
        return [], [_recap(run)], "The program is started afresh, and is given the earlier rounds in `past`."
    why = "cannot restore its history as it was" if same else "is not the one that played so far"
    if same and not run.model and not getattr(agent, "scripted", False):
        why = "has no `restore` method"
    return [], [_recap(run)], f"The agent {why}, so it starts afresh from a recap."


def _lineage(name: str) -> str:
    """A Python agent is known by its own name, so that a copy of it in another file can take its place."""
    return f"py:{name.rpartition(':')[2]}" if name.startswith("py:") else name


def _past(run: Run, rounds: Sequence[Round], instruction: str, guide: Sequence[Part]) -> Past:
    width, height = run.header.screen
    blank = np.zeros((height, width), np.uint32)
    actions: dict[int, list[Action]] = {each.index: [] for each in rounds}
    for step in run.steps:
        if (action := step.proposed or (step.actor != PERSON and step.action)) and step.round in actions:
            actions[step.round] += step.sent_as or [action]

    def loaded(blob: str | None) -> JsonValue:
        return json.loads(run.blobs.read(blob)) if blob else None

    past = []
    for number, each in enumerate(rounds, start=1):
        heard = each.heard
        results = [
            ActionResult(
                result.error, result.pointer, _BLANK if result.picture else None, [_BLANK] * result.during
            )
            for result in (heard.results if heard else ())
        ]
        frame = Frame(blank, heard.pointer if heard else (0, 0), None, "", settled=True)
        turn = Turn(instruction, frame, number, results, heard.messages if heard else (), guide)
        images = [run.blobs.read(image) for image in each.images]
        request, response = loaded(each.request), loaded(each.response)
        reply = Reply(actions[each.index], each.reasoning, images=images, request=request, response=response)
        past.append((turn, reply))
    return past


def _result(run: Run, step: Step) -> ActionResult:
    picture = None
    if isinstance(step.action, Screenshot | Zoom) and not step.error:
        frame = Frame(to_pixels(run.frame(step)), step.pointer, None, step.window, step.settled)
        picture = frame.picture(step.action.region if isinstance(step.action, Zoom) else None)
    return ActionResult(step.error, step.pointer, picture, withheld=step.withheld)


def _recap(run: Run) -> str:
    lines, thought = [], ""
    for step in run.events:
        if isinstance(step, Note) and step.kind in TOLD:
            lines.append(f"The user said: {step.text}")
        if not (isinstance(step, Step) and step.index):
            continue
        round_ = run.round_of(step)
        if round_ and round_.reasoning not in ("", thought):
            thought = round_.reasoning
            lines.append(f"Note: {' '.join(thought.split())[:_MAX_THOUGHT]}")
        lines.append(f"{step.index}. {step.as_sent}" + (f" (failed: {step.error})" if step.error else ""))
    text = shortened("\n".join(lines), _MAX_RECAP)
    return f"The task is under way. What was done so far, in pixels of a {run.header.screen} screen:\n{text}"
