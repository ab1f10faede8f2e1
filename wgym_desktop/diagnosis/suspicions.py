"""What a long stall suggests. No check establishes either, so each is marked as suspected."""

import itertools
from collections.abc import Sequence

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.loops import Loop
from wgym_desktop.model.events import Step
from wgym_desktop.runs.run import Run

STALL_STEPS = 30
"""A built-in oracle goes up to 27 steps with no change in any stage's result."""

_SEARCHES = 4
_OPENED_SHARE = 0.015
"""Of the screen. A step that changes more has opened or closed something."""


def suspicions(run: Run, history: History, loops: Sequence[Loop]) -> list[Finding]:
    if not (run.header.live and history.changes):
        return []  # Progress shows only at each save.
    looped = {index for loop in loops for index in range(loop.first, loop.last + 1)}
    marks = sorted({0, *(step for step, _ in history.progress), len(run.steps)})
    findings = []
    for start, end in itertools.pairwise(marks):
        stall = [step for step in run.steps[start + 1 : end] if step.index not in looped]
        if len(stall) < STALL_STEPS:
            continue
        searches = _searches(stall, run.header.screen.width * run.header.screen.height)
        edits = len({step.state for step in stall}) - 1
        found = {"stage": history.first_unfinished(start), "since": start + 1, "step": end - 1}
        none = f"No stage moved for {len(stall)} steps"
        if searches >= _SEARCHES or not edits:
            evidence = f"{none}. The agent opened something and backed out of it {searches} times."
            found |= {"label": "software_knowledge", "evidence": evidence}
        else:
            found |= {
                "label": "objective_drift",
                "evidence": f"{none}, though {edits} of them changed the work.",
            }
        findings.append(Finding.model_validate(found | {"suspected": "a stall"}))
    return findings


def _searches(stall: Sequence[Step], screen_pixels: int) -> int:
    """How often a large change brought back a screen that had been seen before."""
    seen: set[object] = set()
    returns = 0
    for step in stall:
        returns += step.changed > _OPENED_SHARE * screen_pixels and step.frame in seen
        seen.add(step.frame)
    return returns
