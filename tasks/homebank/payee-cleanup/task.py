"""Payees and categories that were entered under several names."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank import company
from wgym_desktop.apps_setup.homebank.book import BOOK
from wgym_desktop.apps_setup.homebank.claims import name_of
from wgym_desktop.apps_setup.homebank.company import CARD, HOTEL, INSURER, PRINTER, TODAY
from wgym_desktop.apps_setup.homebank.gestures import (
    SAVE,
    cell,
    choose,
    in_register,
    look_up,
    managing,
    read_last_quarter,
)
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import (
    Claim,
    ClickOn,
    Expect,
    Find,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    reported_number,
    write,
)

from .scenario import HALF_A_NAME, LISTS, Cleanup

REQUEST = f"""\
Our book, {BOOK}, is open in HomeBank, and today is {TODAY}. Several people have kept it, and its lists \
have grown untidy. The approved payees and categories are in input/{LISTS}, which the Documents \
button on the taskbar shows.

A payee that has transactions and is not approved is a duplicate of an approved one: move its transactions \
to the payee that it stands for, and remove it. Likewise, move the transactions of each category that is not \
approved to the approved subcategory that fits, and remove it. Delete the payees that no transaction, \
schedule or assignment rule uses. Change nothing else, and save the file in place.

When you finish, report how much we paid from January 1 to March 31, 2025 to the supplier that changed its \
name, under either name. Give it as a positive amount in dollars and cents."""


def merges(targets: Mapping[str, str], suffix: str = "") -> Oracle:
    """In the list of payees or of categories. Tab closes the list of completions."""
    steps: list[OracleStep] = []
    for name, target in targets.items():
        steps += [
            Say(f"Merge {name} into {target}."),
            cell(name + suffix),
            ClickOn(Find("Remove", "button"), offset=(83, 0)),  # Buttons with only an icon have no name.
            Expect(widget=Find("Merge", "button")),
            write(f"{target}\t"),
            button("Merge"),
        ]
    return steps


def merged_payees(job: Cleanup) -> Stage:
    def play(aliases: Mapping[str, str]) -> Oracle:
        return [
            *look_up(LISTS, f"{job.renamed.name} had another name until January."),
            *in_register(CARD, [Say(f"The lines under plain {HALF_A_NAME} are for parking.")]),
            *managing("Payee", merges(aliases)),
        ]

    moved = {name_of(line): {"payee": line.payee} for line in job.misnamed}
    return Stage(
        "payees",
        "Merge each duplicate payee into the approved payee that it stands for.",
        Claim(BOOK, {"Transactions": moved, "Payees": dict.fromkeys(job.aliases)}),
        oracle=play(job.aliases),
        slip=play({**job.aliases, HALF_A_NAME: HOTEL.name}),
    )


def merged_categories(job: Cleanup) -> Stage:
    def play(strays: Mapping[str, str]) -> Oracle:
        return managing("Category", merges(strays, " [[]-]"))

    moved = {name_of(line): {"category": line.category} for line in job.misfiled}
    return Stage(
        "categories",
        "Merge each category that is not approved into the approved subcategory that fits.",
        Claim(BOOK, {"Transactions": moved, "Categories": dict.fromkeys(job.strays)}),
        oracle=play(job.strays),
        slip=play({**job.strays, next(iter(job.strays)): PRINTER.category}),
    )


def deleted_payees(job: Cleanup) -> Stage:
    """The slip also deletes a payee that only a schedule uses."""
    sweep: Oracle = [
        Say("HomeBank can find the unused payees by itself."),
        ClickOn(Find("Menu", "toggle button")),
        button("Delete unused*"),
        button("Delete"),
    ]
    return Stage(
        "unused-payees",
        "Delete the payees that nothing uses.",
        Claim(BOOK, {"Payees": dict.fromkeys(job.idle) | {INSURER.name: {"name": INSURER.name}}}),
        oracle=managing("Payee", sweep),
        slip=managing("Payee", [*sweep, cell(INSURER.name), button("Remove"), button("Delete")]),
    )


def quarter_total(job: Cleanup) -> Stage:
    return reported_number(
        "total",
        "Report what was paid in the first quarter to the supplier that changed its name.",
        float(company.spent(company.first_quarter(job.payments))),
        unit="dollars",
        decimals=2,
        within=0.005,
        mistaken=float(company.spent(job.payments)),
        find_out=[
            button("Statistics"),
            Expect("Statistics Report"),
            *choose(Find("Category", "combo box"), "Payee"),
            *read_last_quarter(f"Read the line for {job.renamed.name}."),
        ],
        needs=["payees"],
    )


def build(seed: int) -> Workflow:
    owner, job = company_for(seed), Cleanup(Random(seed))

    def write_inputs(folder: Path) -> None:
        job.book.write(folder, owner.name)
        job.memo.write(folder, owner)

    stages = [merged_payees(job), merged_categories(job), deleted_payees(job), quarter_total(job)]
    return Workflow(owner.ticket(REQUEST), stages, [nothing_else_changed(stages)], SAVE, write_inputs)
