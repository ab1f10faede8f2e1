"""Posting and editing schedules, and setting budgets."""

from collections.abc import Sequence
from datetime import date

from wgym_desktop.apps_setup.homebank.book import Category, Schedule
from wgym_desktop.apps_setup.homebank.gestures import LISTS, MAIN, cell, fill, menu, read_last_quarter
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, OracleStep, Say, press, write


def settle(payee: str, how: str) -> list[OracleStep]:
    """In the main window, `how` is Post or Skip for the schedule's next payment."""
    return [cell(payee), button(how)]


def reprice(schedule: Schedule) -> list[OracleStep]:
    return [
        cell(schedule.payee, count=2),
        Expect("Edit template"),
        *_overtype("Amount:", -schedule.amount),
        button("OK"),
    ]


def add_schedule(schedule: Schedule) -> list[OracleStep]:
    """For a number of payments, some months apart."""
    return [
        button("Add"),
        Expect("Add template"),
        *_overtype("Amount:", -schedule.amount),
        *fill("Account:", schedule.account),
        *fill("Payee:", f"{schedule.payee}\t\t{schedule.category}"),
        button("Add"),
        LISTS["Scheduled/Template"],
        Say(
            f"It falls every {schedule.months_apart} months from {schedule.day}, {schedule.remaining} times."
        ),
        ClickOn(Find("Schedule", "toggle button")),
        Expect(widget=Find(role="spin button", focused=True)),
        write(f"{schedule.months_apart}\t"),
        *_overtype("Next date:", f"{schedule.day:%m/%d/%y}"),
        ClickOn(Find("More options", "toggle button"), offset=(-90, 0)),
        ClickOn(Find(role="check box")),
        write(f"\t{schedule.remaining}\t"),
        press("escape"),
    ]


def set_budgets(categories: Sequence[Category]) -> list[OracleStep]:
    """Of subcategories that have none yet."""
    steps = [*menu("Manage", "Budget..."), Expect("Manage Budget")]
    for category in categories:
        steps.append(cell(f"*- {category.name.partition(':')[2]}"))
        if len(set(category.budget)) == 1:
            same = ClickOn(Find("Clear input", "button"), offset=(-280, 0), count=3)
            steps += [same, write(f"{category.budget[0]}\t")]
            continue
        steps.append(ClickOn(Find("is different per month", "radio button")))
        for month, amount in enumerate(category.budget, 1):
            if amount:
                steps += _overtype(f"{date(2025, month, 1):%b}", amount)
    return [*steps, button("Close"), MAIN]


def last_quarter_against_budget(finding: str) -> list[OracleStep]:
    return [ClickOn(Find("Budget", "button", nth=1)), Expect("Budget report"), *read_last_quarter(finding)]


def _overtype(label: str, value: object) -> list[OracleStep]:
    return fill(label, str(value), clicks=3)
