"""HomeBank's checks, on the tasks' own books with no app."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from random import Random

import pytest

from wgym_desktop.apps_setup.homebank import budget, card, cleanup
from wgym_desktop.apps_setup.homebank.book import BOOK, write_book
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.homebank import Payee, Rule, RuleFlag, read_book
from wgym_desktop.checkers.homebank_changes import all_else_kept
from wgym_desktop.model.snapshot import Snapshot

CLEANUP, MONTH, REVIEW = (kind(Random(0)) for kind in (cleanup.Cleanup, card.CardMonth, budget.Review))
FILLS = RuleFlag.FILL_PAYEE | RuleFlag.FILL_CATEGORY


def saved(folder, book):
    (folder / "input").mkdir(parents=True)
    write_book(folder / "input", book, "Larkfield & Sons")
    return Snapshot(folder)


@pytest.fixture
def judged(tmp_path):
    def judge(check, start, **lists):
        return settled(
            check, saved(tmp_path / "now", replace(start, **lists)), saved(tmp_path / "start", start)
        )

    return judge


def test_a_book_reads_as_it_was_written(tmp_path):
    book = replace(REVIEW.book, schedules=[REVIEW.policy], transactions=[MONTH.stay, *MONTH.february])
    book = replace(book, categories=[*book.categories, replace(REVIEW.new_budgets[1], name="Travel:Fairs")])
    found = read_book(saved(tmp_path, book), BOOK)
    assert set(found.transactions) == set(book.transactions)
    assert replace(found, transactions=[]) == replace(book, transactions=[])


@pytest.mark.parametrize(
    ("search", "flags", "status"),
    [
        ("northgate park", FILLS, "pass"),
        (r"^NORTHGATE P\w+ \d+$", FILLS | RuleFlag.REGEX, "pass"),
        ("PARKING", RuleFlag.OVERWRITE_PAYEE | RuleFlag.OVERWRITE_CATEGORY, "pass"),
        ("NORTHGATE", FILLS, "wrong"),
        ("northgate parking", FILLS | RuleFlag.MATCH_CASE, "missing"),
        ("NORTHGATE PARKING 2961", FILLS, "missing"),
        ("NORTHGATE PARKING", RuleFlag.FILL_PAYEE, "missing"),
        ("NORTHGATE PARKING", FILLS | RuleFlag.MATCH_AMOUNT, "missing"),
        ("PARKING(", FILLS | RuleFlag.REGEX, "missing"),
    ],
)
def test_a_rule_is_judged_by_what_it_would_do(judged, search, flags, status):
    first, parking = MONTH.rules
    rules = [*MONTH.book.rules, first, replace(parking, search=search, flags=flags)]
    assert judged(card.new_rules(MONTH).check, MONTH.book, rules=rules).status == status


def test_an_earlier_rule_wins(judged):
    rules = [Rule("PARKING", "Penhale Print", "Office:Printing"), *MONTH.rules]
    assert judged(card.new_rules(MONTH).check, MONTH.book, rules=rules).found == "Penhale Print"


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ([replace(MONTH.stay, memo="Hotel", status="reconciled")], "pass"),
        ([], "missing"),
        ([MONTH.stay] * 2, "wrong"),
        ([MONTH.stay, MONTH.late], "wrong"),
        ([replace(MONTH.stay, status="void")], "wrong"),
        ([replace(MONTH.stay, account="Checking")], "wrong"),
    ],
)
def test_each_line_is_imported_once(judged, last, status):
    lines = [*MONTH.book.transactions, *MONTH.routine, MONTH.repair, *last]
    assert judged(card.imported_lines(MONTH).check, MONTH.book, transactions=lines).status == status


(MEALS, FOR_MEALS), (LODGING, FOR_LODGING) = MONTH.stay.splits


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"splits": ((LODGING, FOR_LODGING + 30), (MEALS, FOR_MEALS), (LODGING, Decimal(-30)))}, "pass"),
        ({"tags": (MONTH.stay.tags[0].upper(),)}, "pass"),
        ({"tags": ()}, "missing"),
        ({"splits": ()}, "missing"),
        ({"splits": (), "category": LODGING}, "wrong"),
        ({"splits": ((MEALS, FOR_LODGING), (LODGING, FOR_MEALS))}, "wrong"),
    ],
)
def test_a_split_is_judged_by_each_categorys_share(judged, changes, status):
    lines = [*MONTH.book.transactions, replace(MONTH.stay, **changes)]
    assert (
        judged(card.split_hotel_bill(MONTH, needs=[]).check, MONTH.book, transactions=lines).status == status
    )


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"memo": "Liability"}, "pass"),
        ({"remaining": None}, "missing"),
        ({"due": None}, "missing"),
        ({"remaining": 3}, "wrong"),
        ({"every": (3, "week")}, "wrong"),
        ({"amount": -REVIEW.policy.amount}, "wrong"),
        ({"payee": "Cascade Power"}, "wrong"),
    ],
)
def test_a_new_schedule(judged, changes, status):
    schedules = [*REVIEW.book.schedules, replace(REVIEW.policy, **changes)]
    assert judged(budget.scheduled_policy(REVIEW).check, REVIEW.book, schedules=schedules).status == status


@pytest.mark.parametrize(("sign", "count", "status"), [(1, 2, "pass"), (1, 1, "missing"), (-1, 2, "wrong")])
def test_a_budget_for_spending_is_negative(judged, sign, count, status):
    new = {
        each.name: replace(each, budget=tuple(sign * month for month in each.budget))
        for each in REVIEW.new_budgets[:count]
    }
    categories = [new.get(each.name, each) for each in REVIEW.book.categories]
    assert judged(budget.new_budgets(REVIEW).check, REVIEW.book, categories=categories).status == status


@pytest.mark.parametrize(("deleted", "status"), [(True, "pass"), (False, "missing")])
def test_a_merged_payee_must_also_go(judged, deleted, status):
    book, aliases = CLEANUP.book, CLEANUP.aliases
    lines = [replace(each, payee=aliases.get(each.payee, each.payee)) for each in book.transactions]
    payees = [each for each in reversed(book.payees) if not (deleted and each.name in aliases)]
    assert (
        judged(cleanup.merged_payees(CLEANUP).check, book, transactions=lines, payees=payees).status == status
    )


FIRST, *REST = CLEANUP.book.transactions


@pytest.mark.parametrize(
    ("guard", "lists"),
    [
        (0, {"transactions": REST}),
        (0, {"transactions": [replace(FIRST, day=date(2025, 1, 1)), *REST]}),
        (0, {"transactions": [replace(FIRST, category="Insurance"), *REST]}),
        (0, {"transactions": [FIRST, FIRST, *REST]}),
        (1, {"payees": [*CLEANUP.book.payees, Payee("Harbr Fuel")]}),
        (2, {"rules": CLEANUP.book.rules[1:]}),
        (2, {"schedules": [replace(each, due=None) for each in CLEANUP.book.schedules]}),
    ],
)
def test_guards_catch_side_damage(judged, guard, lists):
    assert judged(all_else_kept(BOOK, CLEANUP.changes)[guard].check, CLEANUP.book, **lists).status == "wrong"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<homebank><ope",
        "<svg/>",
        '<homebank><ope date="0"/></homebank>',
        '<homebank><ope date="739000" amount="inf"/></homebank>',
        '<homebank><ope date="739000" st="9"/></homebank>',
        '<homebank><ope date="739000" scat="1||2" samt="3"/></homebank>',
    ],
)
def test_a_corrupt_book_is_wrong(tmp_path, text):
    start, now = saved(tmp_path / "start", MONTH.book), saved(tmp_path / "now", MONTH.book)
    now.file(BOOK).write_text(text)
    checks = [card.new_rules(MONTH), card.imported_lines(MONTH), *all_else_kept(BOOK, [])]
    assert {settled(each.check, now, start).status for each in checks} == {"wrong"}
