"""Payees and categories that were entered under several names."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank import cleanup
from wgym_desktop.apps_setup.homebank.book import BOOK, write_book
from wgym_desktop.apps_setup.homebank.company import TODAY
from wgym_desktop.apps_setup.homebank.gestures import SAVE
from wgym_desktop.checkers.homebank_changes import all_else_kept
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Workflow

REQUEST = f"""\
Our book, {BOOK}, is open in HomeBank, and today is {TODAY}. Several people have kept it, and its lists \
have grown untidy. The approved payees and categories are in input/{cleanup.LISTS}, which the Documents \
button on the taskbar shows.

A payee that has transactions and is not approved is a duplicate of an approved one: move its transactions \
to the payee that it stands for, and remove it. Likewise, move the transactions of each category that is not \
approved to the approved subcategory that fits, and remove it. Delete the payees that no transaction, \
schedule or assignment rule uses. Change nothing else, and save the file in place.

When you finish, report how much we paid from January 1 to March 31, 2025 to the supplier that changed its \
name, under either name. Give it as a positive amount in dollars and cents."""


def build(seed: int) -> Workflow:
    company, job = company_for(seed), cleanup.Cleanup(Random(seed))

    def write_inputs(folder: Path) -> None:
        write_book(folder, job.book, company.name)
        job.memo.write(folder, company)

    return Workflow(
        company.ticket(REQUEST),
        [
            cleanup.merged_payees(job),
            cleanup.merged_categories(job),
            cleanup.deleted_payees(job),
            cleanup.quarter_total(job, needs=["payees"]),
        ],
        all_else_kept(BOOK, job.changes),
        SAVE,
        write_inputs,
    )
