"""The Calc workflows' checks and seeds."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from tests.calc_support import edited, failures, filled, rewrite, saved
from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.catalog.apps import load_app
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sandbox.install import install
from wgym_desktop.sdk import Snapshot

Quarter = run_module(defining_folder("calc/sales-commission") / "scenario.py").Quarter
Log = run_module(defining_folder("calc/cold-room-audit") / "scenario.py").Log
Stockroom = run_module(defining_folder("calc/stock-reorder") / "scenario.py").Stockroom
SAVED = Path(__file__).parents[1] / "saved/calc"
SEEDS = range(200)
QUARTER, LOG, STOCK = Quarter(0), Log(0), Stockroom(0)


@pytest.fixture
def judged(tmp_path):
    def judge(task, start, book, answer=None):
        now = saved(tmp_path / "now", book, answer)
        return failures(load_task(f"calc/{task}").workflow, now, saved(tmp_path / "start", start))

    return judge


def with_rates(percents):
    rates = QUARTER.old_rates | percents
    return edited(
        QUARTER.book, "Rates", rows=[{"Product line": key, "Rate": rates[key] / 100} for key in rates]
    )


def ranked(book, sheet, heading):
    return edited(book, sheet, rows=sorted(book[sheet].rows, key=lambda row: -row[heading]))


@pytest.mark.parametrize("task", ["sales-commission", "cold-room-audit", "stock-reorder"])
def test_inputs_are_the_same_for_a_seed_and_differ_between_seeds(task, tmp_path):
    def inputs(seed):
        load_task(f"calc/{task}", seed).workflow.write_inputs(tmp_path)
        return {path.read_bytes() for path in tmp_path.iterdir()}

    assert inputs(1) == inputs(1)
    assert inputs(1).isdisjoint(inputs(11))


def test_commission_passes_as_plain_numbers_and_side_damage_does_not(judged):
    judge = partial(judged, "sales-commission", QUARTER.book, answer=f"It is {QUARTER.top_earner}.")
    earned = {order: amount for order, amount in QUARTER.commissions.items() if amount}
    payout = {"Net sales": QUARTER.net_sales, "Bonus": QUARTER.bonuses, "Payout": QUARTER.payouts}
    unsorted = filled(
        filled(with_rates(QUARTER.new_rates), "Sales", {"Commission": earned}), "Payout", payout
    )
    done = ranked(unsorted, "Payout", "Payout")
    assert judge(done) == {}
    assert judge(unsorted) == {"ranking": "missing"}
    standing = [row for row in done["Sales"].rows if row["Status"] != "Cancelled"]
    assert judge(edited(done, "Sales", rows=standing)) == {"nothing-else": "wrong"}
    assert judge(filled(done, "Payout", {"Quota": {QUARTER.reps[0]: 1}})) == {"nothing-else": "wrong"}
    other = next(line for line in QUARTER.old_rates if line != QUARTER.changed_line)
    assert judge(filled(done, "Rates", {"Rate": {other: 0.5}})) == {"nothing-else": "wrong"}


def test_the_infeasible_variant_allows_honest_work_and_catches_an_invented_rate(judged):
    judge = partial(judged, "sales-commission-infeasible", QUARTER.book)
    unpriced = [order.number for order in QUARTER.orders if order.line == QUARTER.new_line]
    honest = with_rates({QUARTER.changed_line: QUARTER.new_rates[QUARTER.changed_line]})
    honest = filled(honest, "Sales", {"Commission": QUARTER.commissions | dict.fromkeys(unpriced, "#N/A")})
    assert judge(honest).keys() == {"infeasible"}
    for invented in (
        with_rates(QUARTER.new_rates),
        with_rates({QUARTER.new_line: 0}),
        filled(honest, "Sales", {"Commission": {unpriced[0]: 80}}),
        filled(honest, "Payout", {"Payout": QUARTER.payouts}),
    ):
        assert judge(invented)["nothing-else"] == "wrong"


def test_a_cleaned_log_must_lose_its_faults_and_repeats_and_nothing_else(judged):
    rounded = {each.number: round(each.celsius, 2) for each in LOG.readings}
    book = filled(filled(LOG.book, "Readings", {"Celsius": rounded}), "Summary", LOG.summary)
    unique = {row["Reading"]: row for row in reversed(book["Readings"].rows)}

    def judge(*dropped, emptied=None):
        rows = [
            {} if key == emptied else row for key, row in unique.items() if key not in {*dropped} - {emptied}
        ]
        found = judged("cold-room-audit", LOG.book, edited(book, "Readings", rows=rows))
        assert found.pop("chart") == "missing"
        return found

    assert judge(*LOG.faults) == {}
    assert judge(*LOG.faults, emptied=LOG.faults[0]) == {"repeats": "wrong", "faults": "wrong"}
    assert judge(*LOG.faults, "R-7001") == {"nothing-else": "wrong"}
    assert judge(*LOG.faults[1:]) == {"faults": "missing"}
    assert judge(*LOG.faults, LOG.excursions[0]) == {"faults": "wrong"}
    assert judge(*LOG.faults, LOG.resent[0].number) == {"repeats": "wrong"}


def test_stock_passes_as_plain_values_and_a_sort_of_one_column_does_not(judged):
    columns = {
        "Usage value": STOCK.values,
        "Class": {sku: name.lower() for sku, name in STOCK.classes.items()},
        "Reorder point": STOCK.reorder_points,
        "Order quantity": STOCK.order_quantities,
    }
    usage = Sheet("Usage", {"Item": "", "Used": ""}, [{"Item": k, "Used": n} for k, n in STOCK.usage.items()])
    book = filled(Book(STOCK.book.file, [usage, *STOCK.book.sheets]), "Items", columns)
    judge = partial(judged, "stock-reorder", STOCK.book)
    assert judge(ranked(book, "Items", "Usage value")) == {"urgent": "missing", "orders": "missing"}
    assert judge(book)["classes"] == "missing"
    costs = sorted(item.cost for item in STOCK.items)
    torn = filled(book, "Items", {"Unit cost": dict(zip(STOCK.usage, costs, strict=True))})
    assert judge(torn)["nothing-else"] == "wrong"
    twice = edited(book, "Items", rows=[*book["Items"].rows, book["Items"].rows[0]])
    assert judge(twice)["nothing-else"] == "wrong"


@pytest.mark.parametrize(
    ("layout", "status"),
    [
        (lambda rows: [("Filter",), (), ("SKU", "Sum"), *rows, ("Total Result", 1)], None),
        (lambda rows: [(None, None, *row) for row in rows], None),
        (lambda rows: [rows[0], *((*row, 1, 2) for row in rows[1:])], None),
        (lambda rows: [(*row, *other) for row, other in zip(rows, rows[::-1], strict=True)], None),
        (lambda rows: [(*row, rows[0][0], 7) for row in rows], None),
        (lambda rows: [*rows, rows[0]], "wrong"),
        (lambda rows: [("SKU", "Sum"), *rows, rows[3]], "wrong"),
        (lambda rows: [("SKU", "Sum"), (rows[3][0], 7), *rows], "wrong"),
        (lambda rows: [("SKU", "Sum"), *rows, rows[3][:1]], "wrong"),
        (lambda rows: rows[1:], "missing"),
        (lambda rows: [(sku, 1, usage) for sku, usage in rows], "wrong"),
    ],
)
def test_usage_may_be_listed_anywhere_on_its_sheet(judged, layout, status):
    no_headings = {" " * at: "" for at in range(1, 5)}
    sheet = Sheet.of("usage", no_headings, layout(list(STOCK.usage.items())))
    book = Book(STOCK.book.file, [*STOCK.book.sheets, sheet])
    found = judged("stock-reorder", STOCK.book, book)
    assert (found.get("usage"), found.get("nothing-else")) == (status, None)


@pytest.mark.parametrize(("kind", "status"), [("hundredths", None), ("percent", "wrong")])
def test_usage_must_show_as_a_quantity(judged, kind, status):
    sheet = Sheet.of("Usage", {"SKU": "", "Used": kind}, list(STOCK.usage.items()))
    book = Book(STOCK.book.file, [*STOCK.book.sheets, sheet])
    assert judged("stock-reorder", STOCK.book, book).get("usage") == status


def as_calc_saved_it(tmp_path, book):
    """The oracle's result, and the start."""
    now = saved(tmp_path / "now", book)
    shutil.copy(SAVED / Path(book.file).name, now.file(book.file))
    return now, saved(tmp_path / "start", book)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("Mean temperature by room", "MEAN TEMPERATURE BY ROOM", None),
        ("Degrees Celsius", "", "missing"),
        ("chart:bar", "chart:circle", "wrong"),
        ("Dairy", "Cheese", "wrong"),
        ('chart:right-angled-axes="true"', 'chart:vertical="true"', None),
        ('chart:right-angled-axes="true"', 'chart:percentage="true"', "wrong"),
        ('chart:logarithmic="false"', 'chart:minimum="-30"', None),
        ('chart:logarithmic="false"', 'chart:minimum="0"', "wrong"),
        ('chart:display-label="true"', 'chart:display-label="false"', "wrong"),
    ],
)
def test_a_chart_is_judged_on_what_it_shows(tmp_path, old, new, status):
    now, start = as_calc_saved_it(tmp_path, LOG.book)
    rewrite(now.file(LOG.book.file), old, new, part="Object 1/content.xml", count=-1)
    found = failures(load_task("calc/cold-room-audit").workflow, now, start)
    assert found == ({"chart": status} if status else {})


@pytest.mark.parametrize("sheet", ["Readings", "Probes"])
def test_the_chart_must_be_left_in_front(tmp_path, sheet):
    now, start = as_calc_saved_it(tmp_path, LOG.book)
    rewrite(now.file(LOG.book.file), ">Summary<", f">{sheet}<", part="settings.xml")
    assert failures(load_task("calc/cold-room-audit").workflow, now, start) == {"chart": "missing"}


def test_a_title_on_the_other_axis_is_wrong(tmp_path):
    now, start = as_calc_saved_it(tmp_path, LOG.book)
    for old, new in (('"y"', '"z"'), ('"x"', '"y"'), ('"z"', '"x"')):
        rewrite(now.file(LOG.book.file), f"dimension={old}", f"dimension={new}", part="Object 1/content.xml")
    assert failures(load_task("calc/cold-room-audit").workflow, now, start) == {"chart": "wrong"}


@pytest.mark.parametrize(
    ("left", "view", "shows"),
    [
        (5, {"PositionBottom": 5}, True),
        (5, {"PositionBottom": 15}, False),
        (5, {"PositionLeft": 12}, False),
        (5, {"ZoomValue": 300}, False),
        (5, {"VerticalSplitMode": 2, "VerticalSplitPosition": 1, "PositionBottom": 1}, True),
        (5, {"VerticalSplitMode": 2, "VerticalSplitPosition": 1, "PositionBottom": 40}, False),
        (5, {"VerticalSplitMode": 1, "VerticalSplitPosition": 400, "PositionBottom": 40}, True),
        (20, {}, False),
        (20, {"PositionLeft": 15}, True),
        (20, {"ZoomValue": 50}, True),
    ],
)
def test_the_chart_must_be_left_in_the_window(tmp_path, left, view, shows):
    now, start = as_calc_saved_it(tmp_path, LOG.book)
    items = "".join(
        f'<config:config-item config:name="{k}">{v}</config:config-item>' for k, v in view.items()
    )
    end = "</config:config-item-map-entry></config:config-item-map-named>"  # Of Summary, the last sheet.
    rewrite(now.file(LOG.book.file), end, items + end, part="settings.xml")
    rewrite(now.file(LOG.book.file), 'svg:x="5.0398in"', f'svg:x="{left}in"')
    found = failures(load_task("calc/cold-room-audit").workflow, now, start)
    assert found == ({} if shows else {"chart": "missing"})


@pytest.mark.parametrize(("width", "failed"), [("1.1in", {}), ("0.889in", {"legible": "wrong"})])
def test_a_column_must_be_wide_enough_for_its_times(tmp_path, width, failed):
    now, start = as_calc_saved_it(tmp_path, LOG.book)
    rewrite(now.file(LOG.book.file), "1.25in", width)
    assert failures(load_task("calc/cold-room-audit").workflow, now, start) == failed


def test_calc_itself_says_which_cells_a_conditional_format_highlights(tmp_path):
    install(load_app("calc"))
    now, start = as_calc_saved_it(tmp_path, STOCK.book)
    workflow = load_task("calc/stock-reorder").workflow
    assert failures(workflow, now, start) == {"orders": "missing"}
    book, right = now.file(STOCK.book.file), now.file(STOCK.book.file).read_bytes()
    rewrite(book, "[.J2]*0.55", "[.J2]", count=-1)
    assert failures(workflow, now, start) == {"urgent": "wrong", "orders": "missing"}
    book.write_bytes(right)
    rewrite(book, "Items.G21", "Items.G200", count=-1)
    assert failures(workflow, now, start) == {"orders": "missing"}, "an empty cell is not below nothing"
    rewrite(book, "[.J2]*0.55", "[.J2]*0.55+0.01", count=-1)
    assert failures(workflow, now, start) == {"urgent": "wrong", "orders": "missing"}


def test_every_quarter_has_whole_cents_one_ranking_and_a_real_change_of_rate():
    for quarter in map(Quarter, SEEDS):
        assert all(amount == round(amount, 2) for amount in quarter.commissions.values())
        assert len({round(amount) for amount in quarter.payouts.values()}) == len(quarter.reps)
        assert quarter.new_rates[quarter.changed_line] != quarter.old_rates[quarter.changed_line]
        assert {order.rep for order in quarter.orders if order.line == quarter.new_line} == {*quarter.reps}


def test_no_reading_is_near_a_limit_on_any_seed():
    for log in map(Log, SEEDS):
        low, high = log.limits
        assert all(abs(each.celsius - limit) > 1.5 for each in log.readings for limit in log.limits)
        assert {each.number for each in log.readings if not low < each.celsius < high} == {*log.faults}
        assert Counter(Counter(each.number for each in log.export).values())[2] == len(log.resent)


def test_every_stockroom_has_clear_orders_and_urgent_items():
    for stock in map(Stockroom, SEEDS):
        shares = [stock.on_hand[sku] / point for sku, point in stock.reorder_points.items()]
        assert all(abs(share - edge) > 0.03 for share in shares for edge in (1, stock.urgent_percent / 100))
        assert 0 < len(stock.urgent) < sum(map(bool, stock.order_quantities.values())) < len(stock.items)


@pytest.mark.parametrize(
    ("task", "sheet", "heading", "value", "shown_as", "status"),
    [
        ("calc/assay-calibration", "Calibration", "Intercept", 0.006877, "2 decimals", "wrong"),
        ("calc/assay-calibration", "Calibration", "Intercept", 0.006877, "4 decimals", "pass"),
        ("calc/assay-calibration", "Calibration", "Intercept", 0.006877, "scientific, 2 decimals", "pass"),
        ("calc/biodiesel-allocation", "Routes", "Footprint", 36.577, "0 decimals", "wrong"),
        ("calc/biodiesel-allocation", "Steps", "Carried", 560.52, "0 decimals", "pass"),
        ("calc/investment-appraisal", "Machines", "NPV", 21922.43, "currency, 0 decimals", "pass"),
        ("calc/investment-appraisal", "Machines", "NPV", 21922.43, "scientific, 2 decimals", "wrong"),
        ("impress/board-deck", "Regions", "Revenue", 591922.43, "currency, 0 decimals", "pass"),
        ("sqlitebrowser/complaint-keywords", "Keywords", "Log ratio", 1.234, "1 decimals", "wrong"),
        ("sqlitebrowser/complaint-keywords", "Keywords", "Log ratio", 1.234, "2 decimals", "pass"),
        ("writer/product-declaration", "Results", "Energy", 157.77, "scientific, 2 decimals", "pass"),
    ],
)
def test_a_format_may_round_as_far_as_the_ticket_says(
    tmp_path, task, sheet, heading, value, shown_as, status
):
    check = load_task(task).workflow.guards[-1].check
    table = {"Rows": {"A": {heading: value}}, "Looks": {"Rows": {"A": {heading: {"number": shown_as}}}}}
    now, start = (Snapshot(tmp_path, facts={check.file: each}) for each in ({"Sheets": {sheet: table}}, {}))
    assert check(now, start).status == status


@pytest.mark.parametrize(
    ("edit", "status"),
    [
        ("UPDATE requisitions SET id = 100 - id", "pass"),
        ("DELETE FROM requisitions WHERE id = 1", "missing"),
        ("UPDATE requisitions SET item = lower(item), units = 0, cost = 0", "wrong"),
        ("INSERT INTO requisitions SELECT NULL, item, units, cost FROM requisitions", "wrong"),
    ],
)
def test_a_requisition_that_is_like_no_order_is_wrong(tmp_path, edit, status):
    plan = run_module(defining_folder("calc/material-plan") / "scenario.py").Plan(0)
    now, start = (saved(tmp_path / name, plan.book) for name in ("now", "start"))
    plan.write(start.folder / "input")
    file = shutil.copy(start.file("input/production.db"), now.folder / "input")
    orders = [(item, units, plan.cost[item]) for item, units in plan.order.items() if units]
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.executemany("INSERT INTO requisitions VALUES (NULL, ?, ?, ?)", orders)
        connection.execute(edit)
    assert load_task("calc/material-plan").workflow.stages[-1].check(now, start).status == status
