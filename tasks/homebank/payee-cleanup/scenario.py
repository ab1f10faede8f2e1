"""A book whose lists of payees and categories have grown wild."""

from dataclasses import replace
from random import Random

from wgym_desktop.apps_setup.homebank import company
from wgym_desktop.apps_setup.homebank.book import Category
from wgym_desktop.apps_setup.homebank.company import MONTHS, PARKING, Firm
from wgym_desktop.apps_setup.memo import Memo

LISTS = "approved-lists.pdf"

_FORMER_NAMES = {
    company.POWER: "Three Rivers Electric",
    company.GARAGE: "Eastside Motor Works",
    company.PRINTER: "Rapid Copy Shop",
}
_SPELLINGS = {
    company.FUEL: "Harbour Fuels Inc",
    company.STATIONER: "QUILLON STATNRS",
    company.SOFTWARE: "nimbus.example",
    company.CAFE: "The Copper Kettle Cafe",
}
_STRAY_CATEGORIES = {
    company.FUEL: "Gasoline",
    company.STATIONER: "Stationery",
    company.SOFTWARE: "App Subscriptions",
    company.CAFE: "Lunches",
}
_IDLE_PAYEES = ("Bluebird Couriers", "Lantern Cleaning", "Osprey Water", "Westbrook Signs")
HALF_A_NAME = "Northgate"
"""Only its transactions tell whether this is the car park or the hotel."""


class Cleanup:
    def __init__(self, chance: Random) -> None:
        firm = Firm(chance)
        self.renamed, misspelled = chance.choice(list(_FORMER_NAMES)), chance.choice(list(_SPELLINGS))
        self.payments = firm.paid_to(self.renamed)
        self.aliases = {
            _FORMER_NAMES[self.renamed]: self.renamed.name,
            _SPELLINGS[misspelled]: misspelled.name,
            HALF_A_NAME: PARKING.name,
        }
        misnamed = {each: _FORMER_NAMES[self.renamed] for each in self.payments if each.day < MONTHS[2]}
        misnamed |= dict.fromkeys(firm.paid_to(misspelled)[1::2], _SPELLINGS[misspelled])
        misnamed |= dict.fromkeys(firm.paid_to(PARKING)[-3:], HALF_A_NAME)

        strays = dict(chance.sample(list(_STRAY_CATEGORIES.items()), 2))
        self.strays = {name: supplier.category for supplier, name in strays.items()}
        misfiled = {each: name for supplier, name in strays.items() for each in firm.paid_to(supplier)[::3]}
        self.idle = sorted(chance.sample(_IDLE_PAYEES, 2))

        tidy = firm.book
        self.book = replace(
            tidy,
            payees=[*tidy.payees, *self.aliases, *self.idle],
            categories=[*tidy.categories, *map(Category, self.strays)],
            schedules=[*tidy.schedules, firm.policy],
            transactions=[
                replace(
                    each, payee=misnamed.get(each, each.payee), category=misfiled.get(each, each.category)
                )
                for each in tidy.transactions
            ],
        )
        self.misnamed, self.misfiled = list(misnamed), list(misfiled)
        """As they should be."""
        self.memo = Memo(
            LISTS,
            "Approved payees and categories",
            {
                "Payees": "; ".join(sorted(tidy.payees)) + ".",
                "Change of name": f"{self.renamed.name} traded as {_FORMER_NAMES[self.renamed]} until the end"
                " of January.",
                "Categories": "; ".join(each.name for each in tidy.categories) + ".",
            },
        )
