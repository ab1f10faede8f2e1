"""Two runs of one task, aligned by stage."""

from collections.abc import Sequence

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
    """The first whose status differs. None if every one is the same."""
    steps: tuple[int, int] | None
    """The first actions that differ, from the start of that stage on. None if the actions are the same."""

    @property
    def summary(self) -> str:
        if self.stage:
            return f"They part in {self.stage}."
        return "Every stage ends alike, by " + ("different actions." if self.steps else "the same actions.")


class Comparison(Record):
    rows: tuple[Row, ...]
    parting: Parting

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
    sides = zip(names, _stage_steps(one), _stage_steps(other), strict=True)
    rows = tuple(Row(stage=name, sides=(left, right)) for name, left, right in sides)
    parted = next((row for row in rows if row.sides[0].status != row.sides[1].status), None)
    starts = [
        max((row.sides[side].last or 0 for row in rows[: rows.index(parted)]), default=0) if parted else 0
        for side in (0, 1)
    ]
    steps = _first_difference(one.steps[starts[0] + 1 :], other.steps[starts[1] + 1 :])
    return Comparison(rows=rows, parting=Parting(stage=parted.stage if parted else None, steps=steps))


def _stage_steps(run: Run) -> list[StageSteps]:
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
