"""Depreciation, expired insurance and accrued overtime, each worked out from the controller's notes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.claims import book_otherwise_unchanged, posted
from wgym_desktop.apps_setup.gnucash.company import TODAY
from wgym_desktop.apps_setup.gnucash.gestures import (
    cell,
    journalize,
    leaf,
    look_up,
    open_register,
    show_tab,
    tab,
)
from wgym_desktop.apps_setup.gnucash.records import ChartAccount, JournalEntry, money, totals
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Expect,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    like,
    reported_number,
    write,
)

from .scenario import ACCUMULATED, DEPRECIATION, PREPAID, Purchase, QuarterEnd

NOTES = Page("close-notes.txt")

REQUEST = f"""\
Our books are open in GnuCash, and today, {TODAY}, ends our first quarter. Three adjustments are still to \
be booked: the quarter's depreciation, the insurance cover that it used up, and overtime that is not yet \
paid, with its payroll tax. The controller's rules and schedules are in input/{NOTES.file}, which the \
Documents button on the taskbar shows. Every entry must be dated today and exact to the cent. How you group \
and describe the entries is up to you.

We have never booked depreciation, so it needs two new accounts: {DEPRECIATION.name}, of type Expense with \
the account code {DEPRECIATION.code}, and {ACCUMULATED.name}, of type Asset with the code \
{ACCUMULATED.code}. Equipment itself stays at cost. Add no reversing or year-end closing entries, and \
change nothing else; the book saves itself as you work.

When you finish, report the quarter's net profit after these adjustments, in dollars and cents."""


def new_accounts(first: ChartAccount, second: ChartAccount) -> Stage:
    def add(account: ChartAccount) -> list[OracleStep]:
        parent = account.name.rpartition(":")[0]
        return [
            Say(f"Select {parent} and add {leaf(account.name)} under it. It takes its parent's type."),
            cell(leaf(parent)),
            button("New"),
            Expect("New Account*"),
            write(f"{leaf(account.name)}\t{account.code}"),
            button("OK"),
            tab("Accounts"),
        ]

    goal = {
        like(each.name): {"type": each.type, "code": each.code, "description": ANY, "notes": ANY}
        for each in (first, second)
    }
    return Stage(
        "accounts",
        f"Create the accounts {first.name} and {second.name}, with their types and codes.",
        Claim(BOOK, {"Accounts": goal}),
        oracle=[*show_tab("Accounts"), *add(first), *add(second)],
        slip=[*show_tab("Accounts"), *add(first), *add(replace(second, code=second.code[::-1]))],
    )


def adjustment(
    name: str,
    wording: str,
    parts: Sequence[JournalEntry],
    find_out: Oracle,
    *,
    slip: Sequence[JournalEntry],
    needs: Sequence[str] = (),
) -> Stage:
    """The oracle books the parts as one entry."""

    def combined(entries: Sequence[JournalEntry]) -> JournalEntry:
        splits = totals(split for entry in entries for split in entry.splits).items()
        return JournalEntry(entries[0].day, f"Q1 {name}", tuple(sorted(splits, key=lambda split: -split[1])))

    return Stage(
        name,
        wording,
        posted(parts),
        oracle=[*find_out, *journalize(combined(parts))],
        slip=[*find_out, *journalize(combined(slip))],
        needs=needs,
        answers=sorted({money(abs(amount)) for _, amount in combined(parts).splits}),
    )


def working(purchases: Sequence[Purchase]) -> str:
    return " ".join(
        f"{each.name}: {money(each.cost - each.residual)} × {each.months_used}/{each.months}"
        f" = {money(each.used_up)}."
        for each in purchases
    )


def build(seed: int) -> Workflow:
    """The slips overlook the residual values, a policy's later start, and the quarter that the pay is for."""
    quarter = QuarterEnd(company_for(seed), Random(seed))
    in_service = [asset for asset in quarter.assets if asset.months_used]
    at_cost = [round(replace(asset, residual=Decimal(0)).used_up, 2) for asset in in_service]
    (first, second), later = quarter.insurance, quarter.policies[1]
    pay = " and ".join(f"{each.hours} × {each.rate} × 1.5 = {money(each.pay)}" for each in quarter.overtime)
    stages = [
        new_accounts(DEPRECIATION, ACCUMULATED),
        adjustment(
            "depreciation",
            "Book the quarter's depreciation.",
            quarter.depreciation,
            look_up(NOTES, f"{working(in_service)} The third item is not in service yet."),
            slip=[part.resized(amount) for part, amount in zip(quarter.depreciation, at_cost, strict=True)],
            needs=["accounts"],
        ),
        adjustment(
            "insurance",
            "Book the insurance cover that the quarter used up.",
            quarter.insurance,
            [
                *look_up(
                    NOTES, "The notes give each policy's period of cover. The premiums are in the book."
                ),
                *open_register(PREPAID.name),
                Say(working(quarter.policies)),
            ],
            slip=[first, second.resized(later.cost * 3 / later.months)],
        ),
        adjustment(
            "overtime",
            "Accrue the unpaid overtime and its payroll tax.",
            quarter.accrual,
            look_up(NOTES, f"The pay is {pay}, and the tax {quarter.tax_percent}% of that."),
            slip=[replace(part, day=part.day + timedelta(1)) for part in quarter.accrual],
        ),
        reported_number(
            "net profit",
            "Report the quarter's net profit after the adjustments.",
            float(quarter.profit(adjusted=True)),
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=float(quarter.profit(adjusted=False)),
            find_out=[
                Say("The bar below the accounts shows the profit so far this year."),
                *show_tab("Accounts"),
            ],
            needs=["depreciation", "insurance", "overtime"],
        ),
    ]
    return Workflow(
        quarter.firm.company.ticket(REQUEST),
        stages,
        [book_otherwise_unchanged(stages)],
        write_inputs=lambda folder: quarter.write_inputs(folder / Path(BOOK).name, folder / NOTES.file),
    )
