"""A stage claims facts. Only this tells `missing` from `wrong`, by the start, the goal and now."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import PurePosixPath
from typing import Any

from wgym_desktop.model.facts import Change, FactPath, Facts, changes, leaves, same, shown
from wgym_desktop.model.results import Conclusive, Difference, Result, differing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check
from wgym_desktop.sdk.goals import ANOTHER_KIND, ANY, Fault, Match, New, Only, as_match
from wgym_desktop.sdk.pairing import paired
from wgym_desktop.sdk.readers import facts_if_any, free_in, read_both, read_facts, read_once

Goal = Mapping[Any, Any] | Match

_LIKE_A_NEW_ONE = 0.5
"""The share of a goal's facts that a new thing must have, to be taken for an attempt at it."""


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
    """A function is given the facts now and at the start, and then those of each entry of `using`."""
    using: Sequence[str | Callable[[Snapshot], Any]] = ()
    """Other files, or functions of the state now, such as one that exports the saved source afresh."""
    _: KW_ONLY
    also: Sequence[str] = ()
    """Other names that the file may have. Each that is there is judged."""
    misnamed: str = ""
    """With no such file, a new one beside it whose name fits this pattern is wrong."""

    @property
    def files(self) -> tuple[str, ...]:
        return self.file, *self.also

    def __call__(self, now: Snapshot, start: Snapshot) -> Result:
        there = [file for file in self.files if file in now.facts or (now.folder / file).exists()]
        if not there and self.misnamed:
            path = PurePosixPath(self.file)
            for other in sorted((now.folder / path.parent).glob(self.misnamed)):
                if not (start.folder / other.relative_to(now.folder)).exists():
                    return wrong(str(path.parent), expected=path.name, found=other.name)
        judgements = (self.judge(now, start, file) for file in there or [self.file])
        return differing([each for judgement in judgements for each in judgement.differences])

    def judge(self, now: Snapshot, start: Snapshot, file: str) -> Judgement:
        try:
            found, before = read_both(now, start, file)
        except Conclusive as conclusion:
            if (before := facts_if_any(start, file)) is None:
                raise
            if before == facts_if_any(now, file):  # Repairing it may be the job.
                raise Conclusive(conclusion.result.model_copy(update={"status": "missing"})) from None
            if conclusion.result.status == "missing":
                raise Conclusive(wrong(file, expected="the file", found="that it is gone")) from None
            raise
        others = (
            read_once(now, each, functools.partial(each, now)) if callable(each) else read_facts(now, each)
            for each in self.using
        )
        goal = self.goal(found, before or {}, *others) if callable(self.goal) else self.goal
        return _Document(file, found, before or {}).at((), goal, found, before)


@dataclass(frozen=True)
class _Document:
    file: str
    facts: Facts
    before: Facts

    def at(self, path: FactPath, goal: Any, found: Any, before: Any) -> Judgement:
        if type(goal) in (str, int, float) and same(found, goal):  # Most are so, and need no wording.
            return Judgement([], {path}, held=1)
        if isinstance(goal, Mapping) and isinstance(found, dict | None):
            judgement = self._under(path, goal, found or {}, before if isinstance(before, dict) else {})
            if found is None and before is None and len(judgement.differences) > 1:
                judgement.differences = [self._difference(path, _worded(goal), "nothing", undone=True)]
            return judgement
        match = as_match(goal)
        if match.holds(found):
            is_fact = match is not ANY and found is not None
            return Judgement([], {path}, {path} if match is ANY else set(), held=is_fact)
        undone, seen = not isinstance(match, Fault) and same(found, before), shown(found)
        if found is not None or isinstance(match, Fault):
            with contextlib.suppress(*ANOTHER_KIND):
                undone, seen = undone or match.unfinished(found), match.show(found)
        return Judgement([self._difference(path, match.expected, seen, undone=undone)], {path})

    def _under(self, path: FactPath, goal: Mapping[Any, Any], found: Facts, before: Facts) -> Judgement:
        names, judgement = self._names(path, goal, found, before), Judgement()
        for key, wanted in goal.items():
            name = names.get(key) or (str(key).strip('"') if isinstance(key, Match) else str(key))
            if key in names and not (key.test(name) if isinstance(key, Match) else name == str(key)):
                asked = f"the name {key if isinstance(key, Match) else shown(str(key))}"
                judgement.differences.append(self._difference((*path, name), asked, shown(name)))
            there = found.get(name) if key in names else None
            judgement.add(self.at((*path, name), wanted, there, before.get(name)))
        if isinstance(goal, Only):
            named = set(names.values())
            judgement.claimed |= {(*path, name) for name in before if name not in found}
            for name in (each for each in found if each not in named):
                if any(changes(None, found[name], self._is_free, path=(*path, name))):
                    judgement.add(self.at((*path, name), None, found[name], before.get(name)))
        return judgement

    def _names(self, path: FactPath, goal: Mapping[Any, Any], found: Facts, before: Facts) -> dict[Any, str]:
        """The thing that each key means: by its name, else as a new one, else as one that is misnamed."""
        names = {key: str(key) for key in goal if not isinstance(key, Match) and str(key) in found}

        def likeness(key: Any, name: str) -> float:
            return self.at((*path, name), goal[key], found[name], None).likeness

        def by_name(key: Any, name: str) -> float | None:
            return (
                likeness(key, name)
                if isinstance(key, Match) and not isinstance(key, New) and key.test(name)
                else None
            )

        def as_new(key: Any, name: str) -> float | None:
            if not isinstance(key, New) or name in before:
                return None
            if key.known_by:
                return likeness(key, name) if key.known_by.holds(found[name]) else None
            return share if (share := likeness(key, name)) >= _LIKE_A_NEW_ONE else None

        def as_misnamed(key: Any, name: str) -> float | None:
            is_open = not isinstance(key, New) and name not in before and not _was_there(key, before)
            return 1 if is_open and _is_thing(goal[key]) and likeness(key, name) == 1 else None

        for fit in (by_name, as_new, as_misnamed):
            if keys := [key for key in goal if key not in names]:
                taken = set(names.values())
                names |= paired(keys, [name for name in found if name not in taken], fit)
        return names

    def _is_free(self, change: Change) -> bool:
        return any(each.excuses(self.file, change, self.facts, self.before) for each in free_in(self.file))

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
        if each is not ANY and each is not None and each is not False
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
