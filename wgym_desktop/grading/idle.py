"""A goal that held from the start, for a task that has no validation to show it."""

from collections.abc import Sequence

from wgym_desktop.model.actions import Done, Move, Screenshot, Wait, Zoom
from wgym_desktop.model.events import Step
from wgym_desktop.model.results import NamedResult


def marked_if_idle(stages: Sequence[NamedResult], steps: Sequence[Step]) -> tuple[NamedResult, ...]:
    """What passes after no input held from the start, even if only `postconfig` makes what it reads."""
    if not all(isinstance(step.action, Done | Move | Screenshot | Wait | Zoom | None) for step in steps):
        return tuple(stages)
    return tuple(each.model_copy(update={"held_from_start": each.status == "pass"}) for each in stages)
