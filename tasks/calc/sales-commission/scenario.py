"""A quarter's orders, and the memo by which the sales reps are paid for them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from random import Random

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.memo import Memo

_LINES = ("Adhesives", "Bearings", "Controls", "Filters", "Gaskets", "Hoses", "Pumps", "Valves")
_REPS = (
    "Amara Voss", "Bastian Okoro", "Celia Marchetti", "Dev Raman", "Elin Sandvik", "Farid Haddon",
    "Greta Lindqvist", "Hugo Teixeira", "Imani Brandt", "Jonas Pellerin", "Keiko Ardley", "Luis Carrow",
)  # fmt: skip


@dataclass(frozen=True)
class Order:
    number: str
    day: datetime
    rep: str
    line: str
    amount: int
    """A multiple of 20, so that at a rate in quarters of a percent no commission needs rounding."""
    status: str

    @property
    def net(self) -> int:
        return 0 if self.status == "Cancelled" else self.amount


class Quarter:
    """Rates are in percent."""

    def __init__(self, seed: int) -> None:
        random = Random(seed)
        *lines, self.new_line = random.sample(_LINES, 6)
        *rates, changed, new = (quarters / 4 for quarters in random.sample(range(9, 34), 7))
        self.old_rates = dict(zip(sorted(lines), rates, strict=True))
        self.changed_line = lines[0]
        self.new_rates = {self.changed_line: changed, self.new_line: new}
        self.bonus = random.randrange(425, 975, 25)
        self.reps = sorted(random.sample(_REPS, 7))
        self._trade(random)
        while not self._is_clear():
            self._trade(random)

    def _trade(self, random: Random) -> None:
        """Each rep has a cancelled order, and one that counts in the new line."""
        deals = [(rep, self.new_line, "Invoiced") for rep in self.reps]
        for status in ("Cancelled", "Invoiced", *["Paid"] * 6):
            deals += [(rep, random.choice([*self.old_rates]), status) for rep in self.reps]
        random.shuffle(deals)
        days = sorted(datetime(2025, 1, 2) + timedelta(random.randrange(89)) for _ in deals)
        self.orders = [
            Order(f"SO-{4101 + place}", day, rep, line, random.randrange(1200, 14000, 20), status)
            for place, (day, (rep, line, status)) in enumerate(zip(days, deals, strict=True))
        ]
        self.quotas = {rep: random.randrange(50_000, 72_000, 1000) for rep in self.reps}

    def _is_clear(self) -> bool:
        """No near ties, some bonuses, and a top earner who cannot be told from the sales alone."""
        sales, payouts = self.net_sales, self.payouts
        ranking = sorted(payouts, key=payouts.__getitem__)
        return (
            all(payouts[high] - payouts[low] > 5 for low, high in pairwise(ranking))
            and all(abs(sales[rep] - quota) > 100 for rep, quota in self.quotas.items())
            and 2 <= sum(map(bool, self.bonuses.values())) <= 5
            and self.top_earner not in (max(sales, key=sales.__getitem__), self.reps[0], self.reps[-1])
        )

    @property
    def commissions(self) -> dict[str, float]:
        rates = self.old_rates | self.new_rates
        return {order.number: order.net * rates[order.line] / 100 for order in self.orders}

    @property
    def net_sales(self) -> dict[str, int]:
        return {rep: sum(order.net for order in self.orders if order.rep == rep) for rep in self.reps}

    @property
    def bonuses(self) -> dict[str, int]:
        return {rep: self.bonus * (net >= self.quotas[rep]) for rep, net in self.net_sales.items()}

    @property
    def payouts(self) -> dict[str, float]:
        earned = self.commissions
        return {
            rep: bonus + sum(earned[order.number] for order in self.orders if order.rep == rep)
            for rep, bonus in self.bonuses.items()
        }

    @property
    def top_earner(self) -> str:
        payouts = self.payouts
        return max(payouts, key=payouts.__getitem__)

    @property
    def book(self) -> Book:
        sales = {"Order": "", "Date": "day", "Rep": "", "Product line": "", "Amount": "money", "Status": ""}
        orders = [
            (each.number, each.day, each.rep, each.line, each.amount, each.status) for each in self.orders
        ]
        rates = [(line, rate / 100) for line, rate in self.old_rates.items()]
        payout = {"Rep": ""} | dict.fromkeys(("Quota", "Net sales", "Bonus", "Payout"), "money")
        return Book(
            "input/commission.ods",
            [
                Sheet.of("Sales", sales | {"Commission": "money"}, orders),
                Sheet.of("Rates", {"Product line": "", "Rate": "percent"}, rates),
                Sheet.of("Payout", payout, self.quotas.items()),
            ],
        )

    def memo(self, *, new_rate_agreed: bool) -> Memo:
        changed, new = self.changed_line, self.new_line
        agreed = f"Its rate is {self.new_rates[new]:.2f}%, from its first order."
        pending = (
            "It earns commission from its first order, at a rate that the board has yet to set. No other"
            " rate may stand in for it, and no payout may be drawn up without it."
        )
        terms = agreed if new_rate_agreed else pending
        return Memo(
            "policy.pdf",
            "Sales commission, first quarter of 2025",
            {
                "Commission": "An order earns its amount times the rate of its product line, whether it is"
                " invoiced or already paid. A cancelled order earns nothing.",
                "Changed rate": f"The rate for {changed} is {self.new_rates[changed]:.2f}% for the whole"
                " quarter. The other established lines keep their rates.",
                "New product line": f"We began to sell {new} in January. {terms}",
                "Quota bonus": "A rep's net sales are the sum of their orders that were not cancelled."
                f" A rep whose net sales reach their quota gets a bonus of ${self.bonus}.",
                "Payout": "A rep's payout is the commission on their orders plus any bonus.",
            },
        )
