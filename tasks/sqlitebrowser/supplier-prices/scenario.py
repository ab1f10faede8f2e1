"""A workshop's parts database, and the untidy price list that one supplier has sent."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.sqlitebrowser.database import write_database

DATABASE = "input/parts.db"

_SCHEMA = """
CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    sku TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    supplier TEXT NOT NULL,
    terms TEXT NOT NULL,
    cost REAL NOT NULL,
    status TEXT NOT NULL
);
CREATE TABLE cost_history (
    id INTEGER PRIMARY KEY,
    part_id INTEGER NOT NULL REFERENCES parts (id),
    cost REAL NOT NULL,
    replaced_on TEXT NOT NULL
);
"""
_KINDS = {"BR": "Bearing", "BU": "Bushing", "CL": "Clamp", "GA": "Gasket", "HN": "Hinge", "SP": "Spring"}
_SUPPLIERS = ("Ashgrove", "Dunmarrow", "Greywater", "Marlowick", "Pellbrook", "Thornmere")
_SPELLINGS = ("{}-{}", "{} {}", "{}{}", "{}/{}", "{}.{}")
_PRICE_FORMS = ("${:,.2f}", "USD {:.2f}", "{:,.2f} USD")
_PARTS = 34


class Part(NamedTuple):
    id: int
    sku: str
    name: str
    supplier: str
    terms: str
    cost: float
    status: str


@dataclass(frozen=True)
class Offer:
    sku: str
    valid_from: datetime
    cost: float
    """Of one unit, after the discount."""


class Purchasing:
    def __init__(self, seed: int) -> None:
        self._random = random = Random(seed)
        self.supplier, other = random.sample(_SUPPLIERS, 2)
        self.discount = random.randint(6, 18)
        self.day = f"2025-04-{random.randint(1, 7):02}"
        self._packs = {"bag": random.choice((20, 25)), "box": random.choice((40, 50)), "dozen": 12, "pair": 2}
        numbers = random.sample(range(1000, 10_000), _PARTS + 3)
        skus = [f"{random.choice([*_KINDS])}-{number}" for number in numbers]
        deals = [(self.supplier, "contract")] * 3 + [(other, "list")] * 7
        deals += [(self.supplier, "list")] * (_PARTS - len(deals))
        parts = [
            Part(number, sku, f"{_KINDS[sku[:2]]}, {random.randint(6, 60)} mm", *deal, self._cost(), "active")
            for number, sku, deal in zip(
                random.sample(range(1, _PARTS + 1), _PARTS), skus, deals, strict=False
            )
        ]
        self.parts = sorted(parts)
        # The supplier also lists what is under contract, two parts that we buy elsewhere, and three new ones.
        exempt, self.dropped, steady, changed = parts[:5], parts[10:14], parts[14:18], parts[18:]
        self.costs = {part.sku: self._moved(part.cost) for part in (*exempt, *changed)}
        self.costs |= {part.sku: part.cost for part in steady} | {sku: self._cost() for sku in skus[_PARTS:]}
        self.repriced = {part: self.costs[part.sku] for part in changed}
        self.history = [(part.id, self._moved(part.cost), "2024-10-01") for part in sorted(parts[::5])]
        current = [Offer(sku, self._day(2025), cost) for sku, cost in self.costs.items()]
        old = [Offer(part.sku, self._day(2024), self._moved(self.costs[part.sku])) for part in changed[:6]]
        offers = random.sample(current + old, len(current + old))
        self.offers = {f"L-{number:02}": offer for number, offer in enumerate(offers, 1)}
        self.superseded = [line for line, offer in self.offers.items() if offer in old]
        self.book = self._book()

    def _cost(self) -> float:
        return self._random.randint(150, 3200) / 100

    def _moved(self, cost: float) -> float:
        return round(cost * self._random.choice((0.94, 0.97, 1.03, 1.05, 1.08, 1.12)), 2)

    def _day(self, year: int) -> datetime:
        return datetime(year, 1, 2) + timedelta(self._random.randrange(85))

    def _book(self) -> Book:
        def row(line: str, offer: Offer) -> tuple[str, str, datetime, str, str]:
            random = self._random
            article = random.choice(_SPELLINGS).format(*offer.sku.split("-"))
            pack = random.choice([*self._packs])
            # Off a whole cent, so that it needs rounding, but never near half of one.
            price = (
                (offer.cost + random.uniform(-0.002, 0.002)) * self._packs[pack] / (1 - self.discount / 100)
            )
            spelt = random.choice((article, article.lower()))
            return line, spelt, offer.valid_from, random.choice(_PRICE_FORMS).format(price), pack

        columns = {"Line": "", "Article": "", "Valid from": "day", "Price": "", "Pack": ""}
        rows = [row(*each) for each in self.offers.items()]
        return Book(
            "input/price-list.ods",
            [
                Sheet.of("Prices", columns | {"SKU": "", "Cost": "hundredths"}, rows),
                Sheet.of("Packs", {"Pack": "", "Units": ""}, self._packs.items()),
            ],
        )

    @property
    def memo(self) -> Memo:
        return Memo(
            "procedure.pdf",
            f"Taking over the price list from {self.supplier}",
            {
                "SKU": "The supplier spells its articles in several ways. Our SKU is the article's two"
                " letters as capitals, a hyphen, and its four digits.",
                "Cost": "A price is for a whole pack, and the sheet Packs gives the units in each. Our cost"
                f" is the price of one unit less our discount of {self.discount}%, rounded to the cent.",
                "Superseded lines": "Where a SKU has several lines, only the one with the latest date under"
                " Valid from counts. Delete the rows of the others.",
                "New costs": f"A listed part takes the new cost if its supplier is {self.supplier} and its"
                " terms are list. Parts under contract, and those that we buy elsewhere, keep theirs. Add no"
                " parts.",
                "History": "Each part whose cost changes gets one new row in cost_history, with its old cost"
                f" and the text {self.day} under replaced_on. No other part gets one.",
                "Discontinued parts": f"A part from {self.supplier} that is not on the price list gets the"
                " status discontinued, in lower case.",
            },
        )

    def write(self, folder: Path) -> None:
        history = [(None, *row) for row in self.history]
        write_database(folder / Path(DATABASE).name, _SCHEMA, {"parts": self.parts, "cost_history": history})
