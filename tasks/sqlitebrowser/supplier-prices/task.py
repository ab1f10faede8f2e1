"""A supplier's price list is cleaned in Calc, imported in DB Browser, and applied to the parts there."""

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import gestures as calc_gestures
from wgym_desktop.apps_setup.calc import stages
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, Work
from wgym_desktop.apps_setup.sqlitebrowser import gestures
from wgym_desktop.apps_setup.sqlitebrowser.purchasing import DATABASE, Purchasing
from wgym_desktop.apps_setup.sqlitebrowser.stages import by_sql, database_kept
from wgym_desktop.checkers.spreadsheet_lists import all_hold, rows_counted
from wgym_desktop.checkers.sqlite import rows_are
from wgym_desktop.checkers.sqlite_schema import cells_kept
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Guard, Workflow

BROWSER, CALC = pair.members("sqlitebrowser", "calc")
TABLE, HANDOVER = "supplier_prices", "output/prices.csv"

REQUEST = f"""\
A supplier has sent a new price list, to be taken over by the rules in input/procedure.pdf, which the \
Documents button on the taskbar shows. In input/price-list.ods, which is open in Calc, the sheet Prices \
should be rid of its superseded lines, and every other line should have its SKU and Cost. Formulas and plain \
values are both fine, and so are another order of rows and extra columns or sheets for working. Keep the \
sheet names, the headings and all other data as they are, and save the workbook in place, in the same format.

Our database, parts.db, is open in DB Browser for SQLite. It should gain a table {TABLE} with the columns \
sku and cost, and one row for each line that remains. The table parts should then have its new costs and \
statuses, and cost_history its new rows. Change nothing else in the database, leave no other new table \
behind, and write the changes to the same file."""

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
            *calc_gestures.sort(sheet, "Valid from", descending=newest_first),
            *calc_gestures.remove_duplicates(sheet, only=["SKU"]),
        ]

    counts = {line: int(line not in data.superseded) for line in data.offers}
    check = rows_counted(data.book.listing("Prices"), counts)
    return Work(check, play(newest_first=True), play(newest_first=False))


def imported(data: Purchasing) -> Work:
    return by_sql(
        rows_are(DATABASE, f"select sku, cast(cost as real) from {TABLE}", data.costs.items(), subject=TABLE),
        "Keep the two columns that are wanted, and drop the rest.",
        [f"CREATE TABLE {TABLE} AS SELECT SKU AS sku, Cost AS cost FROM prices; DROP TABLE prices"],
        mistake=("Cost AS", "Price AS"),
    )


def repriced(data: Purchasing) -> Work:
    costs = [(part.sku, data.repriced.get(part, part.cost)) for part in data.parts]
    history = [*data.history, *((part.id, part.cost, data.day) for part in data.repriced)]
    due = (
        f"new.sku = parts.sku AND new.cost <> parts.cost AND supplier = '{data.supplier}' AND terms = 'list'"
    )
    return by_sql(
        all_hold(
            [
                rows_are(DATABASE, "select sku, cost from parts", costs, subject="the costs of parts"),
                rows_are(
                    DATABASE,
                    "select part_id, cost, replaced_on from cost_history",
                    history,
                    subject="cost_history",
                ),
            ]
        ),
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
    statuses = [(part.sku, "discontinued" if part in data.dropped else part.status) for part in data.parts]
    return by_sql(
        rows_are(DATABASE, "select sku, status from parts", statuses, subject="the statuses of parts"),
        "Mark this supplier's parts that are not on its list.",
        [f"UPDATE parts SET status = 'discontinued' WHERE {theirs}sku NOT IN (SELECT sku FROM {TABLE})"],
        mistake=(theirs, ""),
    )


def build(seed: int) -> Workflow:
    company, data = company_for(seed), Purchasing(seed)
    book, memo = data.book, data.memo
    handover = [
        *calc_gestures.SAVE,
        *calc_gestures.export_csv(HANDOVER, ","),
        *BROWSER.switch_to(),
        Say("Import that file as a table, with the names in its first line."),
        *gestures.import_csv(HANDOVER),
    ]
    editable = {"cost": [part.id for part in data.repriced], "status": [part.id for part in data.dropped]}
    return Workflow(
        company.ticket(REQUEST),
        [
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
        ],
        [
            stages.kept(book, "Prices", may_drop=data.superseded),
            stages.kept(book, "Packs"),
            Guard(
                "parts",
                "The parts are otherwise as they were",
                cells_kept(DATABASE, "parts", editable=editable),
            ),
            *database_kept(DATABASE, adding=[TABLE]),
        ],
        save=pair.SAVE,
        write_inputs=inputs(company, book, memo, beside=data.write),
    )
