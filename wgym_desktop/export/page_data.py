"""All that a page says of a run. Its script only shows this, and decides nothing."""

import dataclasses
from typing import Any

from wgym_desktop.diagnosis import timeline, words
from wgym_desktop.diagnosis.agent_changes import change_lines
from wgym_desktop.diagnosis.comparison import compare
from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.diagnosis.repairs import repairs
from wgym_desktop.export.page_pictures import DifferenceMask, Picture, Stored, Thumbnail
from wgym_desktop.export.page_trace import page_trace
from wgym_desktop.model import marks
from wgym_desktop.model.events import PERSON, PRELUDE, Guided, Note, Step, StoredFrame
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.hit import spot
from wgym_desktop.model.overlay import Overlay, overlay_for
from wgym_desktop.runs.run import Run

Data = dict[str, Any]

_CANVAS_WIDTH = 860
"""The overlay is laid out for a picture this wide, and scales with it."""
_LOG_BYTES = 64 * 2**10


class PictureIndex:
    """Numbers each picture as it is first mentioned."""

    def __init__(self) -> None:
        self.pictures: list[Picture] = []
        self._numbers: dict[object, int] = {}

    def layers(self, run: Run, frame: StoredFrame) -> list[tuple[int, int, int]]:
        """Each is a picture, and where its corner goes."""
        base = (self._number(frame.base, Stored(run, StoredFrame(base=frame.base))), 0, 0)
        return [base, (self._number(frame, Stored(run, frame)), *frame.at)] if frame.patch else [base]

    def mask(self, run: Run, step: Step, before: StoredFrame) -> int:
        return self._number((before, step.frame) if before != step.frame else None, DifferenceMask(run, step))

    def thumbnail(self, run: Run, blob: str) -> int:
        return self._number(("small", blob), Thumbnail(run, blob))

    def _number(self, key: object, picture: Picture) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.pictures)
            self.pictures.append(picture)
        return self._numbers[key]


def run_data(run: Run, index: PictureIndex, *, first_step: int = 0, trace: bool = True) -> Data:
    header, verdict, history = run.header, run.verdict, History(run)
    findings = explain(run) if verdict else []
    cause = root_cause(run, findings)
    guide = [part.text for guided in run.all(Guided) for part in guided.parts if part.text]
    cards = [each for each in findings if each.label != "error_propagation"] + (
        repairs(run) if verdict else []
    )
    return {
        "title": header.title,
        "agent": header.agent,
        "about": [header.task, header.agent, f"seed {header.seed}", f"level {header.level}"],
        "status": _status(run),
        "verdict": next(words.outcome_lines(run)) if verdict else None,
        "instruction": "\n\n".join([run.with_follow_ups(header.instruction), *guide]),
        "screen": header.screen,
        "canvas": _canvas(header.screen),
        "ended": run.ended and run.ended.summary,
        "outcome": list(words.outcome_lines(run)),
        "cards": [_card(each, each is cause) for each in cards],
        "cause": cause and {"step": cause.key_step, "stage": cause.stage},
        "opening": {
            "step": timeline.key_step(run, cause),
            "moment": "before" if timeline.opens_before(run, cause) else "after",
        },
        "fork": header.origin and header.origin.step,
        "lanes": [
            {"name": name, "spans": spans, "leadUp": timeline.lead_up(cause, name, spans)}
            for name, spans in timeline.lanes(run, history).items()
        ],
        "loops": [(loop.first, loop.last) for loop in loops(run.steps)],
        "boards": _boards(run, history),
        "steps": [_step(run, step, index, trace) for step in run.steps[first_step:]],
        "log": words.log_text(run.app_log()[-_LOG_BYTES:]),
    }


def comparison_data(one: Run, other: Run, *, trace: bool) -> Data:
    comparison = compare(one, other)
    rows = [
        dict(zip(("stage", "cells", "steps"), row, strict=True)) for row in words.comparison_table(comparison)
    ]
    agents = list(change_lines([each for each in comparison.agents if trace or "prompt" not in each.name]))
    return {
        "agents": agents,
        "summary": comparison.summary,
        "parting": comparison.parting.model_dump(),
        "rows": rows,
    }


def overlay_data(overlay: Overlay, screen: Screen) -> Data:
    """The pointer's `way` is where it is as the action plays, from where it comes to rest."""
    area = (0, 0, *_canvas(screen))
    place = marks.placing(screen, area)
    resting = marks.pointer(overlay, place)
    way = [marks.pointer(overlay, place, glide=0), resting]
    way += [marks.pointer(overlay, place, drag=part / 8) for part in range(1, 9) if overlay.arrow]
    x, y = resting.points[0]
    return {
        "marks": list(map(dataclasses.asdict, marks.marks(overlay, place, area))),
        "pointer": dataclasses.asdict(resting),
        "way": [(each.points[0][0] - x, each.points[0][1] - y) for each in way],
    }


def _canvas(screen: Screen) -> tuple[float, float]:
    return _CANVAS_WIDTH, _CANVAS_WIDTH * screen.height / max(1, screen.width)


def _status(run: Run) -> str:
    if not run.steps:
        return ""
    last = run.steps[-1]
    facts = [f"step {last.index}", words.clock(last.at + last.seconds)]
    return " · ".join([*facts, *([run.usage.summary] if run.usage else [])])


def _card(finding: Finding, is_root: bool) -> Data:
    return {"root": is_root, "step": finding.key_step, "lines": list(words.finding_lines(finding, is_root))}


def _boards(run: Run, history: History) -> list[Data]:
    """Each stands from its step until the next one's."""
    header, last = run.header, len(run.steps) - 1
    boards = []
    for step in sorted({0, *(step for changes in history.changes.values() for step, _ in changes)}):
        standings = history.standings(step, known=last)
        lines = words.board_lines(header.stages, header.guards, history.at(step), standings)
        boards.append({"step": step, "saved": False, "lines": list(lines)})
    if verdict := run.verdict:
        results = {each.name: each for each in (*verdict.stages, *verdict.guards)}
        statuses = {name: result.status for name, result in results.items()}
        lines = words.board_lines(header.stages, header.guards, results, statuses)
        boards.append({"step": last if history.changes else 0, "saved": True, "lines": list(lines)})
    return boards


def _step(run: Run, step: Step, index: PictureIndex, trace: bool) -> Data:
    previous = run.steps[max(0, step.index - 1)]
    before = step.before or previous.frame
    overlay = step.action and overlay_for(step.action, previous.pointer, run.marks_of(step) if trace else ())
    noted = "person" * (step.actor == PERSON or any(note.step == step.index for note in run.all(Note)))
    return {
        "title": words.step_title(step),
        "summary": step.summary,
        "reasoning": words.step_reasoning(run, step),
        "facts": list(words.step_facts(run, step)),
        "spot": spot(step.action, step.hit, run.header.screen),
        "tone": "bad" if step.error else "warn" if not step.settled else noted,
        "track": "warn" if step.error else noted or "prelude" * (step.actor == PRELUDE),
        "before": index.layers(run, before),
        "after": index.layers(run, step.frame),
        "mask": index.mask(run, step, before),
        "overlay": overlay and overlay_data(overlay, run.header.screen),
        "afterwards": overlay and overlay_data(overlay.afterwards, run.header.screen),
        "trace": page_trace(run, step, lambda blob: index.thumbnail(run, blob)) if trace else [],
    }
