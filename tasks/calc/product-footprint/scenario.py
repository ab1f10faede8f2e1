"""An office chair's bill of materials, and a life-cycle inventory of what its materials emit."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.sqlitebrowser.database import write_database

DATABASE = "input/inventory.db"

_SCHEMA = """
CREATE TABLE datasets (
    id INTEGER PRIMARY KEY,
    material TEXT NOT NULL,
    region TEXT NOT NULL,
    year INTEGER NOT NULL
);
CREATE TABLE emissions (
    id INTEGER PRIMARY KEY,
    dataset_id INTEGER NOT NULL REFERENCES datasets (id),
    gas TEXT NOT NULL,
    grams_per_kg REAL NOT NULL
);
CREATE TABLE potentials (id INTEGER PRIMARY KEY, method TEXT NOT NULL, gas TEXT NOT NULL, gwp REAL NOT NULL);
CREATE TABLE declarations (
    id INTEGER PRIMARY KEY,
    product TEXT NOT NULL,
    module TEXT NOT NULL,
    kg_co2e REAL NOT NULL
);
"""
_POTENTIALS: dict[str, dict[str, float]] = {
    "AR4": {"CO2": 1, "CH4": 25, "N2O": 298},
    "AR5": {"CO2": 1, "CH4": 28, "N2O": 265},
    "AR6": {"CO2": 1, "CH4": 29.8, "N2O": 273},
}
"""Over 100 years, from the IPCC's assessment reports. The emissions are made up."""
_USUAL_CO2 = {"Aluminium": 7000, "Foam": 3800, "Nylon": 6200, "Polyester": 4400, "Steel": 2100}
_PARTS = (
    ("Armrest", "Nylon", 2, 420), ("Back frame", "Steel", 1, 2300), ("Base", "Aluminium", 1, 1500),
    ("Castor", "Nylon", 5, 130), ("Cover", "Polyester", 2, 380), ("Cushion", "Foam", 2, 760),
    ("Gas lift", "Steel", 1, 1050), ("Lever", "Aluminium", 2, 110), ("Screw", "Steel", 14, 12),
    ("Seat plate", "Steel", 1, 1900),
)  # fmt: skip
_REGIONS, _GLOBAL = ("CN", "EU", "US"), "GLO"
_MODELS = ("Arbor", "Cirrus", "Kestrel", "Meridian", "Solent", "Tern")


class Dataset(NamedTuple):
    material: str
    region: str
    year: int


@dataclass(frozen=True)
class Part:
    name: str
    material: str
    count: int
    grams: int
    scrap_percent: int

    @property
    def bought_kg(self) -> float:
        return self.count * self.grams / 1000 / (1 - self.scrap_percent / 100)


class Assessment:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.product, *others = random.sample(_MODELS, 3)
        self.method = random.choice([*_POTENTIALS])
        self.freight = random.randrange(62, 98)
        """In grams for a tonne-kilometre."""
        self.declared = [
            (other, module, random.randint(*span) / 100)
            for other in others
            for module, span in (("A1", (3500, 7000)), ("A2", (150, 600)))
        ]
        self._source(random)
        while not self._is_clear():
            self._source(random)

    def _source(self, random: Random) -> None:
        self._origins = {material: random.choice(_REGIONS) for material in _USUAL_CO2}
        self._distances = {material: random.randrange(900, 7000, 50) for material in _USUAL_CO2}
        uncovered = random.choice([*self._origins.items()])
        self.regions = self._origins | {uncovered[0]: _GLOBAL}
        """Of the dataset that applies to each material."""
        datasets = [
            Dataset(*place, year)
            for place in product(_USUAL_CO2, (*_REGIONS, _GLOBAL))
            if place != uncovered
            for year in random.sample(range(2017, 2025), 2)
        ]
        self._emissions = {
            each: {
                "CO2": round(_USUAL_CO2[each.material] * random.uniform(0.6, 1.4)),
                "CH4": random.randint(40, 320) / 10,
                "N2O": random.randint(5, 90) / 100,
            }
            for each in random.sample(datasets, len(datasets))
        }
        self._parts = [
            Part(name, material, count, round(grams * random.uniform(0.7, 1.3)), random.randint(3, 22))
            for name, material, count, grams in _PARTS
        ]

    def _is_clear(self) -> bool:
        second, first = sorted(self.footprints.values())[-2:]
        return first - second > 0.5

    @property
    def factors(self) -> dict[str, float]:
        latest = (
            max(each for each in self._emissions if each[:2] == place) for place in self.regions.items()
        )
        gwp = _POTENTIALS[self.method]
        return {
            each.material: sum(grams * gwp[gas] for gas, grams in self._emissions[each].items()) / 1000
            for each in latest
        }

    @property
    def modules(self) -> dict[str, dict[str, float]]:
        """By module, and then by part."""
        factors = self.factors
        return {
            "A1": {part.name: part.bought_kg * factors[part.material] for part in self._parts},
            "A2": {
                part.name: part.bought_kg * self._distances[part.material] * self.freight / 1e6
                for part in self._parts
            },
        }

    @property
    def footprints(self) -> dict[str, float]:
        totals = dict.fromkeys(_USUAL_CO2, 0.0)
        for amounts, part in product(self.modules.values(), self._parts):
            totals[part.material] += amounts[part.name]
        return totals

    @property
    def book(self) -> Book:
        sourced = {"Material": "", "Origin": "", "Distance km": "", "Factor": "", "Footprint": "hundredths"}
        materials = [(name, origin, self._distances[name]) for name, origin in self._origins.items()]
        listed = {"Part": "", "Material": "", "Count": "", "Grams each": "", "Scrap": "percent"}
        parts = [
            (each.name, each.material, each.count, each.grams, each.scrap_percent / 100)
            for each in self._parts
        ]
        return Book(
            "input/chair.ods",
            [
                Sheet.of("Materials", sourced, materials),
                Sheet.of("Parts", listed | {"Supply": "hundredths", "Transport": "hundredths"}, parts),
            ],
        )

    @property
    def memo(self) -> Memo:
        return Memo(
            "rules.pdf",
            "Carbon footprint of purchased materials",
            {
                "Datasets": "For each material, use the latest dataset whose region is the material's origin."
                f" If that region has none, use the latest global one, whose region is {_GLOBAL}.",
                "Factor": "A material's factor is in kg CO2e for each kg. It is the sum of its dataset's"
                f" emissions, each times the warming potential (gwp) of its gas by the method {self.method}.",
                "Mass bought": "The sheet Parts gives the finished mass of one piece, and the count in a"
                " chair. Scrap is the share of the mass bought that is lost in making the part.",
                "Supply, module A1": "The mass bought for all pieces of a part, times its material's factor.",
                "Transport, module A2": "The mass bought travels its material's distance, at"
                f" {self.freight} g CO2e for each tonne and kilometre.",
                "Results": "All are in kg CO2e for one chair. A material's footprint is the supply and the"
                " transport of all its parts. Round nothing that is used further.",
            },
        )

    def write(self, folder: Path) -> None:
        numbered = list(enumerate(self._emissions.items(), 1))
        write_database(
            folder / Path(DATABASE).name,
            _SCHEMA,
            {
                "datasets": [(number, *dataset) for number, (dataset, _) in numbered],
                "emissions": [
                    (None, number, *gas) for number, (_, gases) in numbered for gas in gases.items()
                ],
                "potentials": [
                    (None, name, *gas) for name, gases in _POTENTIALS.items() for gas in gases.items()
                ],
                "declarations": [(None, *row) for row in self.declared],
            },
        )
