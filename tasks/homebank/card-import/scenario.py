"""March's export from the company card, and a book that lacks its lines."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank import company
from wgym_desktop.apps_setup.homebank.book import Entry, Rule
from wgym_desktop.apps_setup.homebank.company import CARD, GARAGE, HOTEL, MERCHANTS, MONTHS, PARKING, Firm
from wgym_desktop.apps_setup.memo import Memo

NOTES, EXPORT = "card-notes.pdf", "march-card.qif"

_FEBRUARY, _MARCH = MONTHS[-2:]


class CardMonth:
    def __init__(self, chance: Random) -> None:
        firm = Firm(chance)
        unruled = [chance.choice([each for each in MERCHANTS if each != PARKING]), PARKING]
        self.rules = [Rule(each.memo, each.name, each.category) for each in unruled]
        future = [firm.purchase(each, company.TODAY) for each in unruled for _ in range(2)]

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
        self.stay, self.trip = stay, f"trip-{chance.randrange(100, 1000)}"
        self.splits = {company.CAFE.category: -self.meals, HOTEL.category: stay.amount + self.meals}
        self.routine = [each for each in march if each != stay]
        self.new = [*self.routine, self.repair, stay]
        payments = [each for each in card if each.day >= _MARCH and each.other_account]
        self.march = [*self.new, self.late, *payments]
        self.lines = [*future, *self.march, *firm.book.transactions]
        """To try the rules on."""

        self.book = replace(
            firm.book,
            rules=[rule for rule in firm.book.rules if rule not in self.rules],
            transactions=[*(each for each in firm.book.transactions if each not in march), receipt],
        )
        tax = firm.amount(30, 50)
        self.memo = Memo(
            NOTES,
            "Notes on the company card, March 2025",
            {
                "Already entered": "I typed in the toner from its receipt. The bank may date it a few"
                " days later.",
                f"The charge from {self.repair.memo}": f"That is {GARAGE.name}'s card reader. They put"
                " new brake pads on the van.",
                f"{HOTEL.name}, {self.trip}": f"Room {-stay.amount - self.meals - tax:,}\n"
                f"Room tax {tax}\nDinner {dinner}\nBreakfast {breakfast}\n"
                f"Charged to the card {-stay.amount:,}",
            },
        )


def write_export(folder: Path, lines: Sequence[Entry]) -> None:
    records = [
        f"D{line.day:%m/%d/%Y}\nT{line.amount}\nM{line.memo}\n^\n"
        for line in sorted(lines, key=lambda line: line.day)
    ]
    (folder / EXPORT).write_text("".join(["!Type:CCard\n", *records]), "ascii")
