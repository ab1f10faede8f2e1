"""A week's timesheet of the firm's hourly crew, and the rules by which it is paid."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY, WAGES, Firm
from wgym_desktop.apps_setup.gnucash.records import ChartAccount, JournalEntry, transfer
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import Company

_WITHHELD = ChartAccount("Liabilities:Income Tax Withheld", "LIABILITY", "2110", "Taken from staff's pay")
_PENSION = ChartAccount("Liabilities:Pension Payable", "LIABILITY", "2120", "Owed to the pension fund")
_TAX_OWED = ChartAccount("Liabilities:Employer Tax Payable", "LIABILITY", "2130", "The firm's own, unpaid")
_TAX_COST = ChartAccount("Expenses:Employer Tax", "EXPENSE", "6095", "The firm's own tax on wages")
_CREW = (
    "Ada Kowalczyk", "Bram Osei", "Carys Whitlock", "Dario Fenn", "Esme Takahara", "Finn Adeyemi",
    "Gita Rasmussen", "Hal Moreau", "Ilse Navarro", "Joss Petrakis", "Kira Lindgren", "Leon Achterberg",
)  # fmt: skip
WORKED_OUT = ("Gross", "Pension", "Income tax", "Net", "Employer tax")


@dataclass(frozen=True)
class Worker:
    name: str
    rate: Decimal
    hours: int
    earlier: int
    """Gross pay this year, before this week."""


class PayRun:
    """Rates of tax and pension are in percent."""

    def __init__(self, company: Company, random: Random) -> None:
        self._random, self._firm = random, Firm(company, random)
        self.standard_hours = random.randint(36, 39)
        self.pension, self.income_tax = random.randint(3, 7), random.randint(12, 19)
        self.allowance = random.randrange(215, 295, 10)
        self.employer_tax = Decimal(random.choice((21, 27, 33, 39, 43))) / 10
        self.wage_base = base = random.randrange(7100, 9000, 200)
        # One earns less than the allowance. Two cross the wage base this week, and two are past it.
        weeks = [
            ((5, 7), (900, 1500)),
            ((41, 49), (base - 600, base - 100)),
            ((30, 35), (base - 450, base - 100)),
        ]
        weeks += [(hours, (base + 200, base + 2500)) for hours in ((41, 49), (30, 35))]
        weeks += [(hours, (2000, base - 2500)) for hours in ((41, 49), (41, 49), (20, 35), (20, 35))]
        crew = [self._worker(name, *week) for name, week in zip(random.sample(_CREW, 9), weeks, strict=True)]
        self._crew = sorted(crew, key=lambda worker: worker.name)

    def _worker(self, name: str, hours: tuple[int, int], earlier: tuple[int, int]) -> Worker:
        """None of whose amounts ends in half a cent, which could be rounded either way."""
        random = self._random
        while True:
            rate = Decimal(random.randrange(1800, 2900, 10)) / 100
            worker = Worker(name, rate, random.randint(*hours), random.randint(*earlier))
            if all(amount * 100 % 1 != Decimal("0.5") for amount in self._unrounded(worker).values()):
                return worker

    def _unrounded(self, worker: Worker) -> dict[str, Decimal]:
        nothing = Decimal(0)
        gross = worker.rate * (worker.hours + Decimal(max(0, worker.hours - self.standard_hours)) / 2)
        pension = gross * self.pension / 100
        tax = max(nothing, gross - round(pension, 2) - self.allowance) * self.income_tax / 100
        liable = max(nothing, min(gross, Decimal(self.wage_base - worker.earlier)))
        net = gross - round(pension, 2) - round(tax, 2)
        return dict(
            zip(WORKED_OUT, (gross, pension, tax, net, liable * self.employer_tax / 100), strict=True)
        )

    def column(self, heading: str) -> dict[str, float]:
        return {worker.name: float(round(self._unrounded(worker)[heading], 2)) for worker in self._crew}

    def total(self, heading: str) -> Decimal:
        return sum((round(self._unrounded(worker)[heading], 2) for worker in self._crew), Decimal(0))

    @property
    def pay_entry(self) -> JournalEntry:
        credited = {_PENSION.name: "Pension", _WITHHELD.name: "Income tax", CHECKING: "Net"}
        credits = ((account, -self.total(heading)) for account, heading in credited.items())
        return JournalEntry(TODAY, "Crew pay", ((WAGES, self.total("Gross")), *credits))

    @property
    def tax_entry(self) -> JournalEntry:
        total = self.total("Employer tax")
        return transfer(TODAY, "Employer tax on crew pay", total, debit=_TAX_COST.name, credit=_TAX_OWED.name)

    @property
    def book(self) -> Book:
        columns = {"Employee": "", "Rate": "money", "Hours": "", "Earlier pay": "money"}
        rows = [(each.name, float(each.rate), each.hours, each.earlier) for each in self._crew]
        return Book(
            "input/payroll.ods", [Sheet.of("Week", columns | dict.fromkeys(WORKED_OUT, "money"), rows)]
        )

    @property
    def memo(self) -> Memo:
        return Memo(
            "rules.pdf",
            "Weekly pay of the hourly crew",
            {
                "Gross": f"The first {self.standard_hours} hours of a week are paid at the employee's rate,"
                " and any more at one and a half times that.",
                "Pension and income tax": f"We withhold {self.pension}% of gross pay for the pension fund."
                f" Income tax is {self.income_tax}% of what is left after that and an allowance of"
                f" ${self.allowance}, and is never negative. Net is the gross pay less pension and income"
                " tax.",
                "Employer tax": f"The firm itself owes {self.employer_tax}% on the first ${self.wage_base:,}"
                " of each employee's gross pay in a year, and nothing on the rest. Earlier pay is their"
                " gross pay this year before this week.",
                "Rounding": "Round each amount of each employee to the cent, before it is used further.",
                "Booking": "Gross pay is a wages expense. Net pay leaves the checking account at once."
                " Pension and income tax are each owed on a liability account of their own. Employer tax is"
                " unpaid too, and has its own expense and liability accounts.",
            },
        )

    def write(self, folder: Path) -> None:
        with self._firm.book(folder / Path(BOOK).name, self._firm.suppliers[:2]) as book:
            for account in (_WITHHELD, _PENSION, _TAX_OWED, _TAX_COST):
                book.account(account)
