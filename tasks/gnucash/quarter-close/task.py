"""Depreciation, expired insurance and accrued overtime, each worked out from the controller's notes."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash import closing_stages as stages
from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.closing import ACCUMULATED, DEPRECIATION, QuarterEnd
from wgym_desktop.apps_setup.gnucash.company import TODAY
from wgym_desktop.checkers.gnucash_guards import ledger_guards
from wgym_desktop.checkers.gnucash_ledger import Changes
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Workflow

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


def build(seed: int) -> Workflow:
    quarter = QuarterEnd(company_for(seed), Random(seed))
    changes = Changes(BOOK, accounts=[DEPRECIATION, ACCUMULATED], entries=quarter.adjustments)
    return Workflow(
        quarter.firm.company.ticket(REQUEST),
        [
            stages.new_accounts("accounts", changes),
            stages.depreciation("depreciation", changes, quarter, NOTES, needs=["accounts"]),
            stages.expired_insurance("insurance", changes, quarter, NOTES),
            stages.accrued_overtime("overtime", changes, quarter, NOTES),
            stages.net_profit(quarter, needs=["depreciation", "insurance", "overtime"]),
        ],
        ledger_guards(changes),
        write_inputs=lambda folder: quarter.write_inputs(folder / Path(BOOK).name, folder / NOTES.file),
    )
