"""A small firm's book from December to early April, in good order. Each task disturbs it in its own way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from random import Random

from wgym_desktop.apps_setup.homebank.book import Account, Book, Category, Entry, Rule, Schedule

TODAY = date(2025, 4, 7)
"""As in app.toml."""
MONTHS = (date(2024, 12, 1), date(2025, 1, 1), date(2025, 2, 1), date(2025, 3, 1))
CHECKING, CARD = "Checking", "Company Card"


@dataclass(frozen=True)
class Supplier:
    name: str
    category: str
    dollars: tuple[int, int]
    """The least and the most of one payment."""
    memo: str
    """With a card, that is how the bank's description begins."""
    visits: int = 1
    """In a month."""


LANDLORD = Supplier("Marlowe Properties", "Office:Rent", (1600, 2400), "Rent")
LESSOR = Supplier("Fleetline Leasing", "Vehicle:Lease", (380, 520), "Van lease")
TELECOM = Supplier("Tidewater Telecom", "Utilities:Phone", (110, 190), "Phone plan")
POWER = Supplier("Cascade Power", "Utilities:Electricity", (180, 340), "Meter reading")
GARAGE = Supplier("Tolliver Garage", "Vehicle:Repairs", (90, 480), "Work on the van")
PRINTER = Supplier("Penhale Print", "Office:Printing", (70, 390), "Brochures")
FUEL = Supplier("Harbor Fuel", "Vehicle:Fuel", (42, 88), "HARBOR FUEL", visits=3)
STATIONER = Supplier("Quillon Stationers", "Office:Supplies", (18, 140), "QUILLON STATNRS", visits=2)
SOFTWARE = Supplier("Nimbus Software", "Office:Software", (60, 120), "NIMBUS SOFTWARE")
CAFE = Supplier("Copper Kettle", "Travel:Meals", (22, 75), "COPPER KETTLE", visits=2)
PARKING = Supplier("Northgate Parking", "Travel:Parking", (8, 30), "NORTHGATE PARKING", visits=2)
HOTEL = Supplier("Northgate Hotel", "Travel:Lodging", (420, 690), "NORTHGATE HOTEL")
INSURER = Supplier("Keystone Mutual", "Insurance", (310, 560), "Liability policy")
CUSTOMER = "Bayside School District"

SCHEDULED = {LANDLORD: 1, LESSOR: 3, TELECOM: 26}
"""With the day of the month."""
INVOICING = (POWER, GARAGE, PRINTER)
MERCHANTS = (FUEL, STATIONER, SOFTWARE, CAFE, PARKING)
SUPPLIERS = (*SCHEDULED, *INVOICING, *MERCHANTS, HOTEL, INSURER)


class Firm:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._used: set[int] = set()
        self.schedules = {supplier: self._schedule(supplier, day) for supplier, day in SCHEDULED.items()}
        self.policy = Schedule(
            account=CHECKING,
            amount=-self.amount(*INSURER.dollars),
            payee=INSURER.name,
            category=INSURER.category,
            day=date(2025, 5, chance.choice([6, 12, 14, 19, 20])),
            months_apart=3,
            remaining=4,
        )
        names = {name for each in SUPPLIERS for name in (each.category, each.category.partition(":")[0])}
        self.book = Book(
            accounts=[
                Account(CHECKING, 6, str(chance.randrange(10**7, 10**8)), self.amount(9000, 16000)),
                Account(CARD, 4, str(chance.randrange(1000, 10000)), Decimal(0)),
            ],
            payees=[*(each.name for each in SUPPLIERS), CUSTOMER],
            categories=[*map(Category, sorted(names)), Category("Sales", income=True)],
            rules=[Rule(each.memo, each.name, each.category) for each in MERCHANTS],
            schedules=list(self.schedules.values()),
            transactions=sorted(self._history(), key=lambda each: each.day),
        )

    def amount(self, least: int, most: int) -> Decimal:
        """No two are alike, so that each names one transaction."""
        while (cents := self._chance.randrange(least * 100, most * 100)) in self._used:
            pass
        self._used.add(cents)
        return Decimal(cents).scaleb(-2)

    def purchase(self, supplier: Supplier, month: date) -> Entry:
        by_card = supplier not in INVOICING
        return Entry(
            day=month.replace(day=self._chance.randint(2, 28)),
            account=CARD if by_card else CHECKING,
            amount=-self.amount(*supplier.dollars),
            payee=supplier.name,
            category=supplier.category,
            memo=f"{supplier.memo} {self._chance.randrange(1000, 10000)}" if by_card else supplier.memo,
            cleared=True,
        )

    def paid_to(self, supplier: Supplier) -> list[Entry]:
        return [each for each in self.book.transactions if each.payee == supplier.name]

    def _schedule(self, supplier: Supplier, day: int) -> Schedule:
        return Schedule(
            account=CHECKING,
            amount=-(self.amount(*supplier.dollars) // 10 * Decimal("10.00")),
            payee=supplier.name,
            category=supplier.category,
            memo=supplier.memo,
            day=date(2025, 4 + (day <= TODAY.day), day),
        )

    def _history(self) -> Iterator[Entry]:
        owed = Decimal(0)
        for month in MONTHS:
            if owed:
                day, memo = month.replace(day=10), "PAYMENT THANK YOU"
                paid = Entry(day=day, account=CARD, amount=owed, memo=memo, cleared=True)
                yield replace(paid, other_account=CHECKING)
                yield replace(paid, account=CHECKING, other_account=CARD, amount=-owed)
            visited = [each for each in (*INVOICING, *MERCHANTS) for _ in range(each.visits)]
            bought = [self.purchase(each, month) for each in visited + [HOTEL] * (month.month % 3 == 0)]
            owed = spent([each for each in bought if each.account == CARD])
            yield from bought
            yield Entry(
                day=month.replace(day=15),
                account=CHECKING,
                amount=self.amount(4200, 6400),
                payee=CUSTOMER,
                category="Sales",
                memo="Service contract",
                cleared=True,
            )
        for supplier, schedule in self.schedules.items():
            for month in (*MONTHS, TODAY):
                if (day := month.replace(day=SCHEDULED[supplier])) <= TODAY:
                    yield replace(schedule, day=day)


def first_quarter(transactions: list[Entry]) -> list[Entry]:
    return [each for each in transactions if date(2025, 1, 1) <= each.day <= date(2025, 3, 31)]


def spent(transactions: list[Entry]) -> Decimal:
    return -sum((each.amount for each in transactions), Decimal(0))
