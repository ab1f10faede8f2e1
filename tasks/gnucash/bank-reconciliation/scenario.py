"""March in the firm's checking account, as its book has it and as the bank does."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.gnucash.company import CHECKING, FEES, INTEREST, Firm
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, transfer
from wgym_desktop.sdk import Company

OPENS, CLOSES = date(2025, 3, 1), date(2025, 3, 28)

_PAYEES = (
    ("Ferris Locksmiths", "Repairs"), ("Bluebell Couriers", "Delivery"), ("Tansy Deli", "Meals"),
    ("Harbor Gazette", "Advertising"), ("Pike Street Stationers", "Office Supplies"),
    ("Sparrow Window Care", "Cleaning"),
)  # fmt: skip
_CHARGES = ("Wire transfer fee", "Stop payment fee", "Checkbook order fee")


@dataclass(frozen=True)
class StatementLine:
    day: date
    entry: JournalEntry
    """As the book should have it."""

    @property
    def amount(self) -> Decimal:
        return self.entry.change_in(CHECKING)

    @property
    def text(self) -> str:
        return f"Check {self.entry.number}" if self.entry.number else self.entry.description


@dataclass(frozen=True)
class Statement:
    opening: Decimal
    closing: Decimal
    lines: tuple[StatementLine, ...]
    """Those on its first page."""
    pages: int = 1

    @property
    def entries(self) -> list[JournalEntry]:
        return [line.entry for line in self.lines]

    def cut_off(self) -> "Statement":
        """With the lines after the 19th on a second page."""
        return replace(self, lines=tuple(line for line in self.lines if line.day.day <= 19), pages=2)


class BankMonth:
    """The book lacks a fee and the interest, and has two digits of one check the wrong way round."""

    def __init__(self, company: Company, random: Random) -> None:
        self._random = random
        self.firm = Firm(company, random)
        self._vendors = self.firm.suppliers[:2]
        self._serial = random.randint(1040, 4900)
        payee, regular, other = random.sample(_PAYEES, 3)
        hundreds, tens, units = random.sample(range(1, 10), 3)
        cents = Decimal(random.randrange(5, 100, 5)) / 100
        self.misbooked = self._check(payee, 3, 8, 100 * hundreds + 10 * tens + units + cents)
        self.as_booked = self.misbooked.resized(100 * hundreds + 10 * units + tens + cents)
        # Only their numbers tell which of these two the bank has paid.
        retainer = random.randint(140, 480) + Decimal("0.38")
        twins = [self._check(regular, 10, 13, retainer), self._check(regular, 20, 22, retainer)]
        late = self._check(other, 24, 27, random.randint(60, 390) + Decimal("0.17"))
        self.paid_twin, self.unpaid_twin = random.sample(twins, 2)
        self.outstanding_checks = [self.unpaid_twin, late]
        receipt = Decimal(random.randrange(1_200, 3_900, 50))
        self.in_transit = transfer(CLOSES, "Wrenna Architects", receipt, debit=CHECKING, credit=FEES)
        fee, interest = random.randint(20, 49) + Decimal("0.50"), Decimal(random.randint(810, 1790)) / 100
        charged, charge = self._day(5, 14), random.choice(_CHARGES)
        self.unrecorded = [
            transfer(charged, charge, fee, debit="Expenses:Bank Fees", credit=CHECKING),
            transfer(CLOSES, "Interest earned", interest, debit=CHECKING, credit=INTEREST),
        ]
        self._added = [self.as_booked, *twins, late, self.in_transit]
        self.statement = self._statement()

    @property
    def register(self) -> list[JournalEntry]:
        """What the book's checking account holds at the start, by date."""
        entries = [*self.firm.entries(self._vendors), *self._added]
        return sorted((each for each in entries if each.change_in(CHECKING)), key=lambda each: each.day)

    def off(self, statement: Statement) -> list[JournalEntry]:
        """The book's open items that the statement does not show."""
        shown = [*statement.entries, self.as_booked]
        return [entry for entry in self.register if entry.day >= OPENS and entry not in shown]

    def write_book(self, path: Path) -> None:
        with self.firm.book(path, self._vendors) as book:
            for entry in self._added:
                book.entry(entry)
            book.reconcile(CHECKING, OPENS - timedelta(1))

    def _statement(self) -> Statement:
        opening = banked(entry for entry in self.register if entry.day < OPENS)
        apart = [*self.outstanding_checks, self.in_transit, self.as_booked]
        agreed = [entry for entry in self.register if entry.day >= OPENS and entry not in apart]
        entries = [*agreed, self.misbooked, *self.unrecorded]
        lines = [
            StatementLine(each.day + timedelta(self._random.randint(2, 5) if each.number else 0), each)
            for each in entries
        ]
        return Statement(opening, opening + banked(entries), tuple(sorted(lines, key=lambda line: line.day)))

    def _check(self, payee: tuple[str, str], first: int, last: int, amount: Decimal) -> JournalEntry:
        self._serial += 1
        name, account = payee
        return transfer(
            self._day(first, last), name, amount, debit=f"Expenses:{account}", credit=CHECKING,
            number=str(self._serial),
        )  # fmt: skip

    def _day(self, first: int, last: int) -> date:
        return OPENS.replace(day=self._random.randint(first, last))


def banked(entries: Iterable[JournalEntry]) -> Decimal:
    return sum((entry.change_in(CHECKING) for entry in entries), Decimal(0))
