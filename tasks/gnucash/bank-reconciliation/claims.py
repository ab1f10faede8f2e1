"""What the correction and the reconciliation make true in the book."""

from collections.abc import Sequence
from typing import Any

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.claims import Split, at_splits, is_reversed, new_splits
from wgym_desktop.apps_setup.gnucash.company import CHECKING
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal, one_of

from .scenario import CLOSES, Statement


def corrected(check: JournalEntry) -> Claim:
    splits = {account: {"amount": amount, "memo": ANY} for account, amount in check.splits}
    return Claim(BOOK, {"Transactions": {_name(check): {"date": check.day, "notes": ANY, "splits": splits}}})


def reconciled(statement: Statement, outstanding: Sequence[JournalEntry]) -> Claim:
    """Part of a statement can be reconciled only to some earlier day's balance."""
    day = CLOSES if statement.pages == 1 else ANY
    marks: dict[str, Any] = {_name(entry): {"reconciled": day, "cleared": ANY} for entry in statement.entries}
    marks |= {_name(entry): {"reconciled": None} for entry in outstanding}
    listed = {(str(line.day), line.amount) for line in statement.lines}

    def mark_of_new(split: Split, added: Sequence[Split]) -> Goal:
        """A mistake and its reversal may both stay open, or both be ticked."""
        invented = "reconciled" in split.facts and (split.day, split.amount) not in listed
        settled = not sum(each.amount for each in added if "reconciled" not in each.facts)
        if invented and not (settled and is_reversed(split, added)):
            kind = "deposit" if split.amount > 0 else "withdrawal"
            found = (
                f"a {kind} of {money(abs(split.amount))} on {split.day}, which the statement does not list"
            )
            return {"reconciled": Fault("only the statement's items", found)}
        return {"reconciled": one_of(day, None) if settled else day}

    def goal(now: Facts, start: Facts) -> Goal:
        added = [split for split in new_splits(now, start) if split.account == CHECKING]
        # The bank's own items are among the added ones, under any description.
        old = {name: {"splits": {CHECKING: marks[name]}} for name in start["Transactions"] if name in marks}
        return {"Transactions": old | at_splits((split, mark_of_new(split, added)) for split in added)}

    return Claim(BOOK, goal)


def _name(entry: JournalEntry) -> str:
    return f"{entry.number or entry.day} {entry.description}"
