"""A loan with its schedule, whose instalments must be posted in order around an overpayment."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from random import Random

from wgym_desktop.apps_setup.kmymoney.book import BOOK, CENT, CHECKING, TODAY, Entry
from wgym_desktop.apps_setup.kmymoney.claims import DETAILS, REMARKS, posted
from wgym_desktop.apps_setup.kmymoney.gestures import (
    MAIN,
    SAVE,
    WIZARD,
    ledger,
    look_up,
    new_account,
    pay,
    short,
    typed,
    view,
)
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import (
    ANY,
    AllOf,
    Claim,
    ClickOn,
    Expect,
    Facts,
    Find,
    Goal,
    Match,
    New,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
    one_of,
    only,
    press,
    write,
)

from .scenario import AGREEMENT, DEALER, DRAWN, DUE, FEES, INTEREST, LENDER, LOAN, ORDERED, VEHICLES, Loan

OPTIONS = dict.fromkeys(
    ("name", "paymentType", "startDate", "lastPayment", "autoEnter", "fixed", "weekendOption"), ANY
)
"""Of a schedule. None changes what is paid."""
SCHEDULE = New("the loan's schedule", lambda found: True)

REQUEST = f"""\
Our books, {BOOK}, are open in KMyMoney, and today is {TODAY}. We bought a van on credit, and none of it has \
been entered. The details are in input/{AGREEMENT}, which the Documents button on the taskbar shows.

Please set up a loan account, {short(LOAN)}, directly under Liability, with the lender as its payee, and \
the amount and terms as agreed. It needs one schedule for the monthly debit, which works out the interest \
and the principal of each instalment. Then enter everything up to today, each on its date, so that the \
schedule is next due in August. The van goes into {short(VEHICLES)} at its price, interest to \
{short(INTEREST)}, and both kinds of fee to {short(FEES)}. Checking is to show only the payments that \
we made from it, each with its payee, from among the existing ones.

Change nothing else, and save the file in place. Then tell us the balance that we owe today, in dollars."""


def loan_account(loan: Loan) -> Stage:
    """The slip enters the term in years, where months are meant."""

    def play(months: int) -> Oracle:
        return [
            *look_up(AGREEMENT, f"With the arrangement fee, the loan is for {loan.amount}."),
            *new_account(f"{short(LOAN)}\tLoan\t"),
            write(f"\t\t\t\t\t{typed(DUE[0])}\t"),
            ClickOn(Find("Who is the payee*", "label"), offset=(300, 0)),
            write(f"{LENDER}\t"),
            button("Next"),
            write(f"\t{loan.amount}\t{loan.rate}\t{months}\t"),
            *(button("Calculate"), Expect("Calculation successful*"), button("OK"), WIZARD, button("Next")),
            *(button("Additional Fees"), Expect("Split transaction*")),
            ClickOn(Find("Category", "table column header"), offset=(0, 19), count=2),
            write(f"{short(FEES)}\t\t\t{loan.service}\n"),
            *(button("OK"), WIZARD, button("Next")),
            write(f"{short(INTEREST)}\t{short(CHECKING)}\t"),
            button("Next"),
            ClickOn(Find("Asset Account", "label"), offset=(250, 0)),
            write(f"{short(VEHICLES)}\t\t{typed(DRAWN)}\t"),
            *(button("Next"), button("Finish"), MAIN),
        ]

    def goal(now: Facts, start: Facts) -> Goal:
        """The rate is kept under the date from which it applies."""
        rates = [key for key in now.get("Accounts", {}).get(LOAN, {}) if key.startswith("ir-")] or ["ir-"]
        account = {
            "name": short(LOAN),
            "type": "loan",
            "currency": "USD",
            "payee": LENDER,
            "loan-amount": loan.amount,
            "term": str(12 * loan.years),
            "fixed-interest": "yes",
            "periodic-payment": near(loan.instalment, CENT),
            "final-payment": one_of(None, near(0, float(loan.instalment))),
            "compoundingFrequency": "32",
            "schedule": one_of(*now.get("Schedules", ["a schedule"])),
            "interest-calculation": ANY,
        }
        following = {
            "amounts": only({CHECKING: -loan.debit, FEES: loan.service}),
            "calculated": only({LOAN: "Amortization", INTEREST: "Interest"}),
            "payees": [LENDER],
            "date": Match("the 2nd of a month", lambda found: date.fromisoformat(found).day == DUE[0].day),
        }
        schedule = {"type": "5", "every": "1 month", "next": following | REMARKS, **OPTIONS}
        return {
            "Accounts": {LOAN: account | dict.fromkeys(rates, loan.rate) | DETAILS},
            "Schedules": {SCHEDULE: schedule},
        }

    wording = f"Set up {short(LOAN)} and its schedule."
    return Stage("loan", wording, Claim(BOOK, goal), play(12 * loan.years), play(loan.years))


def purchase(loan: Loan) -> Stage:
    def play(fee: Decimal) -> Oracle:
        return [
            *ledger(CHECKING),
            *pay(ORDERED, DEALER, VEHICLES, loan.deposit),
            Say("The whole loan was paid into the van's account, but the fee is no part of its price."),
            *ledger(VEHICLES),
            *pay(DRAWN, LENDER, FEES, fee),
        ]

    entries = [
        Entry(ORDERED, {CHECKING: -loan.deposit, VEHICLES: loan.deposit}, DEALER),
        Entry(DRAWN, {LOAN: -loan.amount, VEHICLES: loan.amount}),
        Entry(DRAWN, {VEHICLES: -loan.arrangement, FEES: loan.arrangement}),
    ]
    check = posted(entries, parties=[LENDER, DEALER])
    wording = "Enter the van's purchase: the deposit, what the bank paid, and its arrangement fee."
    return Stage("purchase", wording, check, play(loan.arrangement), play(loan.service), ["loan"])


def payments(loan: Loan) -> Stage:
    """The slip enters the overpayment last, so that July's interest is too high."""

    def play(days: Sequence[date]) -> Oracle:
        steps: list[OracleStep] = [
            Say("Interest is worked out as an instalment is entered, so keep the order.")
        ]
        for day, last in zip(days, [None, *days], strict=False):
            if day in DUE:
                steps += [view("Scheduled*")] * (last not in DUE)
                steps += [ClickOn(Find("Loan payment*", "table cell"), button="right"), press("t")]
                steps += [Expect("Enter scheduled*"), button("OK")]
                steps += [Expect("Enter Schedule*"), button("Enter"), MAIN]
            else:
                steps += [*ledger(CHECKING), *pay(day, LENDER, LOAN, loan.extra)]
        return steps

    august = str(DUE[-1])
    due = Match(august, lambda found: found == august, unfinished=lambda found: found < august)
    goal = {"Schedules": {SCHEDULE: {"next": {"date": due}}}}
    return Stage(
        "payments",
        "Enter the instalments so far, and the overpayment.",
        AllOf(posted(loan.payments, rounded=[LOAN, INTEREST]), Claim(BOOK, goal)),
        oracle=play([each.day for each in loan.payments]),
        slip=play([*DUE[:-1], loan.extra_day]),
        needs=["loan"],
    )


def build(seed: int) -> Workflow:
    owner, loan = company_for(seed), Loan(Random(seed))
    write_inputs = partial(loan.book().write, loan.agreement(), owner)
    balance = reported_number(
        "balance",
        "Report the balance that is owed today, in dollars.",
        float(loan.balance),
        decimals=2,
        within=5 * CENT,
        mistaken=float(loan.balance + loan.extra),
        unit="dollars",
        find_out=[view("Home")],
        needs=["payments"],
    )
    stages = [loan_account(loan), purchase(loan), payments(loan), balance]
    return Workflow(owner.ticket(REQUEST), stages, [nothing_else_changed(stages)], SAVE, write_inputs)
