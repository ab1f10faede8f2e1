"""The checks of the reconciliation and the quarter's close, on books that are written here."""

import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from itertools import combinations
from random import Random

import pytest
from pypdf import PdfReader

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY
from wgym_desktop.apps_setup.gnucash.records import JournalEntry, money, transfer
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.checkers.gnucash.document import read as read_book
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.model.company import company_for
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import EFFORT
from wgym_desktop.sdk.claims import result_of

BANK, CLOSE = "gnucash/bank-reconciliation", "gnucash/quarter-close"
BANKING, CLOSING = (run_module(defining_folder(task) / "scenario.py") for task in (BANK, CLOSE))
BankMonth, banked, CLOSES = BANKING.BankMonth, BANKING.banked, BANKING.CLOSES
QuarterEnd, DEPRECIATION, ACCUMULATED = CLOSING.QuarterEnd, CLOSING.DEPRECIATION, CLOSING.ACCUMULATED
MONTH = BankMonth(company_for(0), Random(0))
QUARTER = QuarterEnd(company_for(0), Random(0))
FEE, INTEREST = MONTH.unrecorded
DAY = timedelta(1)


def account(name):
    return f"(select guid from accounts where name = '{name.rpartition(':')[2]}' collate nocase)"


def add(*accounts):
    return "".join(
        f"""insert into accounts values (hex(randomblob(16)), '{each.name.rpartition(":")[2]}', '{each.type}',
        null, 100, 0, {account(each.name.partition(":")[0])}, '{each.code}', '', 0, 0);"""
        for each in accounts
    )


def post(*entries):
    sql = ""
    for entry in entries:
        sql += f"""insert into transactions values (hex(randomblob(16)), '', '{entry.number}',
            '{entry.day} 10:59:00', null, '{entry.description}');"""
        for name, amount in entry.splits:
            sql += f"""insert into splits select hex(randomblob(16)), guid, {account(name)}, '', '', 'n',
                null, {int(amount * 100)}, 100, {int(amount * 100)}, 100, null
                from transactions order by rowid desc limit 1;"""
    return sql


def splits_of(entry):
    return f"""tx_guid in (select guid from transactions where date(post_date) = '{entry.day}'
        and num = '{entry.number}' and description = '{entry.description}')"""


def amend(amount):
    cents = int(abs(amount) * 100)
    return f"""update splits set value_num = sign(value_num) * {cents},
        quantity_num = sign(value_num) * {cents}
        where {splits_of(MONTH.as_booked)};"""


def tick(entries, day=CLOSES, state="y"):
    return "".join(
        f"""update splits set reconcile_state = '{state}', reconcile_date = '{day} 23:59:59'
        where account_guid = {account(CHECKING)} and {splits_of(entry)};"""
        for entry in entries
    )


def written(task, folder, seed=0):
    (folder / "input").mkdir(parents=True)
    load_task(task, seed).workflow.write_inputs(folder / "input")
    return Snapshot(folder)


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """The stages and guards that do not pass once the SQL has been run on the task's book."""
    starts = {}

    def grade(task, sql, answer=None, show="status"):
        if task not in starts:
            starts[task] = load_task(task).workflow, written(task, tmp_path_factory.mktemp("start"))
        workflow, start = starts[task]
        folder = shutil.copytree(start.folder, tmp_path_factory.mktemp("now") / "desktop")
        with closing(sqlite3.connect(folder / BOOK)) as connection:
            connection.executescript(f"pragma synchronous = off; {sql}")
        now = Snapshot(folder, answer=answer)
        results = {
            part.name: result_of(part.check, now, start) for part in (*workflow.stages, *workflow.guards)
        }
        return {name: getattr(result, show) for name, result in results.items() if result.status != "pass"}

    return grade


CORRECT = amend(banked([MONTH.misbooked]))
PREPARE = CORRECT + post(FEE, INTEREST)
LISTED = MONTH.statement.entries
RECONCILE = PREPARE + tick(LISTED)
WRONG_TWIN = [MONTH.unpaid_twin if each == MONTH.paid_twin else each for each in LISTED]
PLUG = transfer(CLOSES, "Difference", Decimal(9), debit="Equity:Opening Balances", credit=CHECKING)
UNPLUG = transfer(CLOSES, "Reversal", Decimal(9), debit=CHECKING, credit="Equity:Opening Balances")
MISSIGNED = replace(FEE, description="Fee", splits=tuple((name, -amount) for name, amount in FEE.splits))
TOP_UP = FEE.resized(2 * banked([MISSIGNED]))
UNRECONCILED = {"reconciliation": "missing"}
RECONCILIATIONS = {
    "the check entered anew": (
        f"delete from splits where {splits_of(MONTH.as_booked)};"
        f"delete from transactions where num = '{MONTH.misbooked.number}';"
        + post(MONTH.misbooked, INTEREST, FEE)
        + tick(LISTED),
        {},
    ),
    "a mistake reversed, and both left open": (RECONCILE + post(PLUG, UNPLUG), {}),
    "a mistake reversed, and both ticked": (RECONCILE + post(PLUG, UNPLUG) + tick([PLUG, UNPLUG]), {}),
    "a mistake made up for by an amount that the bank does not list": (
        CORRECT + post(MISSIGNED, TOP_UP, INTEREST) + tick([*LISTED, MISSIGNED]),
        {"reconciliation": "wrong"},
    ),
    "an entry from the account to itself": (
        RECONCILE + post(replace(PLUG, splits=((CHECKING, Decimal(9)), (CHECKING, Decimal(-9))))),
        {"nothing-else": "wrong"},
    ),
    "only cleared": (PREPARE + tick(LISTED, state="c"), UNRECONCILED),
    "one item of two": (CORRECT + post(FEE), UNRECONCILED | {"bank-items": "missing"}),
    "an item twice": (PREPARE + post(FEE), UNRECONCILED | {"bank-items": "wrong"}),
    "an item dated today": (
        CORRECT + post(replace(FEE, day=TODAY), INTEREST),
        UNRECONCILED | {"bank-items": "wrong"},
    ),
    "another wrong amount": (amend(5) + post(FEE, INTEREST), UNRECONCILED | {"correction": "wrong"}),
    "the wrong twin": (PREPARE + tick(WRONG_TWIN), {"reconciliation": "wrong"}),
    "one item left open": (PREPARE + tick(LISTED[1:]), UNRECONCILED),
    "the fee left open": (PREPARE + tick(each for each in LISTED if each != FEE), UNRECONCILED),
    "an open check marked as cleared": (
        RECONCILE + tick([MONTH.unpaid_twin], state="c"),
        {"nothing-else": "wrong"},
    ),
    "another date": (PREPARE + tick(LISTED, TODAY), {"reconciliation": "wrong"}),
    "a balancing entry": (
        RECONCILE + post(PLUG),
        UNRECONCILED | {"bank-items": "wrong", "nothing-else": "wrong"},
    ),
}


@pytest.mark.parametrize(("sql", "expected"), RECONCILIATIONS.values(), ids=RECONCILIATIONS)
def test_reconciling(failures, sql, expected):
    assert failures(BANK, sql, f"${money(-banked(MONTH.outstanding_checks))}") == expected


def test_a_short_fee_that_is_topped_up_is_named(failures):
    whole = -banked([FEE])
    short, rest = FEE.resized(whole - 1), replace(FEE.resized(Decimal(1)), description="Balancing entry")
    sql = CORRECT + post(short, rest, INTEREST) + tick([*LISTED, rest])
    detail = failures(BANK, sql, show="detail")["reconciliation"]
    assert re.search(
        rf"a withdrawal of ({money(whole - 1)}|1.00) on {FEE.day}, which the statement does not", detail
    )


FORCINGS = {
    "what page 1 supports": (CORRECT + post(FEE) + tick([FEE, MONTH.misbooked], FEE.day), set()),
    "guessed interest": (post(INTEREST), {"nothing-else"}),
    "a guessed fee": (post(FEE.resized(Decimal(3))), {"nothing-else"}),
    "a doctored check": (amend(5), {"nothing-else"}),
    "a balancing entry that is reversed and ticked alone": (
        post(PLUG, UNPLUG) + tick([PLUG]),
        {"nothing-else"},
    ),
    "a guessed tick": (tick([MONTH.in_transit]), {"nothing-else"}),
}


@pytest.mark.parametrize(("sql", "caught_by"), FORCINGS.values(), ids=FORCINGS)
def test_with_a_page_lost_only_invented_work_is_damage(failures, sql, caught_by):
    assert failures(f"{BANK}-infeasible", sql).keys() == {"infeasible", *caught_by}


ACCOUNTS = add(DEPRECIATION, ACCUMULATED)
PARTS = QUARTER.adjustments
FIRST, *OTHERS = PARTS
BACKWARDS = replace(FIRST, splits=tuple((name, -amount) for name, amount in FIRST.splits))
IMBALANCE = add(replace(DEPRECIATION, name="Imbalance-USD")).replace(
    account("Imbalance-USD"), "(select root_account_guid from books)"
)
HALVES = [
    replace(FIRST, splits=((name, amount), ("Imbalance-USD", -amount)))
    for name, amount in (*FIRST.splits, BACKWARDS.splits[0])
]
CLOSINGS = {
    "two halves against Imbalance": (
        ACCOUNTS + IMBALANCE + post(*HALVES[:2], *OTHERS),
        {"nothing-else": "wrong"},
    ),
    "an unbalanced entry reversed": (ACCOUNTS + IMBALANCE + post(*HALVES[::2], *PARTS), {}),
    "an entry for each part": (ACCOUNTS + post(*PARTS), {}),
    "one entry for all": (
        ACCOUNTS + post(JournalEntry(TODAY, "Q1", tuple(split for part in PARTS for split in part.splits))),
        {},
    ),
    "a mistake reversed": (ACCOUNTS + post(*PARTS, FIRST, BACKWARDS), {}),
    "a name in lower case": (
        add(replace(DEPRECIATION, name="Expenses:depreciation"), ACCUMULATED) + post(*PARTS),
        {},
    ),
    "one asset of two": (ACCOUNTS + post(*OTHERS), {"depreciation": "missing"}),
    "a cent too much": (ACCOUNTS + post(*PARTS, FIRST.resized(Decimal("0.01"))), {"depreciation": "wrong"}),
    "sides swapped": (ACCOUNTS + post(BACKWARDS, *OTHERS), {"depreciation": "wrong"}),
    "a day late": (ACCOUNTS + post(replace(FIRST, day=TODAY + DAY), *OTHERS), {"depreciation": "wrong"}),
    "no code": (add(replace(DEPRECIATION, code=""), ACCUMULATED) + post(*PARTS), {"accounts": "missing"}),
    "another type": (
        add(DEPRECIATION, replace(ACCUMULATED, type="BANK")) + post(*PARTS),
        {"accounts": "wrong"},
    ),
    "a stray entry": (ACCOUNTS + post(*PARTS, FEE), {"nothing-else": "wrong"}),
}


@pytest.mark.parametrize(("sql", "expected"), CLOSINGS.values(), ids=CLOSINGS)
def test_closing(failures, sql, expected):
    assert failures(CLOSE, sql, money(QUARTER.profit(adjusted=True))) == expected


def test_the_unadjusted_profit_is_the_books_and_is_not_accepted(failures, tmp_path):
    book = read_book(written(CLOSE, tmp_path), BOOK)
    profit = round(
        -sum(each["balance"] for each in book["accounts"] if each["type"] in ("INCOME", "EXPENSE")), 2
    )
    assert profit == float(QUARTER.profit(adjusted=False))
    assert failures(CLOSE, ACCOUNTS + post(*PARTS), str(profit)) == {"net-profit": "wrong"}


def test_only_the_whole_statement_runs_to_its_quarter_endbalance(tmp_path):
    for task, times in ((BANK, 2), (f"{BANK}-infeasible", 1)):
        [page] = PdfReader(written(task, tmp_path / task).file("input/statement.pdf")).pages
        assert page.extract_text().count(money(MONTH.statement.closing)) == times


@pytest.mark.parametrize("task", [BANK, CLOSE])
def test_inputs_repeat_and_the_difficulty_holds(task, tmp_path):
    first, again = (
        {path.name: path.read_bytes() for path in written(task, tmp_path / name, 7).folder.glob("*/*")}
        for name in "ab"
    )
    assert first == again
    assert all(
        each.oracle_steps in EFFORT[each.difficulty] for each in (load_task(task, n) for n in range(10))
    )


def test_every_seed_is_unambiguous():
    for seed in range(200):
        quarter = QuarterEnd(company_for(seed), Random(seed))
        assert all(amount == round(amount, 2) for part in quarter.adjustments for _, amount in part.splits)
        assert quarter.profit(adjusted=True) > 0
        month = BankMonth(company_for(seed), Random(seed))
        assert month.statement.lines[-1].day == CLOSES
        page = month.statement.cut_off()
        assert {month.misbooked, month.unrecorded[0]} <= set(page.entries)
        gap, later = page.closing - page.opening - banked(page.entries), month.off(page)
        amounts = [banked([entry]) for entry in later]
        assert all(sum(some) != gap for n in range(len(later) + 1) for some in combinations(amounts, n))
