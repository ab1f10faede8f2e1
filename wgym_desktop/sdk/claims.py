"""A stage claims facts. Only this tells `missing` from `wrong`, by the start, the goal and now."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wgym_desktop.model.facts import FactPath, Facts, leaves, same, shown
from wgym_desktop.model.results import Conclusive, Difference, Result, differing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check
from wgym_desktop.sdk.goals import ANY, Fault, Match, New, as_match
from wgym_desktop.sdk.readers import facts_if_any, read_both, read_facts

Goal = Mapping[Any, Any] | Match

_LIKE_A_NEW_ONE = 0.5
_LIKE_A_MISNAMED_ONE = 0.75
"""The shares of a goal's facts that a new thing must have, to be taken for an attempt at it."""


@dataclass
class Judgement:
    differences: list[Difference] = field(default_factory=list)
    claimed: set[FactPath] = field(default_factory=set)
    """Each with all that is under it."""
    unjudged: set[FactPath] = field(default_factory=set)
    """Those among them for which anything will do."""
    held: int = 0

    def add(self, other: "Judgement") -> None:
        self.differences += other.differences
        self.claimed |= other.claimed
        self.unjudged |= other.unjudged
        self.held += other.held

    @property
    def likeness(self) -> float:
        return self.held / max(1, self.held + len(self.differences))


@dataclass(frozen=True)
class Claim:
    """A check that a file has these facts. Whatever the goal does not name is left to the closed world."""

    file: str
    goal: Goal | Callable[..., Goal]
    """A function is given the facts now and at the start, and then those of each file in `using`."""
    using: Sequence[str] = ()

    def __call__(self, now: Snapshot, start: Snapshot) -> Result:
        return differing(self.judge(now, start).differences)

    def judge(self, now: Snapshot, start: Snapshot) -> Judgement:
        try:
            found, before = read_both(now, start, self.file)
        except Conclusive as conclusion:
            if (before := facts_if_any(start, self.file)) is None:
                raise
            if before == facts_if_any(now, self.file):  # Repairing it may be the job.
                raise Conclusive(conclusion.result.model_copy(update={"status": "missing"})) from None
            if conclusion.result.status == "missing":
                raise Conclusive(wrong(self.file, expected="the file", found="that it is gone")) from None
            raise
        others = (read_facts(now, other) for other in self.using)
        goal = self.goal(found, before or {}, *others) if callable(self.goal) else self.goal
        return self._at((), goal, found, before)

    def _at(self, path: FactPath, goal: Any, found: Any, before: Any) -> Judgement:
        if isinstance(goal, Mapping) and isinstance(found, dict | None):
            judgement = self._under(path, goal, found or {}, before if isinstance(before, dict) else {})
            if found is None and before is None and len(judgement.differences) > 1:
                judgement.differences = [self._difference(path, _worded(goal), "nothing", undone=True)]
            return judgement
        match = as_match(goal)
        if match.holds(found):
            is_fact = match is not ANY and found is not None
            return Judgement([], {path}, {path} if match is ANY else set(), held=is_fact)
        if isinstance(match, Fault):
            undone, seen = match.unfinished(found), match.show(found)
        else:
            undone = same(found, before) or (found is not None and match.unfinished(found))
            seen = "nothing" if found is None else match.show(found)
        return Judgement([self._difference(path, match.expected, seen, undone=undone)], {path})

    def _under(self, path: FactPath, goal: Mapping[Any, Any], found: Facts, before: Facts) -> Judgement:
        names = {key: str(key) for key in goal if not isinstance(key, Match) and str(key) in found}
        attempts = sorted(self._attempts(path, goal, found, before, names), key=lambda each: -each[0])
        for _, key, name in attempts:
            if key not in names and name not in names.values():
                names[key] = name
        judgement = Judgement()
        for key, wanted in goal.items():
            name = names.get(key, str(key).strip('"') if isinstance(key, Match) else str(key))
            if key in names and not (asked := as_match(key if isinstance(key, Match) else str(key))).test(
                name
            ):
                misnamed = self._difference((*path, name), f"the name {asked}", shown(name))
                judgement.differences.append(misnamed)
            there = found.get(name) if key in names else None
            judgement.add(self._at((*path, name), wanted, there, before.get(name)))
        return judgement

    def _attempts(
        self, path: FactPath, goal: Mapping[Any, Any], found: Facts, before: Facts, names: Mapping[Any, str]
    ) -> Iterator[tuple[float, Any, str]]:
        """For each key that names nothing that is there, the things that may be meant for it."""
        if len(names) == len(goal):
            return
        spare = [name for name in found if name not in goal]
        new = [name for name in spare if name not in before]
        for key, wanted in goal.items():
            if isinstance(key, New):
                candidates, least = new, _LIKE_A_NEW_ONE
            elif isinstance(key, Match) and (fitting := list(filter(key.test, spare))):
                candidates, least = fitting, 0
            elif key not in names and _is_thing(wanted) and not _was_there(key, before):
                candidates, least = new, _LIKE_A_MISNAMED_ONE
            else:
                continue
            for name in candidates:
                if (likeness := self._at((*path, name), wanted, found[name], None).likeness) >= least:
                    yield likeness + (least == 0), key, name  # The right name counts for most.

    def _difference(self, path: FactPath, expected: str, found: str, *, undone: bool = False) -> Difference:
        status = "missing" if undone else "wrong"
        return Difference(file=self.file, path=path, expected=expected, found=found, status=status)


def _was_there(key: Any, before: Facts) -> bool:
    return any(map(key.test, before)) if isinstance(key, Match) else str(key) in before


def _is_thing(goal: Any) -> bool:
    return isinstance(goal, Mapping) and len(list(leaves(dict(goal)))) > 1


def _worded(goal: Mapping[Any, Any]) -> str:
    parts = (
        f"{key} ({_worded(each)})" if isinstance(each, Mapping) else f"{key} {as_match(each)}"
        for key, each in goal.items()
        if each is not ANY and each is not None
    )
    return ", ".join(parts)


@dataclass(frozen=True, init=False)
class AllOf:
    """Checks that must all pass. It reports the first error or wrong result, or else a missing one."""

    checks: tuple[Check, ...]

    def __init__(self, *checks: Check) -> None:
        object.__setattr__(self, "checks", checks)

    def __call__(self, now: Snapshot, start: Snapshot) -> Result:
        results = [result_of(check, now, start) for check in self.checks]
        gravest = min(
            results, key=lambda each: {"missing": 1, "pass": 2}.get(each.status, 0), default=passed()
        )
        results.sort(key=lambda each: each is not gravest)
        return gravest.model_copy(
            update={"differences": tuple(one for each in results for one in each.differences)}
        )


def result_of(check: Check, now: Snapshot, start: Snapshot) -> Result:
    try:
        return check(now, start)
    except Conclusive as conclusion:
        return conclusion.result


def claims_in(checks: Iterable[Check | None]) -> list[Claim]:
    claims = []
    for check in checks:
        if isinstance(check, AllOf):
            claims += claims_in(check.checks)
        elif isinstance(check, Claim):
            claims.append(check)
    return claims
