"""A seeded stepped shaft along z, and its drawing."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import asin, pi, sqrt
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.freecad.design import Design, Feature
from wgym_desktop.apps_setup.freecad.drafting import Point, Sheets
from wgym_desktop.checkers.freecad.surfaces import X, Y, Z, cylinder, flat, hole
from wgym_desktop.sdk import Company


class Key(NamedTuple):
    over: int
    up_to: int
    width: int
    height: int
    shaft_depth: float
    hub_depth: float


KEYS = (
    Key(12, 17, 5, 5, 3, 2.3),
    Key(17, 22, 6, 6, 3.5, 2.8),
    Key(22, 30, 8, 7, 4, 3.3),
    Key(30, 38, 10, 8, 5, 3.3),
    Key(38, 44, 12, 8, 5, 3.3),
    Key(44, 50, 14, 9, 5.5, 3.8),
)

DENSITIES = {"C45": 7.85, "X17CrNi16-2": 7.7, "X2CrNiMo17-12-2": 8.0, "CuAl10Ni5Fe4": 7.6, "Ti-6Al-4V": 4.43}
"""In g/cm³."""

_AXIS = (0, 0)
_DRIVE_ENDS = {25: (19, 20), 30: (24, 25, 28), 35: (28, 32), 40: (32, 35), 45: (40, 42)}
"""By bearing bore. None is at the edge of a row in the table of keys."""


@dataclass(frozen=True)
class Shaft:
    number: str
    material: str
    diameters: tuple[float, ...]
    lengths: tuple[float, ...]
    bore_diameter: float
    bore_depth: float
    keyway_length: float

    @property
    def sections(self) -> list[tuple[float, float, float]]:
        """Each one's diameter, start and end."""
        spans = pairwise(accumulate(self.lengths, initial=0.0))
        return [(diameter, *span) for diameter, span in zip(self.diameters, spans, strict=True)]

    @property
    def length(self) -> float:
        return sum(self.lengths)

    @property
    def key(self) -> Key:
        return next(key for key in KEYS if key.over < self.diameters[-1] <= key.up_to)

    @property
    def blank(self) -> Feature:
        rounds = [cylinder(Z, _AXIS, *section) for section in self.sections]
        steps = zip(pairwise([0, *self.diameters, 0]), accumulate(self.lengths, initial=0.0), strict=True)
        shoulders = [flat(Z, z, 1 if before > after else -1) for (before, after), z in steps]
        volume = sum(pi / 4 * diameter**2 * (end - start) for diameter, start, end in self.sections)
        return Feature(rounds + shoulders, volume)

    @property
    def bore(self) -> Feature:
        return Feature(
            [hole(Z, _AXIS, self.bore_diameter, 0, self.bore_depth), flat(Z, self.bore_depth, -1)],
            -pi / 4 * self.bore_diameter**2 * self.bore_depth,
        )

    @property
    def keyway(self) -> Feature:
        radius, half = self.diameters[-1] / 2, self.key.width / 2
        floor, start = radius - self.key.shaft_depth, self.length - self.keyway_length
        area = half * sqrt(radius**2 - half**2) + radius**2 * asin(half / radius) - 2 * half * floor
        return Feature(
            [flat(Y, floor, 1), flat(X, -half, 1), flat(X, half, -1), flat(Z, start, 1)],
            -area * self.keyway_length,
        )

    @property
    def design(self) -> Design:
        return [self.blank, self.bore, self.keyway]

    @property
    def volume(self) -> float:
        return sum(feature.volume for feature in self.design)

    @property
    def grams(self) -> float:
        return self.volume / 1000 * DENSITIES[self.material]


def seeded_shaft(seed: int) -> Shaft:
    random = Random(seed)
    bearing = random.choice(list(_DRIVE_ENDS))
    lengths = tuple(random.randint(*span) for span in ((26, 36), (44, 66), (26, 36), (46, 62)))
    return Shaft(
        number=f"SH-{random.randint(2100, 8900)}",
        material=random.choice(list(DENSITIES)),
        diameters=(bearing, bearing + random.randint(7, 12), bearing, random.choice(_DRIVE_ENDS[bearing])),
        lengths=lengths,
        bore_diameter=random.choice((8, 10, 12, 14)),
        bore_depth=lengths[0] + random.randint(6, 14),
        keyway_length=lengths[-1] - random.randint(6, 14),
    )


def write_drawing(path: Path, shaft: Shaft, company: Company) -> None:
    sheets = Sheets(company)
    sheets.page(f"{shaft.number}  Drive shaft")
    _side_view(sheets, shaft)
    sheets.top = 370
    sheets.notes(
        "Notes",
        [
            "1. Dimensions are in millimetres. Edges are sharp: no chamfers or fillets.",
            "2. The shaft's axis is the Z axis, and its bored end is at Z = 0.",
            f"3. Bore: Ø{shaft.bore_diameter:g} × {shaft.bore_depth:g} deep, on the axis, flat-bottomed.",
            "4. Keyway: on the +Y side, symmetric about X = 0, open at the shaft's end, and square at its",
            "    inner end. Width and depth are those for a parallel key at that diameter (sheet 2).",
            f"5. Material: {shaft.material}.",
        ],
    )
    sheets.page("Design tables")
    sheets.table(
        "Parallel keys. Depth in the shaft is from its round surface, on the keyway's centre line",
        ("Shaft Ø over", "Up to", "Width", "Key height", "Depth in shaft", "Depth in hub"),
        KEYS,
    )
    sheets.table("Bar stock", ("Material", "Density, g/cm³"), list(DENSITIES.items()))
    sheets.save(path)


def _side_view(sheets: Sheets, shaft: Shaft) -> None:
    scale = 450 / shaft.length

    def at(z: float, y: float) -> Point:
        return 90 + z * scale, 205 - y * scale

    for diameter, start, end in shaft.sections:
        radius = diameter / 2
        sheets.outline(at(start, -radius), at(end, radius))
        sheets.dimension(at(start, -radius), at(end, -radius), end - start, y=330)
        x, y = at(start + 4, -radius)
        sheets.dimension((x, y), at(start + 4, radius), "", x=x)
        sheets.text((x - 4, y + 13), f"Ø{diameter:g}")  # Outside, clear of the bore's hidden lines.
    sheets.line(at(-8, 0), at(shaft.length + 8, 0), width=0.25, dash=12)
    radius, depth = shaft.bore_diameter / 2, shaft.bore_depth
    for one, other in pairwise([at(0, radius), at(depth, radius), at(depth, -radius), at(0, -radius)]):
        sheets.line(one, other, dash=4)
    top, start = shaft.diameters[-1] / 2, shaft.length - shaft.keyway_length
    sheets.outline(at(start, top), at(shaft.length, top - shaft.key.shaft_depth))
    sheets.dimension(at(start, top), at(shaft.length, top), f"Keyway {shaft.keyway_length:g}", y=115)
    sheets.axes((45, 365), "Z", "Y")
