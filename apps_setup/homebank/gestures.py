"""Things that a bookkeeper does in HomeBank, as oracle steps.

The lists, the registers and the reports open from the main window, and close back to it.
"""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write

MAIN = Expect("*.xhb - * - HomeBank")
SAVE: Oracle = [Say("Save the file."), press("ctrl+s"), Expect("[!*]*.xhb - * - HomeBank")]

LISTS = {
    "Payee": Expect("Manage Payees"),
    "Category": Expect("Manage Categories"),
    "Assignment": Expect("Manage Assignments"),
    "Scheduled/Template": Expect("Manage scheduled/template transactions"),
}
REGISTER = Expect("* : * - HomeBank")

look_up = Viewer(MAIN).look_up


def managing(kind: str, steps: Oracle) -> list[OracleStep]:
    """`kind` is the toolbar's button for the list."""
    return [button(kind), LISTS[kind], *steps, LISTS[kind], button("Close"), MAIN]


def in_register(account: str, steps: Oracle) -> list[OracleStep]:
    # The accounts are grouped by type, and a group may have the name of its account.
    opened = ClickOn(Find(account, "table cell", nth=1 if account == "Checking" else 0), count=2)
    return [opened, REGISTER, *steps, REGISTER, press("alt+f4"), MAIN]


def read_last_quarter(finding: str) -> list[OracleStep]:
    return [*choose(Find("All Date", "combo box"), "Last Quarter"), Say(finding), press("alt+f4"), MAIN]


def cell(text: str, *, count: int = 1) -> ClickOn:
    return ClickOn(Find(text, "table cell"), count=count)


def menu(title: str, item: str) -> list[OracleStep]:
    return choose(Find(title, "menu"), item)


def choose(opener: Find, item: str) -> list[OracleStep]:
    return [ClickOn(opener), ClickOn(Find(item, "menu item"))]


def fill(label: str, text: str, *, clicks: int = 1) -> list[OracleStep]:
    """The fields have no names, and each stands to the right of its label."""
    return [ClickOn(Find(label, "label"), offset=(110, 0), count=clicks), write(f"{text}\t")]
