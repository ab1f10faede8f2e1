"""Oracle steps that GnuCash's workflows share. They click each button, as Enter acts on a timer."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money
from wgym_desktop.apps_setup.pair import Pairable
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, OracleStep, Say, write

_MAIN = Expect("* - GnuCash")
look_up = Viewer(_MAIN).look_up
IN_PAIR = Pairable("GnuCash", _MAIN)


def show_tab(name: str) -> list[OracleStep]:
    return [ClickOn(Find(name, "page tab")), tab(name)]


def open_register(account: str) -> list[OracleStep]:
    return [
        Say(f"Open the register of {account}."),
        *show_tab("Accounts"),
        ClickOn(Find(leaf(account), "table cell"), count=2),
        tab(leaf(account)),
    ]


def journalize(entry: JournalEntry) -> list[OracleStep]:
    """Its debits must come first."""
    steps: list[OracleStep] = [
        Say("Open the general journal, and start an entry in its blank row."),
        ClickOn(Find("Tools", "menu")),
        ClickOn(Find("General Journal", "menu item")),
        tab("General Journal"),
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


def tab(name: str) -> Expect:
    return Expect(f"* - {name} - GnuCash")


def cell(text: str) -> ClickOn:
    return ClickOn(Find(text, "table cell"))


def leaf(account: str) -> str:
    return account.rpartition(":")[2]
