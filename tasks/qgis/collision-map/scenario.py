"""The police's collision log, the town's wards and their census, and the method of a road safety audit."""

import csv
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from random import Random

from shapely import Point

from wgym_desktop.apps_setup.qgis.geopackage import Feature, Layer
from wgym_desktop.apps_setup.qgis.project import write_project
from wgym_desktop.apps_setup.qgis.projection import degrees
from wgym_desktop.apps_setup.qgis.town import AVENUES, STREETS, Town

METHOD, LOG = "audit_method.txt", "collisions.csv"
WARDS = [
    "Ashgrove",
    "Brookside",
    "Copperfield",
    "Dunlin",
    "Eastgate",
    "Fernhill",
    "Glenrock",
    "Hartwell",
    "Kingsmead",
]
_EDGES = ((-0.2, 1.5, 3.5, 5.2), (-0.3, 1.5, 3.5, 6.3))
_COLLISIONS = 240
_LEAD = 1.1
_TEXT = """\
ROAD SAFETY AUDIT: METHOD

1  Collisions that count

   The police code severity as K (fatal), A (serious injury), B (minor injury), C (possible injury)
   or O (damage only). The audit counts codes {codes}, in the years {first} to {last} inclusive.

2  Rate

   A ward's rate is its counted collisions per year of that period, per 1,000 residents.

3  Map

   Shade the wards by rate, in {classes} classes of equal width from the lowest rate to the highest.
"""


@dataclass(frozen=True)
class Audit:
    layers: list[Layer]
    log: list[Feature]
    wards_by_ref: dict[str, str]
    residents: dict[str, int]
    severities: str
    years: range
    classes: int

    @property
    def counted(self) -> list[Feature]:
        return [
            each for each in self.log if each["severity"] in self.severities and each["year"] in self.years
        ]

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.wards_by_ref[each["ref"]] for each in self.counted)

    @property
    def rates(self) -> dict[str, float]:
        return {
            ward: count / len(self.years) / self.residents[ward] * 1000 for ward, count in self.counts.items()
        }

    @property
    def worst(self) -> str:
        return max(self.rates.items(), key=lambda item: item[1])[0]

    def write_inputs(self, folder: Path) -> None:
        write_project(folder, self.layers)
        codes = f"{', '.join(self.severities[:-1])} and {self.severities[-1]}"
        text = _TEXT.format(codes=codes, first=self.years[0], last=self.years[-1], classes=self.classes)
        (folder / METHOD).write_text(text, "utf-8")
        with (folder / LOG).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([self.log[0].keys(), *(each.values() for each in self.log)])


def safety_audit(seed: int) -> Audit:
    """The worst rate has a clear lead, and is not where the most collisions are."""
    random = Random(seed)
    while True:
        audit = _drawn(random)
        *_, second, first = sorted(audit.rates.values())
        counts = audit.counts
        if (
            len(counts) == len(WARDS)
            and first > _LEAD * second
            and counts[audit.worst] < max(counts.values())
        ):
            return audit


def _drawn(random: Random) -> Audit:
    town = Town(random)
    names, cells = random.sample(WARDS, len(WARDS)), product(*map(pairwise, _EDGES))
    wards: list[Feature] = [
        {
            "name": name,
            "ward_no": f"W{number}",
            "geometry": town.polygon((west, south), (east, south), (east, north), (west, north)),
        }
        for number, (name, ((west, east), (south, north))) in enumerate(zip(names, cells, strict=True), 1)
    ]
    residents = {name: random.randint(900, 3200) for name in names}
    census = [
        {"district": ward["ward_no"], "households": round(people / random.uniform(2, 3)), "residents": people}
        for ward, people in zip(wards, residents.values(), strict=True)
    ]
    random.shuffle(census)
    log: list[Feature] = []
    wards_by_ref: dict[str, str] = {}
    while len(log) < _COLLISIONS:
        east, north = random.uniform(0, len(AVENUES) - 1), random.uniform(0, len(STREETS) - 1)
        point = Point(town.at(*random.choice([(round(east), north), (east, round(north))])))
        ward = next((each for each in wards if each["geometry"].contains(point)), None)
        if ward and ward["geometry"].exterior.distance(point) > 2:
            ref, [severity] = f"C{5001 + len(log)}", random.choices("KABCO", weights=(1, 5, 7, 5, 6))
            year, (x, y) = 2017 + 8 * len(log) // _COLLISIONS, degrees(point.x, point.y)
            log.append({"ref": ref, "year": year, "severity": severity, "longitude": x, "latitude": y})
            wards_by_ref[ref] = ward["name"]
    last = random.randint(2022, 2023)
    return Audit(
        [Layer("wards", wards, "120,170,120,60", width=0.5), Layer("census", census), town.streets()],
        log,
        wards_by_ref,
        residents,
        random.choice(["KAB", "KABC"]),
        range(last - random.randint(2, 4), last + 1),
        random.choice([3, 4, 6]),
    )
