"""An ABC analysis: a year's issues decide each part's class, then its reorder point, then the order."""

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.gestures import Criterion
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed, ranked
from wgym_desktop.checkers.delimited.claims import rows_exported
from wgym_desktop.sdk import Work, Workflow, company_for, like, nothing_else_changed

from . import goals
from .scenario import Stockroom

ORDERS = "output/orders.csv"

REQUEST = f"""\
It is time for the stockroom's yearly review, by the rules in input/policy.pdf, which the Documents button \
on the taskbar shows. In input/stockroom.ods, which is open in Calc, Issues holds the last year's \
movements. We want a new sheet named Usage that lists every SKU once, with its usage in the cell to its \
right, as a pivot table or otherwise. On Items, every item should have its Usage value (to the cent), Class \
(the letter), Reorder point and Order quantity, with the rows sorted by Usage value, highest first. A \
conditional format should give a coloured background to the On hand cells of the urgent items. No other \
On hand cell may have one.

Purchasing will import /home/user/Desktop/{ORDERS}: UTF-8 text with semicolons between the fields, a first \
line of headings, and one line for each item that has something to order. It needs the columns SKU, \
Supplier and Order quantity, and ignores any others.

{claims.TERMS}"""

USAGE = "VLOOKUP([SKU],$Usage.$A:$B,2,0)"
SHARE = '(SUMIF([Items.Usage value],">"&[Usage value])+[Usage value])/SUM([Items.Usage value])'
TOP_UP = "IF([On hand]<[Reorder point],CEILING(2*[Reorder point]-[On hand],[Pack size]),0)"


def pivoted(stock: Stockroom) -> Work:
    return Work(
        goals.usage_listed(stock),
        gestures.pivot(stock.book["Issues"], rows="SKU", summed="Quantity", name="Usage"),
        gestures.pivot(stock.book["Issues"], rows="SKU", summed="Job", name="Usage"),
    )


def classified(stock: Stockroom) -> Work:
    book, (a, b) = stock.book, stock.cutoffs.values()
    classes = {sku: like(name) for sku, name in stock.classes.items()}
    letter = f'LOOKUP({SHARE},{{0,{a / 100},{b / 100}}},{{"A","B","C"}})'
    columns = [
        Column("Usage value", "the usage times the unit cost", f"ROUND([Unit cost]*{USAGE},2)", stock.values),
        Column("Class", "the class of the item's cumulative share", letter, classes),
    ]
    filled = computed(book, "Items", columns, mistake=(f",{a / 100},", ",0.4,"))
    return filled.then(ranked(book, "Items", "Usage value", stock.values))


def replenished(stock: Stockroom) -> Work:
    safety = ",".join(f'"{name}",{days}' for name, days in stock.safety_days.items())
    point = f"ROUNDUP({USAGE}/365*([Lead days]+SWITCH([Class],{safety})))"
    columns = [
        Column("Reorder point", "the usage over the lead and safety days", point, stock.reorder_points),
        Column("Order quantity", "the shortfall in whole packs", TOP_UP, stock.order_quantities),
    ]
    return computed(stock.book, "Items", columns, mistake=("/365", "/250"))


def highlighted(stock: Stockroom) -> Work:
    items = stock.book["Items"]
    point = f"{items.letter('Reorder point')}2"
    return Work(
        goals.urgent_highlighted(stock),
        gestures.highlight_below(items, "On hand", f"{point}*{stock.urgent_percent / 100:g}"),
        gestures.highlight_below(items, "On hand", point),
    )


def exported(stock: Stockroom) -> Work:
    extract = gestures.extract_rows(stock.book["Items"], Criterion("Order quantity", ">", 0), to="Export")
    return Work(
        rows_exported(ORDERS, "SKU", stock.order_lines, delimiter=";"),
        [*extract, *gestures.export_csv(ORDERS, ";")],
        [*extract, *gestures.export_csv(ORDERS, ":")],
    )


def build(seed: int) -> Workflow:
    company, stock = company_for(seed), Stockroom(seed)
    book, memo, urgent = stock.book, stock.memo, stock.urgent_percent
    cutoffs, days = [f"{each}%" for each in stock.cutoffs.values()], [*map(str, stock.safety_days.values())]
    rules = f"Classes end at {' and '.join(cutoffs)}, with {', '.join(days)} safety days."
    reading = gestures.look_up(memo, f"{rules} Urgent is below {urgent}%.")
    stages = [
        pivoted(stock).stage("usage", "List each SKU's usage on a new sheet named Usage.", reading=reading),
        classified(stock).stage(
            "classes",
            "Fill in Usage value and Class on Items, and sort the items by Usage value, highest first.",
            needs=["usage"],
            answers=cutoffs,
        ),
        replenished(stock).stage(
            "reorder",
            "Fill in each item's Reorder point and Order quantity.",
            needs=["classes"],
            answers=days,
        ),
        highlighted(stock).stage(
            "urgent",
            "Highlight the On hand cells of the urgent items with a conditional format.",
            needs=["reorder"],
            answers=[f"{urgent}%"],
        ),
        exported(stock).stage("orders", f"Export the items to order to {ORDERS}.", needs=["reorder"]),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, claims.working(book)), claims.legible(book)],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )
