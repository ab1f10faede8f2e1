"""The outline and the rule area are judged by where they lie, however they were drawn."""

from collections.abc import Sequence
from typing import Any

import shapely

from wgym_desktop.apps_setup.kicad.regulator import WITHIN
from wgym_desktop.checkers.kicad_pcb.geometry import Point, spot
from wgym_desktop.checkers.kicad_pcb.shapes import enclosed
from wgym_desktop.sdk import ANY, Facts, Goal, Match

_JOINT = 0.01
"""KiCad joins the ends of edges that are this close."""


def outline(corners: Sequence[Point]) -> Match:
    """This one closed shape, with no edge drawn twice."""
    goal = shapely.LinearRing(corners)

    def follows(paths: Any) -> bool:
        drawn = shapely.MultiLineString(paths)
        longest = goal.length + 2 * WITHIN * len(corners)
        return goal.buffer(WITHIN, join_style="mitre").covers(drawn) and drawn.length <= longest

    def is_closed(paths: Any) -> bool:
        thickened = shapely.MultiLineString(paths).buffer(_JOINT / 2)
        return any(each.interiors for each in shapely.get_parts(thickened))

    expected = f"a closed line through {_listed(corners)}"
    return Match(expected, lambda paths: follows(paths) and is_closed(paths), follows, _paths)


def kept_out(board: Facts, corners: Sequence[Point]) -> Goal:
    """The rule areas together have this shape. They may keep out more than copper."""
    goal, areas = shapely.Polygon(corners), board.get("Rule areas", {})
    together = shapely.union_all([enclosed(each["outline"]) for each in areas.values()])

    def is_inside(rings: Any) -> bool:
        return goal.buffer(WITHIN, join_style="mitre").covers(enclosed(rings))

    is_whole = together.covers(goal.buffer(-WITHIN))
    area = {
        "outline": Match(_listed(corners), lambda rings: is_whole and is_inside(rings), is_inside, _paths),
        "layers": ["B.Cu"],
        "Keeps out": {"tracks": True, "vias": True, "copperpour": True, "pads": ANY, "footprints": ANY},
        "name": ANY,
    }
    return {"Rule areas": dict.fromkeys(areas or ["one under the clip"], area)}


def _listed(points: Sequence[Point]) -> str:
    return " ".join(map(spot, points))


def _paths(paths: Any) -> str:
    return " and ".join(map(_listed, paths))
