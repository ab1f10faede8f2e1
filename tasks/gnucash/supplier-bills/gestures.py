"""Work on vendors and their bills, as oracle steps. They use the Vendors tab, which the profile opens."""

from wgym_desktop.apps_setup.gnucash.gestures import cell, leaf, tab
from wgym_desktop.apps_setup.gnucash.records import Invoice, Payment, Supplier, money
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, OracleStep, Say, press, write

_FIRST_DESCRIPTION = ClickOn(Find("Entries", "label"), offset=(300, 47))
"""A register has no named cells, and a new bill's does not always have the focus."""


def _pick_vendor(supplier: Supplier) -> list[OracleStep]:
    """By typing. A new vendor can shuffle the rows, and their accessible names then stay as they were."""
    return [write(supplier.name), press("escape")]


def add_vendor(supplier: Supplier) -> list[OracleStep]:
    """From the Vendors tab, and back to it."""
    return [
        Say(f"{supplier.name} is not among the vendors, so add it."),
        button("New"),
        Expect("New Vendor"),
        Say("Copy its name, address and email from the letterhead."),
        write(f"{supplier.name}\t\t\t{supplier.street}\t{supplier.town}\t\t\t\t\t{supplier.email}"),
        button("OK"),
        tab("Vendors"),
    ]


def enter_bill(invoice: Invoice) -> list[OracleStep]:
    """From the Vendors tab to the new bill's tab."""
    steps: list[OracleStep] = [
        Say(f"Start a bill for {invoice.supplier.name}."),
        *_pick_vendor(invoice.supplier),
        button("New Bill"),
        Expect("New Bill"),
        Say(f"It takes the invoice's number, {invoice.number}, and its date."),
        ClickOn(Find("Bill ID", "label"), offset=(140, 0)),
        write(f"{invoice.number}\t{invoice.issued}"),
        button("OK"),
        tab(f"Edit Bill - {invoice.number}"),
    ]
    for number, line in enumerate(invoice.lines):
        fields = f"{line.description}\t\t{line.account}\t{line.quantity}\t{line.price}\n"
        steps += [
            Say(f"{line.description}: {line.quantity} × {money(line.price)}, to {leaf(line.account)}."),
            *([write(f"\t{fields}")] if number else [_FIRST_DESCRIPTION, write(fields)]),
        ]
    return steps


def post_bill(invoice: Invoice) -> list[OracleStep]:
    """On the bill's tab. GnuCash offers the bill's own date as the post date."""
    return [
        Say(f"The bill comes to {money(invoice.total)}. Post it, due on {invoice.due}."),
        button("Post"),
        Expect("Question"),
        write(f"\t\t{invoice.due}"),
        button("OK"),
        tab(f"View Bill - {invoice.number}"),
    ]


def pay_bill(payment: Payment, *, offered: str | None) -> list[OracleStep]:
    """From the Vendors tab, and back to it. The payment is dated today.

    `offered` is the account that the vendor was last paid from, which GnuCash selects by itself.
    """
    invoice = payment.invoice
    unfold = ClickOn(Find(payment.account.partition(":")[0], "table cell"), count=2)
    return [
        *_pick_vendor(invoice.supplier),
        button("Process Payment"),
        Expect("Process Payment"),
        Say(f"Pick bill {invoice.number}, and pay {money(invoice.total)} from the {leaf(payment.account)}."),
        cell(invoice.number),
        *[unfold] * (offered is None),
        *[cell(leaf(payment.account))] * (offered != payment.account),
        button("OK"),
        tab("Vendors"),
    ]
