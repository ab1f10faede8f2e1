"""A stage slips and is then played right, with nothing undone. The oracle's own result says what is due."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from wgym_desktop.grading.grader import grade
from wgym_desktop.model.actions import Done
from wgym_desktop.model.facts import Change, FactPath, changes, leaves, path_text, shown, value_at
from wgym_desktop.model.results import Difference
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.sdk.closed_world import ClosedWorld
from wgym_desktop.sdk.readers import facts_if_any
from wgym_desktop.validation.mutations import closed_world, first_and_last
from wgym_desktop.validation.proofs import Prover, proof_folder
from wgym_desktop.validation.trial_result import TrialResult
from wgym_desktop.validation.trials import Trial

REDONE = "a slip and then the stage done right"


def redo_trials(task: Task) -> list[Trial]:
    """An answer cannot be left behind."""
    return [
        Trial(task.source, task.seed, f"oracle with {stage.name} redone", {}, redone=stage.name)
        for stage in task.workflow.stages
        if stage.slip and not any(isinstance(step, Done) for step in stage.slip)
    ]


def redo(task: Task, oracle: Trial, prover: Prover) -> TrialResult:
    """Of the first stage that the oracle can play again."""
    if Prover(judge=prover.judge).prove(oracle).problem:
        return TrialResult(task.id, REDONE, f"it needs the trial {oracle.label}, which failed")
    for trial in redo_trials(task):
        finding = replace(prover.prove(trial), trial=f"{REDONE}: {trial.redone}")
        if finding.problem:
            return finding
        run = Run.open(proof_folder(trial) / "run")
        if run.ended and run.ended.reason == "done":
            problem = _misjudged(task, run, Run.open(proof_folder(oracle) / "run"))
            return replace(finding, problem=problem, run=problem and str(run.folder))
    return TrialResult(task.id, REDONE, "no stage can be played again after its slip", "advice")


def _misjudged(task: Task, run: Run, oracle: Run) -> str | None:
    """With the oracle's facts it must pass. If more than names and rounding differ, it must fail."""
    world, verdict = closed_world(task), grade(run, task, None)
    assert world
    failed = [each for each in (*verdict.stages, *verdict.guards) if each.status in ("missing", "wrong")]
    with scratch() as folder:
        now, start = first_and_last(run, folder / "redone")
        right, _ = first_and_last(oracle, folder / "right")
        left = list(_differences(world, now, right, start, strictly=bool(failed)))
    if failed:
        return None if left else f"it has the oracle's facts, and {failed[0].name} is {failed[0].summary}"
    if _values((path, due) for path, due, _ in left) == _values((path, found) for path, _, found in left):
        return None
    path, before, after = left[0]
    return f"it passes, though {path_text(path)} is {shown(after)} where the oracle leaves {shown(before)}"


def _differences(
    world: ClosedWorld, now: Snapshot, right: Snapshot, start: Snapshot, *, strictly: bool
) -> Iterator[Change]:
    """Those that are not free. Unless `strictly`, not those either for which a claim accepts anything."""
    for file in sorted({*world.files(now, start), *world.files(right, start)}):
        unjudged = {
            path for each in (now, right) if not strictly for path in world.judged(file, each, start).unjudged
        }
        due, found, before = (facts_if_any(each, file) for each in (right, now, start))
        left = [*world.unexcused(file, due, found, unjudged, before or {})]
        if strictly:  # What is free elsewhere still counts where a stage asks for it.
            for path in (each.path for each in _unmet(world, file, now, start)):
                left += changes(value_at(due, path), value_at(found, path), path=path)
        yield from (change._replace(path=(file, *change.path)) for change in left)


def _unmet(world: ClosedWorld, file: str, now: Snapshot, start: Snapshot) -> list[Difference]:
    return replace(world, optional=world.claims).judged(file, now, start).differences


def _values(parts: Iterable[tuple[FactPath, Any]]) -> Counter[tuple[str, str]]:
    """Without the names of the things that have them."""

    def rounded(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(rounded, value))
        return round(value, 2) + 0.0 if isinstance(value, int | float) else value

    facts = (each for path, part in parts if part is not None for each in leaves(part, path))
    return Counter((path[-1], repr(rounded(value))) for path, value in facts)
