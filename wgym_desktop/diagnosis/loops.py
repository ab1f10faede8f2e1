"""An agent that does the same thing again and again, and gets nowhere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.actions import Key, MouseAction, Scroll, Wait, points
from wgym_desktop.model.events import PRELUDE, Step

MIN_STEPS = 10
MIN_TURNS = 3
MAX_PERIOD = 6
_SAME_PLACE = 8


@dataclass(frozen=True)
class Loop:
    first: int
    last: int
    noticed: int
    """The step at which it had gone on long enough to count."""
    turn: tuple[str, ...]

    @property
    def summary(self) -> str:
        times = (self.last - self.first + 1) // len(self.turn)
        return f"{', then '.join(self.turn)}, {times} times over steps {self.first} to {self.last}"


def loops(steps: Sequence[Step], history: History) -> list[Loop]:
    progress = {step for step, _ in history.progress}
    found: list[Loop] = []
    for period in range(1, MAX_PERIOD + 1):
        needed, start = max(MIN_STEPS, MIN_TURNS * period), 1
        for end in range(1, len(steps) + 1):
            goes_on = end < len(steps) and end not in progress and steps[end].actor != PRELUDE
            if goes_on and (end - period < start or _same(steps[end], steps[end - period])):
                continue
            span = steps[start:end]
            known = any(each.first <= start + period and end - period <= each.last + 1 for each in found)
            if len(span) >= needed and not known and _gets_nowhere(span, period):
                turn = tuple(step.summary for step in span[:period])
                found.append(Loop(start, end - 1, start + needed - 1, turn))
            start = max(start, end - period + 1) if goes_on else end + 1
    return sorted(found, key=lambda loop: loop.first)


def _same(one: Step, other: Step) -> bool:
    first, second = one.action, other.action
    if not (isinstance(first, MouseAction) and isinstance(second, MouseAction)):
        return (first, one.sent) == (second, other.sent)
    where = {"x", "y", "path"}
    ends = ((*points(each)[:1], *points(each)[-1:]) for each in (first, second))
    if type(first) is not type(second) or any(
        math.dist(*pair) > _SAME_PLACE for pair in zip(*ends, strict=True)
    ):
        return False
    return first.model_dump(exclude=where) == second.model_dump(exclude=where)


def _gets_nowhere(span: Sequence[Step], period: int) -> bool:
    """Keys, scrolling and waiting are repeated to travel, as are short routines. Then the screen moves on."""
    if period == 1 and not isinstance(span[0].action, Key | Scroll | Wait):
        return True
    # A caret doubles the number of frames.
    return len({step.frame for step in span}) <= max(2 * period, len(span) // 2)
