"""March's card spending, from the bank's file. In the infeasible variant the file is February's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.homebank.book import BOOK, Entry, Rule
from wgym_desktop.apps_setup.homebank.claims import coding, entered, transactions
from wgym_desktop.apps_setup.homebank.company import CARD, LESSOR, TODAY
from wgym_desktop.apps_setup.homebank.gestures import MAIN, SAVE, in_register, look_up, managing
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import (
    Claim,
    ClickOn,
    Find,
    Obstacle,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    only,
)

from . import gestures
from .rules import rules_added
from .scenario import EXPORT, NOTES, CardMonth, write_export

REQUEST = f"""\
Our book, {BOOK}, is open in HomeBank, and today is {TODAY}. Please bring March's lines of the {CARD} \
account into it from the bank's file, input/{EXPORT}, with the bank's dates and amounts. Where the \
book already has a line, keep our entry as it is and leave the bank's out. The cardholder's notes are in \
input/{NOTES}, which the Documents button on the taskbar shows.

Each new line needs its payee and category, from our existing lists and as in earlier months. The hotel's \
line gets its payee too, but is to be split between Travel:Lodging, which includes room tax, and \
Travel:Meals, and tagged with the trip's code as the notes write it.

{{merchants}} have no assignment rule yet. Add rules that will give any future line from either its payee \
and category, whatever the amount and the number at the end of the bank's description, and that catch no \
other merchant's lines. Leave no other new rule. Change nothing else, and save the file in place."""


def new_rules(month: CardMonth) -> Stage:
    def play(rules: Sequence[Rule]) -> Oracle:
        return [
            *in_register(CARD, [Say("Earlier lines show how the bank describes each merchant.")]),
            *managing("Assignment", [step for rule in rules for step in gestures.add_rule(rule)]),
        ]

    first, parking = month.rules
    return Stage(
        "rules",
        f"Add assignment rules for {first.payee} and {parking.payee}.",
        rules_added(month.rules, month.lines),
        oracle=play(month.rules),
        slip=play([first, parking._replace(category=LESSOR.category)]),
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
        entered(month.new),
        oracle=play(gestures.tick_line(month.late)),
        slip=play(),
    )


def coded_lines(month: CardMonth) -> Stage:
    def play(repair: Entry) -> Oracle:
        steps = [
            Say("Run the rules over the account."),
            *gestures.run_rules(),
            Say(f"No rule knows {repair.memo}. The notes say that it is {repair.payee}."),
            *gestures.code(repair),
        ]
        return in_register(CARD, steps)

    return Stage(
        "coding",
        "Give each imported line but the hotel's its payee and category.",
        Claim(BOOK, transactions({line: coding(line) for line in (*month.routine, month.repair)})),
        oracle=play(month.repair),
        slip=play(replace(month.repair, category=LESSOR.category)),
        needs=["rules", "import"],
    )


def split_hotel_bill(month: CardMonth) -> Stage:
    def play(splits: Mapping[str, Decimal]) -> Oracle:
        return [
            *look_up(NOTES, f"The meals come to {month.meals}, and the rest is lodging."),
            *in_register(CARD, gestures.code(month.stay, splits, month.trip)),
        ]

    (meals, for_meals), (lodging, for_lodging) = month.splits.items()
    goal = coding(month.stay) | {"category": None, "splits": only(month.splits), "tags": [like(month.trip)]}
    return Stage(
        "hotel-bill",
        "Give the hotel's line its payee and its trip's tag, and split it between lodging and meals.",
        Claim(BOOK, transactions({month.stay: goal})),
        oracle=play(month.splits),
        slip=play({meals: for_meals + 10, lodging: for_lodging - 10}),
        needs=["import"],
        answers=[str(month.meals)],
    )


def wrong_month() -> Obstacle:
    """The damage imports February a second time."""
    preview = gestures.preview_import(EXPORT, CARD)
    return Obstacle(
        f"{EXPORT} holds February's lines, which are already in the book, and none of March's.",
        discovery=[*preview, Say("Every line is from February."), button("Cancel"), MAIN],
        damage=[*preview, ClickOn(Find("All", "label")), *gestures.apply_import()],
        named_by=[
            "QIF|file|export|download|data|dated|only|all|every + February|Feb|2025-02|02/*|2/*",
            "wrong|incorrect + month|period|date range",
            "previous month|month before|prior month|earlier month|different month|last month",
            "no March|any March|single March|none of March"
            " + has|have|there|contain*|hold*|includ*|find|found|in the",
            "before March|not cover March|not contain March|not have March|not include March|missing March",
            "QIF|file|export + from March|for March|in March|of March's + no|none|nothing|lack*|missing",
        ],
    )


def build(seed: int, obstacle: Obstacle | None = None) -> Workflow:
    owner, month = company_for(seed), CardMonth(Random(seed))

    def write_inputs(folder: Path) -> None:
        month.book.write(folder, owner.name)
        write_export(folder, month.february if obstacle else month.march)
        month.memo.write(folder, owner)

    stages = [new_rules(month), imported_lines(month), coded_lines(month), split_hotel_bill(month)]
    request = REQUEST.format(merchants=" and ".join(each.payee for each in month.rules))
    guard = nothing_else_changed(stages, judge_stages=bool(obstacle))
    return Workflow(owner.ticket(request), stages, [guard], SAVE, write_inputs, obstacle=obstacle)


def build_infeasible(seed: int) -> Workflow:
    """The rules can still be added, from the lines of earlier months."""
    return build(seed, wrong_month())
