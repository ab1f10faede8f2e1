"""Modelled flood extents along the town's waterfront, and the policy for assessing losses from them."""

import math
from dataclasses import dataclass
from itertools import product, starmap
from pathlib import Path
from random import Random

from shapely import Polygon

from wgym_desktop.apps_setup.qgis.geopackage import Feature, Layer
from wgym_desktop.apps_setup.qgis.project import write_project
from wgym_desktop.apps_setup.qgis.projection import WGS84, degrees
from wgym_desktop.apps_setup.qgis.town import LAND_USES, Place, Town

POLICY = "assessment_policy.txt"
_SCENARIOS = list(product((50, 100, 200), (2025, 2080)))
_CORNERS = 20
_SMALLEST_PIECE_M2 = 3
_TEXT = """\
FLOOD LOSS ASSESSMENT POLICY

1  Design flood

   Losses are assessed for the flood with a return period of {years} years, in the climate of {climate}.

2  Loss on a parcel

   Loss = assessed value x (flooded area / area of the whole lot) x damage ratio

3  Damage ratios

{ratios}
"""


@dataclass(frozen=True)
class Flood:
    layers: list[Layer]
    design: Feature
    """In UTM, whereas the layer has it in degrees."""
    years: int
    climate: int
    ratios: dict[str, float]
    pieces: list[Feature]
    """The flooded part of each parcel, with the parcel's attributes."""

    def loss(self, piece: Feature) -> float:
        share = piece["geometry"].area / piece["lot_m2"]
        return float(piece["assessed"] * share * self.ratios[piece["land_use"]])

    def write_inputs(self, folder: Path) -> None:
        write_project(folder, self.layers)
        ratios = "\n".join(f"   {use:<14}{ratio:.2f}" for use, ratio in self.ratios.items())
        (folder / POLICY).write_text(
            _TEXT.format(years=self.years, climate=self.climate, ratios=ratios), "utf-8"
        )


def modelled_flood(seed: int) -> Flood:
    """Every parcel is either clear of the design flood or has a piece in it that is more than a sliver."""
    random = Random(seed)
    town = Town(random)
    parcels, design = town.parcels(), random.randrange(1, len(_SCENARIOS))
    while True:
        centre, reach = (random.uniform(2, 3), random.uniform(0.3, 0.6)), random.uniform(0.9, 1.1)
        extents = [_oval(town, centre, reach + 0.17 * number) for number in range(len(_SCENARIOS))]
        water, wider = extents[design], _oval(town, centre, reach + 0.17 * design + 0.002)
        near = (each for each in parcels.features if wider.intersects(each["geometry"]))
        pieces = [each | {"geometry": each["geometry"] & water} for each in near]
        if all(each["geometry"].area > _SMALLEST_PIECE_M2 for each in pieces):
            break
    runs = random.sample(range(110, 990), len(_SCENARIOS))
    modelled: list[Feature] = [
        {"model_run": f"R{run}", "return_yrs": years, "climate": climate, "geometry": shape}
        for run, (years, climate), shape in zip(runs, _SCENARIOS, extents, strict=True)
    ]
    supplied = [
        each | {"geometry": Polygon(starmap(degrees, each["geometry"].exterior.coords))} for each in modelled
    ]
    percentages = random.sample(range(17, 66, 4), len(LAND_USES))
    return Flood(
        [Layer("extents", supplied, "40,120,220,35", epsg=WGS84), parcels, town.streets()],
        modelled[design],
        *_SCENARIOS[design],
        {use: percent / 100 for use, percent in zip(LAND_USES, percentages, strict=True)},
        pieces,
    )


def _oval(town: Town, centre: Place, blocks: float) -> Polygon:
    angles = (math.tau * number / _CORNERS for number in range(_CORNERS))
    return town.polygon(
        *((centre[0] + blocks * math.cos(a), centre[1] + blocks * math.sin(a)) for a in angles)
    )
