"""Two runs of one task, aligned by stage."""

import itertools
from collections.abc import Sequence

from wgym_desktop.diagnosis.agent_changes import AgentChange, agent_changes
from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.actions import Screenshot, Wait, Zoom
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Step
from wgym_desktop.model.results import Status
from wgym_desktop.runs.run import Run


class StageSteps(Record):
    """One run's part in a stage."""

    status: Status | None
    detail: str
    first: int | None
    last: int | None
    """The step that brought it to its final result. None if it never moved."""

    @property
    def steps(self) -> str:
        if self.last is None:
            return ""
        return f"step {self.last}" if self.first == self.last else f"steps {self.first} to {self.last}"


class Row(Record):
    stage: str
    sides: tuple[StageSteps, StageSteps]


class Parting(Record):
    stage: str | None
    """The first stage, or else guard, whose status differs. None if every one is the same."""
    steps: tuple[int, int] | None
    """The first actions that differ, from the start of that stage on. None if the actions are the same."""


class Ending(Record):
    reason: str | None
    summary: str
    step: int


class Comparison(Record):
    rows: tuple[Row, ...]
    guards: tuple[Row, ...]
    endings: tuple[Ending, Ending]
    seeds: tuple[int, int]
    parting: Parting
    agents: tuple[AgentChange, ...]

    @property
    def summary(self) -> str:
        stage, steps = self.parting.stage, self.parting.steps
        alike = "Every stage and guard ends alike, by " + (
            "different actions." if steps else "the same actions."
        )
        seeds = " Their seeds are {} and {}, so their inputs may differ.".format(*self.seeds)
        if self.endings[0].reason != self.endings[1].reason:
            alike = "They end differently: in the first {}, and in the second {}.".format(
                *(each.summary.partition(": ")[0] for each in self.endings)
            )
        return (f"They part in {stage}." if stage else alike) + seeds * (len(set(self.seeds)) > 1)

    def ends(self, row: int) -> list[int]:
        """Each run's step at the end of that stage, or of the last before it that moved."""
        sides = zip(*(each.sides for each in self.rows[: row + 1]), strict=True)
        return [next((each.last for each in reversed(side) if each.last), 0) for side in sides]


def compare(one: Run, other: Run) -> Comparison:
    names = [stage.name for stage in one.header.stages]
    if names != [stage.name for stage in other.header.stages]:
        raise InputError(
            f"these runs have different stages ({one.header.task} and {other.header.task}), so they cannot be"
            " aligned. Compare runs of one task at one level."
        )
    sides = zip(names, stage_steps(one), stage_steps(other), strict=True)
    rows = tuple(Row(stage=name, sides=(left, right)) for name, left, right in sides)
    parted = next((row for row in rows if row.sides[0].status != row.sides[1].status), None)
    starts = [_start(rows, parted, side) if parted else 0 for side in (0, 1)]
    steps = _first_difference(one.steps[starts[0] + 1 :], other.steps[starts[1] + 1 :])
    left, right = _guard_steps(one), _guard_steps(other)
    guards = tuple(Row(stage=name, sides=(left[name], right[name])) for name in left if name in right)
    parted = parted or next((row for row in guards if row.sides[0].status != row.sides[1].status), None)
    return Comparison(
        rows=rows,
        guards=guards,
        endings=(_ending(one), _ending(other)),
        agents=tuple(agent_changes(one, other)),
        seeds=(one.header.seed, other.header.seed),
        parting=Parting(stage=parted.stage if parted else None, steps=steps),
    )


def _start(rows: Sequence[Row], row: Row, side: int) -> int:
    """The step before a run's work on a stage, in whatever order it did them, or before that was due."""
    due = max((each.sides[side].last or 0 for each in rows[: rows.index(row)]), default=0)
    return first - 1 if (first := row.sides[side].first) else due


def _ending(run: Run) -> Ending:
    ended, last = run.ended, max(0, len(run.steps) - 1)
    return Ending(
        reason=ended and ended.reason, summary=ended.brief if ended else "it has not ended", step=last
    )


def _guard_steps(run: Run) -> dict[str, StageSteps]:
    """A broken guard's step is the last that it has been broken since."""
    history, found = History(run), {}
    for guard in run.verdict.guards if run.verdict else ():
        changes = reversed(history.changes.get(guard.name, []))
        broken = [step for step, _ in itertools.takewhile(lambda each: each[1].status != "pass", changes)]
        step = min(broken, default=None)
        found[guard.name] = StageSteps(status=guard.status, detail=guard.detail, first=step, last=step)
    return found


def stage_steps(run: Run) -> list[StageSteps]:
    history = History(run)
    results = history.at(len(run.steps)) | {
        each.name: each for each in (run.verdict.stages if run.verdict else ())
    }
    ends = {
        name: changes[-1][0] if len(changes) > 1 and changes[-1][1].status != "missing" else None
        for name, changes in history.changes.items()
        if name in {stage.name for stage in run.header.stages}
    }
    found = []
    for stage in run.header.stages:
        result, last = results.get(stage.name), ends.get(stage.name)
        first = max((end for end in ends.values() if end and end < last), default=0) + 1 if last else None
        if played := [step.index for step in run.steps if run.stage_of(step) == stage.name]:
            first, last = played[0], played[-1] if run.header.live else last or played[-1]
        status, detail = (result.status, result.detail) if result else (None, "")
        found.append(StageSteps(status=status, detail=detail, first=first, last=last))
    return found


def _first_difference(one: Sequence[Step], other: Sequence[Step]) -> tuple[int, int] | None:
    acting = (
        [step for step in steps if not isinstance(step.action, Wait | Screenshot | Zoom)]
        for steps in (one, other)
    )
    pairs = zip(*acting, strict=False)
    return next(((left.index, right.index) for left, right in pairs if left.action != right.action), None)
