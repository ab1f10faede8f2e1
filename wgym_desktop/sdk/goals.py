"""What a goal may hold besides plain values: matches for a value, and for the name of a thing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wgym_desktop.model import facts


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
        return self.optional if found is None else self.test(found)

    def __str__(self) -> str:
        return self.expected


ANY = Match("anything", lambda found: True, optional=True)
"""The stage may leave whatever it likes here."""


class New(Match):
    """As a key: a thing that was not there at the start, whatever its name."""

    def __init__(self, what: str) -> None:
        super().__init__(what, lambda name: True)


class Fault(Match):
    """Says that what is here fails, for a goal function that has worked that out from several things."""

    def __init__(self, expected: str, found: str, *, undone: bool = False) -> None:
        super().__init__(expected, lambda _: False, lambda _: undone, lambda _: found)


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
    if isinstance(goal, Match):
        return goal
    value = facts.plain(goal)
    return Match(facts.shown(value), lambda found: facts.same(found, value), optional=value is None)
