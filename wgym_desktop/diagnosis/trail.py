"""Which step wrote each fact that a check finds wrong, and which steps got something right."""

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from wgym_desktop.diagnosis.history import History
from wgym_desktop.model.results import Difference, NamedResult
from wgym_desktop.runs.run import Run

_FLICKER_STEPS = 1
"""Other work may unsettle a finished stage for so long. That it passes again says nothing of that work."""


def differences(result: NamedResult) -> tuple[Difference, ...]:
    """What a check says in words alone is taken for one fact, in a file named after the check."""
    if result.status not in ("missing", "wrong"):
        return ()
    listed, found = result.differences, result.found or ""
    if listed and listed[0].found.startswith(found.removesuffix("…")):
        return listed
    said = {"expected": result.expected or "", "found": found, "status": result.status}
    return Difference.model_validate({"file": result.name, "path": (result.subject,), **said}), *listed


@dataclass(frozen=True)
class Write:
    difference: Difference
    first: Difference
    """As it was when it began."""
    began: int
    """Since this step it has been wrong, in one way or another."""
    step: int
    """Since this step it has had its last value."""


class Trail:
    def __init__(self, run: Run, history: History) -> None:
        self._history, self._last = history, len(run.steps) - 1
        self._guards = [guard.name for guard in run.header.guards]
        changed = sorted({step for changes in history.changes.values() for step, _ in changes})
        self._found = {
            step: [each for result in history.at(step).values() for each in differences(result)]
            for step in changed
        }
        self.gains = sorted(self._gains(run))
        """Each step at which a stage came nearer to its goal, with the stage."""

    def seen_before(self, step: int) -> int:
        """With no live state, whatever shows at a save was done at some time since this step."""
        seen = self._history.seen
        return seen[max(0, bisect.bisect_left(seen, step) - 1)]

    def seen_from(self, step: int) -> int | None:
        """The first step by which its work would show. An answer at the end shows none."""
        return next((at for at in self._history.seen if step <= at < self._last), None)

    def sound_before(self, step: int) -> int:
        """The last step before it at which the work is known to have gone well."""
        return max((at for at, _ in self.gains if at <= self.seen_before(step)), default=0)

    def surely(self, sound: int) -> int:
        """With no live state, work may have been passed over well before the save that shows a gain."""
        before = self.seen_before(sound)
        return sound if before >= sound - 1 else before

    def sure_gains(self) -> Iterator[int]:
        """The steps that were seen to finish a stage, or to leave it fewer differences."""
        for name in self._history.changes.keys() - self._guards:
            for (_, before), (step, after) in itertools.pairwise(self._history.changes[name]):
                is_less = after.status == "pass" or 0 < len(after.differences) < len(before.differences)
                if is_less and step < self._last and self.seen_before(step) == step - 1:
                    yield step

    def failing_since(self, name: str) -> int:
        changes = reversed(self._history.changes.get(name, []))
        failing = itertools.takewhile(lambda change: change[1].status != "pass", changes)
        return min((step for step, _ in failing), default=0) or self._last

    def first_damage(self, after: int, until: int) -> int | None:
        """The first step between two to break a guard that is still broken at the second."""
        for name in self._guards:
            for step, result in self._history.until(name, until)[-1:]:
                if after < step and result.status == "wrong":
                    return step
        return None

    def own_gains(self, name: str) -> list[int]:
        """Work on other stages may change what its check says, above all as one is begun or finished."""
        history, own = self._history, []
        others = [(step, other) for step, other in history.progress if other != name]
        begun = {other: step for step, other in reversed(others)}.values()
        theirs = {*begun, *(step for step, other in history.passes if other != name)}
        for (_, before), (step, after) in itertools.pairwise(history.changes.get(name, [])):
            is_seen, is_less = (
                self.seen_before(step) == step - 1,
                len(after.differences) < len(before.differences),
            )
            is_shared = any(step == at for at, _ in others)
            is_own = (is_seen and is_less and step not in theirs) if is_shared else (is_seen or is_less)
            own += [step] * (is_own and step != self._last and (step, name) in self.gains)
        return own

    def is_wrong(self, difference: Difference, step: int) -> bool:
        at = max(each for each in self._found if each <= step)
        return any(each.status == "wrong" and self._overlaps(each, difference) for each in self._found[at])

    def write_of(self, difference: Difference, until: int) -> Write:
        """Damage to a guard may become a stage's wrong result, so every check's findings count."""
        final, first, began, step, is_same = difference, difference, until, until, True
        gained = {at for at, _ in self.gains}
        for at in sorted((each for each in self._found if 0 < each <= until), reverse=True):
            related = [each for each in self._found[at] if self._overlaps(each, difference)]
            # A check may already give a draft's value, as `missing`.
            same = [each for each in related if self._is_same(each, difference)]
            if not (then := same or [each for each in related if each.status == "wrong"]):
                break
            if is_same and not same and step in gained:
                difference = then[0]  # Sound work elsewhere only changed how it reads.
            elif not same:
                is_same = False
            if not is_same and at in gained:
                break  # The agent came back to it, and wrote it anew.
            first, began, step = then[0], at, at if is_same else step
        return Write(final, first, began, step)

    def _gains(self, run: Run) -> Iterator[tuple[int, str]]:
        for stage in run.header.stages:
            lost_at = None
            for (_, before), (step, after) in itertools.pairwise(self._history.changes.get(stage.name, [])):
                is_a_flicker = lost_at is not None and step - lost_at <= _FLICKER_STEPS
                if (after.status == "pass" and not is_a_flicker) or _is_nearer(after, before):
                    yield step, stage.name
                lost_at = step if before.status == "pass" else None

    def _is_same(self, one: Difference, other: Difference) -> bool:
        return one.found == other.found and (one.path == other.path or one.file in self._history.changes)

    def _overlaps(self, one: Difference, other: Difference) -> bool:
        in_words = one.file in self._history.changes
        shared = zip(one.path, other.path, strict=False)
        return one.file == other.file and (in_words or all(mine == theirs for mine, theirs in shared))


def _is_nearer(after: NamedResult, before: NamedResult) -> bool:
    """More facts may be missing, as one missing thing becomes several facts once it is begun."""
    if after.status != "missing":
        is_mending = after.status == before.status == "wrong"
        return is_mending and set(after.differences) < set(before.differences)
    old = {each.path for each in before.differences}
    is_lost = any(not any(each.path[: len(path)] == path for path in old) for each in after.differences)
    return before.status != "pass" and not (is_lost and len(after.differences) > len(old) > 1)
