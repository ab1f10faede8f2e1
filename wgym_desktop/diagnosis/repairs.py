"""Mistakes that the agent put right itself. They are no cause of the outcome, and are listed apart."""

import itertools

from wgym_desktop.diagnosis import sentences
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.sources import Sources
from wgym_desktop.diagnosis.trail import Trail, differences
from wgym_desktop.runs.run import Run


def repairs(run: Run) -> list[Finding]:
    """Half-done work may read as wrong, so only what was mistyped, or undid finished work, counts."""
    history, stages = History(run, every_fact=True), {stage.name for stage in run.header.stages}
    trail, sources = Trail(run, history), Sources(run, history)
    found: dict[int, Finding] = {}
    for name, changes in history.changes.items():
        for (start, result), (end, _) in itertools.pairwise(changes):
            wrong = [each for each in differences(result)[:1] if start and each.status == "wrong"]
            if not wrong or trail.is_wrong(wrong[0], end):
                continue
            write = trail.write_of(wrong[0], end - 1)
            steps = range(trail.sound_before(write.began) + 1, write.step + 1)
            typed = sources.mistyping(write.difference, steps)
            if typed or history.standings(start)[name] == "wrong":
                step = run.steps[typed or write.step]
                said = f"{sentences.did(step)} {sentences.left(write.difference)}. Step {end} put it right."
                finding = Finding(
                    label="wrong_result" if name in stages else "side_damage",
                    stage=name,
                    step=step.index,
                    evidence=said,
                    typed_at=typed,
                    repaired=True,
                    **write.difference.model_dump(include={"expected", "found"}),
                )
                found.setdefault(step.index, finding)
    return [found[step] for step in sorted(found)]
