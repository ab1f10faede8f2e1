"""The first quarter's review of scheduled payments and the budget."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank.book import BOOK, Category, Schedule
from wgym_desktop.apps_setup.homebank.claims import REMARKS, coding, entered, transactions
from wgym_desktop.apps_setup.homebank.company import CHECKING, LANDLORD, TELECOM, TODAY
from wgym_desktop.apps_setup.homebank.gestures import SAVE, in_register, look_up, managing
from wgym_desktop.sdk import (
    ANY,
    AllOf,
    Claim,
    New,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    one_of,
    reported_number,
)

from . import gestures
from .scenario import DECISIONS, Review

REQUEST = f"""\
Our book, {BOOK}, is open in HomeBank, and today is {TODAY}. Some scheduled payments are overdue in it, \
though the bank made each on its due date. Bring those schedules up to today, so that every payment that has \
fallen due is in the book exactly once, under its due date, and no later one is. Keep any that was entered \
by hand.

Then carry out the decisions in input/{DECISIONS}, which the Documents button on the taskbar shows: \
change the existing schedule for the rent, add one schedule for the insurance that stops by itself, and \
enter the two budgets on their subcategories. Use the existing payees and categories. Change nothing else, \
and save the file in place.

When you finish, report by how much our spending from January 1 to March 31, 2025 exceeded the budget for \
those months, over all expense categories together and with the payments and budgets that you entered. Give \
it as a positive amount in dollars and cents."""

TAGS = {"tags": ANY}
"""Nothing in this workflow goes by them, so a new entry may have any."""


def overdue_payments(review: Review) -> Stage:
    """The slip posts February's phone bill a second time."""

    def play(february: str) -> Oracle:
        return [
            *in_register(CHECKING, [Say("February's phone bill is here already, entered by hand.")]),
            Say("Skip that one, and post March's phone bill and April's rent."),
            *gestures.settle(TELECOM.name, february),
            *gestures.settle(TELECOM.name, "Post"),
            *gestures.settle(LANDLORD.name, "Post"),
        ]

    coded = transactions({line: coding(line) | TAGS for line in review.unposted})
    moved_on = {"Schedules": {each.payee: {"next date": each.day} for each in review.caught_up}}
    return Stage(
        "overdue",
        "Bring the overdue schedules up to date, with each payment in the book once.",
        AllOf(entered(review.unposted), Claim(BOOK, coded | moved_on)),
        oracle=play("Skip"),
        slip=play("Post"),
    )


def raised_rent(rent: Schedule) -> Stage:
    def play(typed: Schedule) -> Oracle:
        return [
            *look_up(DECISIONS, f"With the increase, the rent is {-rent.amount:,}."),
            *managing("Scheduled/Template", gestures.reprice(typed)),
        ]

    return Stage(
        "rent",
        "Raise the scheduled rent as decided.",
        Claim(BOOK, {"Schedules": {rent.payee: {"amount": rent.amount}}}),
        oracle=play(rent),
        slip=play(replace(rent, amount=rent.amount - 100)),
        answers=[str(-rent.amount)],
    )


def scheduled_policy(policy: Schedule) -> Stage:
    def play(typed: Schedule) -> Oracle:
        return [
            Say(f"A quarter of the premium is {-policy.amount:,}."),
            *managing("Scheduled/Template", gestures.add_schedule(typed)),
        ]

    terms = {
        "account": policy.account,
        "amount": policy.amount,
        "next date": policy.day,
        "every": f"{policy.months_apart} months",
        "payments left": policy.remaining,
        "weekend": one_of(None, "before", "after"),
    }
    any_new_one = New("a schedule for the policy", lambda found: True)
    return Stage(
        "insurance",
        "Schedule the installments of the new insurance policy.",
        Claim(BOOK, {"Schedules": {any_new_one: coding(policy) | terms | REMARKS | TAGS}}),
        oracle=play(policy),
        slip=play(replace(policy, months_apart=4)),
        answers=[str(-policy.amount)],
    )


def new_budgets(fuel: Category, lodging: Category) -> Stage:
    """The slip takes the year's fuel for a month's."""

    def play(categories: Sequence[Category]) -> Oracle:
        return [Say("A budget is by the month, and spending is negative."), *gestures.set_budgets(categories)]

    return Stage(
        "budgets",
        "Enter the budgets for fuel and lodging.",
        Claim(BOOK, {"Categories": {each.name: {"budget": each.budget} for each in (fuel, lodging)}}),
        oracle=play([fuel, lodging]),
        slip=play([fuel._replace(budget=tuple(12 * month for month in fuel.budget)), lodging]),
    )


def build(seed: int) -> Workflow:
    owner, review = company_for(seed), Review(Random(seed))

    def write_inputs(folder: Path) -> None:
        review.book.write(folder, owner.name)
        review.memo.write(folder, owner)

    stages = [
        overdue_payments(review),
        raised_rent(review.new_rent),
        scheduled_policy(review.policy),
        new_budgets(*review.new_budgets),
        reported_number(
            "overspend",
            "Report by how much the first quarter's spending exceeded its budget.",
            float(review.overspend),
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=float(review.overspend + review.unposted_in_quarter),
            find_out=gestures.last_quarter_against_budget("The result stands above the list."),
            needs=["overdue", "budgets"],
        ),
    ]
    return Workflow(owner.ticket(REQUEST), stages, [nothing_else_changed(stages)], SAVE, write_inputs)
