"""The first quarter's review of scheduled payments and the budget."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank import budget
from wgym_desktop.apps_setup.homebank.book import BOOK, write_book
from wgym_desktop.apps_setup.homebank.company import TODAY
from wgym_desktop.apps_setup.homebank.gestures import SAVE
from wgym_desktop.checkers.homebank import Schedule, Transaction
from wgym_desktop.checkers.homebank_changes import all_else_kept
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Workflow

REQUEST = f"""\
Our book, {BOOK}, is open in HomeBank, and today is {TODAY}. Some scheduled payments are overdue in it, \
though the bank made each on its due date. Bring those schedules up to today, so that every payment that has \
fallen due is in the book exactly once, under its due date, and no later one is. Keep any that was entered \
by hand.

Then carry out the decisions in input/{budget.DECISIONS}, which the Documents button on the taskbar shows: \
change the existing schedule for the rent, add one schedule for the insurance that stops by itself, and \
enter the two budgets on their subcategories. Use the existing payees and categories. Change nothing else, \
and save the file in place.

When you finish, report by how much our spending from January 1 to March 31, 2025 exceeded the budget for \
those months, over all expense categories together and with the payments and budgets that you entered. Give \
it as a positive amount in dollars and cents."""


def build(seed: int) -> Workflow:
    company, review = company_for(seed), budget.Review(Random(seed))

    def write_inputs(folder: Path) -> None:
        write_book(folder, review.book, company.name)
        review.memo.write(folder, company)

    return Workflow(
        company.ticket(REQUEST),
        [
            budget.overdue_payments(review),
            budget.raised_rent(review),
            budget.scheduled_policy(review),
            budget.new_budgets(review),
            budget.overspend(review, needs=["overdue", "budgets"]),
        ],
        all_else_kept(BOOK, review.changes, new=[Schedule, Transaction]),
        SAVE,
        write_inputs,
    )
