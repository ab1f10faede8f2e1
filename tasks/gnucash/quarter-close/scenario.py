"""The end of the firm's first quarter: the controller's schedules, and the entries that follow from them."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.gnucash.company import CHECKING, SAVINGS, TODAY, WAGES, Firm
from wgym_desktop.apps_setup.gnucash.records import ChartAccount, JournalEntry, money, transfer
from wgym_desktop.sdk import Company

DEPRECIATION = ChartAccount("Expenses:Depreciation", "EXPENSE", "6035")
ACCUMULATED = ChartAccount("Assets:Accumulated Depreciation", "ASSET", "1590")
PREPAID = ChartAccount("Assets:Prepaid Insurance", "ASSET", "1300", "Premiums for cover still to come")
_EQUIPMENT = ChartAccount("Assets:Equipment", "ASSET", "1500", "At cost")
_ACCRUED = ChartAccount("Liabilities:Accrued Payroll", "LIABILITY", "2100", "Wages and payroll tax owed")
_INSURANCE = ChartAccount("Expenses:Insurance", "EXPENSE", "6045", "Cover used up")
_TAXES = ChartAccount("Expenses:Payroll Taxes", "EXPENSE", "6065", "The employer's share")

_ASSETS = ("Large-format printer", "File server", "Conference system", "Workstations", "Laser cutter")
_POLICIES = ("General liability policy", "Cyber policy", "Property policy")
_STAFF = ("Amara Okafor", "Bruno Lindqvist", "Chloe Marchetti", "Farid Haddad", "Greta Novak", "Hiro Tanabe")


@dataclass(frozen=True)
class Purchase:
    """Its cost, less what it will be worth in the end, is spread evenly over its months."""

    name: str
    paid: date
    starts: date
    months: int
    cost: Decimal
    residual: Decimal = Decimal(0)

    @property
    def months_used(self) -> int:
        return max(0, TODAY.month - self.starts.month + 1)

    @property
    def used_up(self) -> Decimal:
        return (self.cost - self.residual) * self.months_used / self.months


@dataclass(frozen=True)
class Overtime:
    name: str
    hours: int
    rate: int

    @property
    def pay(self) -> Decimal:
        return self.hours * self.rate * Decimal("1.5")


class QuarterEnd:
    """Every amount works out to whole cents, so nothing depends on rounding."""

    def __init__(self, company: Company, random: Random) -> None:
        self._random = random
        self.firm = Firm(company, random)
        months = (1, random.choice((2, 3)), 4)
        self.assets = [self._asset(*each) for each in zip(random.sample(_ASSETS, 3), months, strict=True)]
        first, second = random.sample(_POLICIES, 2)
        self.policies = [self._policy(first, 1, 12), self._policy(second, random.choice((2, 3)), 6)]
        self.overtime = [
            Overtime(name, 2 * random.randint(3, 11), random.randint(26, 48))
            for name in sorted(random.sample(_STAFF, 2))
        ]
        self.tax_percent = random.randint(8, 12)
        self.depreciation = [
            _adjustment(each.name, each.used_up, DEPRECIATION.name, ACCUMULATED.name)
            for each in self.assets
            if each.used_up
        ]
        self.insurance = [
            _adjustment(each.name, each.used_up, _INSURANCE.name, PREPAID.name) for each in self.policies
        ]
        self.accrual = [
            _adjustment(each.name, amount, account, _ACCRUED.name)
            for each in self.overtime
            for account, amount in ((WAGES, each.pay), (_TAXES.name, each.pay * self.tax_percent / 100))
        ]

    @property
    def adjustments(self) -> list[JournalEntry]:
        return [*self.depreciation, *self.insurance, *self.accrual]

    def profit(self, *, adjusted: bool) -> Decimal:
        entries = [*self.firm.entries(self.firm.suppliers), *self.adjustments * adjusted]
        splits = (split for entry in entries for split in entry.splits)
        return -sum(
            (amount for name, amount in splits if name.startswith(("Income", "Expenses"))), Decimal(0)
        )

    def write_inputs(self, book_path: Path, notes_path: Path) -> None:
        notes_path.write_text(self._notes(), encoding="utf-8")
        with self.firm.book(book_path, self.firm.suppliers) as book:
            for account in (PREPAID, _EQUIPMENT, _ACCRUED, _INSURANCE, _TAXES):
                book.account(account)
            for purchases, debit, credit in (
                (self.assets, _EQUIPMENT, SAVINGS),
                (self.policies, PREPAID, CHECKING),
            ):
                for each in purchases:
                    book.entry(transfer(each.paid, each.name, each.cost, debit=debit.name, credit=credit))

    def _asset(self, name: str, month: int) -> Purchase:
        """One that starts in April was paid for in March."""
        random = self._random
        life, residual = random.choice((36, 48, 60)), Decimal(random.randrange(200, 700, 50))
        paid, starts = (
            date(2025, min(month, 3), random.randint(3, 9)),
            date(2025, month, random.randint(10, 24)),
        )
        return Purchase(
            name, paid, starts, life, residual + life * Decimal(random.randint(180, 340)) / 4, residual
        )

    def _policy(self, name: str, month: int, months: int) -> Purchase:
        starts = date(2025, month, 1)
        return Purchase(name, starts, starts, months, months * Decimal(self._random.randint(190, 620)) / 2)

    def _notes(self) -> str:
        assets = "\n".join(
            f"  {each.name:<22}{money(each.cost):>10}{money(each.residual):>11}{each.months // 12:>6} years"
            f"   {each.starts}{' (planned)' * (each.starts > TODAY)}"
            for each in self.assets
        )
        policies = "\n".join(
            f"  {each.name:<28}{each.months:>2} months from {each.starts}" for each in self.policies
        )
        overtime = "\n".join(f"  {each.name:<22}{each.hours:>6}{each.rate:>18.2f}" for each in self.overtime)
        return f"""\
{self.firm.company.name}: controller's notes for the close of January to March 2025

EQUIPMENT
Depreciation is straight-line, down to the residual value, by whole months. The month in which
an item goes into service counts in full. None has been booked yet.

  Item                        Cost   Residual        Life   In service
{assets}

INSURANCE
Each premium was paid in full and is in {PREPAID.name}. It is used up in equal
monthly parts, which belong in {_INSURANCE.name}. None has been moved yet.

{policies}

OVERTIME
These hours were worked in March and will be paid in April, at 1.5 times the normal rate.
The pay belongs in {WAGES}. On top of it the employer owes {self.tax_percent}% in payroll tax, which
belongs in {_TAXES.name}. Both are owed in {_ACCRUED.name}.
Regular pay needs no entry: the monthly Payroll amounts already include its tax.

  Employee               Hours   Normal rate ($)
{overtime}
"""


def _adjustment(description: str, amount: Decimal, debit: str, credit: str) -> JournalEntry:
    return transfer(TODAY, description, amount, debit=debit, credit=credit)
