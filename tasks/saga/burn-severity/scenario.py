"""A satellite's view of a forest after a fire."""

import math
from dataclasses import dataclass
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.saga.project import COLUMNS, Project, Source, grid_system, undulating
from wgym_desktop.sdk import company_for

PROTOCOL = "burn_protocol.pdf"
OFFSET = 1000
"""What Sentinel-2 adds to each stored reflectance."""
WATER, CLOUD = 6, 9
_VEGETATION, _BARE = 4, 5


@dataclass(frozen=True)
class Wildfire:
    project: Project
    before: list[float]
    after: list[float]
    scene: list[int]
    severe: float
    """The drop in the burn ratio at which high severity begins."""


def wildfire(seed: int) -> Wildfire:
    chance = Random(f"wildfire {seed}")
    before = undulating(chance, 0.56, 0.16)
    x, y, reach = chance.uniform(20, 30), chance.uniform(16, 24), chance.uniform(15, 19)
    lake, cloud = (x - 5, y + chance.uniform(-5, 5)), (x + 6, y + chance.uniform(-4, 4))
    scene: list[int] = []
    red: list[int] = []
    infrared: list[int] = []
    shortwave: list[int] = []
    for at, patch in enumerate(undulating(chance, 0, 0.7)):
        place = at % COLUMNS, at // COLUMNS
        burn = min(1, max(0, 1.25 + patch - (math.dist(place, (x, y)) / reach) ** 2))
        ratio, total = before[at] - 0.9 * burn, 3900 - 700 * burn + 60 * chance.random()
        kind = _BARE if burn > 0.4 else _VEGETATION
        bands = 400 + 450 * burn, total * (1 + ratio) / 2, total * (1 - ratio) / 2
        # Both pass for a severe burn, unless they are masked.
        if math.dist(place, lake) < 3:
            kind, bands = WATER, (250, 90, 150)
        elif math.dist(place, cloud) < 4:
            kind, bands = CLOUD, (3600, 3100, 4600)
        scene.append(kind)
        for band, reflectance in zip((red, infrared, shortwave), bands, strict=True):
            band.append(round(reflectance) + OFFSET)
    moderate, severe = chance.randrange(25, 30) / 100, chance.randrange(58, 70) / 100
    memo = Memo(
        PROTOCOL,
        "Burn severity protocol",
        {
            "Imagery": "B04 (red), B8A (near infrared) and B12 (short-wave infrared) are Sentinel-2 bands "
            f"from after the fire, as delivered. Reflectance is (value - {OFFSET}) / 10000.",
            "Index": "The normalised burn ratio, NBR, is (NIR - SWIR) / (NIR + SWIR), of reflectances. The "
            "grid nbr_before has it from before the fire. dNBR is NBR before less NBR after, and is not "
            "scaled. Both are worked out for every cell, unmasked.",
            "Severity": f"By dNBR: low from 0.10, moderate from {moderate:.2f}, high from {severe:.2f}.",
            "Reseeding": "Only ground that burned at high severity is reseeded. Water and cloud are left "
            f"out, whatever their dNBR. In the grid SCL, {_VEGETATION} is vegetation, {_BARE} bare ground, "
            f"{WATER} water and {CLOUD} cloud.",
        },
    )
    sources = [
        Source("B8A", "Near infrared, after the fire", infrared),
        Source("B12", "Short-wave infrared, after the fire", shortwave),
        Source("B04", "Red, after the fire", red),
        Source("SCL", "Scene classification, after the fire", scene),
        Source("nbr_before", "Normalised burn ratio, before the fire", before),
    ]
    after = [(nir - swir) / (nir + swir - 2 * OFFSET) for nir, swir in zip(infrared, shortwave, strict=True)]
    return Wildfire(
        Project(company_for(seed), grid_system(chance, 20), sources, memo), before, after, scene, severe
    )
