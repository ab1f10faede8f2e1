"""A book whose schedules and budget are behind, and the stages of its quarterly review."""

import calendar
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from random import Random

from wgym_desktop.apps_setup.homebank import company, gestures
from wgym_desktop.apps_setup.homebank.book import BOOK
from wgym_desktop.apps_setup.homebank.company import CHECKING, FUEL, HOTEL, LANDLORD, TELECOM, Firm, Supplier
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.homebank import CENT, NO_BUDGET, Category, Schedule, Transaction
from wgym_desktop.checkers.homebank_changes import added, edited, made
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Stage

DECISIONS = "finance-decisions.pdf"


class Review:
    def __init__(self, chance: Random) -> None:
        firm = Firm(chance)
        self.policy = firm.policy
        rent, phone = firm.schedules[LANDLORD], firm.schedules[TELECOM]
        *_, april_rent = firm.paid_to(LANDLORD)
        *_, by_hand, march_phone = firm.paid_to(TELECOM)
        behind = {rent: replace(rent, due=april_rent.day), phone: replace(phone, due=by_hand.day)}
        percent = Decimal(chance.choice(["2.5", "3.5", "4.5"]))
        self.new_rent = replace(rent, amount=(rent.amount * (1 + percent / 100)).quantize(CENT))

        def quarter(supplier: Supplier) -> Decimal:
            return company.spent([each for each in firm.paid_to(supplier) if company.in_first_quarter(each)])

        def monthly(supplier: Supplier) -> Category:
            """What varies is budgeted too low, so that the quarter is overspent on every seed."""
            share = 100 if supplier in firm.schedules else chance.randint(75, 95)
            return Category(supplier.category, budget=(-(quarter(supplier) / 3 * share // 500 * 5),) * 12)

        fair, autumn = -(quarter(HOTEL) // 50 * 50), chance.randint(9, 11)
        lodging = list(NO_BUDGET)
        lodging[2], lodging[autumn - 1] = fair, fair - 150
        self.new_budgets = [monthly(FUEL), Category(HOTEL.category, budget=tuple(lodging))]
        budgets = {each.category: monthly(each) for each in company.SUPPLIERS if each not in (FUEL, HOTEL)}
        allowed = -sum(sum(each.budget[:3]) for each in (*budgets.values(), *self.new_budgets))
        self.overspend = sum(map(quarter, company.SUPPLIERS), Decimal(0)) - allowed
        self.unposted_in_quarter = -march_phone.amount

        self.book = replace(
            firm.book,
            categories=[budgets.get(each.name, each) for each in firm.book.categories],
            schedules=[behind.get(each, each) for each in firm.book.schedules],
            transactions=[
                replace(each, memo="Phone, paid online") if each == by_hand else each
                for each in firm.book.transactions
                if each not in (april_rent, march_phone)
            ],
        )
        self.caught_up = [added(march_phone), added(april_rent)]
        self.caught_up += [edited(old, new) for new, old in behind.items()]
        self.raised = [edited(rent, self.new_rent)]
        self.insured = [added(self.policy)]
        self.budgeted = [edited(Category(each.name), each) for each in self.new_budgets]
        self.changes = [*self.caught_up, *self.raised, *self.insured, *self.budgeted]

        assert self.policy.due
        self.memo = Memo(
            DECISIONS,
            "Decisions of the finance meeting, April 4, 2025",
            {
                "Rent": f"{LANDLORD.name} raises the rent by {percent}%, starting with the payment of May 1.",
                "Liability insurance": f"The new policy with {self.policy.payee} costs"
                f" ${-4 * self.policy.amount:,} for one year. We pay from {CHECKING} in four equal quarterly"
                f" installments, the first on May {self.policy.due.day}, 2025. The policy does not renew.",
                "Fuel budget": f"${-sum(self.new_budgets[0].budget):,} for 2025, spread evenly over"
                " its months.",
                "Lodging budget": f"For the two trade fairs of 2025: ${-fair:,} in March and"
                f" ${150 - fair:,} in {calendar.month_name[autumn]}. Nothing in the other months.",
            },
        )


def overdue_payments(review: Review) -> Stage:
    """The slip posts February's phone bill a second time."""

    def play(february: str) -> Oracle:
        return [
            *gestures.in_register(CHECKING, [Say("February's phone bill is here already, entered by hand.")]),
            Say("Skip that one, and post March's phone bill and April's rent."),
            *gestures.settle(TELECOM.name, february),
            *gestures.settle(TELECOM.name, "Post"),
            *gestures.settle(LANDLORD.name, "Post"),
        ]

    return Stage(
        "overdue",
        "Bring the overdue schedules up to date, with each payment in the book once.",
        made(BOOK, review.caught_up, no_further=Transaction),
        oracle=play("Skip"),
        slip=play("Post"),
    )


def raised_rent(review: Review) -> Stage:
    def play(rent: Schedule) -> Oracle:
        return [
            *gestures.look_up(DECISIONS, f"With the increase, the rent is {-review.new_rent.amount:,}."),
            *gestures.managing("Scheduled/Template", gestures.reprice(rent)),
        ]

    return Stage(
        "rent",
        "Raise the scheduled rent as decided.",
        made(BOOK, review.raised),
        oracle=play(review.new_rent),
        slip=play(replace(review.new_rent, amount=review.new_rent.amount - 100)),
        answers=[str(-review.new_rent.amount)],
    )


def scheduled_policy(review: Review) -> Stage:
    def play(policy: Schedule) -> Oracle:
        return [
            Say(f"A quarter of the premium is {-policy.amount:,}."),
            *gestures.managing("Scheduled/Template", gestures.add_schedule(policy)),
        ]

    return Stage(
        "insurance",
        "Schedule the installments of the new insurance policy.",
        made(BOOK, review.insured, no_further=Schedule),
        oracle=play(review.policy),
        slip=play(replace(review.policy, every=(4, "month"))),
        answers=[str(-review.policy.amount)],
    )


def new_budgets(review: Review) -> Stage:
    """The slip takes the year's fuel for a month's."""

    def play(categories: Sequence[Category]) -> Oracle:
        return [Say("A budget is by the month, and spending is negative."), *gestures.set_budgets(categories)]

    fuel, lodging = review.new_budgets
    return Stage(
        "budgets",
        "Enter the budgets for fuel and lodging.",
        made(BOOK, review.budgeted),
        oracle=play(review.new_budgets),
        slip=play([replace(fuel, budget=tuple(12 * month for month in fuel.budget)), lodging]),
    )


def overspend(review: Review, *, needs: Sequence[str]) -> Stage:
    return reported_number(
        "overspend",
        "Report by how much the first quarter's spending exceeded its budget.",
        float(review.overspend),
        unit="dollars",
        decimals=2,
        within=0.005,
        mistaken=float(review.overspend + review.unposted_in_quarter),
        find_out=gestures.last_quarter_against_budget("The result stands above the list."),
        needs=needs,
    )
