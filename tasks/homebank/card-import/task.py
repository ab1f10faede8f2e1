"""March's card spending, from the bank's file. In the infeasible variant the file is February's."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank import card
from wgym_desktop.apps_setup.homebank.book import BOOK, write_book
from wgym_desktop.apps_setup.homebank.company import CARD, TODAY
from wgym_desktop.apps_setup.homebank.gestures import SAVE
from wgym_desktop.checkers.homebank import Rule, Transaction
from wgym_desktop.checkers.homebank_changes import all_else_kept
from wgym_desktop.model.company import Company, company_for
from wgym_desktop.model.task import Workflow

REQUEST = f"""\
Our book, {BOOK}, is open in HomeBank, and today is {TODAY}. Please bring March's lines of the {CARD} \
account into it from the bank's file, input/{card.EXPORT}, with the bank's dates and amounts. Where the \
book already has a line, keep our entry as it is and leave the bank's out. The cardholder's notes are in \
input/{card.NOTES}, which the Documents button on the taskbar shows.

Each new line needs its payee and category, from our existing lists and as in earlier months. The hotel's \
line gets its payee too, but is to be split between Travel:Lodging, which includes room tax, and \
Travel:Meals, and tagged with the trip's code as the notes write it.

{{merchants}} have no assignment rule yet. Add rules that will give any future line from either its payee \
and category, whatever the amount and the number at the end of the bank's description, and that catch no \
other merchant's lines. Change nothing else, and save the file in place."""


def build(seed: int) -> Workflow:
    month = card.CardMonth(Random(seed))
    return workflow(company_for(seed), month, month.march)


def build_infeasible(seed: int) -> Workflow:
    """The rules can still be added, from the lines of earlier months."""
    month = card.CardMonth(Random(seed))
    usual = workflow(company_for(seed), month, month.february)
    return replace(usual, guards=all_else_kept(BOOK, [], new=[Rule]), obstacle=card.wrong_month())


def workflow(company: Company, month: card.CardMonth, exported: Sequence[Transaction]) -> Workflow:
    def write_inputs(folder: Path) -> None:
        write_book(folder, month.book, company.name)
        card.write_export(folder, exported)
        month.memo.write(folder, company)

    return Workflow(
        company.ticket(REQUEST.format(merchants=" and ".join(each.name for each in month.unruled))),
        [
            card.new_rules(month),
            card.imported_lines(month),
            card.coded_lines(month, needs=["rules", "import"]),
            card.split_hotel_bill(month, needs=["import"]),
        ],
        all_else_kept(BOOK, month.imported, new=[Rule, Transaction]),
        SAVE,
        write_inputs,
    )
