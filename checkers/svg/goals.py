"""Goals for a drawing. An object is known by how it looks, so one may be edited, copied or drawn anew."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from wgym_desktop.checkers.svg.objects import (
    HAIR,
    Bounds,
    Spot,
    footprint,
    looks_like,
    showing,
    shows,
    touches,
)
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Free, Match, near, one_of, only

Goals = dict[str, Any]
"""For some objects, by name."""

_ROUNDING = 0.005
_TEXT_REACH = 10
"""Millimetres within which a new text takes the place of an old one."""


def _is_ink(fill: str) -> bool:
    levels = bytes.fromhex(fill[1:])
    return len(levels) == 3 and max(levels) < min(100, min(levels) + 24)


DARK = Match("black or dark grey", _is_ink)


def of_objects(file: str, *goals: Callable[[Facts, Facts], Goals]) -> Claim:
    """Each goal is given the drawing now and at the start."""

    def goal(now: Facts, start: Facts) -> Facts:
        return {"Objects": {name: each for goal in goals for name, each in goal(now, start).items()}}

    return Claim(file, goal)


def painted(goal: Goals, fresh: Facts) -> Goals:
    """What is still as in a `fresh` object, as in a copy or a new line, is missing and not wrong."""
    return {
        fact: replace(one_of(value), unfinished=one_of(only(fresh.get(fact), _ROUNDING)).test)
        for fact, value in goal.items()
    }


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


def scraps_beside(area: Bounds) -> Free:
    why = "It is new, and lies outside what is printed."
    return Free(("Objects", "*"), why, lambda now, *_: not touches(now, area), new=True)


def as_it_is(thing: Facts, **changes: Any) -> Goals:
    """The goal of an object that looks like this one."""
    outline = Match("its shape and size", lambda found: looks_like(thing | {"outline": found}, thing))
    covered = one_of(None, near(thing.get("covered", 0), 2))
    loose = {"at": near(thing["at"], HAIR), "covered": covered, "layer": ANY}
    return {**only(thing, _ROUNDING), **loose, "outline": outline if "outline" in thing else None, **changes}


def edited(name: str, *, within: float = HAIR, **changes: Any) -> Callable[[Facts, Facts], Goals]:
    """The object, or one in its place, looks as it did but for these changes, and is that near."""

    def goal(now: Facts, start: Facts) -> Goals:
        old, shown = start["Objects"][name], showing(now)

        def takes_its_place(thing: Facts) -> bool:
            if "text" in old:
                return "text" in thing and math.dist(thing["at"], old["at"]) <= _TEXT_REACH
            return looks_like(thing, old, but=[*changes])

        left = {each: None for each, thing in shown.items() if looks_like(thing, old)}
        new = (each for each, thing in changed(now, start).items() if takes_its_place(thing))
        wanted = as_it_is(old, at=near(old["at"], within), **changes)
        chosen = next(itertools.chain(new, left), name)
        if neighbour := _text_touched(shown.get(chosen, {}), showing(start), but=name):
            wanted["at"] = Fault("a place clear of other text", f"one that touches {neighbour!r}")
        return retired(now, [name]) | left | {chosen: wanted}

    return goal


def _text_touched(thing: Facts, others: dict[str, Facts], *, but: str) -> str | None:
    if "text" not in thing:
        return None
    reach = footprint(thing).buffer(thing["size"] / 4)  # A footprint leaves out descenders.
    texts = (each for name, each in others.items() if name != but and "text" in each)
    return next((each["text"] for each in texts if reach.intersects(footprint(each))), None)


def placed(group: str, spot: Spot | None, *, within: float) -> Callable[[Facts, Facts], Goals]:
    """One whole copy of the group is on the page, centred on `spot`. With no spot there is none.

    The group's first shape has the group's label too, and gives the centre.
    """

    def goal(now: Facts, start: Facts) -> Goals:
        plate, (width, height) = start["Objects"][group], start["Page"]["size"]
        page = (0, 0, width, height)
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
