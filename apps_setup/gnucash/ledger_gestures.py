"""Work on accounts and their registers, as oracle steps. Each starts and ends in the main window."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from wgym_desktop.apps_setup.gnucash.gestures import cell, leaf
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.gnucash import money
from wgym_desktop.checkers.gnucash_ledger import ChartAccount, JournalEntry
from wgym_desktop.model.actions import Click
from wgym_desktop.model.oracle import ClickOn, Expect, Find, OracleStep, Say, press, write

_NUM_X, _WITHDRAWAL_X, _FIRST_ROW_Y, _ROW_HEIGHT = 140, 1250, 182, 24
"""A register has no named cells."""


def show_accounts() -> list[OracleStep]:
    return [ClickOn(Find("Accounts", "page tab")), _tab("Accounts")]


def add_account(account: ChartAccount) -> list[OracleStep]:
    """From the Accounts tab, and back to it."""
    parent = account.name.rpartition(":")[0]
    return [
        Say(f"Select {parent} and add {leaf(account.name)} under it. It takes its parent's type."),
        cell(leaf(parent)),
        button("New"),
        Expect("New Account*"),
        write(f"{leaf(account.name)}\t{account.code}"),
        button("OK"),
        _tab("Accounts"),
    ]


def open_register(account: str) -> list[OracleStep]:
    return [
        Say(f"Open the register of {account}."),
        *show_accounts(),
        ClickOn(Find(leaf(account), "table cell"), count=2),
        _tab(leaf(account)),
    ]


def amend_withdrawal(account: str, row: int, old: JournalEntry, new: JournalEntry) -> list[OracleStep]:
    """In the account's register, which must fit on the screen. Rows count from 0."""
    y, amount = _FIRST_ROW_Y + row * _ROW_HEIGHT, -new.change_in(account)
    if new.day == old.day:
        return [Click(x=_WITHDRAWAL_X, y=y), press("ctrl+a"), write(f"{amount:.2f}\n")]
    return [Click(x=_NUM_X, y=y), press("shift+tab"), write(f"{new.day}\t\t\t\t\t{amount:.2f}\n")]


def enter(account: str, entries: Sequence[JournalEntry]) -> list[OracleStep]:
    """In the account's register. Each entry has one other account."""
    steps: list[OracleStep] = [Say("Go to the blank row at the end."), button("Blank")]
    for entry in entries:
        [other] = [name for name, _ in entry.splits if name != account]
        change = entry.change_in(account)
        kind, gap = ("deposit", "\t") if change > 0 else ("withdrawal", "\t\t")
        steps += [
            Say(f"{entry.description}: a {kind} of {money(abs(change))}, against {other}."),
            write(f"{entry.day}\t\t{entry.description}\t{other}{gap}{abs(change):.2f}\n"),
        ]
    return steps


def journalize(entry: JournalEntry) -> list[OracleStep]:
    """Its debits must come first."""
    steps: list[OracleStep] = [
        Say("Open the general journal, and start an entry in its blank row."),
        ClickOn(Find("Tools", "menu")),
        ClickOn(Find("General Journal", "menu item")),
        _tab("General Journal"),
        write(f"{entry.day}\t\t{entry.description}\t"),
    ]
    for line, (account, amount) in enumerate(entry.splits):
        # On each later line GnuCash offers the credit that would balance, and nets it against a debit.
        sides = f"{amount:.2f}\t{'0' * (line > 0)}" if amount > 0 else f"\t{-amount:.2f}"
        steps += [
            Say(f"{'Debit' if amount > 0 else 'Credit'} {account} with {money(abs(amount))}."),
            write(f"\t\t{account}\t{sides}\t"),
        ]
    return [*steps, Say("Record it, and close the journal."), button("Enter"), button("Close")]


def reconcile(account: str, day: date, balance: Decimal, ticked: Sequence[JournalEntry]) -> list[OracleStep]:
    """From the account's register, and back to it."""
    steps: list[OracleStep] = [
        Say("Start reconciling, with the statement's date and closing balance."),
        button("Reconcile"),
        Expect(f"{account} - Reconcile"),
        ClickOn(Find("Statement Date", "label"), count=3, offset=(110, 0)),
        write(f"{day}\t\t{balance:.2f}"),
        button("OK"),
    ]
    for side, sign in (("Funds In", 1), ("Funds Out", -1)):
        names = [each.number or each.description for each in ticked if sign * each.change_in(account) > 0]
        steps += [
            Say(f"Under {side}, select what the statement lists, and tick it off."),
            cell(names[0]),
            *(ClickOn(Find(name, "table cell"), modifiers=("ctrl",)) for name in names[1:]),
            button("Reconcile Selection"),
        ]
    return [*steps, Say("The difference is zero, so finish."), button("Finish"), _tab(leaf(account))]


def _tab(name: str) -> Expect:
    return Expect(f"* - {name} - GnuCash")
