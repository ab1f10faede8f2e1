"""Goals for a drawing. An object is known by how it looks, so one may be edited, copied or drawn anew."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from wgym_desktop.checkers.svg.objects import HAIR, Bounds, Spot, looks_like, page_of, showing, shows, touches
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Facts,
    Fault,
    Free,
    Guard,
    Match,
    Stage,
    like,
    near,
    nothing_else_changed,
    one_of,
)

Goals = dict[str, Any]
"""For some objects, by name."""

_TEXT_REACH = 10
"""Millimetres within which a new text takes the place of an old one."""
_DARK = Match("a dark colour", lambda fill: len(fill) == 7 and max(bytes.fromhex(fill[1:])) < 160)


def of_objects(file: str, *goals: Callable[[Facts, Facts], Goals]) -> Claim:
    """Each goal is given the drawing now and at the start."""

    def goal(now: Facts, start: Facts) -> Facts:
        return {"Objects": {name: each for goal in goals for name, each in goal(now, start).items()}}

    return Claim(file, goal)


def painted(goal: Goals, *fresh: Facts) -> Goals:
    """What is still as in a `fresh` object, as in a copy or a new line, is missing and not wrong."""

    def wanted(fact: str, match: Match) -> Match:
        undone = one_of(*(_about(each.get(fact)) for each in fresh))
        return Match(match.expected, match.test, undone.test, optional=match.optional)

    return {fact: wanted(fact, one_of(value)) for fact, value in goal.items()}


def retired(now: Facts, names: Iterable[str]) -> Goals:
    """Those that have made way for others may be gone, hidden or covered."""
    return {name: ANY for name in names if not shows(now.get("Objects", {}).get(name))}


def changed(now: Facts, start: Facts) -> dict[str, Facts]:
    """What shows, and is neither as anything was at the start nor the double of another."""
    found: dict[str, Facts] = {}
    old = start["Objects"]
    for name, thing in showing(now).items():
        others = itertools.chain(old.values(), found.values())
        if thing != old.get(name) and not any(looks_like(thing, each, but=["covered"]) for each in others):
            found[name] = thing
    return found


def _look_alikes(now: Facts, start: Facts) -> Goals:
    """An object that was renamed, regrouped or redrawn is no damage, if it looks as it did."""
    old, new = start["Objects"], now.get("Objects", {})
    names = [name for name in old | new if old.get(name) != new.get(name)]
    lost, strange = [], {name: new[name] for name in names if name in new}
    for name in filter(old.__contains__, names):
        if twin := next((each for each in strange if looks_like(strange[each], old[name])), None):
            del strange[twin]
        else:
            lost.append(name)
    return {name: ANY for name in names if name not in lost and not shows(strange.get(name))}


def nothing_else_drawn(file: str, stages: Sequence[Stage], wording: str, *free: Free) -> Guard:
    return nothing_else_changed(stages, free, wording=wording, claims=[of_objects(file, _look_alikes)])


def scraps_beside(area: Bounds) -> Free:
    why = "It is new, and lies outside what is printed."
    return Free(("Objects", "*"), why, lambda now, before, _: not before and not touches(now, area))


def as_it_is(thing: Facts, **changes: Any) -> Goals:
    """The goal of an object that looks like this one."""
    outline = Match(
        "its shape and size", lambda found: looks_like({"outline": found}, {"outline": thing["outline"]})
    )
    loose = {"at": near(thing["at"], HAIR), "outline": outline, "layer": ANY}
    goal = {fact: loose.get(fact) or _about(value) for fact, value in thing.items()}
    return goal | {"covered": one_of(None, near(thing.get("covered", 0), 2))} | changes


def _about(value: Any) -> Any:
    return near(value, 0.005) if isinstance(value, float) else value


def filled(name: str, colour: str) -> Callable[[Facts, Facts], Goals]:
    def goal(now: Facts, start: Facts) -> Goals:
        old = start["Objects"][name]
        alike = (each for each, thing in showing(now).items() if looks_like(thing, old, but=["fill"]))
        target = next(alike, name)
        return retired(now, [name]) | {target: as_it_is(old, **painted({"fill": colour}, old))}

    return goal


def reads(name: str, words: str, *, within: float, **looks: Any) -> Callable[[Facts, Facts], Goals]:
    """The text, or one in its place. Case and spacing do not count, and `looks` may loosen other facts."""

    def goal(now: Facts, start: Facts) -> Goals:
        old = start["Objects"][name]
        texts = [
            each
            for each, thing in changed(now, start).items()
            if "text" in thing and math.dist(thing["at"], old["at"]) <= _TEXT_REACH
        ]
        target = next(iter(texts), name)
        wanted = as_it_is(old, text=like(words), at=near(old["at"], within), fill=_DARK, **looks)
        left = {each: None for each, thing in showing(now).items() if looks_like(thing, old)}
        return retired(now, [name]) | left | {target: wanted}

    return goal


def placed(group: str, spot: Spot | None, *, within: float) -> Callable[[Facts, Facts], Goals]:
    """One whole copy of the group is on the page, centred on `spot`. With no spot there is none.

    The group's first shape has the group's label too, and gives the centre.
    """

    def goal(now: Facts, start: Facts) -> Goals:
        plate, page = start["Objects"][group], page_of(start)
        parts = {name: each for name, each in start["Objects"].items() if name.startswith(f"{group}: ")}
        shown = showing(now)
        copies = [name for name, each in shown.items() if looks_like(each, plate, but=["at", "covered"])]
        goals: Goals = {name: None for name in copies if touches(shown[name], page)}
        if spot is None:
            return goals
        target = min(copies, key=lambda name: math.dist(shown[name]["at"], spot), default=group)
        x, y = shown.get(target, plate)["at"]
        there = near(spot, within)
        at = Match(there.expected, there.test, lambda found: not touches(plate | {"at": found}, page))
        goals |= retired(now, [group, *parts]) | {target: as_it_is(plate, at=at, hidden=None)}
        for name, part in parts.items():
            moved = part | {"at": [part["at"][0] + x - plate["at"][0], part["at"][1] + y - plate["at"][1]]}
            if copy := next((each for each in shown if looks_like(shown[each], moved)), None):
                goals[copy] = as_it_is(moved)
            else:
                goals[target]["at"] = Fault("all of it moved, at its size", f"{name} left, altered or gone")
        return goals

    return goal
