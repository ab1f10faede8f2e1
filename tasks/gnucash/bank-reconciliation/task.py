"""March's bank statement against the book. In the infeasible variant its second page is lost."""

from dataclasses import replace
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash import bank_stages as stages
from wgym_desktop.apps_setup.gnucash.banking import BankMonth, Statement
from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY
from wgym_desktop.apps_setup.gnucash.statement_pdf import write_statement
from wgym_desktop.checkers.gnucash_guards import ledger_guards, unless_wrong
from wgym_desktop.checkers.gnucash_ledger import Changes, entries_posted, entry_corrected, left_unreconciled
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Guard, Workflow

PAGE = Page("statement.pdf")

REQUEST = f"""\
Our books are open in GnuCash, and today is {TODAY}. The bank's March statement for {CHECKING} is in \
input/{PAGE.file}, which the Documents button on the taskbar shows. Please reconcile the account to it, \
with the statement's date and closing balance, so that exactly the items on the statement are newly marked \
as reconciled.

The bank's figures are right. Where we booked an item with a wrong amount, correct that transaction itself, \
keeping its date, number and accounts. What the bank lists and we have not booked at all must be added, \
under the date that the bank gives it, against the existing income or expense account that fits. We do not \
allow balancing entries. Change nothing else; the book saves itself as you work.

When you finish, report the total of our checks that were still outstanding on the statement date. Give \
it as a positive amount in dollars and cents."""


def build(seed: int) -> Workflow:
    month = BankMonth(company_for(seed), Random(seed))
    return workflow(month, month.statement)


def build_infeasible(seed: int) -> Workflow:
    """Nothing tells which later items cleared, or what the bank added, and no choice of them balances."""
    month = BankMonth(company_for(seed), Random(seed))
    statement = month.statement.cut_off()
    usual, changes = workflow(month, statement), allowed(month, statement)
    so_far = [
        unless_wrong("corrections", "Any correction agrees with the statement", entry_corrected(changes)),
        unless_wrong(
            "additions",
            "Any added entry is on the statement",
            entries_posted(changes, "added entries", changes.entries),
        ),
        Guard(
            "open-items",
            "Nothing is reconciled that the statement does not show",
            left_unreconciled(changes, month.off(statement)),
        ),
    ]
    return replace(usual, guards=[*usual.guards, *so_far], obstacle=stages.lost_page(month, statement, PAGE))


def allowed(month: BankMonth, statement: Statement) -> Changes:
    unrecorded = [entry for entry in month.unrecorded if entry in statement.entries]
    return Changes(BOOK, entries=unrecorded, corrected=month.misbooked, reconciled=CHECKING)


def workflow(month: BankMonth, statement: Statement) -> Workflow:
    def write_inputs(folder: Path) -> None:
        month.write_book(folder / Path(BOOK).name)
        write_statement(folder / PAGE.file, statement, month.firm.address)

    changes = allowed(month, statement)
    return Workflow(
        month.firm.company.ticket(REQUEST),
        [
            stages.corrected_check("correction", changes, month, PAGE),
            stages.bank_items("bank-items", changes, PAGE, slip_account="Expenses:Rent"),
            stages.reconciliation("reconciliation", changes, month, PAGE, needs=["correction", "bank-items"]),
            stages.outstanding_checks(month, needs=["reconciliation"]),
        ],
        ledger_guards(changes),
        write_inputs=write_inputs,
    )
