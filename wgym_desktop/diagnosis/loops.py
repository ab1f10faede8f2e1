"""Stalls: many steps that bring no new screen and no new work, whatever the actions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.model.actions import Zoom
from wgym_desktop.model.events import PRELUDE, Step
from wgym_desktop.model.frame import CARET_PIXELS

MIN_STEPS = 10
_LISTED = 4


@dataclass(frozen=True)
class Loop:
    first: int
    last: int
    noticed: int
    """The step at which it had gone on long enough to count."""

    def finding(self, stage: str | None, steps: Sequence[Step]) -> Finding:
        actions = list(dict.fromkeys(step.summary for step in steps[self.first : self.last + 1]))
        more = f"; and {len(actions) - _LISTED} other actions" * (len(actions) > _LISTED)
        why = (
            f"It got no further in {self.last - self.first + 1} steps: {'; '.join(actions[:_LISTED])}{more}."
        )
        return Finding(
            label="looping",
            stage=stage,
            step=self.last,
            since=self.first,
            retry_from=self.first - 1,
            evidence=why,
        )


def loops(steps: Sequence[Step]) -> list[Loop]:
    found: list[Loop] = []
    quiet = 0
    for index, is_new in enumerate([*_novelties(steps), True]):
        start = index - quiet
        first = _first_turn(steps, start, index) if is_new and quiet else start
        # A short cycle counts from its first turn, once it has come round three times.
        needed = min(MIN_STEPS, max(MIN_STEPS - (start - first), 2 * (start - first)))
        if is_new and quiet >= needed:
            noticed = start + needed - 1
            # A tooltip or a clock makes one new screen, and ends no stall.
            if found and first <= found[-1].last + 2:
                first, noticed = min(first, found[-1].first), found.pop().noticed
            found.append(Loop(first, index - 1, noticed))
        quiet = 0 if is_new else quiet + 1
    return found


def _novelties(steps: Sequence[Step]) -> Iterator[bool]:
    screens, states = set[object](), set[str]()
    for step in steps:
        screen = (step.frame, step.action) if isinstance(step.action, Zoom) else step.frame
        is_seen = (screen in screens and step.pictured) or (
            step.changed <= CARET_PIXELS and screen is step.frame
        )
        yield not is_seen or step.state not in states or step.actor == PRELUDE
        screens.add(screen)
        states.add(step.state)


def _first_turn(steps: Sequence[Step], start: int, end: int) -> int:
    """A cycle's first turn shows its screens for the first time, and is a part of it too."""
    repeated = {(step.frame, step.state) for step in steps[start:end]}
    first = start
    while first > 1 and (steps[first - 1].frame, steps[first - 1].state) in repeated:
        first -= 1
    # The step that did the last work, or opened the place, led to the screen on which it began.
    actions = [step.action for step in steps[start:end]]
    is_part = steps[first].action in actions and steps[first].state == steps[first - 1].state
    return first if first == start or is_part else first + 1
