"""The goal for the label's background."""

from collections.abc import Callable

from wgym_desktop.checkers.svg.goals import Goals, as_it_is, changed, retired
from wgym_desktop.checkers.svg.objects import HAIR, Bounds, footprint, is_closed, looks_like, showing, spelled
from wgym_desktop.sdk import ANY, Facts, Fault, one_of


def bleeds(name: str, area: Bounds) -> Callable[[Facts, Facts], Goals]:
    """The background, with any other shapes in its colour, covers the area."""

    def goal(now: Facts, start: Facts) -> Goals:
        import shapely

        old = start["Objects"][name]
        kept = [each for each, thing in showing(now).items() if looks_like(thing, old, but=["covered"])]
        candidates = [*kept[:1], *changed(now, start)]
        pieces = {
            each: thing
            for each, thing in showing(now).items()
            if each in candidates
            if is_closed(thing) and thing.get("fill") == old["fill"]
        }
        loose = {"covered": ANY, "stroke": one_of(None, old["fill"]), "stroke-width": ANY, "fill-rule": ANY}
        goals = retired(now, [name])
        for each, thing in pieces.items():
            goals[each] = as_it_is(old, at=thing["at"], outline=thing["outline"], **loose)
        covered = shapely.union_all([footprint(thing) for thing in pieces.values()])
        if not covered.buffer(HAIR, join_style="mitre").covers(shapely.box(*area)):
            found = _span(covered.bounds) if pieces else "nothing in its colour"
            short = Fault(f"it to cover {_span(area)}", found, undone=bool(kept) and len(pieces) == 1)
            last = [name, *pieces][-1]
            goals[last] = (goals[last] if pieces else {}) | {"outline": short}
        return goals

    return goal


def _span(box: Bounds) -> str:
    return f"{spelled(box[:2])} to {spelled(box[2:])}"
