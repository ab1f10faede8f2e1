"""Hilly land that is screened for a solar farm."""

import math
from dataclasses import dataclass
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.saga.project import COLUMNS, Project, Source, as_stored, grid_system, undulating
from wgym_desktop.sdk import company_for

STANDARD = "siting_standard.pdf"
_COVERS = ("wetland", "cropland", "pasture", "scrub", "woodland")
"""From the lowest ground to the highest."""
_CELL = 20


@dataclass(frozen=True)
class Hillside:
    project: Project
    slope: list[float]
    aspect: list[float]
    cover: list[int]
    level: int
    """The slope up to which any aspect will do."""
    steepest: int
    spread: int
    """How far from due south a slope may face."""
    open_covers: tuple[int, int]

    def buildable(self, slack: float = 0) -> list[bool]:
        return [
            slope <= self.level + slack
            or (slope <= self.steepest + slack and abs(aspect - 180) <= self.spread + slack)
            for slope, aspect in zip(self.slope, self.aspect, strict=True)
        ]


def _rise(heights: list[float], index: int, step: int, place: int, count: int) -> float:
    """Zevenbergen and Thorne's central difference, which SAGA makes one-sided at an edge."""
    back, on = place > 0, place < count - 1
    return (heights[index + step * on] - heights[index - step * back]) / ((back + on) * _CELL)


def hillside(seed: int) -> Hillside:
    chance = Random(f"hillside {seed}")
    base = chance.randrange(220, 480)
    heights = as_stored(undulating(chance, base, 75))
    rows = len(heights) // COLUMNS
    rises = [
        (_rise(heights, at, 1, at % COLUMNS, COLUMNS), _rise(heights, at, COLUMNS, at // COLUMNS, rows))
        for at in range(len(heights))
    ]
    codes = dict(zip(_COVERS, chance.sample(range(1, 6), 5), strict=True))
    cover = [
        codes[_COVERS[min(4, max(0, int(2.8 + (height - base) / 18 + patch)))]]
        for height, patch in zip(heights, undulating(chance, 0, 2), strict=True)
    ]
    level, steepest, spread = chance.choice([3, 4, 5]), chance.randrange(9, 13), chance.choice([40, 50, 60])
    legend = ", ".join(f"{codes[name]} {name}" for name in sorted(codes, key=codes.__getitem__))
    memo = Memo(
        STANDARD,
        "Siting standard for ground-mounted solar",
        {
            "Method": "Slope and aspect come from the elevation grid by the method of Zevenbergen and "
            "Thorne. Aspect is the way that the ground faces, clockwise from north.",
            "Terrain": f"Ground that slopes by up to {level} degrees is buildable whichever way it faces. "
            f"Steeper ground is buildable up to {steepest} degrees, if it faces within {spread} degrees of "
            "due south. No other ground is.",
            "Land cover": f"The codes of the land cover grid are: {legend}. Panels may not displace crops "
            "or woodland, nor stand in wetland.",
        },
    )
    sources = [Source("elevation", "Metres", heights), Source("land_cover", "Codes", cover)]
    return Hillside(
        Project(company_for(seed), grid_system(chance, _CELL), sources, memo),
        slope=[math.degrees(math.atan(math.hypot(east, north))) for east, north in rises],
        aspect=[math.degrees(math.atan2(-east, -north)) % 360 for east, north in rises],
        cover=cover,
        level=level,
        steepest=steepest,
        spread=spread,
        open_covers=(codes["pasture"], codes["scrub"]),
    )
