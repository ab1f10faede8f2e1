"""The verdicts of KMyMoney's tasks, on edited copies of books that KMyMoney saved."""

import copy
import gzip
from fractions import Fraction
from pathlib import Path

import pytest
from lxml import etree

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.claims import result_of

SAVED = Path(__file__).parents[1] / "saved/kmymoney"
OVERPAYMENT = "TRANSACTIONS/TRANSACTION[@postdate='2025-06-12']"
SALE_PRICE = "PRICES/*/PRICE[@date='2025-06-11']"


def failures_of(task, edit, folder):
    workflow = load_task(f"kmymoney/{task}", 0).workflow
    start, now = Snapshot(folder / "start", read={}), Snapshot(folder / "now", read={})
    for each in (start, now):
        (each.folder / "input").mkdir(parents=True)
        workflow.write_inputs(each.folder / "input")
    root = etree.fromstring(gzip.decompress((SAVED / f"{task}.kmy").read_bytes()))
    edit(root)
    (now.folder / "input/books.kmy").write_bytes(etree.tostring(root))
    parts = (*workflow.stages[:-1], *workflow.guards)  # The last stage is the answer.
    statuses = {each.name: result_of(each.check, now, start).status for each in parts}
    return {name: status for name, status in statuses.items() if status != "pass"}


def splits(root, day):
    return root.findall(f"TRANSACTIONS/TRANSACTION[@postdate='{day}']/SPLITS/SPLIT")


def paid_to(day, payee):
    def edit(root):
        key = payee and root.find(f"PAYEES/PAYEE[@name='{payee}']").get("id")
        for split in splits(root, day):
            split.set("payee", key)

    return edit


def cents_added(day, cents):
    """To the first split of that day in each account. An entry in one currency has values that follow."""

    def edit(root):
        for name, count in cents.items():
            key = root.find(f"ACCOUNTS/ACCOUNT[@name='{name}']").get("id")
            split = next(each for each in splits(root, day) if each.get("account") == key)
            for field in ("shares", "value")[: len(cents)]:
                split.set(field, str(Fraction(split.get(field)) + Fraction(count, 100)))

    return edit


def rated(day, rate, source="EUR", target="USD"):
    def edit(root):
        for old in root.findall(f"PRICES/*[@from='{source}']/PRICE[@date='{day}']"):
            old.getparent().remove(old)
        pair = root.find(f"PRICES/*[@from='{source}']")
        if pair is None:
            pair = etree.SubElement(root.find("PRICES"), "PRICEPAIR", {"from": source, "to": target})
        etree.SubElement(pair, "PRICE", date=day, price=str(Fraction(rate)), source="User")

    return edit


def entered_twice(root):
    original = root.find(OVERPAYMENT)
    original.addnext(copy.deepcopy(original))


def entered_in_halves(root):
    for split in root.iterfind(f"{OVERPAYMENT}/SPLITS/SPLIT"):
        half = "-1500/1" if split.get("value").startswith("-") else "1500/1"
        split.attrib.update({"value": half, "shares": half})
    entered_twice(root)


def drawn_through(name):
    """The loan is paid into that account, and on from it."""

    def edit(root):
        key = root.find(f"ACCOUNTS/ACCOUNT[@name='{name}']").get("id")
        payout = root.find("TRANSACTIONS/TRANSACTION[@postdate='2025-04-02']")
        payout.addnext(onward := copy.deepcopy(payout))
        for transaction, place in ((payout, 1), (onward, 0)):
            transaction.find("SPLITS")[place].set("account", key)

    return edit


def setting(path, **attributes):
    return lambda root: root.find(path).attrib.update(attributes)


@pytest.mark.parametrize(
    ("edit", "failures"),
    [
        (entered_in_halves, {}),
        (setting(f"{OVERPAYMENT}/SPLITS/SPLIT", memo="Extra", reconcileflag="1"), {}),
        (entered_twice, {"payments": "wrong"}),
        (setting(f"{OVERPAYMENT}/SPLITS/SPLIT", value="1/1"), {"payments": "wrong"}),
        (setting(OVERPAYMENT, postdate="2025-06-13"), {"payments": "missing", "nothing-else": "wrong"}),
        (setting("SCHEDULES/SCHEDULED_TX", occurenceMultiplier="2"), {"loan": "wrong"}),
        (setting("SCHEDULES/SCHEDULED_TX", endDate="2025-12-02"), {"nothing-else": "wrong"}),
        (setting("TRANSACTIONS/TRANSACTION", postdate="2025-01-03"), {"nothing-else": "wrong"}),
        (rated("2025-07-07", "1.17"), {"nothing-else": "wrong"}),
        (paid_to("2025-03-24", "Harbor Bank"), {"purchase": "wrong"}),
        (paid_to("2025-04-02", "Tolliver Motors"), {}),
        (drawn_through("Checking"), {"purchase": "wrong"}),
        (drawn_through("Opening Balances"), {}),
        (paid_to("2025-06-12", ""), {"payments": "wrong"}),
        (cents_added("2025-07-02", {"Van Loan": 1, "Loan Interest": -1}), {}),
        (cents_added("2025-07-02", {"Van Loan": 1, "Checking": -1}), {"payments": "wrong"}),
    ],
)
def test_the_loan(tmp_path, edit, failures):
    assert failures_of("van-loan", edit, tmp_path) == failures


@pytest.mark.parametrize(
    ("edit", "failures"),
    [
        (cents_added("2025-06-11", {"Meals": 1}), {}),
        (cents_added("2025-06-13", {"Euro Cash": 1}), {"leftover": "wrong"}),
        (cents_added("2025-06-12", {"Lodging": 1, "Company Card": -1}), {"receipts": "wrong"}),
        (paid_to("2025-06-09", ""), {}),
        (paid_to("2025-06-13", "Casa Faval"), {"leftover": "wrong"}),
        (rated("2025-07-07", "1.17"), {"nothing-else": "wrong"}),
        (rated("2025-07-07", "1.1482", "USD", "EUR"), {"nothing-else": "wrong"}),
        (rated("2025-06-13", "35"), {"nothing-else": "wrong"}),
        (rated("2025-01-02", "1.1482"), {"nothing-else": "wrong"}),
        (rated("2025-07-07", "1.1482"), {}),  # The entry was first left on today's date.
        (rated("2025-06-13", "0.944", "USD", "EUR"), {"nothing-else": "wrong"}),  # The bureau's own rate.
        (rated("2025-06-12", "1", "USD", "EUR"), {"nothing-else": "wrong"}),
        (rated("2025-06-11", "690/600"), {}),  # The tip was entered apart, and rounded up.
        (rated("2025-06-01", "1", "USD", "EUR"), {}),  # The account was opened on that day.
    ],
)
def test_the_trip(tmp_path, edit, failures):
    assert failures_of("foreign-trip", edit, tmp_path) == failures


@pytest.mark.parametrize(
    ("edit", "failures"),
    [
        (setting("*/*[@postdate='2025-05-05']/*/SPLIT[@action='Dividend']", action="Yield"), {}),
        (
            setting("*/*[@postdate='2025-05-05']/*/SPLIT[@action='Dividend']", action="IntIncome"),
            {"stock-lines": "wrong"},
        ),
        (setting(SALE_PRICE, date="2025-06-21"), {"nothing-else": "wrong"}),
        (setting(SALE_PRICE, price="3315/100"), {"nothing-else": "wrong"}),
        (setting(SALE_PRICE, source="User"), {}),
        (setting("PRICES/*/PRICE[@date='2025-06-24']", price="41783/1000"), {}),  # From the line's total.
        (setting(SALE_PRICE, date="2025-07-07"), {"prices": "wrong"}),
    ],
)
def test_the_statement(tmp_path, edit, failures):
    assert failures_of("broker-statement", edit, tmp_path) == failures
