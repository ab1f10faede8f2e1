"""What checks of every format share: tolerances, and telling work that is not done from wrong work."""

import filecmp
import itertools
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeGuard, TypeVar

from wgym_desktop.model.results import Status
from wgym_desktop.sdk import Check, Conclusive, Result, Snapshot, WgymError, missing, passed, wrong

T = TypeVar("T")

_ROUNDING = 1e-11
_PATIENCE = 200_000
"""Comparisons to spend on pairing rows once it is certain that some have no partner."""


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class Tolerance:
    absolute: float = 0
    percent: float = 0
    ignore_case: bool = False

    def margin(self, expected: float) -> float:
        return self.absolute + self.percent / 100 * abs(expected)

    def same(self, found: Any, expected: Any) -> bool:
        """For plain data, however nested. A key whose value is null is as good as absent."""
        if is_number(found) and is_number(expected):
            return self._near(found, expected)
        if isinstance(found, dict) and isinstance(expected, dict):
            return all(self.same(found.get(key), expected.get(key)) for key in expected | found)
        if isinstance(found, list | tuple) and isinstance(expected, list | tuple):
            return len(found) == len(expected) and all(map(self.same, found, expected))
        if self.ignore_case and isinstance(found, str) and isinstance(expected, str):
            return found.casefold() == expected.casefold()
        return type(found) is type(expected) and bool(found == expected)

    def _near(self, found: float, expected: float) -> bool:
        if found == expected or (found != found and expected != expected):
            return True
        if not (abs(found) < 1e308 and abs(expected) < 1e308):
            return False
        slack = 0 if isinstance(found, int) and isinstance(expected, int) else _ROUNDING * abs(expected)
        return abs(found - expected) <= self.margin(expected) + slack

    def __str__(self) -> str:
        return f" ± {self.percent:g}%" if self.percent else f" ± {self.absolute:g}" * bool(self.absolute)

    def shown(self, expected: object) -> str:
        return shown(expected) + str(self) * (not isinstance(expected, str | bool | None))


EXACT = Tolerance()


def shown(value: object) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return json.dumps(abridged(value, 12), ensure_ascii=False, default=str).encode(errors="replace").decode()


def abridged(value: Any, most: int) -> Any:
    """With no list or table longer than `most`, and floats free of binary noise."""
    if isinstance(value, dict):
        kept = {key: abridged(each, most) for key, each in itertools.islice(value.items(), most * 3)}
        return kept | ({"…": f"{len(value) - len(kept):,} more"} if len(value) > len(kept) else {})
    if isinstance(value, list | tuple):
        more = [f"… {len(value) - most:,} more"] * (len(value) > most)
        return [abridged(each, most) for each in value[:most]] + more
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() and abs(value) < 1e15 else float(f"{value:.12g}")
    return value


def partners(found: Sequence[Any], goal: Sequence[Any], tolerance: Tolerance) -> dict[int, int]:
    """Pairs each of `found` with at most one of `goal` that it is the same as, by their places."""
    waiting = defaultdict(list)
    for place in reversed(range(len(found))):
        waiting[repr(found[place])].append(place)
    pairs, unpaired = {}, []
    for place, each in enumerate(goal):
        # Under a tolerance, an exact match may be the only partner that its neighbour could have.
        if not (tolerance.absolute or tolerance.percent) and waiting.get(repr(each)):
            pairs[waiting[repr(each)].pop()] = place
        else:
            unpaired.append(place)
    if not unpaired:
        return pairs
    free = sorted(set(range(len(found))) - pairs.keys(), key=lambda at: _rank(found[at]), reverse=True)
    spent = 0
    for place in sorted(unpaired, key=lambda at: _rank(goal[at])):
        fits = (at for at in reversed(range(len(free))) if tolerance.same(found[free[at]], goal[place]))
        if (at := next(fits, None)) is not None:
            pairs[free.pop(at)] = place
        elif (spent := spent + len(free)) > _PATIENCE:
            break
    return pairs


def _rank(value: Any) -> tuple[int, Any]:
    if isinstance(value, list | tuple):
        return 2, list(map(_rank, value))
    return (0, value) if is_number(value) else (1, str(value).casefold())


def unpaired(found: Sequence[T], goal: Sequence[T], tolerance: Tolerance) -> tuple[list[T], list[T]]:
    """What is left over of each."""
    pairs = partners(found, goal, tolerance)
    met = set(pairs.values())
    return (
        [each for place, each in enumerate(found) if place not in pairs],
        [each for place, each in enumerate(goal) if place not in met],
    )


def differences(subject: str, found: Any, goal: Any, before: Any, tolerance: Tolerance) -> Iterator[Result]:
    """Of plain data. A part that is still as it was `before` is missing, and any other is wrong."""
    if tolerance.same(found, goal):
        return
    if isinstance(found, dict) and isinstance(goal, dict):
        old = before if isinstance(before, dict) else {}
        for key in goal | found:
            name = f"{subject}.{key if key.isidentifier() else shown(key)}"
            yield from differences(name, found.get(key), goal.get(key), old.get(key), tolerance)
    elif isinstance(found, list) and isinstance(goal, list):
        earlier = before if isinstance(before, list) else []
        if len(found) == len(goal) and len(earlier) in (0, len(goal)):
            for place, parts in enumerate(itertools.zip_longest(found, goal, earlier)):
                yield from differences(f"{subject}[{place}]", *parts, tolerance)
        else:
            yield _list_difference(subject, found, goal, earlier, tolerance)
    else:
        undone = tolerance.same(found, before) or (before is None and found in ("", [], {}))
        yield (missing if undone else wrong)(subject, expected=tolerance.shown(goal), found=shown(found))


def _list_difference(
    subject: str, found: list[Any], goal: list[Any], before: list[Any], tolerance: Tolerance
) -> Result:
    surplus, lacking = unpaired(found, goal, tolerance)
    if not surplus and not lacking:
        return wrong(f"{subject}, in order", expected=shown(goal), found=shown(found))
    foreign, _ = unpaired(surplus, before, tolerance)
    to_add, _ = unpaired(goal, before, tolerance)
    lost, _ = unpaired(lacking, to_add, tolerance)
    kind = wrong if foreign or lost else missing
    if max(len(found), len(goal)) <= 3:
        return kind(subject, expected=tolerance.shown(goal), found=shown(found))
    expected = f"among them {tolerance.shown(lost or lacking)}" if lacking else "no more"
    return kind(subject, expected=expected, found=shown(foreign or surplus or None))


def gravest(results: Iterable[Result], otherwise: str = "") -> Result:
    """The first error or wrong result, or else the first missing one."""
    undone = None
    for result in results:
        if result.status in ("wrong", "error"):
            return result
        if result.status == "missing":
            undone = undone or result
    return undone or passed(otherwise)


def settled(check: Check, now: Snapshot, start: Snapshot) -> Result:
    try:
        return check(now, start)
    except Conclusive as conclusion:
        return conclusion.result


def all_of(*checks: Check) -> Check:
    return lambda now, start: gravest(settled(each, now, start) for each in checks)


def as_status(result: Result, status: Status) -> Result:
    return result.model_copy(update={"status": status})


def untouched(file: str, now: Snapshot, start: Snapshot) -> bool:
    one, other = now.folder / file, start.folder / file
    filecmp.clear_cache()
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def reached(file: str, read: Callable[[Snapshot], T], judge: Callable[[T, T | None], Result]) -> Check:
    """`judge` is given what `read` finds now and, if there was any such thing, at the start."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        try:
            before = read(start)
        except Conclusive:
            before = None
        try:
            return judge(read(now), before)
        except Conclusive as conclusion:
            if untouched(file, now, start):  # Repairing it may be the job.
                return as_status(conclusion.result, "missing")
            return conclusion.result if before is None else as_status(conclusion.result, "wrong")

    return check


def kept(read: Callable[[Snapshot], T], judge: Callable[[T, T], Result]) -> Check:
    """A guard, whose `judge` is given what `read` finds now and at the start."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        try:
            before = read(start)
        except Conclusive as conclusion:
            raise WgymError(f"at the start, {conclusion}") from None
        return judge(read(now), before)

    return check
