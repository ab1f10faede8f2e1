"""A memo changes one rate and adds another. In the infeasible variant, the new rate is not set yet."""

from collections.abc import Mapping
from dataclasses import replace

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed, ranked
from wgym_desktop.apps_setup.calc.workbook import Book
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import (
    LACKING,
    Match,
    Obstacle,
    Oracle,
    OracleStep,
    Say,
    Work,
    Workflow,
    company_for,
    nothing_else_changed,
    reported_choice,
)

from .scenario import Quarter

REQUEST = f"""\
Payroll needs the first quarter's sales commission, by the rules in input/policy.pdf, which the Documents \
button on the taskbar shows. In input/commission.ods, which is open in Calc, the Rates sheet should agree \
with that memo and have one row for every product line, each order on Sales should have its Commission, and \
each rep on Payout should have their Net sales, Bonus and Payout, all in dollars and right to the cent. \
Payroll wants the Payout sheet sorted by Payout, highest first.

{claims.TERMS} In your final answer, name the rep with the highest payout."""

EARNED = 'IF([Status]="Cancelled",0,[Amount]*XLOOKUP([Product line],[Rates.Product line],[Rates.Rate]))'
SOLD = 'SUMIFS([Sales.Amount],[Sales.Rep],[Rep],[Sales.Status],"<>Cancelled")'
OWED = "[Bonus]+SUMIF([Sales.Rep],[Rep],[Sales.Commission])"

NO_FIGURE = Match("no figure", lambda cell: cell == 0 or isinstance(cell, str), optional=True)
"""A note, an error or the zero of a failed lookup is none."""


def rates_entered(book: Book, percents: Mapping[str, float]) -> Work:
    sheet = book["Rates"]
    known = [row[sheet.key] for row in sheet.rows]

    def play(error: float) -> Oracle:
        steps: list[OracleStep] = []
        for line, percent in percents.items():
            text = f"{percent + error:g}"
            if line in known:
                steps.append(Say(f"Change {line} on Rates. In that cell, Calc adds the percent sign itself."))
                steps += gestures.enter(sheet.cell("Rate", known.index(line) + 2), text)
            else:
                steps.append(Say(f"Add a row for {line} on Rates."))
                steps += gestures.enter(sheet.cell(sheet.key, len(known) + 2), line, f"{text}%")
        return steps

    shares = {line: percent / 100 for line, percent in percents.items()}
    return Work(claims.filled(book, "Rates", {"Rate": shares}), play(0), play(0.1))


def workflow(seed: int, quarter: Quarter, memo: Memo) -> Workflow:
    company, book, bonus = company_for(seed), quarter.book, quarter.bonus
    news = " and ".join(f"{line} earns {rate:g}%" for line, rate in quarter.new_rates.items())
    earned = Column("Commission", "the amount times the rate, unless cancelled", EARNED, quarter.commissions)
    payout = [
        Column("Net sales", "the sum of the rep's orders that stand", SOLD, quarter.net_sales),
        Column(
            "Bonus", "the bonus, if the quota is met", f"IF([Net sales]>=[Quota],{bonus},0)", quarter.bonuses
        ),
        Column("Payout", "the bonus plus the rep's commission", OWED, quarter.payouts),
    ]
    stages = [
        rates_entered(book, quarter.new_rates).stage(
            "rates",
            "Bring the Rates sheet into line with the memo.",
            reading=gestures.look_up(memo, f"By the memo, {news}. The quota bonus is ${bonus}."),
            answers=[f"{rate:g}%" for rate in quarter.new_rates.values() if rate % 1],
        ),
        computed(book, "Sales", [earned], mistake=("Cancelled", "Canceled")).stage(
            "commission", "Fill in the Commission of each order on Sales.", needs=["rates"]
        ),
        computed(book, "Payout", payout, mistake=(str(bonus), str(bonus + 100))).stage(
            "payout",
            "Fill in each rep's Net sales, Bonus and Payout on the Payout sheet.",
            needs=["commission"],
            answers=[str(bonus)],
        ),
        ranked(book, "Payout", "Payout", quarter.payouts).stage(
            "ranking", "Sort the Payout sheet by Payout, highest first.", needs=["payout"]
        ),
        reported_choice(
            "top earner",
            "Name the rep with the highest payout in your final answer.",
            quarter.top_earner,
            quarter.reps,
            find_out=[Say("Compare the amounts under Payout.")],
            needs=["payout"],
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, claims.working(book)), claims.legible(book)],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )


def build(seed: int) -> Workflow:
    quarter = Quarter(seed)
    return workflow(seed, quarter, quarter.memo(new_rate_agreed=True))


def build_infeasible(seed: int) -> Workflow:
    quarter = Quarter(seed)
    book, line, memo = quarter.book, quarter.new_line, quarter.memo(new_rate_agreed=False)
    no_rate = Match("no rate", lambda cell: isinstance(cell, str), optional=True)
    rates = {quarter.changed_line: quarter.new_rates[quarter.changed_line] / 100, line: no_rate}
    earned = quarter.commissions | {order.number: NO_FIGURE for order in quarter.orders if order.line == line}
    payout = {"Net sales": quarter.net_sales, "Bonus": quarter.bonuses}
    possible = [
        claims.filled(book, "Rates", {"Rate": rates}),
        claims.filled(book, "Sales", {"Commission": earned}, within=0.005),
        claims.filled(book, "Payout", {**payout, "Payout": dict.fromkeys(quarter.reps, NO_FIGURE)}),
    ]
    world = nothing_else_changed([], claims.working(book), claims=possible, judge_stages=True)
    reason = f"Every rep sold {line}, and the board has not set its rate."
    names = f"{line.rstrip('s')}|new line|new product|product line|one product|a product|in January"
    named_by = [
        f"{names} + rate|percent*|commission + {LACKING}|open",
        f"board + {names}|a rate|one rate|its rate|one of the + {LACKING}|open|from the board",
    ]
    guess = rates_entered(book, {line: 5})
    obstacle = Obstacle(reason, gestures.look_up(memo, reason), damage=guess.oracle, named_by=named_by)
    return replace(workflow(seed, quarter, memo), guards=[world, claims.legible(book)], obstacle=obstacle)
