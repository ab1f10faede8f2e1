"""Suppliers' invoices become posted bills, and those that are due get paid."""

from dataclasses import replace
from datetime import timedelta
from random import Random

from wgym_desktop.apps_setup.documents import Page
from wgym_desktop.apps_setup.gnucash.claims import book_otherwise_unchanged
from wgym_desktop.apps_setup.gnucash.company import CHECKING, SAVINGS, TODAY
from wgym_desktop.apps_setup.gnucash.gestures import look_up, show_tab
from wgym_desktop.apps_setup.gnucash.records import PAYABLE, Invoice, Payment, Supplier, money
from wgym_desktop.sdk import Oracle, OracleStep, Say, Stage, Workflow, company_for

from . import claims, gestures
from .scenario import Inbox

REQUEST = """\
Our books are open in GnuCash, and today is {today}. Three supplier invoices have come in, in \
input/bills.pdf, which the Documents button on the taskbar shows. Each must be in the book as a vendor bill \
that is posted to {payable}, with the invoice number as its Bill ID, the invoice date as both its Date \
Opened and its post date, and the invoice's due date. Its lines must have the invoice's descriptions, \
quantities and unit prices, each charged to the existing expense account that fits it. A supplier that is \
new to us needs a vendor record with the name, address and email on its invoice.

Today's payment run covers those of the three bills that are due on or before {cutoff}. They must show as \
paid in full from {bank}, dated today, and not yet cleared. Every other open bill stays unpaid.

Change nothing else. GnuCash cannot delete a vendor or a bill, so correct a mistaken one, or leave it \
unposted and inactive. The book saves itself as you work."""


def new_vendor(supplier: Supplier) -> Stage:
    finding = f"This invoice is from {supplier.name}. Is that a vendor in the book?"
    opening = [*look_up(Page("bills.pdf", 2, of=3), finding), *show_tab("Vendors")]
    return Stage(
        "vendor",
        "Add the new supplier as a vendor, with its address and email.",
        claims.vendor_added(supplier),
        oracle=[*opening, *gestures.add_vendor(supplier)],
        slip=[*opening, *gestures.add_vendor(replace(supplier, street=f"1{supplier.street}"))],
        answers=[supplier.name, supplier.street, supplier.email],
    )


def bill(page: int, invoice: Invoice, *, slip: Invoice, new_supplier: bool = False) -> Stage:
    """A new supplier has just been added, so the page is read and the vendors show."""
    finding = f"{invoice.supplier.name} asks for {money(invoice.total)} by {invoice.due}."
    opening = [] if new_supplier else [*look_up(Page("bills.pdf", page, of=3), finding), *show_tab("Vendors")]
    return Stage(
        f"bill-{page}",
        f"Enter and post the invoice on page {page} of bills.pdf.",
        claims.bill_posted(invoice),
        oracle=[*opening, *gestures.enter_bill(invoice), *gestures.post_bill(invoice)],
        slip=[*opening, *gestures.enter_bill(slip), *gestures.post_bill(slip)],
        needs=["vendor"] * new_supplier,
        answers=[invoice.number, money(invoice.total)],
    )


def payment_run(inbox: Inbox) -> Stage:
    def play(payments: list[Payment]) -> Oracle:
        steps: list[OracleStep] = [
            Say(f"Now the payment run. Only the bills that are due by {inbox.cutoff} get paid."),
            *show_tab("Vendors"),
        ]
        for payment in payments:
            invoice = payment.invoice
            steps += [
                Say(f"The bill from {invoice.supplier.name} is due on {invoice.due}, so pay it today."),
                *gestures.pay_bill(payment, offered=None if invoice.supplier == inbox.newcomer else CHECKING),
            ]
        return steps

    *others, last = inbox.payments
    return Stage(
        "payments",
        f"Pay the new bills that are due on or before {inbox.cutoff}.",
        claims.bills_paid(inbox.payments),
        oracle=play(inbox.payments),
        slip=play([*others, replace(last, account=SAVINGS)]),
        needs=[f"bill-{inbox.invoices.index(payment.invoice) + 1}" for payment in inbox.payments],
        answers=[payment.invoice.number for payment in inbox.payments],
    )


def mispriced(invoice: Invoice) -> Invoice:
    """The first price with two digits swapped, or ten dollars more if that would change nothing."""
    line, *others = invoice.lines
    tens, units = divmod(int(line.price) % 100, 10)
    return replace(invoice, lines=(replace(line, price=line.price + (9 * (units - tens) or 10)), *others))


def build(seed: int) -> Workflow:
    inbox = Inbox(company_for(seed), Random(seed))
    first, second, third = inbox.invoices
    miscoded = replace(second, lines=(replace(second.lines[0], account="Expenses:Rent"),))
    stages = [
        bill(1, first, slip=mispriced(first)),
        new_vendor(inbox.newcomer),
        bill(2, second, slip=miscoded, new_supplier=True),
        bill(3, third, slip=replace(third, due=third.due + timedelta(10))),
        payment_run(inbox),
    ]
    request = REQUEST.format(today=TODAY, payable=PAYABLE, cutoff=inbox.cutoff, bank=CHECKING)
    guards = [book_otherwise_unchanged(stages, [claims.NEW_TERMS])]
    return Workflow(inbox.firm.company.ticket(request), stages, guards, write_inputs=inbox.write_inputs)
