"""The stages of closing a period."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash import ledger_gestures as gestures
from wgym_desktop.apps_setup.gnucash.closing import PREPAID, Purchase, QuarterEnd
from wgym_desktop.apps_setup.gnucash.gestures import look_up
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.gnucash import money
from wgym_desktop.checkers.gnucash_comparing import totals
from wgym_desktop.checkers.gnucash_ledger import (
    Changes,
    ChartAccount,
    JournalEntry,
    accounts_added,
    entries_posted,
)
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Stage


def new_accounts(name: str, changes: Changes) -> Stage:
    def play(accounts: Sequence[ChartAccount]) -> Oracle:
        return [
            *gestures.show_accounts(),
            *(step for each in accounts for step in gestures.add_account(each)),
        ]

    *others, last = changes.accounts
    names = " and ".join(account.name for account in changes.accounts)
    return Stage(
        name,
        f"Create the accounts {names}, with their types and codes.",
        accounts_added(changes),
        oracle=play(changes.accounts),
        slip=play([*others, replace(last, code=last.code[::-1])]),
    )


def depreciation(
    name: str, changes: Changes, quarter: QuarterEnd, notes: Page, *, needs: Sequence[str]
) -> Stage:
    """The slip overlooks the residual values."""
    in_service = [asset for asset in quarter.assets if asset.months_used]
    parts = quarter.depreciation
    at_cost = [round(replace(asset, residual=Decimal(0)).used_up, 2) for asset in in_service]
    return _adjustment(
        name,
        "Book the quarter's depreciation.",
        changes,
        parts,
        look_up(notes, f"{_working(in_service)} The third item is not in service yet."),
        slip=[part.resized(amount) for part, amount in zip(parts, at_cost, strict=True)],
        needs=needs,
    )


def expired_insurance(name: str, changes: Changes, quarter: QuarterEnd, notes: Page) -> Stage:
    """The slip takes a whole quarter of a policy that began later."""
    (first, second), later = quarter.insurance, quarter.policies[1]
    return _adjustment(
        name,
        "Book the insurance cover that the quarter used up.",
        changes,
        quarter.insurance,
        [
            *look_up(notes, "The notes give each policy's period of cover. The premiums are in the book."),
            *gestures.open_register(PREPAID.name),
            Say(_working(quarter.policies)),
        ],
        slip=[first, second.resized(later.cost * 3 / later.months)],
    )


def accrued_overtime(name: str, changes: Changes, quarter: QuarterEnd, notes: Page) -> Stage:
    """The slip dates it in the next quarter, when it will be paid."""
    pay = " and ".join(f"{each.hours} × {each.rate} × 1.5 = {money(each.pay)}" for each in quarter.overtime)
    return _adjustment(
        name,
        "Accrue the unpaid overtime and its payroll tax.",
        changes,
        quarter.accrual,
        look_up(notes, f"The pay is {pay}, and the tax {quarter.tax_percent}% of that."),
        slip=[replace(part, day=part.day + timedelta(1)) for part in quarter.accrual],
    )


def net_profit(quarter: QuarterEnd, *, needs: Sequence[str]) -> Stage:
    return reported_number(
        "net profit",
        "Report the quarter's net profit after the adjustments.",
        float(quarter.profit(adjusted=True)),
        unit="dollars",
        decimals=2,
        within=0.005,
        mistaken=float(quarter.profit(adjusted=False)),
        find_out=[
            Say("The bar below the accounts shows the profit so far this year."),
            *gestures.show_accounts(),
        ],
        needs=needs,
    )


def _adjustment(
    name: str,
    wording: str,
    changes: Changes,
    parts: Sequence[JournalEntry],
    find_out: Oracle,
    *,
    slip: Sequence[JournalEntry],
    needs: Sequence[str] = (),
) -> Stage:
    """The oracle books the parts as one entry."""
    right, slipped = (
        JournalEntry(
            each[0].day,
            f"Q1 {name}",
            tuple(sorted(totals(s for part in each for s in part.splits).items(), key=lambda s: -s[1])),
        )
        for each in (parts, slip)
    )
    return Stage(
        name,
        wording,
        entries_posted(changes, name, parts),
        oracle=[*find_out, *gestures.journalize(right)],
        slip=[*find_out, *gestures.journalize(slipped)],
        needs=needs,
        answers=sorted({money(abs(amount)) for _, amount in right.splits}),
    )


def _working(purchases: Sequence[Purchase]) -> str:
    return " ".join(
        f"{each.name}: {money(each.cost - each.residual)} × {each.months_used}/{each.months}"
        f" = {money(each.used_up)}."
        for each in purchases
    )
