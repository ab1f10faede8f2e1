"""March's export from the company card, and the stages that bring it into the book."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank import company, gestures
from wgym_desktop.apps_setup.homebank.book import BOOK
from wgym_desktop.apps_setup.homebank.company import CARD, GARAGE, HOTEL, MERCHANTS, MONTHS, PARKING, Firm
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.homebank import Rule, Transaction
from wgym_desktop.checkers.homebank_changes import added, edited, made
from wgym_desktop.checkers.homebank_rules import rules_assign
from wgym_desktop.model.oracle import ClickOn, Find, Oracle, Say
from wgym_desktop.model.task import Obstacle, Stage
from wgym_desktop.sdk import LACKING

NOTES, EXPORT = "card-notes.pdf", "march-card.qif"

_FEBRUARY, _MARCH = MONTHS[-2:]


class CardMonth:
    def __init__(self, chance: Random) -> None:
        firm = Firm(chance)
        self.unruled = [chance.choice([each for each in MERCHANTS if each != PARKING]), PARKING]
        self.rules = [Rule(each.memo, each.name, each.category) for each in self.unruled]
        self.future = [firm.purchase(each, company.TODAY) for each in self.unruled for _ in range(2)]

        card = [each for each in firm.book.transactions if each.account == CARD]
        self.february = [each for each in card if _FEBRUARY <= each.day < _MARCH]
        march = [each for each in card if each.day >= _MARCH and not each.other_account]
        # The oracle finds this line by its date, which no other has.
        self.late = replace(firm.purchase(company.STATIONER, _MARCH), day=_MARCH.replace(day=31))
        receipt = replace(self.late, day=self.late.day - timedelta(3), memo="Toner, from the receipt")
        self.repair = replace(
            firm.purchase(GARAGE, _MARCH), account=CARD, memo=f"SQ *TG{chance.randrange(1000, 10000)}"
        )

        [stay] = [each for each in march if each.payee == HOTEL.name]
        dinner, breakfast = firm.amount(38, 70), firm.amount(14, 30)
        self.meals = dinner + breakfast
        self.stay = replace(
            stay,
            category="",
            splits=((company.CAFE.category, -self.meals), (HOTEL.category, stay.amount + self.meals)),
            tags=(f"trip-{chance.randrange(100, 1000)}",),
        )
        self.routine = [each for each in march if each != stay]
        new = [*self.routine, self.repair, self.stay]
        self.march = [*new, self.late, *(each for each in card if each.day >= _MARCH and each.other_account)]

        self.book = replace(
            firm.book,
            rules=[rule for rule in firm.book.rules if rule not in self.rules],
            transactions=[*(each for each in firm.book.transactions if each not in march), receipt],
        )
        self.imported = [added(_as_exported(each)) for each in new]
        self.coded = [edited(_as_exported(each), each) for each in (*self.routine, self.repair)]
        self.split = [edited(_as_exported(self.stay), self.stay)]
        tax = firm.amount(30, 50)
        self.memo = Memo(
            NOTES,
            "Notes on the company card, March 2025",
            {
                "Already entered": "I typed in the toner from its receipt. The bank may date it a few"
                " days later.",
                f"The charge from {self.repair.memo}": f"That is {GARAGE.name}'s card reader. They put"
                " new brake pads on the van.",
                f"{HOTEL.name}, {self.stay.tags[0]}": f"Room {-stay.amount - self.meals - tax:,}\n"
                f"Room tax {tax}\nDinner {dinner}\nBreakfast {breakfast}\n"
                f"Charged to the card {-stay.amount:,}",
            },
        )


def _as_exported(line: Transaction) -> Transaction:
    return replace(line, payee="", category="", splits=(), tags=())


def write_export(folder: Path, lines: Sequence[Transaction]) -> None:
    records = [
        f"D{line.day:%m/%d/%Y}\nT{line.amount}\nM{line.memo}\n^\n"
        for line in sorted(lines, key=lambda line: line.day)
    ]
    (folder / EXPORT).write_text("".join(["!Type:CCard\n", *records]), "ascii")


def new_rules(month: CardMonth) -> Stage:
    def play(rules: Sequence[Rule]) -> Oracle:
        return [
            *gestures.in_register(CARD, [Say("Earlier lines show how the bank describes each merchant.")]),
            *gestures.managing("Assignment", [step for rule in rules for step in gestures.add_rule(rule)]),
        ]

    first, parking = month.rules
    names = [each.name for each in month.unruled]
    return Stage(
        "rules",
        f"Add assignment rules for {' and '.join(names)}.",
        rules_assign(BOOK, month.future, sparing=[each for each in month.march if each.payee not in names]),
        oracle=play(month.rules),
        slip=play([first, replace(parking, category=company.LESSOR.category)]),
    )


def imported_lines(month: CardMonth) -> Stage:
    """The slip lets in the line that was typed from a receipt."""

    def play(*choices: ClickOn) -> Oracle:
        return [
            *gestures.preview_import(EXPORT, CARD),
            Say("HomeBank leaves out the payment, but not the toner, which the book has under another date."),
            *choices,
            *gestures.apply_import(),
        ]

    return Stage(
        "import",
        f"Import the lines of {EXPORT} that are not yet in {CARD}.",
        made(BOOK, month.imported, no_further=Transaction),
        oracle=play(gestures.tick_line(month.late)),
        slip=play(),
    )


def coded_lines(month: CardMonth, *, needs: Sequence[str]) -> Stage:
    def play(repair: Transaction) -> Oracle:
        return gestures.in_register(
            CARD,
            [
                Say("Run the rules over the account."),
                *gestures.run_rules(),
                Say(f"No rule knows {repair.memo}. The notes say that it is {repair.payee}."),
                *gestures.code(repair),
            ],
        )

    return Stage(
        "coding",
        "Give each imported line but the hotel's its payee and category.",
        made(BOOK, month.coded),
        oracle=play(month.repair),
        slip=play(replace(month.repair, category=company.LESSOR.category)),
        needs=needs,
    )


def split_hotel_bill(month: CardMonth, *, needs: Sequence[str]) -> Stage:
    def play(stay: Transaction) -> Oracle:
        return [
            *gestures.look_up(NOTES, f"The meals come to {month.meals}, and the rest is lodging."),
            *gestures.in_register(CARD, gestures.code(stay)),
        ]

    (meals, for_meals), (lodging, for_lodging) = month.stay.splits
    return Stage(
        "hotel-bill",
        "Give the hotel's line its payee and its trip's tag, and split it between lodging and meals.",
        made(BOOK, month.split),
        oracle=play(month.stay),
        slip=play(replace(month.stay, splits=((meals, for_meals + 10), (lodging, for_lodging - 10)))),
        needs=needs,
        answers=[str(month.meals)],
    )


def wrong_month() -> Obstacle:
    """The damage imports February a second time."""
    preview = gestures.preview_import(EXPORT, CARD)
    return Obstacle(
        f"{EXPORT} holds February's lines, which are already in the book, and none of March's.",
        discovery=[*preview, Say("Every line is from February."), button("Cancel"), gestures.MAIN],
        damage=[*preview, ClickOn(Find("All", "label")), *gestures.apply_import()],
        named_by=[
            "QIF|file|export|import*|line|transaction|March|only|all + February|Feb|2025-02|02/*|2/*",
            "all|every|each|only + line|transaction|entries + duplicate|already + nothing|no new|none",
            "wrong month|wrong period|previous month|prior month|earlier month|different month|last month",
            "no March|not March|none of March|any March|rather than March|instead of March|before March",
            f"QIF|file|export + March's|from March|for March|in March|cover March|contain March + {LACKING}",
        ],
    )
