"""The reader of GnuCash books, on one that GnuCash 5.10 wrote anew with Save As.

It is the input of gnucash/bank-reconciliation on seed 0, after a few additions and a Check & Repair.
The dialogs of an account, a vendor and the book's options were also closed with OK.
"""

import gzip
from pathlib import Path

import pytest

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.claims import book_otherwise_unchanged
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.gnucash.document import read as read_book
from wgym_desktop.model.facts import changes, path_text
from wgym_desktop.sdk import Snapshot, read_facts


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    now, start = (Snapshot(tmp_path_factory.mktemp(name)) for name in ("now", "start"))
    for each in (now, start):
        (each.folder / "input").mkdir()
        load_task("gnucash/bank-reconciliation").workflow.write_inputs(each.folder / "input")
    saved = Path(__file__).parents[1] / "saved" / "books.gnucash.gz"
    (now.folder / BOOK).write_bytes(gzip.decompress(saved.read_bytes()))
    return now, start


def test_only_what_was_added_differs(books):
    after, before = (read_facts(each, BOOK) for each in books)
    assert {path_text(change.path) for change in changes(before, after)} == {
        "Accounts › Imbalance-USD",
        "Billing terms › Net 30",
        "Budgets › Unnamed Budget",
        "Customers › Saltmarsh Hotel",
        "Recurrences › unnamed",
        "Transactions › 2025-03-29 Unbalanced",
        "Transactions › 2025-03-30 Lunch",
        "Transactions › 2025-03-30 Not ours",
        "Transactions › 2025-03-31 To void",
        "Vendors › Mistaken Supplies",
    }
    assert after["Transactions"]["2025-03-30 Lunch"] == {
        "date": "2025-03-30",
        "description": "Lunch",
        "splits": {"Expenses:Meals": {"amount": 46.5}, "Assets:Savings Account": {"amount": -46.5}},
    }


def test_what_was_taken_back_is_no_damage(books):
    damage = {each.path[1] for each in book_otherwise_unchanged([]).check(*books).differences}
    assert damage == {"Net 30", "Unnamed Budget", "unnamed", "Saltmarsh Hotel", "2025-03-29 Unbalanced"}


def test_a_cancelled_schedule_is_no_damage(books):
    start = books[1]
    facts = read_facts(start, BOOK)
    left = facts | {"Commodities": facts["Commodities"] | {"template": {"namespace": "template"}}}
    now = Snapshot(start.folder, facts={BOOK: left})
    assert book_otherwise_unchanged([]).check(now, start).status == "pass"


def test_a_declared_check_sees_bills_with_their_totals(books):
    bills = read_book(books[0], BOOK)["bills"]
    assert {each["vendor"] for each in bills} == {"Oakhaven Media", "Kestrelton Catering"}
    assert all(each["paid"] == each["total"] > 0 and each["due"] > each["posted"] for each in bills)
