"""What a goal may hold besides plain values: matches for a value, and for the name of a thing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from wgym_desktop.model import facts

ANOTHER_KIND = (TypeError, ValueError, AttributeError)
"""What a test raises on a value of a kind that it did not expect, such as text for a number."""


@dataclass(frozen=True, eq=False)
class Match:
    """Judges all that is at its place in a goal: one value, or a whole part of the document."""

    expected: str
    """In words, for the verdict."""
    test: Callable[[Any], bool]
    """It is not called for what is absent, which fails unless the match is `optional`."""
    unfinished: Callable[[Any], bool] = lambda found: False
    """Whether what fails is a correct part of the work, and so missing and not wrong."""
    show: Callable[[Any], str] = facts.shown
    optional: bool = False

    def holds(self, found: Any) -> bool:
        try:
            return self.optional if found is None else self.test(found)
        except ANOTHER_KIND:
            return False

    def __str__(self) -> str:
        return self.expected


ANY = Match("anything", lambda found: True, optional=True)
"""The stage may leave whatever it likes here."""


class New(Match):
    """As a key: a thing that was not there at the start, whatever its name. `test` may say which."""

    def __init__(self, what: str, test: Callable[[Any], bool] | None = None) -> None:
        super().__init__(what, lambda name: True)
        self.known_by = Match(what, test) if test else None


class Only(dict[Any, Any]):
    """A goal under which every other fact is a difference."""


class Fault(Match):
    """Says that what is here fails, for a goal function that has worked that out from several things."""

    def __init__(self, expected: str, found: str, *, undone: bool = False) -> None:
        super().__init__(expected, lambda _: False, lambda _: undone, lambda _: found)


def only(goal: Any, within: float = 0) -> Mapping[Any, Any] | Any:
    """These facts and no others, but for those that the format frees. Numbers may be that far off."""
    if isinstance(goal, Mapping):
        return Only({key: only(each, within) for key, each in goal.items()})
    is_numeric = isinstance(goal, list | tuple | float | int) and not isinstance(goal, bool)
    return near(goal, within) if within and is_numeric and not _has_match(goal) else goal


def faultless(expected: str, faults: Callable[[Any], Iterable[str]], *, undone: bool = False) -> Match:
    """`faults` yields what is wrong with a value or a part. A verdict shows the first as what was found."""

    def first(found: Any) -> str:
        return next(iter(faults(found)), "")

    return Match(expected, lambda found: not first(found), lambda found: undone, first)


def near(value: Any, within: float) -> Match:
    """A number, or a list of them however nested, each of which may be that far off."""
    goal = facts.plain(value)
    return Match(f"{facts.shown(goal)} ± {within:g}", lambda found: facts.same(found, goal, within))


def like(text: str) -> Match:
    """The text in any case and with any spacing. It can be a key too."""

    def bare(found: object) -> str:
        return "".join(str(found).casefold().split())

    return Match(facts.shown(text), lambda found: bare(found) == bare(text))


def one_of(*choices: Any) -> Match:
    """Each is a value or a match. None among them allows nothing to be there."""
    matches = list(map(as_match, choices))
    return Match(
        " or ".join(map(str, matches)),
        lambda found: any(each.holds(found) for each in matches),
        optional=any(each.optional for each in matches),
    )


def as_match(goal: Any) -> Match:
    """Readers leave out a switch that is off, so False is met by nothing too."""
    if isinstance(goal, Match):
        return goal
    if not _has_match(goal):
        value = facts.plain(goal)
        is_off = value is None or value is False
        return Match(facts.shown(value), lambda found: facts.same(found, value), optional=is_off)
    if isinstance(goal, Mapping):
        parts = {str(key): as_match(each) for key, each in goal.items()}
        return Match(
            ", ".join(f"{key} {each}" for key, each in parts.items()),
            lambda found: (
                found.keys() <= parts.keys() and all(parts[key].holds(found.get(key)) for key in parts)
            ),
        )
    members = list(map(as_match, goal))
    return Match(
        f"[{', '.join(map(str, members))}]",
        lambda found: (
            isinstance(found, list)
            and all(match.holds(each) for match, each in zip(members, found, strict=True))
        ),
    )


def _has_match(goal: Any) -> bool:
    if isinstance(goal, Mapping | list | tuple):
        return any(map(_has_match, goal.values() if isinstance(goal, Mapping) else goal))
    return isinstance(goal, Match)
