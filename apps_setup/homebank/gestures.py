"""Things that a bookkeeper does in HomeBank, as oracle steps.

The lists, the registers and the reports open from the main window, and close back to it.
"""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from wgym_desktop.apps_setup.documents import Page, read
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.homebank import Category, Rule, Schedule, Transaction
from wgym_desktop.model.oracle import ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write

MAIN = Expect("*.xhb - * - HomeBank")
SAVE: Oracle = [Say("Save the file."), press("ctrl+s"), Expect("[!*]*.xhb - * - HomeBank")]

_LISTS = {
    "Payee": Expect("Manage Payees"),
    "Category": Expect("Manage Categories"),
    "Assignment": Expect("Manage Assignments"),
    "Scheduled/Template": Expect("Manage scheduled/template transactions"),
}
_MERGE = ClickOn(Find("Remove", "button"), offset=(83, 0))
"""Buttons with only an icon have no name."""
_REGISTER = Expect("* : * - HomeBank")


def look_up(file: str, finding: str) -> list[OracleStep]:
    return read(Page(file), finding, back_to=MAIN)


def managing(kind: str, steps: Oracle) -> list[OracleStep]:
    """`kind` is the toolbar's button for the list."""
    return [button(kind), _LISTS[kind], *steps, _LISTS[kind], button("Close"), MAIN]


def in_register(account: str, steps: Oracle) -> list[OracleStep]:
    # The accounts are grouped by type, and a group may have the name of its account.
    opened = ClickOn(Find(account, "table cell", nth=1 if account == "Checking" else 0), count=2)
    return [opened, _REGISTER, *steps, _REGISTER, press("alt+f4"), MAIN]


def merge(row: str, into: str) -> list[OracleStep]:
    """In the list of payees or of categories. Tab closes the list of completions."""
    return [_cell(row), _MERGE, Expect(widget=Find("Merge", "button")), write(f"{into}\t"), button("Merge")]


def delete_unused() -> list[OracleStep]:
    return [ClickOn(Find("Menu", "toggle button")), button("Delete unused*"), button("Delete")]


def delete_payee(name: str) -> list[OracleStep]:
    return [_cell(name), button("Remove"), button("Delete")]


def add_rule(rule: Rule) -> list[OracleStep]:
    def if_empty(label: str, value: str) -> Oracle:
        return [ClickOn(Find(label, "label"), offset=(165, -33)), write(f"\t{value}\t")]

    return [
        Say(f"A memo with {rule.search} in it means {rule.payee}, and {rule.category}."),
        button("Add"),
        Expect("Assignment"),
        press("ctrl+a"),
        write(rule.search),
        *if_empty("Payee:", rule.payee),
        *if_empty("Category:", rule.category),
        button("OK"),
        _LISTS["Assignment"],
    ]


def preview_import(file: str, account: str) -> list[OracleStep]:
    """From the main window to the page that lists the file's lines."""
    return [
        Say(f"Import {file} into {account}."),
        press("ctrl+i"),
        Expect("Open File"),
        _cell(file, count=2),
        Expect("Select file(s)"),
        button("Next"),
        *_choose(Find("<New account*", "combo box"), account),
    ]


def tick_line(line: Transaction) -> ClickOn:
    """Turns a line of the preview on or off."""
    return ClickOn(Find(str(line.day), "table cell"), offset=(-85, 0))


def apply_import() -> list[OracleStep]:
    return [button("Next"), Expect("Confirmation"), button("Apply"), MAIN]


def run_rules() -> list[OracleStep]:
    """In a register."""
    return [*_menu("Tools", "Auto. assignments"), button("OK"), _REGISTER]


def code(line: Transaction) -> list[OracleStep]:
    """In a register, it gives the line its payee, its category or splits, and its tags."""
    return [
        _cell(f"$ {line.amount:,}", count=2),
        Expect("Edit transaction"),
        *_fill("Payee:", line.payee if line.splits else f"{line.payee}\t\t{line.category}"),
        *(_split(line.splits) if line.splits else []),
        *(_fill("Tags:", " ".join(line.tags)) if line.tags else []),
        button("OK"),
        _REGISTER,
    ]


def _split(splits: Sequence[tuple[str, Decimal]]) -> list[OracleStep]:
    """HomeBank offers what is left as the last amount."""
    steps: list[OracleStep] = [
        ClickOn(Find("Amount:", "label"), offset=(250, 0)),
        Expect("Transaction splits"),
    ]
    for number, (category, amount) in enumerate(splits, 1):
        typed = -amount if number < len(splits) else ""
        steps += [ClickOn(Find("Category", "label"), offset=(0, 27)), write(f"{category}\t\t\t{typed}\n")]
    return [*steps, button("OK"), Expect("Edit transaction")]


def settle(payee: str, how: str) -> list[OracleStep]:
    """In the main window, `how` is Post or Skip for the schedule's next payment."""
    return [_cell(payee), button(how)]


def reprice(schedule: Schedule) -> list[OracleStep]:
    return [
        _cell(schedule.payee, count=2),
        Expect("Edit template"),
        *_overtype("Amount:", -schedule.amount),
        button("OK"),
    ]


def add_schedule(schedule: Schedule) -> list[OracleStep]:
    """For a number of payments, some months apart."""
    assert schedule.due
    return [
        button("Add"),
        Expect("Add template"),
        *_overtype("Amount:", -schedule.amount),
        *_fill("Account:", schedule.account),
        *_fill("Payee:", f"{schedule.payee}\t\t{schedule.category}"),
        button("Add"),
        _LISTS["Scheduled/Template"],
        Say(f"It falls every {schedule.every[0]} months from {schedule.due}, {schedule.remaining} times."),
        ClickOn(Find("Schedule", "toggle button")),
        Expect(widget=Find(role="spin button", focused=True)),
        write(f"{schedule.every[0]}\t"),
        *_overtype("Next date:", f"{schedule.due:%m/%d/%y}"),
        ClickOn(Find("More options", "toggle button"), offset=(-90, 0)),
        ClickOn(Find(role="check box")),
        write(f"\t{schedule.remaining}\t"),
        press("escape"),
    ]


def set_budgets(categories: Sequence[Category]) -> list[OracleStep]:
    """Of subcategories that have none yet."""
    steps = [*_menu("Manage", "Budget..."), Expect("Manage Budget")]
    for category in categories:
        steps.append(_cell(f"*- {category.name.partition(':')[2]}"))
        if len(set(category.budget)) == 1:
            same = ClickOn(Find("Clear input", "button"), offset=(-280, 0), count=3)
            steps += [same, write(f"{category.budget[0]}\t")]
            continue
        steps.append(ClickOn(Find("is different per month", "radio button")))
        for month, amount in enumerate(category.budget, 1):
            if amount:
                steps += _overtype(f"{date(2025, month, 1):%b}", amount)
    return [*steps, button("Close"), MAIN]


def last_quarter_by_payee(finding: str) -> list[OracleStep]:
    by_payee = _choose(Find("Category", "combo box"), "Payee")
    return [button("Statistics"), Expect("Statistics Report"), *by_payee, *_read_last_quarter(finding)]


def last_quarter_against_budget(finding: str) -> list[OracleStep]:
    return [ClickOn(Find("Budget", "button", nth=1)), Expect("Budget report"), *_read_last_quarter(finding)]


def _read_last_quarter(finding: str) -> list[OracleStep]:
    return [*_choose(Find("All Date", "combo box"), "Last Quarter"), Say(finding), press("alt+f4"), MAIN]


def _cell(text: str, *, count: int = 1) -> ClickOn:
    return ClickOn(Find(text, "table cell"), count=count)


def _menu(menu: str, item: str) -> list[OracleStep]:
    return _choose(Find(menu, "menu"), item)


def _choose(opener: Find, item: str) -> list[OracleStep]:
    return [ClickOn(opener), ClickOn(Find(item, "menu item"))]


def _fill(label: str, text: str, *, clicks: int = 1) -> list[OracleStep]:
    """The fields have no names, and each stands to the right of its label."""
    return [ClickOn(Find(label, "label"), offset=(110, 0), count=clicks), write(f"{text}\t")]


def _overtype(label: str, value: object) -> list[OracleStep]:
    return _fill(label, str(value), clicks=3)
