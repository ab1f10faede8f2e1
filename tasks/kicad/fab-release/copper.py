"""A net may take any path that keeps the rules, so its goal is a test of each piece of copper that it has."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from wgym_desktop.apps_setup.kicad.regulator import BOARD, OUTLINE
from wgym_desktop.checkers.kicad_pcb import shapes
from wgym_desktop.checkers.kicad_pcb.geometry import COPPER, Point, spot
from wgym_desktop.checkers.kicad_pcb.shapes import Copper
from wgym_desktop.sdk import ANY, Claim, Facts, Free, Goal, Match, faultless, near

_BOARD = shapely.Polygon(OUTLINE)
_SLACK = 0.01
"""KiCad and Shapely each turn arcs into chords."""
_RIM = 2
"""How far the plane may stop short of the board's edge."""
_RELIEF = 1
"""How far from a pad its thermal spokes reach, which may be narrower than a track."""
_SPUR = 2
"""How far a track may run on past the last copper that it joins."""


def routed(nets: Sequence[str], width: float, clearance: float, *, plane: float | None = None) -> Claim:
    """`plane` is the clearance of a zone that must cover the back."""

    def goal(now: Facts, start: Facts) -> Goal:
        fixed = [*shapes.pads(now), *shapes.wiring(now)]
        return {"Nets": {net: _Net(net, now, start, fixed, width, clearance).goal(plane) for net in nets}}

    return Claim(BOARD, goal)


def free_on(nets: Iterable[str]) -> Iterator[Free]:
    for net in nets:
        yield Free(("Nets", net, "Zones", "* (2)"), "A net may have several zones, each within the rules.")
        yield Free(("Nets", net, "Vias", "* (2)"), "A via may be doubled.")


def _dead_ends(path: Sequence[Point], reach: BaseGeometry) -> Iterator[Point]:
    line = shapely.LineString(path)
    for end in () if line.is_closed else (path[0], path[-1]):
        loose = (each for each in shapely.get_parts(line.difference(reach)) if each.length > _SPUR)
        if not reach.dwithin(tip := shapely.Point(end), _SLACK) and any(map(tip.intersects, loose)):
            yield end


@dataclass(frozen=True)
class _Net:
    name: str
    board: Facts
    start: Facts
    fixed: Sequence[Copper]
    """Every pad, track and via. Zones must give way to them."""
    width: float
    clearance: float

    def _own(self, kind: str, board: Facts | None = None) -> Any:
        return (board or self.board).get("Nets", {}).get(self.name, {}).get(kind, {})

    def goal(self, plane: float | None) -> Goal:
        """The tracks and vias that it started with are left to the closed world."""
        rules = f"on the board and {self.clearance:g} mm from other nets"
        tracks = {
            layer: {
                width: faultless(f"{self.width:g} mm or wider, {rules}", partial(self._track, layer, width))
                for width, paths in self._own("Tracks").get(layer, {}).items()
                if paths != self._own("Tracks", self.start).get(layer, {}).get(width)
            }
            for layer in COPPER
        }
        vias = {
            name: {
                "at": faultless(rules, partial(self._via, via)),
                "size": Match("more than the drill", partial(float.__lt__, float(via["drill"]))),
                "drill": Match("more than nothing", lambda drill: drill > 0),
                "layers": list(COPPER),
            }
            for name, via in self._own("Vias").items()
            if name not in self._own("Vias", self.start)
        }
        zones = {name: self._zone_goal(zone["layer"], plane) for name, zone in self._own("Zones").items()}
        return {
            "Tracks": tracks,
            "Vias": vias,
            "Zones": ({"B.Cu": self._zone_goal("B.Cu", plane)} if plane else {}) | zones,
            "pads": faultless("all joined, with no copper left over", self._gaps, undone=True),
        }

    def _zone_goal(self, layer: str, plane: float | None) -> Goal:
        is_plane = plane and layer == "B.Cu"
        clearance = plane if plane and is_plane else self.clearance
        fill = faultless(f"filled, {clearance:g} mm from other nets", partial(self._fill, layer, clearance))
        goal = {"layer": layer, "fill": fill, "Options": ANY}
        if not is_plane:
            return goal | dict.fromkeys(("clearance", "pad connections", "outline", "pattern"), ANY)
        return goal | {
            "clearance": near(plane, 0.001),
            "pad connections": "thermal reliefs",
            "pattern": None,
            "outline": faultless("the whole board", self._uncovered, undone=True),
        }

    def _track(self, layer: str, width: str, paths: Any) -> Iterator[str]:
        if shapes.millimetres(width) < self.width:
            yield f"{width} wide"
        for old in self._own("Tracks", self.start).get(layer, {}).get(width, ()):
            if not shapely.MultiLineString(paths).buffer(_SLACK).covers(shapely.LineString(old)):
                yield f"the existing track at {spot(old[0])} changed or gone"
        for track in shapes.tracks(self.name, layer, width, paths):
            yield from self._crowding(track, self.clearance)

    def _via(self, via: Facts, at: Any) -> Iterator[str]:
        return self._crowding(shapes.via(self.name, via | {"at": at}), self.clearance)

    def _fill(self, layer: str, clearance: float, rings: Any) -> Iterator[str]:
        return self._crowding(Copper("a zone", self.name, [layer], shapes.filled(rings)), clearance)

    def _crowding(self, own: Copper, clearance: float) -> Iterator[str]:
        if not _BOARD.covers(own.shape):
            yield "copper over the edge"
        for other in self.fixed:
            if other.net != self.name and own.is_near(other, clearance - _SLACK):
                gap = shapely.shortest_line(own.shape, other.shape)
                yield f"{gap.length:.2f} mm from {other.name} at {spot(gap.coords[0])}"

    def _uncovered(self, rings: Any) -> Iterator[str]:
        """An outline that has grown since it was filled holds too little copper."""
        zones = [each for each in self._own("Zones").values() if each["layer"] == "B.Cu"]
        needed = _BOARD.buffer(-_RIM - _SLACK)
        drawn = shapely.union_all([shapes.enclosed(each["outline"]) for each in zones])
        if not drawn.covers(needed):
            yield f"{drawn.intersection(needed).area / needed.area:.0%} of it"
        fill = shapes.filled([ring for each in zones for ring in each.get("fill", ())])
        if (share := fill.intersection(needed).area / needed.area) < 0.7:
            yield f"{share:.0%} of it filled"

    def _gaps(self, pads: Sequence[str]) -> Iterator[str]:
        apart = [*(each for each in self.fixed if each.net == self.name), *self._pours]
        reached = [each for each in apart if each.name == pads[0]]
        for each in reached:
            apart = [other for other in apart if other not in reached]
            reached += [other for other in apart if each.is_near(other, 0)]
        for each in apart:
            if each not in self._pours:
                yield f"{each.name} at {spot(each.shape.centroid.coords[0])} apart from {pads[0]}"
        vias = [each for each in reached if each.name.startswith("a via")]
        for via in vias:
            sides = {
                side for each in reached if each not in vias and each.is_near(via, 0) for side in each.layers
            }
            if len(sides) < len(COPPER):
                yield f"a via that leads nowhere at {spot(via.shape.centroid.coords[0])}"
        for layer, widths in self._own("Tracks").items():
            for width, paths in widths.items():
                for path, track in zip(paths, shapes.tracks(self.name, layer, width, paths), strict=True):
                    touching = (each.shape for each in reached if each.is_near(track, 0))
                    joined = [each for each in touching if each != track.shape]
                    reach = shapely.union_all(joined).buffer(shapes.millimetres(width) / 2)
                    yield from (f"a track that ends nowhere at {spot(at)}" for at in _dead_ends(path, reach))

    @cached_property
    def _pours(self) -> list[Copper]:
        """The parts of its zones that are as wide as a track, or are thermal spokes."""
        radius, pours = self.width / 2 - _SLACK, []
        ends = (each.shape for each in self.fixed if each.net == self.name and " pad " in each.name)
        reliefs = shapely.union_all([each.buffer(_RELIEF) for each in ends])
        for zone in self._own("Zones").values():
            fill = shapes.filled(zone.get("fill", ()))
            wide = fill.union(reliefs).buffer(-radius).buffer(radius + _SLACK).intersection(fill)
            pours += [Copper("a zone", self.name, [zone["layer"]], each) for each in shapely.get_parts(wide)]
        return pours
