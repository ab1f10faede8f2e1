"""A stockroom's spare parts, a year of their issues, and the policy by which they are reordered."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from math import ceil
from random import Random

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.memo import Memo

_PARTS = (
    "Air filter", "Ball valve", "Cable gland", "Contactor", "Drive belt", "Drive chain", "Float switch",
    "Flange gasket", "Fuse link", "Grease tube", "Hose clamp", "Limit switch", "Oil seal", "Pillow block",
    "Pressure gauge", "Relay", "Roller bearing", "Shaft coupling", "Solenoid coil", "Thermocouple",
)  # fmt: skip
_SUPPLIERS = ("Ashgrove Supply", "Corvane Parts", "Nettlefold Ltd", "Tolliver & Sons")
_DAYS = 365
_STOCK_LEVELS = (0.1, 0.15, 0.2, 0.7, 0.75, 0.8, 0.85, *(tenths / 10 for tenths in range(12, 25)))
"""As shares of the reorder point: three are urgent, four more need ordering, and the rest have enough."""


@dataclass(frozen=True)
class Item:
    sku: str
    part: str
    supplier: str
    cost: float
    lead_days: int
    pack: int
    issues: tuple[int, ...]
    """A return is negative."""

    @property
    def usage(self) -> int:
        return sum(self.issues)

    @property
    def value(self) -> float:
        return self.usage * self.cost


class Stockroom:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.cutoffs = {"A": random.randint(66, 78), "B": random.randint(88, 94)}
        """The highest cumulative percentage in each class."""
        self.safety_days = {
            "A": random.randint(11, 14),
            "B": random.randint(17, 23),
            "C": random.randint(26, 35),
        }
        self.urgent_percent = random.randrange(35, 60, 5)
        self.items = _items(random)
        while not self._is_clear():
            self.items = _items(random)
        levels = zip(self.reorder_points.items(), random.sample(_STOCK_LEVELS, len(_PARTS)), strict=True)
        self.on_hand = {sku: round(point * level) for (sku, point), level in levels}
        self.issues = sorted(
            (
                datetime(2024, 4, 1) + timedelta(random.randrange(_DAYS)),
                random.randint(2100, 2900),
                item.sku,
                count,
            )
            for item in self.items
            for count in item.issues
        )

    def _is_clear(self) -> bool:
        """No tie in value, no share near a cut-off, and no reorder point that is whole before rounding."""
        return (
            all(high - low > 1 for low, high in pairwise(sorted(self.values.values())))
            and all(
                abs(share - cutoff) > 0.6
                for share in self._shares.values()
                for cutoff in self.cutoffs.values()
            )
            and set(self.classes.values()) == {"A", "B", "C"}
            and all(0.01 < demand % 1 < 0.99 for demand in self._demands.values())
        )

    @property
    def usage(self) -> dict[str, int]:
        return {item.sku: item.usage for item in self.items}

    @property
    def values(self) -> dict[str, float]:
        return {item.sku: item.value for item in self.items}

    @property
    def _shares(self) -> dict[str, float]:
        ranking = sorted(self.items, key=lambda item: -item.value)
        running = list(accumulate(item.value for item in ranking))
        return {item.sku: 100 * so_far / running[-1] for item, so_far in zip(ranking, running, strict=True)}

    @property
    def classes(self) -> dict[str, str]:
        return {
            sku: next((name for name, cutoff in self.cutoffs.items() if share <= cutoff), "C")
            for sku, share in self._shares.items()
        }

    @property
    def _demands(self) -> dict[str, float]:
        classes = self.classes
        return {
            item.sku: item.usage * (item.lead_days + self.safety_days[classes[item.sku]]) / _DAYS
            for item in self.items
        }

    @property
    def reorder_points(self) -> dict[str, int]:
        return {sku: ceil(demand) for sku, demand in self._demands.items()}

    @property
    def order_quantities(self) -> dict[str, int]:
        quantities = dict.fromkeys(self.on_hand, 0)
        for item, point in zip(self.items, self.reorder_points.values(), strict=True):
            if (stock := self.on_hand[item.sku]) < point:
                quantities[item.sku] = ceil((2 * point - stock) / item.pack) * item.pack
        return quantities

    @property
    def order_lines(self) -> dict[str, dict[str, str | int]]:
        """By SKU, and then by heading."""
        quantities = self.order_quantities
        return {
            item.sku: {"Supplier": item.supplier, "Order quantity": quantities[item.sku]}
            for item in self.items
            if quantities[item.sku]
        }

    @property
    def urgent(self) -> list[str]:
        points = self.reorder_points
        return [sku for sku, stock in self.on_hand.items() if 100 * stock < self.urgent_percent * points[sku]]

    @property
    def book(self) -> Book:
        issued = {"Issue": "", "Date": "day", "Job": "", "SKU": "", "Quantity": ""}
        issues = [(f"IS-{5001 + place}", *each) for place, each in enumerate(self.issues)]
        stocked = {
            "SKU": "",
            "Part": "",
            "Supplier": "",
            "Unit cost": "money",
            "Lead days": "",
            "Pack size": "",
        }
        stocked |= {
            "On hand": "",
            "Usage value": "money",
            "Class": "",
            "Reorder point": "",
            "Order quantity": "",
        }
        items = [
            (each.sku, each.part, each.supplier, each.cost, each.lead_days, each.pack, self.on_hand[each.sku])
            for each in self.items
        ]
        return Book(
            "input/stockroom.ods", [Sheet.of("Items", stocked, items), Sheet.of("Issues", issued, issues)]
        )

    @property
    def memo(self) -> Memo:
        cutoffs, days = self.cutoffs, self.safety_days
        return Memo(
            "policy.pdf",
            "Stockroom replenishment policy",
            {
                "Usage": "An item's usage is the sum of its quantities issued over the last year, in which"
                " returns count as negative. Its usage value is its usage times its unit cost.",
                "Classes": "Rank the items by usage value, highest first. An item's cumulative share is its"
                " own usage value and that of all items above it, as a share of the total. Class A goes up"
                f" to a cumulative share of {cutoffs['A']}%, and class B up to {cutoffs['B']}%. The rest is"
                " class C.",
                "Reorder point": f"Daily usage is the usage divided by {_DAYS}, unrounded. The reorder point"
                " is the daily usage times the sum of the lead days and the safety days, rounded up to a"
                f" whole unit. Safety days are {days['A']} for class A, {days['B']} for class B and"
                f" {days['C']} for class C.",
                "Order quantity": "If the stock on hand is below the reorder point, order the fewest whole"
                " packs that bring it to at least twice the reorder point. State the quantity in units, not"
                " packs. Otherwise the order quantity is 0.",
                "Urgent items": f"An item is urgent if its stock on hand is below {self.urgent_percent}% of"
                " its reorder point.",
            },
        )


def _items(random: Random) -> list[Item]:
    numbers = sorted(random.sample(range(100, 1000), len(_PARTS)))
    return [
        Item(
            sku=f"SP-{number}",
            part=part,
            supplier=random.choice(_SUPPLIERS),
            cost=round(2 * 40 ** random.random(), 2),
            lead_days=random.choice((7, 10, 14, 21, 28)),
            pack=random.choice((4, 5, 6, 10, 12)),
            issues=(*(random.randint(45, 190) for _ in range(random.randint(5, 8))), -random.randint(2, 15)),
        )
        for number, part in zip(numbers, _PARTS, strict=True)
    ]
