"""What a new vendor, a posted bill and a payment make true in the book."""

import re
from collections.abc import Sequence

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.claims import at_splits, new_splits, posted
from wgym_desktop.apps_setup.gnucash.records import (
    PAYABLE,
    Invoice,
    JournalEntry,
    Payment,
    Supplier,
    transfer,
)
from wgym_desktop.sdk import ANY, AllOf, Claim, Facts, Free, Goal, Match, like

NEW_TERMS = Free(
    ("Billing terms", "*"),
    "An invoice's terms are one way to get its due date.",
    lambda now, before, book: before is None,
)

_DEPARTMENTS = "attn accounts accounting receivable payable billing invoices sales department dept team"


def vendor_added(supplier: Supplier) -> Claim:
    vendor = {"address": _address(supplier), "email": like(supplier.email)}
    return Claim(BOOK, {"Vendors": {like(supplier.name): vendor | _any("number", "notes", "terms")}})


def bill_posted(invoice: Invoice) -> Claim:
    lines = {
        like(line.description): {"account": line.account, "quantity": line.quantity, "price": line.price}
        | _any("date", "action", "notes", "taxable", "tax included")
        for line in invoice.lines
    }
    splits = {
        account: {"amount": amount} | _any("action", "memo") for account, amount in invoice.charges.items()
    }
    posting = {"date": invoice.issued, "due": invoice.due, "splits": splits} | _any("number", "description")
    bill = {
        "vendor": like(invoice.supplier.name),
        "opened": invoice.issued,
        "lines": lines,
        "posting": posting,
    }
    return Claim(BOOK, {"Bills": {like(invoice.number): bill | _any("billing id", "notes", "terms")}})


def bills_paid(payments: Sequence[Payment]) -> AllOf:
    def entry(payment: Payment) -> JournalEntry:
        bill = f"{PAYABLE} for bill {payment.invoice.number}"
        return transfer(payment.date, "", payment.invoice.total, debit=bill, credit=payment.account)

    def uncleared(now: Facts, start: Facts) -> Goal:
        return {"Transactions": at_splits((each, {"cleared": None}) for each in new_splits(now, start))}

    return AllOf(posted([entry(each) for each in payments]), Claim(BOOK, uncleared))


def _address(supplier: Supplier) -> Match:
    """How it is broken into lines is a matter of taste, and some put its name or a department first."""

    def words(*lines: str) -> str:
        return "".join(f"{word} " for word in re.findall(r"\w+", " ".join(lines).casefold()))

    def readings(lines: list[str]) -> list[str]:
        known = set(words(supplier.name, supplier.email, _DEPARTMENTS).split())
        rests = (words(*lines[count:]) for count in (1, 2) if set(words(*lines[:count]).split()) <= known)
        return [words(*lines).removeprefix(words(supplier.name)), *rests]

    wanted = words(supplier.street, supplier.town)
    return Match(
        f"{supplier.street}, {supplier.town}",
        lambda lines: wanted in readings(lines),
        unfinished=lambda lines: wanted.startswith(readings(lines)[0]),
        show=", ".join,
    )


def _any(*names: str) -> dict[str, Match]:
    return dict.fromkeys(names, ANY)
