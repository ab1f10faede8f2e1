"""A fictitious firm: its accounts, its suppliers and its first quarter of trading."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.gnucash.book import BookWriter, new_book
from wgym_desktop.apps_setup.gnucash.records import (
    PAYABLE,
    ChartAccount,
    Invoice,
    JournalEntry,
    Line,
    Payment,
    Supplier,
    transfer,
)
from wgym_desktop.sdk import Company

TODAY = date(2025, 3, 31)
"""Where app.toml starts the clock."""

CHECKING = "Assets:Checking Account"
SAVINGS = "Assets:Savings Account"
FEES = "Income:Client Fees"
INTEREST = "Income:Interest"
WAGES = "Expenses:Wages"
_OPENING = "Equity:Opening Balances"

_CHART = (
    ChartAccount("Assets", "ASSET", "1000"),
    ChartAccount(CHECKING, "BANK", "1010", "Day-to-day banking"),
    ChartAccount(SAVINGS, "BANK", "1020", "Reserve"),
    ChartAccount("Liabilities", "LIABILITY", "2000"),
    ChartAccount(PAYABLE, "PAYABLE", "2010", "Owed to suppliers"),
    ChartAccount("Equity", "EQUITY", "3000"),
    ChartAccount(_OPENING, "EQUITY", "3010", "Brought forward from 2024"),
    ChartAccount("Income", "INCOME", "4000"),
    ChartAccount(FEES, "INCOME", "4010", "Client projects"),
    ChartAccount(INTEREST, "INCOME", "4020", "Paid by the bank"),
    ChartAccount("Expenses", "EXPENSE", "6000"),
    ChartAccount("Expenses:Advertising", "EXPENSE", "6010", "Ads, flyers and other promotion"),
    ChartAccount("Expenses:Bank Fees", "EXPENSE", "6020", "Account charges"),
    ChartAccount("Expenses:Cleaning", "EXPENSE", "6025", "Carpets, windows and floors"),
    ChartAccount("Expenses:Delivery", "EXPENSE", "6030", "Couriers, freight and shipping charges"),
    ChartAccount("Expenses:Meals", "EXPENSE", "6050", "Catering, coffee and snacks"),
    ChartAccount("Expenses:Office Supplies", "EXPENSE", "6060", "Paper, toner and stationery"),
    ChartAccount("Expenses:Rent", "EXPENSE", "6070", "Office lease"),
    ChartAccount("Expenses:Repairs", "EXPENSE", "6075", "Repairs to equipment and premises"),
    ChartAccount("Expenses:Software", "EXPENSE", "6080", "Licenses and subscriptions"),
    ChartAccount(WAGES, "EXPENSE", "6090", "Payroll"),
)


@dataclass(frozen=True)
class Item:
    description: str
    account: str
    dollars: tuple[int, int]
    quantities: tuple[int, int] = (1, 1)

    def line(self, random: Random) -> Line:
        price = random.randint(*self.dollars) + Decimal(
            random.choice(("0.00", "0.25", "0.50", "0.75", "0.95"))
        )
        return Line(self.description, f"Expenses:{self.account}", random.randint(*self.quantities), price)


@dataclass(frozen=True)
class Trade:
    name: str
    goods: tuple[Item, ...]
    extra: Item
    """For a second line, which goes to another account."""
    earlier: Item
    """For past bills. It differs from the rest, as GnuCash fills in a line that it has seen before."""


_TRADES = (
    Trade(
        "Office Supply",
        (
            Item("Copy paper, case", "Office Supplies", (38, 54), (6, 14)),
            Item("Toner cartridge", "Office Supplies", (72, 118), (3, 8)),
        ),
        Item("Delivery charge", "Delivery", (18, 42)),
        Item("Envelopes, box", "Office Supplies", (21, 34), (4, 12)),
    ),
    Trade(
        "Computing",
        (
            Item("CAD software license", "Software", (280, 460), (3, 6)),
            Item("Antivirus license", "Software", (42, 78), (8, 16)),
        ),
        Item("Laptop screen repair", "Repairs", (140, 290)),
        Item("Backup subscription", "Software", (24, 39), (8, 12)),
    ),
    Trade(
        "Facilities",
        (
            Item("Window cleaning", "Cleaning", (85, 140), (2, 5)),
            Item("Carpet cleaning", "Cleaning", (120, 210), (2, 4)),
        ),
        Item("Door lock repair", "Repairs", (70, 160)),
        Item("Floor polishing", "Cleaning", (130, 190), (2, 3)),
    ),
    Trade(
        "Media",
        (
            Item("Magazine ad, half page", "Advertising", (380, 640), (2, 4)),
            Item("Promotional flyers, box", "Advertising", (64, 96), (5, 12)),
        ),
        Item("Courier delivery", "Delivery", (24, 58)),
        Item("Radio ad", "Advertising", (150, 240), (2, 5)),
    ),
    Trade(
        "Catering",
        (Item("Lunch platter", "Meals", (58, 92), (4, 9)), Item("Breakfast tray", "Meals", (36, 62), (4, 9))),
        Item("Van delivery", "Delivery", (15, 35)),
        Item("Espresso beans, bag", "Meals", (17, 26), (6, 12)),
    ),
)

_HOUSES = (
    "Ashgrove", "Birchmere", "Coldharbor", "Dunmarrow", "Eastwick", "Fernhollow", "Greywater", "Hollin",
    "Ivorygate", "Kestrelton", "Marlowick", "Northvale", "Oakhaven", "Pellbrook", "Quillon", "Redfern",
    "Stonewick", "Thornmere", "Wrenfield",
)  # fmt: skip
_STREETS = ("Canal Street", "Mill Road", "Harbor Way", "Orchard Avenue", "Depot Street", "Juniper Drive")
_TOWNS = ("Alder Bay, OR 97411", "Port Ansel, OR 97146", "Tamarack Falls, WA 98611", "Vesper Hill, WA 98642")
_CLIENTS = ("Saltmarsh Hotel", "Juno Street Bakery", "Tidewell Clinic", "Copperline Books")


class Firm:
    """The seed picks the suppliers, one for each trade, and every number."""

    def __init__(self, company: Company, random: Random) -> None:
        self.company, self._random = company, random
        self.address = (company.name, company.street, company.town)
        trades = random.sample(_TRADES, len(_TRADES))
        houses = random.sample(_HOUSES, len(trades))
        self._trades = {
            self._supplier(house, trade): trade for house, trade in zip(houses, trades, strict=True)
        }
        self.suppliers = list(self._trades)
        self._serials = {supplier: random.randint(1200, 8800) for supplier in self.suppliers}
        self._past = {
            supplier: [
                self._invoice(supplier, date(2025, month, random.randint(3, 24)), 30, [trade.earlier])
                for month in (1, 2)
            ]
            for supplier, trade in self._trades.items()
        }
        self._trading = list(_trade_for_a_quarter(Random(random.getrandbits(32))))

    def invoice(self, supplier: Supplier, *, due: date, lines: int) -> Invoice:
        """Issued in March, on whichever usual terms allow that. It has one line or two."""
        terms = [days for days in (14, 21, 30, 45) if date(2025, 3, 4) <= due - timedelta(days) < TODAY]
        days, trade = self._random.choice(terms), self._trades[supplier]
        items = [self._random.choice(trade.goods), trade.extra][:lines]
        return self._invoice(supplier, due - timedelta(days), days, items)

    def repeat_order(self, supplier: Supplier, *, due: date) -> Invoice:
        """More of what the supplier has billed before, on 45 days' terms."""
        return self._invoice(supplier, due - timedelta(45), 45, [self._trades[supplier].earlier])

    @contextmanager
    def book(self, path: Path, vendors: Sequence[Supplier]) -> Iterator[BookWriter]:
        """Writes the quarter so far, and lets the caller add to it. Each vendor has two bills, both paid."""
        with new_book(path, self.company.name) as book:
            for account in _CHART:
                book.account(account)
            for entry in self._trading:
                book.entry(entry)
            for supplier in vendors:
                book.vendor(supplier)
                for payment in self._payments(supplier):
                    book.bill(payment.invoice)
                    book.payment(payment)
            yield book

    def entries(self, vendors: Sequence[Supplier]) -> list[JournalEntry]:
        """The transactions of that book."""
        entries = list(self._trading)
        for payment in (each for supplier in vendors for each in self._payments(supplier)):
            invoice, name = payment.invoice, payment.invoice.supplier.name
            entries += [
                JournalEntry(invoice.issued, name, tuple(invoice.charges.items()), invoice.number),
                transfer(payment.date, name, invoice.total, debit=PAYABLE, credit=payment.account),
            ]
        return entries

    def _payments(self, supplier: Supplier) -> list[Payment]:
        return [Payment(invoice, CHECKING, invoice.due - timedelta(2)) for invoice in self._past[supplier]]

    def _supplier(self, house: str, trade: Trade) -> Supplier:
        street = f"{self._random.randint(12, 980)} {self._random.choice(_STREETS)}"
        email = f"{self._random.choice(('billing', 'accounts', 'invoices'))}@{house.lower()}.example"
        return Supplier(f"{house} {trade.name}", street, self._random.choice(_TOWNS), email)

    def _invoice(self, supplier: Supplier, issued: date, days: int, items: Sequence[Item]) -> Invoice:
        self._serials[supplier] += self._random.randint(17, 140)
        # Without I and O, which could be read as digits.
        prefix = "".join(
            letter for letter in supplier.name.upper() if letter.isalpha() and letter not in "IO"
        )[:2]
        lines = tuple(item.line(self._random) for item in items)
        return Invoice(
            supplier, f"{prefix}-{self._serials[supplier]}", issued, issued + timedelta(days), lines
        )


def _trade_for_a_quarter(random: Random) -> Iterator[JournalEntry]:
    def dollars(low: int, high: int) -> Decimal:
        return Decimal(random.randrange(low, high, 50))

    for account in (CHECKING, SAVINGS):
        yield transfer(
            date(2025, 1, 1), "Opening balance", dollars(18_000, 32_000), debit=account, credit=_OPENING
        )
    monthly = (
        (2, "Office rent", dollars(2_100, 2_900), "Expenses:Rent"),
        (27, "Payroll", dollars(8_200, 9_400), WAGES),
        (28, "Monthly service charge", Decimal(18), "Expenses:Bank Fees"),
    )
    for month in (1, 2, 3):
        for client in random.sample(_CLIENTS, 2):
            day = date(2025, month, random.randint(4, 26))
            yield transfer(day, client, dollars(7_500, 11_000), debit=CHECKING, credit=FEES)
        for day_of_month, description, amount, account in monthly:
            yield transfer(
                date(2025, month, day_of_month), description, amount, debit=account, credit=CHECKING
            )
