"""How each stage and guard stood at every step."""

import bisect
import itertools
from collections.abc import Iterator
from typing import Literal

from wgym_desktop.model.events import Checked
from wgym_desktop.model.results import NamedResult
from wgym_desktop.runs.run import Run

Standing = Literal["untouched", "working", "pass", "wrong", "error"]
"""A result as a person should read it: half-done work can be `wrong` for a while, and is then `working`."""

Change = tuple[int, NamedResult]
"""A step, and the result that stood from then on."""


class History:
    def __init__(self, run: Run, *, every_fact: bool = False) -> None:
        """A result has changed when its first difference has, or with `every_fact` when any has."""
        self._stages = {stage.name: stage for stage in run.header.stages}
        self._last_step = len(run.steps) - 1 if run.ended else None
        self.changes: dict[str, list[Change]] = {}
        for checked in sorted(run.all(Checked), key=lambda each: each.step):
            for result in checked.results if 0 <= checked.step < len(run.steps) else ():
                changes = self.changes.setdefault(result.name, [])
                if not changes or not same(changes[-1][1], result, every_fact=every_fact):
                    changes.append((checked.step, result))
        checked_steps = {0, *(each.step for each in run.all(Checked))}
        self.seen = [step.index for step in run.steps if run.header.live or step.index in checked_steps]
        """The steps after which it is known how the work stood."""
        self.progress = sorted(
            (step, name) for name in self._stages for step, _ in self.changes.get(name, [])[1:]
        )
        """Each step at which a stage's result changed, with the stage."""
        self.passes = [(step, name) for step, name in self.progress if self.at(step)[name].status == "pass"]

    def at(self, step: int) -> dict[str, NamedResult]:
        return {name: until[-1][1] for name in self.changes if (until := self.until(name, step))}

    def first_unfinished(self, step: int) -> str | None:
        results = self.at(step)
        return next(
            (name for name in self._stages if name in results and results[name].status != "pass"), None
        )

    def until(self, name: str, step: int) -> list[Change]:
        changes = self.changes.get(name, [])
        return changes[: bisect.bisect(changes, step, key=lambda change: change[0])]

    def standings(
        self, step: int, *, known: int | None = None, finished: bool = False
    ) -> dict[str, Standing]:
        """`known` is a later step, for hindsight: work that was left wrong has been wrong from the first."""
        return {name: self._standing(name, step, known or step, finished) for name in self.at(step)}

    def spans(self, name: str, last: int) -> Iterator[tuple[int, Standing]]:
        """Each step at which its standing changes, with hindsight."""
        standing = None
        for step, _ in self.until(name, last):
            if (now := self._standing(name, step, last, False)) != standing:
                yield step, (standing := now)

    def moved_on(self, name: str, since: int, until: int) -> bool:
        """Whether, after `since`, the agent brought some other stage to pass or began a later one."""
        order = list(self._stages)
        for step, other in self.progress:
            if since < step <= until and other != name:
                *earlier, (_, result) = self.until(other, step)
                begun = len(earlier) == 1 and name in order and order.index(other) > order.index(name)
                if result.status == "pass" or begun:
                    return True
        return False

    def _standing(self, name: str, step: int, known: int, finished: bool) -> Standing:
        changes = self.until(name, step)
        since, result = changes[-1]
        if result.status in ("pass", "error"):
            return "pass" if result.status == "pass" else "error"
        if result.status == "missing" and not any(each.status == "pass" for _, each in changes):
            return "untouched" if len(changes) == 1 else "working"
        later = self.until(name, known)[len(changes) :]
        stood_until = later[0][0] - 1 if later else known
        left_so = finished or stood_until == self._last_step or self.moved_on(name, since, stood_until)
        return "wrong" if left_so or (name in self._stages and self._was_finished(name, step)) else "working"

    def _was_finished(self, name: str, step: int) -> bool:
        """Whether it passed and the agent went on to other work, so that it cannot be half done now."""
        changes = self.until(name, step)
        return any(
            result.status == "pass" and self.moved_on(name, start, end)
            for (start, result), (end, _) in itertools.pairwise(changes)
        )


def same(one: NamedResult, other: NamedResult, *, every_fact: bool = False) -> bool:
    if one.status == other.status == "pass":
        return True
    is_alike = (one.status, one.detail) == (other.status, other.detail)
    return is_alike and (not every_fact or one.differences == other.differences)
