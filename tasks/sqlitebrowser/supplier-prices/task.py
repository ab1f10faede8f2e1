"""A supplier's price list is cleaned in Calc, imported in DB Browser, and applied to the parts there."""

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims as workbook
from wgym_desktop.apps_setup.calc import gestures, stages
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column
from wgym_desktop.apps_setup.sqlitebrowser import gestures as browser
from wgym_desktop.apps_setup.sqlitebrowser.claims import PLAIN_INDEX, new_rows, rows_have, under
from wgym_desktop.apps_setup.sqlitebrowser.gestures import MAIN_WINDOW
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Click,
    ClickOn,
    Expect,
    Facts,
    Find,
    Goal,
    Match,
    Oracle,
    Say,
    Work,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    only,
    same,
    write,
)

from .scenario import DATABASE, Purchasing

BROWSER, CALC = pair.members(browser.IN_PAIR, gestures.IN_PAIR)
TABLE, HANDOVER = "supplier_prices", "output/prices.csv"

REQUEST = f"""\
A supplier has sent a new price list, to be taken over by the rules in input/procedure.pdf, which the \
Documents button on the taskbar shows. In input/price-list.ods, which is open in Calc, the sheet Prices \
should be rid of its superseded lines, and every other line should have its SKU and Cost. The rows may be \
in any order. {workbook.TERMS}

Our database, parts.db, is open in DB Browser for SQLite. It should gain a table {TABLE} with at least \
the columns sku and cost, and one row for each line that remains. The table parts should then have its new \
costs and statuses, and cost_history its new rows. Change nothing else in the database, leave no other new \
table or view behind, and write the changes to the same file."""

SKU = 'UPPER(LEFT([Article],2))&"-"&RIGHT([Article],4)'
PRICE = 'NUMBERVALUE(SUBSTITUTE(SUBSTITUTE([Price],"USD",""),"$",""),".",",")'
UNITS = "XLOOKUP([Pack],[Packs.Pack],[Packs.Units])"


def cleaned(data: Purchasing) -> Work:
    share, offers = f"*(1-{data.discount}%)", data.offers.items()
    columns = [
        Column("SKU", "the article as we spell it", SKU, {line: offer.sku for line, offer in offers}),
        Column(
            "Cost",
            "the price of one unit, less the discount",
            f"ROUND({PRICE}/{UNITS}{share},2)",
            {line: offer.cost for line, offer in offers},
        ),
    ]
    return stages.computed(data.book, "Prices", columns, mistake=(share, ""), within=0, may_drop=True)


def weeded(data: Purchasing) -> Work:
    sheet = data.book["Prices"]

    def play(*, newest_first: bool) -> Oracle:
        return [
            *gestures.sort(sheet, "Valid from", descending=newest_first),
            *gestures.remove_duplicates(sheet, only=["SKU"]),
        ]

    counts = {line: int(line not in data.superseded) for line in data.offers}
    check = workbook.rows_left(data.book, "Prices", counts)
    return Work(check, play(newest_first=True), play(newest_first=False))


def imported(data: Purchasing) -> Work:
    def amount(cost: float) -> Match:
        """An import may leave it as text."""
        return Match(f"{cost:.2f}", lambda found: same(float(found), cost))

    def goal(now: Facts, start: Facts) -> Goal:
        others = {each.lower(): ANY for each in under(now, "Tables", TABLE, "Columns")}
        rows = new_rows(
            {sku: others | {"sku": sku, "cost": amount(cost)} for sku, cost in data.costs.items()}
        )
        definition = dict.fromkeys(("Columns", "Constraints", "Indexes"), ANY)
        return {"Tables": {like(TABLE): {"kind": "table", "Rows": only(rows)} | definition}}

    return by_sql(
        Claim(DATABASE, goal),
        "Keep the two columns that are wanted, and drop the rest.",
        [f"CREATE TABLE {TABLE} AS SELECT SKU AS sku, Cost AS cost FROM prices; DROP TABLE prices"],
        mistake=("Cost AS", "Price AS"),
    )


def repriced(data: Purchasing) -> Work:
    def goal(now: Facts, start: Facts) -> Goal:
        costs = {part.id: {"cost": data.repriced.get(part, part.cost)} for part in data.parts}
        old_costs = {
            f"a row for {part.sku}": {
                "id": ANY,
                "part_id": part.id,
                "cost": part.cost,
                "replaced_on": data.day,
            }
            for part in data.repriced
        }
        history = start["Tables"]["cost_history"]["Rows"] | new_rows(old_costs)
        return {"Tables": {"parts": {"Rows": costs}, "cost_history": {"Rows": only(history)}}}

    due = (
        f"new.sku = parts.sku AND new.cost <> parts.cost AND supplier = '{data.supplier}' AND terms = 'list'"
    )
    return by_sql(
        Claim(DATABASE, goal),
        "Put the old costs in the history first, and then replace them.",
        [
            f"INSERT INTO cost_history SELECT NULL, id, parts.cost, '{data.day}'"
            f" FROM parts, {TABLE} new WHERE {due}",
            f"UPDATE parts SET cost = new.cost FROM {TABLE} new WHERE {due}",
        ],
        mistake=(" AND terms = 'list'", ""),
    )


def discontinued(data: Purchasing) -> Work:
    theirs = f"supplier = '{data.supplier}' AND "
    rows = {
        part.id: {"status": "discontinued" if part in data.dropped else part.status} for part in data.parts
    }
    return by_sql(
        rows_have(DATABASE, parts=rows),
        "Mark this supplier's parts that are not on its list.",
        [f"UPDATE parts SET status = 'discontinued' WHERE {theirs}sku NOT IN (SELECT sku FROM {TABLE})"],
        mistake=(theirs, ""),
    )


def build(seed: int) -> Workflow:
    company, data = company_for(seed), Purchasing(seed)
    book, memo = data.book, data.memo
    handover: Oracle = [
        *gestures.SAVE,
        *gestures.export_csv(HANDOVER, ","),
        *BROWSER.switch_to(),
        Say("Import that file as a table, with the names in its first line."),
        *(Click(x=x, y=y) for x, y in ((20, 29), (60, 307), (480, 330))),
        Expect("Choose text files"),
        write(f"/home/user/Desktop/{HANDOVER}\n"),
        Expect("Import CSV file"),
        ClickOn(Find("Column names in first line", "check box")),
        button("OK"),
        MAIN_WINDOW,
    ]
    steps = [
        cleaned(data).stage(
            "clean",
            "Fill in the SKU and Cost of each line on Prices.",
            reading=CALC.look_up(memo.file, f"The discount is {data.discount}%."),
            answers=[f"{data.discount}%"],
        ),
        weeded(data).stage("superseded", "Delete the superseded lines from Prices.", needs=["clean"]),
        imported(data).stage(
            "import",
            f"Bring the remaining lines into the database as the table {TABLE}.",
            reading=handover,
            needs=["superseded"],
        ),
        repriced(data).stage(
            "costs", "Give the parts their new costs, and keep the old in cost_history.", needs=["import"]
        ),
        discontinued(data).stage(
            "discontinued", "Mark the parts that the supplier has dropped.", needs=["import"]
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        steps,
        [nothing_else_changed(steps, [PLAIN_INDEX, *workbook.working(book)]), workbook.legible(book)],
        save=pair.SAVE,
        write_inputs=inputs(company, book, memo, beside=data.write),
    )
