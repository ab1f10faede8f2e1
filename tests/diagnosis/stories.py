"""Runs that are written down step by step, with no desktop."""

from datetime import UTC, datetime
from pathlib import Path

from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.grading.outcome import outcome
from wgym_desktop.model import events
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.model.hit import Hit
from wgym_desktop.model.results import Difference, NamedResult, Verdict, differing, missing, passed, wrong
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.runs.run import Run

STAGES = {"a": (), "b": ("a",), "c": ("b",), "d": ()}
SAVE = "key alt+s"
IN_A_DIALOG = "A dialog"
"""A window in which typing leaves the document alone."""
PASS, UNDONE, HALF = passed(), missing("it", expected=12), missing("it", expected=12, found="half")


def found(value):
    return wrong("it", expected=1240, found=value)


def digest(number):
    return f"{number:064x}"


def story(*steps, ending="done", why="", saved=None, live=True, unsaved=False):
    """A step is an action, with any of: the results that it changes, its frame's number, window and hit."""
    header = events.Header(
        id="1", wgym="0", started=datetime.now(UTC), task="t", task_source="t", task_hash=digest(0), title="",
        instruction="", seed=0, app="", agent="", desktop="sandbox", screen=DEFAULT_SCREEN, live=live,
        stages=[events.Wording(name=name, wording="", needs=needs) for name, needs in STAGES.items()],
        guards=[events.Wording(name="guard", wording="")], limits=events.Limits(),
    )  # fmt: skip
    run, results = Run(Path(), header), dict.fromkeys(STAGES, UNDONE) | {"guard": PASS}

    def named(results):
        return [NamedResult(name=name, **result.model_dump()) for name, result in results.items()]

    saves = edits = 0
    for index, step in enumerate([(None, {}), *steps, *["done"] * (ending == "done")]):
        line, *details = step if isinstance(step, tuple) else (step,)
        told = {type(each): each for each in details}
        detail, frame = told.get(dict), digest(told.get(int, 1000 + index))
        window, saves = told.get(str, ""), saves + (line == SAVE)
        is_still = index > 0 and frame == run.steps[-1].frame.base
        edits += (line or "").startswith("type") and window != IN_A_DIALOG and not is_still
        run.add(
            events.Step(
                index=index, round=index, actor="agent", action=line and parse_line(line), error=None, at=0,
                seconds=0, frame=events.StoredFrame(base=frame), pointer=(0, 0), window=window, settled=True,
                changed=0 if is_still else 50_000, snapshot=digest(saves), peek=digest(edits),
                hit=told.get(Hit),
            )
        )  # fmt: skip
        if isinstance(detail, dict):
            results = results | detail
            run.add(events.Checked(step=index, results=named(results)))
    *stages, guard = named(results | (saved or {}))
    run.add(events.Ended(reason=ending, detail=why, unsaved=unsaved or saved is not None))
    verdict = Verdict(outcome=outcome(stages, [guard], ending), stages=stages, guards=[guard])
    run.add(events.Judged(verdict=verdict))
    return run


def does(stage, result=PASS, line=None):
    return (line or f"type {stage}", {stage: result})


def on(role, name="", window=""):
    return Hit(role=role, name=name, box=(0, 0, 9, 9), window=window)


def facts(**values):
    """Each is what was expected and found. The status is `missing` where nothing was."""
    return differing(
        [
            Difference(
                file="a.db",
                path=("Rows", name),
                expected=due,
                found=there,
                status="missing" if there == "nothing" else "wrong",
            )
            for name, (due, there) in values.items()
        ]
    )


def clicks(count):
    return [f"click {20 * number} 5" for number in range(count)]


def summary(run):
    return [(each.label, each.stage, each.step) for each in explain(run)]


A, B, C, D = map(does, STAGES)
