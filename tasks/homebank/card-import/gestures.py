"""Adding rules, importing a file and coding its lines."""

from collections.abc import Mapping
from decimal import Decimal

from wgym_desktop.apps_setup.homebank.book import Entry, Rule
from wgym_desktop.apps_setup.homebank.gestures import LISTS, MAIN, REGISTER, cell, choose, fill, menu
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write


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
        LISTS["Assignment"],
    ]


def preview_import(file: str, account: str) -> list[OracleStep]:
    """From the main window to the page that lists the file's lines."""
    return [
        Say(f"Import {file} into {account}."),
        press("ctrl+i"),
        Expect("Open File"),
        cell(file, count=2),
        Expect("Select file(s)"),
        button("Next"),
        *choose(Find("<New account*", "combo box"), account),
    ]


def tick_line(line: Entry) -> ClickOn:
    """Turns a line of the preview on or off."""
    return ClickOn(Find(str(line.day), "table cell"), offset=(-85, 0))


def apply_import() -> list[OracleStep]:
    return [button("Next"), Expect("Confirmation"), button("Apply"), MAIN]


def run_rules() -> list[OracleStep]:
    """In a register."""
    return [*menu("Tools", "Auto. assignments"), button("OK"), REGISTER]


def code(line: Entry, splits: Mapping[str, Decimal] | None = None, tag: str = "") -> list[OracleStep]:
    """In a register, it gives the line its payee, and its category or else splits and a tag."""
    return [
        cell(f"$ {line.amount:,}", count=2),
        Expect("Edit transaction"),
        *fill("Payee:", line.payee if splits else f"{line.payee}\t\t{line.category}"),
        *([*_split(splits), *fill("Tags:", tag)] if splits else []),
        button("OK"),
        REGISTER,
    ]


def _split(splits: Mapping[str, Decimal]) -> list[OracleStep]:
    """HomeBank offers what is left as the last amount."""
    steps: list[OracleStep] = [
        ClickOn(Find("Amount:", "label"), offset=(250, 0)),
        Expect("Transaction splits"),
    ]
    for number, (category, amount) in enumerate(splits.items(), 1):
        typed = -amount if number < len(splits) else ""
        steps += [ClickOn(Find("Category", "label"), offset=(0, 27)), write(f"{category}\t\t\t{typed}\n")]
    return [*steps, button("OK"), Expect("Edit transaction")]
