"""Work in the checking account's register, as oracle steps. Each starts and ends there."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from wgym_desktop.apps_setup.gnucash.company import CHECKING
from wgym_desktop.apps_setup.gnucash.gestures import cell, leaf, tab
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, OracleStep, Say, press, write

_NUM_X, _WITHDRAWAL_X, _FIRST_ROW_Y, _ROW_HEIGHT = 140, 1250, 182, 24
"""A register has no named cells."""


def amend_withdrawal(row: int, old: JournalEntry, new: JournalEntry) -> list[OracleStep]:
    """The register must fit on the screen. Rows count from 0."""
    y, amount = _FIRST_ROW_Y + row * _ROW_HEIGHT, -new.change_in(CHECKING)
    if new.day == old.day:
        return [Click(x=_WITHDRAWAL_X, y=y), press("ctrl+a"), write(f"{amount:.2f}\n")]
    return [Click(x=_NUM_X, y=y), press("shift+tab"), write(f"{new.day}\t\t\t\t\t{amount:.2f}\n")]


def enter(entries: Sequence[JournalEntry]) -> list[OracleStep]:
    """Each entry has one other account."""
    steps: list[OracleStep] = [Say("Go to the blank row at the end."), button("Blank")]
    for entry in entries:
        [other] = [name for name, _ in entry.splits if name != CHECKING]
        change = entry.change_in(CHECKING)
        kind, gap = ("deposit", "\t") if change > 0 else ("withdrawal", "\t\t")
        steps += [
            Say(f"{entry.description}: a {kind} of {money(abs(change))}, against {other}."),
            write(f"{entry.day}\t\t{entry.description}\t{other}{gap}{abs(change):.2f}\n"),
        ]
    return steps


def reconcile(day: date, balance: Decimal, ticked: Sequence[JournalEntry]) -> list[OracleStep]:
    steps: list[OracleStep] = [
        Say("Start reconciling, with the statement's date and closing balance."),
        button("Reconcile"),
        Expect(f"{CHECKING} - Reconcile"),
        ClickOn(Find("Statement Date", "label"), count=3, offset=(110, 0)),
        write(f"{day}\t\t{balance:.2f}"),
        button("OK"),
    ]
    for side, sign in (("Funds In", 1), ("Funds Out", -1)):
        names = [each.number or each.description for each in ticked if sign * each.change_in(CHECKING) > 0]
        steps += [
            Say(f"Under {side}, select what the statement lists, and tick it off."),
            cell(names[0]),
            *(ClickOn(Find(name, "table cell"), modifiers=("ctrl",)) for name in names[1:]),
            button("Reconcile Selection"),
        ]
    return [*steps, Say("The difference is zero, so finish."), button("Finish"), tab(leaf(CHECKING))]
