"""What can be proven by reading a task, with no app."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wgym_desktop.model.errors import InputError
from wgym_desktop.model.numbers import mentions
from wgym_desktop.model.task import EFFORT, Task
from wgym_desktop.session.guides import example_for
from wgym_desktop.validation.mutations import closed_world
from wgym_desktop.validation.trial_result import TrialResult

_FORBIDS_THE_REST = re.compile(
    r"(?i)\b((no|any|every)thing else|as (it is|they are)|unchanged|no other|not otherwise)\b"
)


@dataclass(frozen=True)
class Reading:
    applies: Callable[[Task], object]
    problem: Callable[[Task], str | None]
    is_sure: bool = True
    """If not, what it finds is advice."""


def read(name: str, seeded: Sequence[Task]) -> TrialResult:
    """`seeded` is one task, on each of several seeds."""
    reading = READINGS[name]
    problem = next(filter(None, map(reading.problem, seeded)), None)
    return TrialResult(seeded[0].id, name, problem, "advice" if problem and not reading.is_sure else "read")


def _wrong_difficulty(task: Task) -> str | None:
    assert task.difficulty
    if task.oracle_steps in (span := EFFORT[task.difficulty]):
        return None
    return (
        f"{task.difficulty} means {span[0]} to {span[-1]} actions, and on seed {task.seed} the oracle"
        f" has {task.oracle_steps}"
    )


def _leak_in_guide(task: Task) -> str | None:
    try:
        example_for(task)
    except InputError as error:
        return str(error)
    return None


def _leak_in_wording(task: Task) -> str | None:
    workflow = task.workflow
    texts = {"the instruction": workflow.instruction}
    texts |= {f"the wording of {stage.name}": stage.wording for stage in workflow.stages}
    for answer in workflow.answers:
        for place, text in texts.items():
            if mentions(text, answer):
                return f"on seed {task.seed}, {place} gives away {answer!r}"
    return None


def _unstated_closed_world(task: Task) -> str | None:
    if not closed_world(task) or _FORBIDS_THE_REST.search(task.workflow.instruction):
        return None
    return 'any other change fails the task, so say so, as with "Change nothing else."'


READINGS = {
    "difficulty": Reading(lambda task: task.difficulty, _wrong_difficulty),
    "the instruction gives away no answer": Reading(lambda task: task.workflow.answers, _leak_in_wording),
    "the guide gives away no answer": Reading(lambda task: task.workflow.answers, _leak_in_guide),
    "the instruction forbids other changes": Reading(closed_world, _unstated_closed_world, is_sure=False),
}
