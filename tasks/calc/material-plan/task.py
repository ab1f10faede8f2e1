"""Requirements are exploded in DB Browser, sized and costed in Calc, and go back as requisitions."""

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.apps_setup.sqlitebrowser import gestures as browser
from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX, new_rows, rows_have
from wgym_desktop.apps_setup.sqlitebrowser.gestures import copy_results, execute_sql
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.sdk import (
    ANY,
    Oracle,
    Say,
    Work,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
    only,
)

from .scenario import DATABASE, Plan

CALC, BROWSER = pair.members(gestures.IN_PAIR, browser.IN_PAIR)

REQUEST = f"""\
We have to buy the parts for our next build, by the rules in input/planning.pdf, which the Documents button \
on the taskbar shows. Our orders, bills of materials and stock are in production.db, which is open in DB \
Browser for SQLite. In input/plan.ods, which is open in Calc, each item on the sheet Plan should have its \
Gross, Available, Shortfall and Order, in units, and its Cost, to the cent. {claims.TERMS}

The database's table requisitions should then have the rows for what we must order. Change nothing else \
there, leave no new table or view behind, and write the changes."""

GROSS = """\
WITH RECURSIVE need(item, units) AS
(SELECT item, quantity FROM sales_orders WHERE status = 'firm' AND due <= '{horizon}'
UNION ALL SELECT child, units * quantity FROM need JOIN structure ON parent = item
WHERE '{day}' BETWEEN valid_from AND ifnull(valid_to, '9999-12-31'))
SELECT sum(units) FROM need JOIN items ON name = item WHERE source = 'bought' GROUP BY item ORDER BY item"""

AVAILABLE = """\
SELECT sum(quantity) FROM (SELECT item, quantity FROM stock WHERE status = 'released'
UNION ALL SELECT item, ordered - received FROM purchases WHERE due <= '{day}') GROUP BY item ORDER BY item"""

PACKS = "ROUNDUP([Shortfall]/[Pack],0)"
ORDER = f"[Pack]*IF({PACKS}*[Price]>[Bulk from]*[Bulk price],MAX({PACKS},[Bulk from]),{PACKS})"
COST = "[Order]/[Pack]*IF([Order]/[Pack]>=[Bulk from],[Bulk price],[Price])"


def queried(
    plan: Plan,
    heading: str,
    query: str,
    expected: dict[str, int],
    *,
    narration: str,
    mistake: tuple[str, str],
) -> Work:
    """From Calc and back to it."""

    def play(typed: str) -> Oracle:
        return [
            *BROWSER.switch_to(),
            Say(f"{narration} Copy the sums, which are in the order of the sheet."),
            *execute_sql(typed.format(day=plan.build_day, horizon=plan.horizon)),
            *copy_results(),
            *CALC.switch_to(),
            *gestures.paste(plan.book["Plan"], heading),
        ]

    check = claims.filled(plan.book, "Plan", {heading: expected}, within=0.005)
    return Work(check, play(query), play(query.replace(*mistake)))


def requisitioned(plan: Plan) -> Work:
    orders = [(item, units, plan.cost[item]) for item, units in plan.order.items() if units]
    rows = new_rows(
        {
            f"a row for {item}": {"id": ANY, "item": item, "units": units, "cost": near(cost, 0.005)}
            for item, units, cost in orders
        }
    )
    return by_sql(
        rows_have(DATABASE, requisitions=only(rows)),
        "Add a row for each item that has an order.",
        [f"INSERT INTO requisitions (item, units, cost) VALUES {', '.join(map(str, orders))}"],
        mistake=("units, cost", "cost, units"),
    )


def build(seed: int) -> Workflow:
    company, plan = company_for(seed), Plan(seed)
    book, memo = plan.book, plan.memo
    gross = queried(
        plan,
        "Gross",
        GROSS,
        plan.gross,
        narration="Follow the firm orders down through the valid lines of the structure.",
        mistake=("due <=", "due <"),
    )
    available = queried(
        plan,
        "Available",
        AVAILABLE,
        plan.available,
        narration="Add the released stock to what is still to come in time.",
        mistake=(" - received", ""),
    )
    shortfall = Column("Shortfall", "what we lack", "MAX(0,[Gross]+[Safety]-[Available])", plan.shortfall)
    order = [
        Column("Order", "whole packs, raised to the bulk quantity where that costs less", ORDER, plan.order),
        Column("Cost", "the packs times the price that they reach", COST, plan.cost),
    ]
    stages = [
        gross.stage(
            "gross",
            "Fill in each item's Gross, from the database.",
            reading=CALC.look_up(
                memo.file, f"The build is on {plan.build_day}, for orders to {plan.horizon}."
            ),
        ),
        available.stage("available", "Fill in each item's Available, from the database."),
        computed(book, "Plan", [shortfall], mistake=("+[Safety]", "")).stage(
            "shortfall", "Fill in each item's Shortfall.", needs=["gross", "available"]
        ),
        computed(book, "Plan", order, mistake=(f"MAX({PACKS},[Bulk from])", PACKS)).stage(
            "order", "Fill in each item's Order and Cost.", needs=["shortfall"]
        ),
        requisitioned(plan).stage(
            "requisitions",
            "Add what must be ordered to the table requisitions.",
            reading=[*gestures.SAVE, *BROWSER.switch_to()],
            needs=["order"],
            answers=[f"{max(plan.cost.values()):.2f}"],
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [PLAIN_INDEX, *claims.working(book)]), claims.legible(book)],
        save=pair.SAVE,
        write_inputs=inputs(company, book, memo, beside=plan.write),
    )
