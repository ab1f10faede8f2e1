"""Planned street works, and the bylaw that says who must be told of them."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from shapely import MultiLineString

from wgym_desktop.apps_setup.qgis.geopackage import Feature, Layer
from wgym_desktop.apps_setup.qgis.project import write_project
from wgym_desktop.apps_setup.qgis.town import Town

BYLAW = "bylaw.txt"
OUTLINE_METRES = 1.0
"""How far the notice area may be off, as its arcs are drawn with chords."""
_KINDS, _HOURS = ("resurfacing", "trenching", "pipe bursting", "piling"), ("day", "night")
_BY_RESOLUTION = ("piling", "night")
_CORNERS = ((1, 1), (3, 1), (1, 4), (3, 4))
_TEXT = """\
STREET WORKS BYLAW, PART 4: NOTICE TO NEIGHBOURS

4.1  The notice area is all land within the notice distance of any section of the works.

4.2  Notice is served on every parcel that lies wholly or partly in the notice area.

4.3  The notice distance depends on the kind of work and on its hours:

     Kind of work      Day       Night
{rows}

4.4  Piling at night has no standard distance. The Council fixes one for each order, by resolution.
     No other distance may be used, and no notice area may be drawn until the resolution is passed.

4.5  Every resolution passed under 4.4 to date:

     {resolved}   85 m
"""


@dataclass(frozen=True)
class Works:
    layers: list[Layer]
    order: str
    other_order: str
    kind: str
    hours: str
    distances: dict[tuple[str, str], int]
    """In metres, by kind and hours."""
    resolved: str
    """An old order, for which the Council did fix a distance."""

    @property
    def metres(self) -> int:
        """Where the bylaw has no distance, the one for daytime, which is what a guess would borrow."""
        return self.distances.get((self.kind, self.hours), self.distances[self.kind, "day"])

    @property
    def route(self) -> list[Feature]:
        return [each for each in self.layers[0].features if each["order_no"] == self.order]

    @property
    def line(self) -> MultiLineString:
        return MultiLineString([section["geometry"] for section in self.route])

    def parcels_within(self, metres: float) -> list[Feature]:
        line = self.line
        return [each for each in self.layers[1].features if line.distance(each["geometry"]) < metres]

    def write_inputs(self, folder: Path) -> None:
        write_project(folder, self.layers)
        cells = {case: f"{metres} m" for case, metres in self.distances.items()} | {_BY_RESOLUTION: "see 4.4"}
        rows = [f"     {kind:<18}{cells[kind, 'day']:<10}{cells[kind, 'night']}" for kind in _KINDS]
        (folder / BYLAW).write_text(_TEXT.format(rows="\n".join(rows), resolved=self.resolved), "utf-8")


def planned_works(seed: int, *, awaiting_resolution: bool = False) -> Works:
    """No parcel lies so near the edge of the notice area that the drawing of an arc could decide it."""
    random = Random(seed)
    while True:
        works = _drawn(random, awaiting_resolution)
        fewest, most = (works.parcels_within(works.metres + side * OUTLINE_METRES) for side in (-1, 1))
        if len(fewest) == len(most):
            return works


def _drawn(random: Random, awaiting_resolution: bool) -> Works:
    town = Town(random)
    cases = [case for case in product(_KINDS, _HOURS) if case != _BY_RESOLUTION]
    distances = dict(zip(cases, sorted(random.sample(range(14, 66, 4), len(cases))), strict=True))
    resolved, *orders = (f"WO-{number}" for number in sorted(random.sample(range(2100, 2900), 5)))
    jobs, chosen = random.sample(cases, len(orders)), random.randrange(len(orders))
    if awaiting_resolution:
        jobs[chosen] = _BY_RESOLUTION
    sections: list[Feature] = []
    for order, (kind, hours), (x, y) in zip(orders, jobs, random.sample(_CORNERS, 4), strict=True):
        ends = (x + random.uniform(0.8, 1.7), y), (x, y + random.uniform(0.8, 1.8))
        for part, end in zip("AB", ends, strict=True):
            values = {"order_no": order, "section": f"{order}/{part}", "kind": kind, "hours": hours}
            sections.append(values | {"geometry": town.line((x, y), end)})
    layers = [Layer("works", sections, "30,90,200,255", width=0.8), town.parcels(), town.streets()]
    return Works(layers, orders[chosen], orders[chosen - 1], *jobs[chosen], distances, resolved)
