"""Claims on a book's transactions."""

from collections.abc import Iterable, Mapping
from typing import Any

from wgym_desktop.apps_setup.homebank.book import BOOK, Entry
from wgym_desktop.checkers.homebank.reader import is_void, transaction_name
from wgym_desktop.sdk import ANY, Claim, Facts, Goal, one_of

REMARKS = dict.fromkeys(("memo", "split memos", "number", "payment type", "colour"), ANY) | {
    "status": one_of(None, "cleared", "reconciled")
}
"""What a new entry may say of itself. None of it moves a balance or a category's total."""


def name_of(line: Entry) -> str:
    return transaction_name(line.day, float(line.amount), line.account)


def coding(line: Entry) -> Facts:
    return {"payee": line.payee, "category": line.category}


def transactions(goals: Mapping[Entry, Facts]) -> dict[str, Any]:
    """A goal in which each of these lines has its date, amount and account, and these facts."""
    return {
        "Transactions": {
            name_of(line): {"date": line.day, "amount": line.amount, "account": line.account} | goal
            for line, goal in goals.items()
        }
    }


def entered(lines: Iterable[Entry]) -> Claim:
    """These are the new transactions, and there are no others."""
    wanted = transactions(dict.fromkeys(lines, REMARKS))["Transactions"]

    def goal(now: Facts, start: Facts) -> Goal:
        found = now.get("Transactions", {})
        new = [name for name in found if name not in start["Transactions"] and not is_void(found[name])]
        return {"Transactions": dict.fromkeys(new) | wanted}

    return Claim(BOOK, goal)
