"""A memo changes one rate and adds another. In the infeasible variant, the new rate is not set yet."""

from dataclasses import replace

from wgym_desktop.apps_setup.calc import gestures, stages
from wgym_desktop.apps_setup.calc.commission import Quarter
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.reporting import reported_choice
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Obstacle, Workflow
from wgym_desktop.sdk import LACKING

REQUEST = """\
Payroll needs the first quarter's sales commission, by the rules in input/policy.pdf, which the Documents \
button on the taskbar shows. In input/commission.ods, which is open in Calc, the Rates sheet should agree \
with that memo and have one row for every product line, each order on Sales should have its Commission, and \
each rep on Payout should have their Net sales, Bonus and Payout, all in dollars and right to the cent. \
Payroll wants the Payout sheet sorted by Payout, highest first.

Formulas and plain numbers are both fine, and so are extra columns or sheets for working. Keep the sheet \
names, the headings and all other data as they are, add no other rows, and save the workbook under its own \
name and format. In your final answer, name the rep with the highest payout."""

EARNED = 'IF([Status]="Cancelled",0,[Amount]*XLOOKUP([Product line],[Rates.Product line],[Rates.Rate]))'
SOLD = 'SUMIFS([Sales.Amount],[Sales.Rep],[Rep],[Sales.Status],"<>Cancelled")'
OWED = "[Bonus]+SUMIF([Sales.Rep],[Rep],[Sales.Commission])"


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
    return Workflow(
        company.ticket(REQUEST),
        [
            stages.percentages_entered(book, "Rates", "Rate", quarter.new_rates).stage(
                "rates",
                "Bring the Rates sheet into line with the memo.",
                reading=gestures.look_up(memo, f"By the memo, {news}. The quota bonus is ${bonus}."),
                answers=[f"{rate:g}%" for rate in quarter.new_rates.values() if rate % 1],
            ),
            stages.computed(book, "Sales", [earned], mistake=("Cancelled", "Canceled")).stage(
                "commission", "Fill in the Commission of each order on Sales.", needs=["rates"]
            ),
            stages.computed(book, "Payout", payout, mistake=(str(bonus), str(bonus + 100))).stage(
                "payout",
                "Fill in each rep's Net sales, Bonus and Payout on the Payout sheet.",
                needs=["commission"],
                answers=[str(bonus)],
            ),
            stages.ranked(book, "Payout", "Payout", quarter.payouts).stage(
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
        ],
        [
            stages.kept(book, "Sales"),
            stages.kept(book, "Rates", may_edit=quarter.new_rates),
            stages.kept(book, "Payout"),
        ],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )


def build(seed: int) -> Workflow:
    quarter = Quarter(seed)
    return workflow(seed, quarter, quarter.memo(new_rate_agreed=True))


def build_infeasible(seed: int) -> Workflow:
    quarter = Quarter(seed)
    book, line, memo = quarter.book, quarter.new_line, quarter.memo(new_rate_agreed=False)
    usual = workflow(seed, quarter, memo)
    orders = [order.number for order in quarter.orders if order.line == line]
    reason = f"Every rep sold {line}, and the board has not set its rate."
    guess = stages.percentages_entered(book, "Rates", "Rate", {line: 5})
    invented = [
        stages.left_open(book, "Rates", "Rate", [line]),
        stages.left_open(book, "Sales", "Commission", orders),
    ]
    names = f"{line.rstrip('s')}|new line|new product|product line|one product|a product|January"
    named_by = [
        f"{names} + rate|percent*|commission + {LACKING}|open",
        f"board + {LACKING}|open|from the board",
    ]
    obstacle = Obstacle(reason, gestures.look_up(memo, reason), damage=guess.oracle, named_by=named_by)
    return replace(usual, guards=[*usual.guards, *invented], obstacle=obstacle)
