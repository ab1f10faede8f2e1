"""Goals for the escape route."""

import math
import re
from dataclasses import dataclass

from wgym_desktop.checkers.svg.goals import Goals, changed, painted
from wgym_desktop.checkers.svg.objects import Line, is_closed, lines, page_of, spelled, touches
from wgym_desktop.sdk import ANY, Facts, Fault, Match, like, near

_FRESH_FROM_THE_PEN = {"stroke": "#000000", "stroke-width": 25.4 / 96}
_A_MATTER_OF_TASTE = (
    "marker-mid",
    "marker-mid scale",
    "stroke-dasharray",
    "stroke-dashoffset",
    "paint-order",
)
_IN_PROPORTION = Match("0.2 to 3", lambda scale: 0.2 <= scale <= 3, optional=True)
_ARROW = re.compile(r"[\w, ]+ arrow|Colored triangle")
"""Inkscape's names for its arrowheads."""


@dataclass(frozen=True)
class Route:
    """It may be drawn from either end, and in pieces."""

    layer: str
    way: Line
    within: float
    colour: str
    width: float

    def drawn(self, now: Facts, start: Facts) -> Goals:
        import shapely

        wanted = f"{spelled(*self.way)} ± {self.within:g} mm"
        pieces = _pieces(now, start)
        way = shapely.LineString(self.way)
        corridor = way.buffer(self.within, cap_style="square", join_style="mitre")
        whole = shapely.MultiLineString([line for piece in pieces.values() for line in lines(piece)])
        is_complete = whole.buffer(self.within * math.sqrt(2)).covers(way)
        goals: Goals = {}
        for name, piece in pieces.items():
            drawn = shapely.MultiLineString(lines(piece))
            found = "; ".join(spelled(*line.simplify(1).coords) for line in drawn.geoms)
            keeps_to_it = corridor.covers(drawn)
            is_right = keeps_to_it and is_complete
            goals[name] = {
                "at": piece["at"],
                "outline": piece["outline"] if is_right else Fault(wanted, found, undone=keeps_to_it),
                "layer": Match(self.layer, lambda path: any(map(like(self.layer).test, path.split(" / ")))),
                "covered": Match("less than half", lambda share: share < 50, optional=True),
            }
        return goals or {"the route": Fault(wanted, "nothing", undone=True)}

    def styled(self, now: Facts, start: Facts) -> Goals:
        paint = {"fill": None, "stroke": self.colour, "stroke-width": near(self.width, self.width / 20)}
        arrow = Match("an arrowhead", lambda marker: bool(_ARROW.fullmatch(marker)))
        goals: Goals = {}
        for name, piece in _pieces(now, start).items():
            goals[name] = painted(paint, _FRESH_FROM_THE_PEN) | dict.fromkeys(_A_MATTER_OF_TASTE, ANY)
            for marker, tip in (("marker-start", lines(piece)[0][0]), ("marker-end", lines(piece)[-1][-1])):
                in_room, at_exit = (math.dist(tip, self.way[end]) <= 2 * self.within for end in (0, -1))
                goals[name][marker] = None if in_room else arrow if at_exit else ANY
                goals[name][f"{marker} scale"] = _IN_PROPORTION
        if not any(arrow in goal.values() for goal in goals.values()):
            goals["the route"] = Fault(f"an arrowhead at {spelled(self.way[-1])}", "nothing", undone=True)
        return goals


def _pieces(now: Facts, start: Facts) -> dict[str, Facts]:
    """The new lines on the page: shapes that are open or unfilled."""
    return {
        name: thing
        for name, thing in changed(now, start).items()
        if "outline" in thing and touches(thing, page_of(start))
        if "fill" not in thing or not is_closed(thing)
    }
