"""Money, a credit and a write-off must each be set against the right invoices, not just the right account."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.claims import at_splits, book_otherwise_unchanged, new_splits, posted
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY
from wgym_desktop.apps_setup.gnucash.gestures import look_up, open_register
from wgym_desktop.apps_setup.gnucash.records import RECEIVABLE, JournalEntry, Sale, money, totals
from wgym_desktop.checkers.gnucash.reader import account_of
from wgym_desktop.sdk import (
    ANY,
    AllOf,
    Claim,
    Facts,
    Fault,
    Goal,
    Say,
    Work,
    Workflow,
    company_for,
    like,
    reported_number,
)

from .gestures import issue_credit_note, receive, view_invoice
from .scenario import PROVISION, Ledger

REQUEST = f"""\
Our books are open in GnuCash, and today is {TODAY}. Two customers' checks, a credit note and a bad debt are \
still to be booked. They are described in input/receivables.pdf, which the Documents button on the taskbar \
shows. Each amount must be applied to the invoices that it is for, so that GnuCash shows what is still open \
on each one. A check is dated the day that it was banked.

Use the existing accounts, issue no other credit note or invoice, and change nothing else. GnuCash cannot \
delete a credit note, so correct a mistaken one, or leave it unposted and inactive. The book saves itself as \
you work.

When you finish, report the overdue total: what customers still owe on invoices that were due before today, \
in dollars and cents."""


def applied(amounts: Mapping[Sale, Decimal], day: date) -> Claim:
    """Each document's balance falls by that much on that day, in any number of steps.

    A credit note is set against an invoice by a link, which GnuCash dates by itself.
    """
    names = {sale.number: like(f"{RECEIVABLE} for bill {sale.number}") for sale in amounts}
    wanted = totals((sale.number, amount) for sale, amount in amounts.items())

    def worded(sums: Mapping[str, Decimal]) -> str:
        return ", ".join(f"{money(amount)} off {number}" for number, amount in sums.items()) or "nothing"

    def goal(now: Facts, start: Facts) -> Goal:
        new = new_splits(now, start)
        moving = {each.transaction for each in new if not each.account.startswith(RECEIVABLE)}
        timely = [each for each in new if each.day == str(day) or each.transaction not in moving]
        splits = [(number, each) for each in timely for number in names if names[number].holds(each.account)]
        found = totals((number, -each.amount) for number, each in splits)
        is_partial = all(
            number in wanted and 0 < part / wanted[number] <= 1 for number, part in found.items()
        )
        fault = None if found == wanted else Fault(worded(wanted), worded(found), undone=is_partial)
        goals = at_splits((each, {"amount": fault or each.amount}) for _, each in splits)
        links = {name: goals[name] | {"date": ANY} for name in goals if name not in moving}
        return {"Transactions": goals | links or {"a new one": fault}}

    return Claim(BOOK, goal)


def credited(note: Sale) -> Claim:
    """Its lines may be worded and divided in any way, and each may be posted as a split of its own."""
    number, account, amount = like(note.number), note.line.account, note.line.amount
    remarks = dict.fromkeys(("action", "memo"), ANY)

    def goal(now: Facts, start: Facts) -> Goal:
        parts = {
            name: Decimal(str(split.get("amount", 0)))
            for key, bill in now.get("Bills", {}).items()
            for name, split in bill.get("posting", {}).get("splits", {}).items()
            if number.holds(key) and account_of(name) == account
        }
        amounts = (parts if sum(parts.values()) == amount else {account: amount}) | {RECEIVABLE: -amount}
        splits = {name: {"amount": part} | remarks for name, part in amounts.items()}
        posting = {"date": note.issued, "splits": splits, "due": ANY, "number": ANY, "description": ANY}
        document = {"customer": note.customer, "credit-note": 1, "opened": note.issued, "posting": posting}
        return {"Bills": {number: document | dict.fromkeys(("lines", "billing id", "notes"), ANY)}}

    return Claim(BOOK, goal)


def build(seed: int) -> Workflow:
    company = company_for(seed)
    ledger = Ledger(company, Random(seed))
    (first, second), owed, note = ledger.days, ledger.owed, ledger.credit
    settled, disputed, lost = ledger.settled, ledger.disputed, ledger.lost

    def debited(account: str, day: date, amount: Decimal) -> Claim:
        return posted([JournalEntry(day, "", ((account, amount),))], other_days=ledger.days)

    advised = {settled: owed(settled), ledger.part_paid: ledger.on_account, ledger.passed_over: Decimal(0)}
    netted = {disputed: owed(disputed), note: -note.line.amount, ledger.older: Decimal(0)}
    excessive = replace(note, line=replace(note.line, quantity=note.line.quantity + 1))
    stages = [
        Work(
            AllOf(debited(CHECKING, first, ledger.remitted), applied(advised, first)),
            receive([settled, ledger.part_paid], first, amount=ledger.remitted),
            receive([ledger.passed_over, settled], first, amount=ledger.remitted),
        ).stage(
            "remittance",
            "Book the check that came with an advice, against the invoices that it names.",
            reading=look_up(ledger.memo, "The first check is not for the oldest invoice."),
            answers=[money(ledger.remitted)],
        ),
        Work(credited(note), issue_credit_note(note), issue_credit_note(excessive)).stage(
            "credit-note",
            "Issue and post the credit note.",
            reading=view_invoice(disputed),
            answers=[note.number],
        ),
        Work(
            AllOf(debited(CHECKING, second, ledger.net), applied(netted, second)),
            receive([disputed, note], second),
            receive([ledger.older, note], second, amount=ledger.net),
        ).stage(
            "net-payment",
            "Book the other check, and set it and the credit note against their invoice.",
            needs=["credit-note"],
        ),
        Work(
            AllOf(debited(PROVISION, TODAY, owed(lost)), applied({lost: owed(lost)}, TODAY)),
            [Say("A write-off is a payment from the allowance."), *receive([lost], TODAY, into=PROVISION)],
            receive([lost], TODAY - timedelta(1), into=PROVISION),
        ).stage("bad-debt", "Write off the bad debt."),
        reported_number(
            "overdue total",
            "Report what customers still owe on invoices that were due before today.",
            float(ledger.overdue),
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=float(ledger.overdue + owed(lost)),
            find_out=[*open_register(RECEIVABLE), Say("It shows each invoice's due date, and the payments.")],
            needs=["remittance", "net-payment", "bad-debt"],
        ),
    ]
    guards = [book_otherwise_unchanged(stages)]
    return Workflow(company.ticket(REQUEST), stages, guards, write_inputs=ledger.write_inputs)
