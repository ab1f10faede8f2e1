"""A book whose schedules and budget are behind."""

import calendar
from dataclasses import replace
from decimal import Decimal
from random import Random

from wgym_desktop.apps_setup.homebank import company
from wgym_desktop.apps_setup.homebank.book import NO_BUDGET, Category
from wgym_desktop.apps_setup.homebank.company import CHECKING, FUEL, HOTEL, LANDLORD, TELECOM, Firm, Supplier
from wgym_desktop.apps_setup.memo import Memo

DECISIONS = "finance-decisions.pdf"


class Review:
    def __init__(self, chance: Random) -> None:
        firm = Firm(chance)
        self.policy = firm.policy
        rent, phone = firm.schedules[LANDLORD], firm.schedules[TELECOM]
        *_, april_rent = firm.paid_to(LANDLORD)
        *_, by_hand, march_phone = firm.paid_to(TELECOM)
        behind = {rent: replace(rent, day=april_rent.day), phone: replace(phone, day=by_hand.day)}
        percent = Decimal(chance.choice(["2.5", "3.5", "4.5"]))
        self.new_rent = replace(rent, amount=(rent.amount * (1 + percent / 100)).quantize(Decimal("0.01")))

        def quarter(supplier: Supplier) -> Decimal:
            return company.spent(company.first_quarter(firm.paid_to(supplier)))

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
        self.unposted, self.caught_up = [march_phone, april_rent], [rent, phone]
        self.memo = Memo(
            DECISIONS,
            "Decisions of the finance meeting, April 4, 2025",
            {
                "Rent": f"{LANDLORD.name} raises the rent by {percent}%, starting with the payment of May 1.",
                "Liability insurance": f"The new policy with {self.policy.payee} costs"
                f" ${-4 * self.policy.amount:,} for one year. We pay from {CHECKING} in four equal quarterly"
                f" installments, the first on May {self.policy.day.day}, 2025. The policy does not renew.",
                "Fuel budget": f"${-sum(self.new_budgets[0].budget):,} for 2025, spread evenly over"
                " its months.",
                "Lodging budget": f"For the two trade fairs of 2025: ${-fair:,} in March and"
                f" ${150 - fair:,} in {calendar.month_name[autumn]}. Nothing in the other months.",
            },
        )
