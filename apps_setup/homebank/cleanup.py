"""A book whose lists of payees and categories have grown wild, and the stages that tidy them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from wgym_desktop.apps_setup.homebank import company, gestures
from wgym_desktop.apps_setup.homebank.book import BOOK
from wgym_desktop.apps_setup.homebank.company import CARD, HOTEL, INSURER, MONTHS, PARKING, Firm
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.homebank import Category, Payee
from wgym_desktop.checkers.homebank_changes import edited, made, removed, spared
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Stage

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
_HALF_A_NAME = "Northgate"
"""Only its transactions tell whether this is the car park or the hotel."""


class Cleanup:
    def __init__(self, chance: Random) -> None:
        firm = Firm(chance)
        self.renamed, misspelled = chance.choice(list(_FORMER_NAMES)), chance.choice(list(_SPELLINGS))
        self.payments = firm.paid_to(self.renamed)
        self.aliases = {
            _FORMER_NAMES[self.renamed]: self.renamed.name,
            _SPELLINGS[misspelled]: misspelled.name,
            _HALF_A_NAME: PARKING.name,
        }
        misnamed = {each: _FORMER_NAMES[self.renamed] for each in self.payments if each.day < MONTHS[2]}
        misnamed |= dict.fromkeys(firm.paid_to(misspelled)[1::2], _SPELLINGS[misspelled])
        misnamed |= dict.fromkeys(firm.paid_to(PARKING)[-3:], _HALF_A_NAME)

        strays = dict(chance.sample(list(_STRAY_CATEGORIES.items()), 2))
        self.strays = {name: supplier.category for supplier, name in strays.items()}
        misfiled = {each: name for supplier, name in strays.items() for each in firm.paid_to(supplier)[::3]}
        self.idle = sorted(chance.sample(_IDLE_PAYEES, 2))

        tidy = firm.book
        self.book = replace(
            tidy,
            payees=[*tidy.payees, *map(Payee, [*self.aliases, *self.idle])],
            categories=[*tidy.categories, *map(Category, self.strays)],
            schedules=[*tidy.schedules, firm.policy],
            transactions=[
                replace(
                    each, payee=misnamed.get(each, each.payee), category=misfiled.get(each, each.category)
                )
                for each in tidy.transactions
            ],
        )
        self.payees_merged = [edited(replace(each, payee=name), each) for each, name in misnamed.items()]
        self.payees_merged += [removed(Payee(name)) for name in self.aliases]
        self.categories_merged = [
            edited(replace(each, category=name), each) for each, name in misfiled.items()
        ]
        self.categories_merged += [removed(Category(name)) for name in self.strays]
        self.idle_deleted = [*(removed(Payee(name)) for name in self.idle), spared(Payee(INSURER.name))]
        self.changes = [*self.payees_merged, *self.categories_merged, *self.idle_deleted]
        self.memo = Memo(
            LISTS,
            "Approved payees and categories",
            {
                "Payees": "; ".join(sorted(each.name for each in tidy.payees)) + ".",
                "Change of name": f"{self.renamed.name} traded as {_FORMER_NAMES[self.renamed]} until the end"
                " of January.",
                "Categories": "; ".join(each.name for each in tidy.categories) + ".",
            },
        )


def merged_payees(job: Cleanup) -> Stage:
    def play(aliases: Mapping[str, str]) -> Oracle:
        return [
            *gestures.look_up(LISTS, f"{job.renamed.name} had another name until January."),
            *gestures.in_register(CARD, [Say(f"The lines under plain {_HALF_A_NAME} are for parking.")]),
            *gestures.managing("Payee", _merges(aliases, "")),
        ]

    return Stage(
        "payees",
        "Merge each duplicate payee into the approved payee that it stands for.",
        made(BOOK, job.payees_merged),
        oracle=play(job.aliases),
        slip=play({**job.aliases, _HALF_A_NAME: HOTEL.name}),
    )


def merged_categories(job: Cleanup) -> Stage:
    def play(strays: Mapping[str, str]) -> Oracle:
        return gestures.managing("Category", _merges(strays, " [[]-]"))

    return Stage(
        "categories",
        "Merge each category that is not approved into the approved subcategory that fits.",
        made(BOOK, job.categories_merged),
        oracle=play(job.strays),
        slip=play({**job.strays, next(iter(job.strays)): company.PRINTER.category}),
    )


def _merges(targets: Mapping[str, str], suffix: str) -> Oracle:
    return [
        step
        for name, target in targets.items()
        for step in (Say(f"Merge {name} into {target}."), *gestures.merge(name + suffix, target))
    ]


def deleted_payees(job: Cleanup) -> Stage:
    """The slip also deletes a payee that only a schedule uses."""
    sweep = [Say("HomeBank can find the unused payees by itself."), *gestures.delete_unused()]
    return Stage(
        "unused-payees",
        "Delete the payees that nothing uses.",
        made(BOOK, job.idle_deleted),
        oracle=gestures.managing("Payee", sweep),
        slip=gestures.managing("Payee", [*sweep, *gestures.delete_payee(INSURER.name)]),
    )


def quarter_total(job: Cleanup, *, needs: Sequence[str]) -> Stage:
    total = company.spent([each for each in job.payments if company.in_first_quarter(each)])
    return reported_number(
        "total",
        "Report what was paid in the first quarter to the supplier that changed its name.",
        float(total),
        unit="dollars",
        decimals=2,
        within=0.005,
        mistaken=float(company.spent(job.payments)),
        find_out=gestures.last_quarter_by_payee(f"Read the line for {job.renamed.name}."),
        needs=needs,
    )
