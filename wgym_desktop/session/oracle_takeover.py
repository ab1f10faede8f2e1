"""Where an oracle can take up a run, and which stages it keeps. It is worked out from the record alone."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from wgym_desktop.agents.oracle import oracle_agent
from wgym_desktop.agents.takeover_oracle import Checks, TakeoverOracle, is_main_window
from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.actions import Done, Infeasible, KeyDown, KeyUp, MouseDown, MouseUp
from wgym_desktop.model.agent import Agent
from wgym_desktop.model.app import App
from wgym_desktop.model.events import PERSON, Step
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import read_manifest


@dataclass(frozen=True)
class OracleTakeover:
    at: int
    """The step of the run that the desktop is restored to."""
    oracle: Agent
    note: str
    kept: Sequence[str] = ()
    """The stages that hold there."""
    watch: Callable[[Checks], None] = lambda checks: None
    """Shows the oracle the fork's checks, so that it can stop when a stage goes wrong."""


@dataclass(frozen=True)
class _Start:
    step: int
    kept: Sequence[str] = ()
    is_own: bool = False
    """Whether the screen is as the oracle itself left it."""
    unsaved: bool = False
    """Whether there is work that no check has seen."""


def plan_takeover(run: Run, latest: int, task: Task, variant: str) -> OracleTakeover:
    history = History(run)
    start = _best_start(run, history, latest, task)
    if not (start.kept or variant):
        start = _unsaved_start(run, latest, task) or start
    oracle, note = oracle_agent(task, variant, kept=start.kept), _note(run, history, latest, start)
    if start.is_own:
        return OracleTakeover(start.step, oracle, note, start.kept)
    earlier = start
    while earlier.kept and len(earlier.kept) >= len(start.kept):
        earlier = _best_start(run, history, earlier.step - 1, task)
    partly = f"from step {earlier.step} to keep only {_listed(earlier.kept)}, or " * bool(earlier.kept)
    advice = f"Fork {partly}from step {run.prepared_until} to have it do everything."
    careful = TakeoverOracle(task, oracle, start.kept, unsaved=start.unsaved, advice=advice)

    def watch(checks: Checks) -> None:
        if not variant:  # One that slips or skips is meant to fail.
            careful.checks = checks

    return OracleTakeover(start.step, careful, note, start.kept, watch)


def _best_start(run: Run, history: History, latest: int, task: Task) -> _Start:
    """The step up to `latest` at which the most stages hold.

    Of several it is the first with the main window in front, as the least of the next stage is begun there.
    """
    own, steps = _own_start(run, history, latest), _others_steps(run, latest)
    starts = [_Start(step.index, kept) for step in steps if (kept := _holding(run, history, step.index))]
    in_front = {step.index for step in steps if is_main_window(task.app, step.window)}
    return max([own, *starts], key=lambda each: (len(each.kept), each.is_own or each.step in in_front))


def _unsaved_start(run: Run, latest: int, task: Task) -> _Start | None:
    """With no live state, the last step with the main window in front, if it has changes to save."""
    steps = [step for step in _others_steps(run, latest) if is_main_window(task.app, step.window)]
    if run.header.live or not (task.workflow.save and steps and _hides_work(run, steps[-1], task.app)):
        return None
    return _Start(steps[-1].index, unsaved=True)


def _own_start(run: Run, history: History, latest: int) -> _Start:
    """The end of the last stage that the oracle played well, before anyone else had a hand in the run."""
    own = _own_steps(run)
    ends = {run.stage_of(step): step.index for step in own}
    working = {step.index for step in own if not isinstance(step.action, Done | Infeasible)}
    start, names = _Start(run.prepared_until, is_own=True), [stage.name for stage in run.header.stages]
    for count, name in enumerate(names, start=1):
        if (end := ends.get(name, latest + 1)) > latest:
            break
        if run.header.live:
            holding = _holding(run, history, end)
        else:  # The checks see a stage only at some later save.
            holding = [each for step, each in history.passes if step in working]
        if set(holding) >= set(names[:count]):
            start = _Start(end, names[:count], is_own=True)
    return start


def _own_steps(run: Run) -> Sequence[Step]:
    def is_own(step: Step) -> bool:
        round_ = run.round_of(step)
        return bool(round_ and round_.stage is not None) and step.actor != PERSON and not step.withheld

    return list(itertools.takewhile(is_own, run.steps[1:]))


def _others_steps(run: Run, latest: int) -> Sequence[Step]:
    """Those after the oracle's own, less any that leaves a key or a button down."""
    steps, down = [], set[str]()
    for step in run.steps[len(_own_steps(run)) + 1 : latest + 1]:
        match None if step.error else step.action:
            case KeyDown(key=held) | MouseDown(button=held):
                down.add(held)
            case KeyUp(key=held) | MouseUp(button=held):
                down.discard(held)
        if not down:
            steps.append(step)
    return steps


def _holding(run: Run, history: History, step: int) -> list[str]:
    """The stages that pass, with all that they need. None if anything is wrong or damaged."""
    if _spoiled(run, history, step):
        return []
    results, holding = history.at(step), list[str]()
    for stage in run.header.stages:
        if (
            stage.name in results
            and results[stage.name].status == "pass"
            and set(stage.needs) <= set(holding)
        ):
            holding.append(stage.name)
    return holding


def _spoiled(run: Run, history: History, step: int) -> str | None:
    guards = [guard.name for guard in run.header.guards]
    for name, result in history.at(step).items():
        if result.status != "pass" and (result.status != "missing" or name in guards):
            return f"{name} is {result.status} ({result.subject})"
    return None


def _hides_work(run: Run, step: Step, app: App) -> bool:
    """Many apps put a star in their title, and some keep a file, while there are changes to save."""
    markers = [each.spec.unsaved_file for each in app.members if each.spec.unsaved_file]
    files = read_manifest(run.blobs, step.snapshot).files if markers else []
    marked = any(fnmatchcase(name, marker) for name, _ in files for marker in markers)
    return marked or ("*" in step.window and "*" not in run.steps[0].window)


def _note(run: Run, history: History, latest: int, start: _Start) -> str:
    left = [stage.name for stage in run.header.stages if stage.name not in start.kept]
    begins = f"The oracle goes on from step {start.step}"
    if start.unsaved:
        return f"{begins}. It saves the work to see which stages pass, and does the rest."
    if len(_own_steps(run)) >= max(1, latest):
        return f"{begins}, the last clean stage boundary, with {[*left, 'saving'][0]}."
    note = f"{begins}. It keeps {_listed(start.kept)}, and {f'does {_listed(left)}' if left else 'finishes'}."
    for step, name in history.passes:
        if step <= latest and name in left and name not in _holding(run, history, step):
            why = _spoiled(run, history, step) or "a stage that it needs is not done"
            return f"{note} It cannot keep {name}: at step {step}, where that passes, {why}."
    return note


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "no stage"
