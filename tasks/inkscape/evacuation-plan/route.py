"""Goals for the escape route. It may be drawn from either end, and in pieces."""

import math
import re

from wgym_desktop.checkers.svg.goals import Goals, changed, painted
from wgym_desktop.checkers.svg.objects import Line, is_closed, lines, spelled, touches
from wgym_desktop.sdk import ANY, Facts, Fault, Match, like, near

from .floor import PLAN, Floor

LAYER, PAGE, WITHIN = "Escape route", (0, 0, *PLAN.size), 3

_FRESH_FROM_THE_PEN = {"stroke": "#000000", "stroke-width": 25.4 / 96}
_TASTE = ("marker-mid scale", "stroke-dasharray", "stroke-dashoffset", "paint-order")
_IN_PROPORTION = Match("0.2 to 3", lambda scale: 0.2 <= scale <= 3, optional=True)
_ARROW = re.compile(r"[\w, ]+ arrow|Colored triangle")
"""Inkscape's names for its arrowheads."""


def drawn(way: Line, now: Facts, start: Facts) -> Goals:
    import shapely

    wanted = f"{spelled(*way)} ± {WITHIN} mm"
    pieces = _pieces(now, start)
    middle = shapely.LineString(way)
    corridor = middle.buffer(WITHIN, cap_style="square", join_style="mitre")
    whole = shapely.MultiLineString([line for piece in pieces.values() for line in lines(piece)])
    is_unbroken = shapely.get_num_geometries(whole.buffer(WITHIN / 2)) == 1
    is_complete = is_unbroken and whole.buffer(WITHIN * math.sqrt(2)).covers(middle)
    goals: Goals = {}
    for name, piece in pieces.items():
        own = shapely.MultiLineString(lines(piece))
        found = "; ".join(spelled(*line.simplify(1).coords) for line in own.geoms)
        keeps_to_it = corridor.covers(own)
        is_right = keeps_to_it and is_complete
        goals[name] = {
            "at": piece["at"],
            "outline": piece["outline"] if is_right else Fault(wanted, found, undone=keeps_to_it),
            "layer": Match(LAYER, lambda path: any(map(like(LAYER).test, path.split(" / ")))),
            "covered": Match("less than half", lambda share: share < 50, optional=True),
        }
    return goals or {"the route": Fault(wanted, "nothing", undone=True)}


def styled(floor: Floor, now: Facts, start: Facts) -> Goals:
    paint = {"fill": None, "stroke": floor.colour, "stroke-width": near(floor.width, floor.width / 20)}
    arrow = Match("an arrowhead", lambda marker: bool(_ARROW.fullmatch(marker)))
    goals: Goals = {}
    for name, piece in _pieces(now, start).items():
        goals[name] = painted(paint, _FRESH_FROM_THE_PEN) | dict.fromkeys(_TASTE, ANY)
        goals[name]["marker-mid"] = _onward(floor.way, lines(piece)[0])
        for marker, line in (("marker-start", lines(piece)[0][::-1]), ("marker-end", lines(piece)[-1])):
            in_room, at_exit = (math.dist(line[-1], floor.way[end]) <= 2 * WITHIN for end in (0, -1))
            goals[name][marker] = None if in_room else arrow if at_exit else _onward(floor.way, line)
            goals[name][f"{marker} scale"] = _IN_PROPORTION
    if not any(arrow in goal.values() for goal in goals.values()):
        goals["the route"] = Fault(f"an arrowhead at {spelled(floor.way[-1])}", "nothing", undone=True)
    return goals


def _onward(way: Line, line: Line) -> Match:
    """For a marker that faces the way the line runs, unless it is reversed."""
    import shapely

    first, last = (shapely.LineString(way).project(shapely.Point(line[end])) for end in (0, -1))
    backward = re.compile(f"({_ARROW.pattern}){', reversed' * (first < last)}")
    return Match("no arrow towards the room", lambda marker: not backward.fullmatch(marker), optional=True)


def _pieces(now: Facts, start: Facts) -> dict[str, Facts]:
    """The new lines on the page: shapes that are open or unfilled."""
    return {
        name: thing
        for name, thing in changed(now, start).items()
        if "outline" in thing and touches(thing, PAGE)
        if "fill" not in thing or not is_closed(thing)
    }
