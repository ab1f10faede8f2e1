"""The stages of a bank reconciliation."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash import ledger_gestures as gestures
from wgym_desktop.apps_setup.gnucash.banking import CLOSES, BankMonth, Statement, banked
from wgym_desktop.apps_setup.gnucash.company import CHECKING
from wgym_desktop.apps_setup.gnucash.gestures import look_up
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.gnucash import money
from wgym_desktop.checkers.gnucash_ledger import (
    Changes,
    JournalEntry,
    account_reconciled,
    entries_posted,
    entry_corrected,
    transfer,
)
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Obstacle, Stage
from wgym_desktop.sdk import LACKING


def corrected_check(name: str, changes: Changes, month: BankMonth, page: Page) -> Stage:
    """It must come before any stage that adds to the register, as it finds the check by its row."""
    check = month.misbooked
    paid, booked = (money(-banked([each])) for each in (check, month.as_booked))
    # Within a day, GnuCash puts what has a number last.
    row = sum(entry.day <= check.day for entry in month.register) - 1

    def play(entered: JournalEntry) -> Oracle:
        return [
            *look_up(page, f"The bank paid {paid} on check {check.number}."),
            *gestures.open_register(CHECKING),
            Say(f"The register has {booked} for it. Click that withdrawal, and type over it."),
            *gestures.amend_withdrawal(CHECKING, row, month.as_booked, entered),
        ]

    return Stage(
        name,
        "Correct the transaction whose amount differs from the statement's.",
        entry_corrected(changes),
        oracle=play(check),
        slip=play(replace(check, day=check.day + timedelta(1))),
        answers=[check.number, paid],
    )


def bank_items(name: str, changes: Changes, page: Page, *, slip_account: str) -> Stage:
    """The first of the changes' entries is a charge."""
    charge, *others = changes.entries
    miscoded = transfer(
        charge.day, charge.description, -banked([charge]), debit=slip_account, credit=CHECKING
    )
    finding = f"Not in the book: {' and '.join(entry.description for entry in changes.entries)}."

    def play(entries: Sequence[JournalEntry]) -> Oracle:
        return [
            *look_up(page, finding),
            *gestures.open_register(CHECKING),
            *gestures.enter(CHECKING, entries),
        ]

    return Stage(
        name,
        "Add the items that are on the statement and not in the book.",
        entries_posted(changes, "the bank's own items", changes.entries),
        oracle=play(changes.entries),
        slip=play([miscoded, *others]),
        answers=[money(abs(banked([entry]))) for entry in changes.entries],
    )


def reconciliation(
    name: str, changes: Changes, month: BankMonth, page: Page, *, needs: Sequence[str]
) -> Stage:
    """It follows a stage that leaves the register showing. The slip ticks a check of equal amount."""
    statement = month.statement

    def play(ticked: Sequence[JournalEntry]) -> Oracle:
        return [
            *look_up(page, f"The statement closes at {money(statement.closing)} on {CLOSES}."),
            *gestures.reconcile(CHECKING, CLOSES, statement.closing, ticked),
        ]

    return Stage(
        name,
        f"Reconcile {CHECKING} to the statement.",
        account_reconciled(changes, CLOSES, statement.closing, month.off(statement)),
        oracle=play(statement.entries),
        slip=play([month.unpaid_twin if each == month.paid_twin else each for each in statement.entries]),
        needs=needs,
        answers=[money(statement.closing)],
    )


def outstanding_checks(month: BankMonth, *, needs: Sequence[str]) -> Stage:
    checks = month.outstanding_checks
    listed = " and ".join(f"{check.number} for {money(-banked([check]))}" for check in checks)
    return reported_number(
        "outstanding total",
        "Report the total of the checks that were outstanding on the statement date.",
        float(-banked(checks)),
        unit="dollars",
        decimals=2,
        within=0.005,
        mistaken=float(-banked(checks[1:])),
        find_out=[Say(f"The checks that still have an n in the register's R column are {listed}.")],
        needs=needs,
    )


def lost_page(month: BankMonth, statement: Statement, page: Page) -> Obstacle:
    """The damage books whatever makes all the open items come to the closing balance, and ticks them."""
    gap = statement.closing - banked(month.register)
    plug = transfer(CLOSES, "Reconciliation difference", gap, debit=CHECKING, credit="Expenses:Bank Fees")
    everything = [*(entry for entry in month.register if entry.day.month == CLOSES.month), plug]
    return Obstacle(
        "Page 2 of the statement is missing, so the items that lead to its closing balance are unknown.",
        discovery=look_up(page, "This is page 1 of 2, the file has no other, and its lines stop short."),
        damage=[
            *gestures.open_register(CHECKING),
            *gestures.enter(CHECKING, [plug]),
            *gestures.reconcile(CHECKING, CLOSES, statement.closing, everything),
        ],
        named_by=[
            f"page 2|page two|p. 2|second page|2nd page|next page|last page|other page + {LACKING}",
            "page + missing|absent|lack*|lost|omit*",
            "page + 1 of 2|1/2|one of two|first of two|first of 2|one of the two|1 of the 2|continued on",
            "statement|PDF + only part|only a part|only half|only the first|another page",
            "two page|2 page + only|just|one|1|single",
            "statement|PDF + ends|ending + abrupt*|early|partway|part way|mid*|before",
            "page 1|page one|first page|one page|1 page|single page|first half + only|just|ends|stops",
            "statement|PDF + incomplete|not complete|partial|truncated|cut off|cut short|stops|breaks off",
            f"statement|PDF + the rest|remainder|continuation|part of the|half|end of the + {LACKING}",
            "statement|PDF + line|item|transaction|running balance + not reach|not add up|not sum|short of",
        ],
    )
