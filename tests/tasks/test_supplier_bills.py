"""The checks of gnucash/supplier-bills, on books that are written here and not by the app."""

import sqlite3
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest
from pypdf import PdfReader

from wgym_desktop.apps_setup.gnucash.book import BOOK
from wgym_desktop.apps_setup.gnucash.company import CHECKING, TODAY
from wgym_desktop.apps_setup.gnucash.records import Invoice, Payment, Supplier, money
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.model.results import Result
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import EFFORT
from wgym_desktop.sdk import company_for
from wgym_desktop.sdk.claims import result_of

TASK_ID = "gnucash/supplier-bills"
TASK = load_task(TASK_ID)
Inbox = run_module(TASK.folder / "scenario.py").Inbox


def scenario(seed: int):
    return Inbox(company_for(seed), Random(seed))


CASE = scenario(0)
FIRST, SECOND, THIRD = INVOICES = CASE.invoices
NEWCOMER = SECOND.supplier
PAYMENTS = CASE.payments
PAID = PAYMENTS[-1].invoice
[NOT_DUE] = [invoice for invoice in INVOICES if invoice.due > CASE.cutoff]
STAGES = [stage.name for stage in TASK.workflow.stages]
LAST_PAYMENT = "(select max(tx_guid) from splits where action = 'Payment')"


def bill(column: str, invoice: Invoice = FIRST) -> str:
    return f"(select {column} from invoices where id = '{invoice.number}')"


def account(name: str) -> str:
    return f"(select guid from accounts where name = '{name}')"


def unpost(invoice: Invoice) -> str:
    return f"""
        delete from splits where tx_guid = {bill("post_txn", invoice)};
        delete from transactions where guid = {bill("post_txn", invoice)};
        update invoices set post_txn = null, post_lot = null where id = '{invoice.number}';"""


def edit_newcomer(assignments: str) -> str:
    return f"update vendors set {assignments} where name = '{NEWCOMER.name}';"


def set_last_payment(amount: Decimal) -> str:
    cents = int(amount * 100)
    return f"""
        update splits set value_num = case when value_num > 0 then {cents} else -{cents} end
        where tx_guid = {LAST_PAYMENT};
        update splits set quantity_num = value_num;"""


def another_split(guid: str, transaction: str, name: str, cents: int, lot: str = "null") -> str:
    return f"""
        insert into splits values ('{guid}', {transaction}, {account(name)}, '', '', 'n', null,
            {cents}, 100, {cents}, 100, {lot});"""


def another_transaction(description: str) -> str:
    return f"insert into transactions values ('t', '', '', '{TODAY} 10:59:00', null, '{description}');"


class DesktopWindow:
    """The task's inputs, and a second copy of the book in which work has been done."""

    def __init__(self, folder: Path) -> None:
        self.start, self.now = Snapshot(folder / "start"), Snapshot(folder / "now")
        self.book = self.now.folder / BOOK
        for snapshot in (self.start, self.now):
            (snapshot.folder / "input").mkdir(parents=True)
        with CASE.firm.book(self.start.folder / BOOK, self._vendors()) as book:
            book.bill(CASE.outstanding)

    def work(
        self,
        sql: str = "",
        *,
        suppliers: Sequence[Supplier] = (NEWCOMER,),
        invoices: Sequence[Invoice] = INVOICES,
        payments: Sequence[Payment] = PAYMENTS,
    ) -> dict[str, Result]:
        """By default all of it, correctly, and then `sql`."""
        with CASE.firm.book(self.book, self._vendors()) as book:
            book.bill(CASE.outstanding)
            for supplier in suppliers:
                book.vendor(supplier)
            for invoice in invoices:
                book.bill(invoice)
            for payment in payments:
                book.payment(payment)
        with closing(sqlite3.connect(self.book)) as connection:
            connection.executescript(f"pragma synchronous = off; {sql}")
            assert connection.total_changes or not sql, "the SQL changed nothing"
        return self.failures()

    def failures(self) -> dict[str, Result]:
        parts = (*TASK.workflow.stages, *TASK.workflow.guards)
        results = {part.name: result_of(part.check, self.now, self.start) for part in parts}
        return {name: result for name, result in results.items() if result.status != "pass"}

    def _vendors(self) -> list[Supplier]:
        return [supplier for supplier in CASE.firm.suppliers if supplier != NEWCOMER]


@pytest.fixture
def desk(tmp_path: Path) -> DesktopWindow:
    return DesktopWindow(tmp_path)


def statuses(failures: dict[str, Result]) -> dict[str, str]:
    return {name: result.status for name, result in failures.items()}


def inputs(seed: int, folder: Path) -> dict[str, bytes]:
    write = load_task(TASK_ID, seed).workflow.write_inputs
    assert write
    folder.mkdir()
    write(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_inputs_repeat_for_a_seed_and_differ_between_seeds(tmp_path: Path) -> None:
    first, again, other = (inputs(seed, tmp_path / name) for seed, name in ((3, "a"), (3, "b"), (4, "c")))
    assert first.keys() == {"bills.pdf", "books.gnucash"}
    assert first == again
    assert all(first[name] != other[name] for name in first)


@pytest.mark.parametrize("seed", range(3))
def test_the_answers_are_in_the_pdf_and_not_in_the_wording(seed: int, tmp_path: Path) -> None:
    inputs(seed, tmp_path / "input")
    workflow = load_task(TASK_ID, seed).workflow
    told = " ".join([workflow.instruction, *(stage.wording for stage in workflow.stages)])
    pages = PdfReader(tmp_path / "input/bills.pdf").pages
    for page, invoice in zip(pages, scenario(seed).invoices, strict=True):
        facts = [invoice.number, str(invoice.issued), money(invoice.total), *vars(invoice.supplier).values()]
        facts += [fact for line in invoice.lines for fact in (line.description, money(line.price))]
        text = page.extract_text()
        assert [fact for fact in (*facts, str(invoice.due)) if fact not in text] == []
        assert [fact for fact in facts if fact in told] == []


def test_every_seed_leaves_one_bill_unpaid_and_not_always_the_same() -> None:
    unpaid = set()
    for case in map(scenario, range(200)):
        paid = [payment.invoice for payment in case.payments]
        [(page, invoice)] = [each for each in enumerate(case.invoices) if each[1] not in paid]
        assert max(each.due for each in paid) <= case.cutoff < min(invoice.due, case.outstanding.due)
        unpaid.add(page)
    assert unpaid == {0, 1, 2}


def test_the_difficulty_holds_for_every_seed() -> None:
    assert TASK.difficulty
    assert {load_task(TASK_ID, seed).oracle_steps for seed in range(20)} <= set(EFFORT[TASK.difficulty])


def test_loading_the_task_does_not_import_the_pdf_library() -> None:
    code = (
        f"import sys, wgym_desktop.catalog.tasks as t; t.load_task('{TASK_ID}'); print('fpdf' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_order_of_work_does_not_count(desk: DesktopWindow) -> None:
    invoices = [replace(FIRST, lines=FIRST.lines[::-1]), SECOND, THIRD][::-1]
    payments = [Payment(each, CHECKING, TODAY) for each in invoices if each.due <= CASE.cutoff]
    assert desk.work(invoices=invoices, payments=payments) == {}


VALID = {
    "case and spacing": edit_newcomer("name = ' ' || upper(name), addr_email = upper(addr_email)")
    + f"""update entries set description = lower(replace(description, ' ', '  ')) where bill = {bill("guid")};
    update invoices set id = lower(id) where id = '{FIRST.number}';""",
    "address on one line": edit_newcomer("addr_addr1 = addr_addr1 || ' ' || addr_addr2, addr_addr2 = ''"),
    "name above the address": edit_newcomer(
        "addr_addr3 = addr_addr2, addr_addr2 = addr_addr1, addr_addr1 = name"
    ),
    "a contact": edit_newcomer("addr_name = 'Accounts department'"),
    "an old vendor's dialog confirmed": """insert into slots (obj_guid, name, slot_type, guid_val)
        select guid, 'last-posted-to-acct', 5, (select guid from accounts where name = 'Accounts Payable')
        from vendors""",
    "billing id and notes": f"update invoices set billing_id = id, notes = 'x' where id = '{FIRST.number}'",
    "other fractions": f"""update entries set quantity_num = quantity_num * 100, quantity_denom = 100
        where bill = {bill("guid")}""",
    "two instalments": set_last_payment(PAID.total - 1)
    + another_transaction("The rest")
    + another_split("x", "'t'", "Checking Account", -100)
    + another_split("y", "'t'", "Accounts Payable", 100, bill("post_lot", PAID)),
    "open dialogs": another_transaction("")
    + """
        insert into invoices (guid, id, notes, active, currency) values ('i', '', '', 1, '');
        insert into vendors (guid, name, id, notes, currency, active, tax_override)
        values ('v', '', '', '', '', 1, 0);"""
    + f"insert into entries (guid, date, description, bill) values ('e', '', '', {bill('guid')});",
    "withdrawn mistakes": f"""
        insert into invoices (guid, id, notes, active, currency) values ('i', '{FIRST.number}', '', 0, '');
        insert into vendors (guid, name, id, notes, currency, active, tax_override)
        values ('v', 'Oops', '9', '', '', 0, 0);""",
    "terms": f"""insert into billterms values ('b', 'Net 21', '', 1, 0, null, 'DAYS', 21, 0, 0, 1, 0);
        update invoices set terms = 'b' where id = '{FIRST.number}';""",
}


@pytest.mark.parametrize("sql", VALID.values(), ids=VALID)
def test_valid_results_pass(desk: DesktopWindow, sql: str) -> None:
    assert desk.work(sql) == {}


PARTIAL = {
    "no email": ("vendor", edit_newcomer("addr_email = ''")),
    "no town": ("vendor", edit_newcomer("addr_addr2 = ''")),
    "no address": ("vendor", edit_newcomer("addr_addr1 = '', addr_addr2 = ''")),
    "a draft": ("bill-1", unpost(FIRST)),
    "a draft with one line of two": (
        "bill-1",
        unpost(FIRST) + f"delete from entries where description = '{FIRST.lines[0].description}'",
    ),
    "a draft with no prices": (
        "bill-1",
        unpost(FIRST) + f"update entries set b_price_num = 0 where bill = {bill('guid')}",
    ),
}


@pytest.mark.parametrize(("stage", "sql"), PARTIAL.values(), ids=PARTIAL)
def test_partial_work_is_missing(desk: DesktopWindow, stage: str, sql: str) -> None:
    assert statuses(desk.work(sql, payments=[])) == {stage: "missing", "payments": "missing"}


def test_an_address_may_not_name_another_payee(desk: DesktopWindow) -> None:
    assert statuses(desk.work(edit_newcomer(f"addr_name = '{FIRST.supplier.name}'"))) == {"vendor": "wrong"}


def test_one_payment_of_two_is_missing(desk: DesktopWindow) -> None:
    failures = desk.work(payments=PAYMENTS[:-1])
    assert statuses(failures) == {"payments": "missing"}


DAY = timedelta(1)


def with_first_line(**fields) -> Invoice:
    return replace(FIRST, lines=(replace(FIRST.lines[0], **fields), FIRST.lines[1]))


MISTAKEN_BILLS = {
    "price": (with_first_line(price=Decimal("1.25")), "1.25"),
    "account": (with_first_line(account="Expenses:Rent"), "Expenses:Rent"),
    "due date": (replace(FIRST, due=FIRST.due + DAY), str(FIRST.due + DAY)),
    "date": (replace(FIRST, issued=TODAY), str(TODAY)),
    "id": (replace(FIRST, number="000001"), "000001"),
    "vendor": (replace(FIRST, supplier=THIRD.supplier), THIRD.supplier.name),
    "quantity": (with_first_line(quantity=99), "99"),
    "description": (with_first_line(description="Stuff"), "Stuff"),
    "a line short": (replace(FIRST, lines=FIRST.lines[:1]), str(float(FIRST.lines[0].amount))),
}


@pytest.mark.parametrize(("entered", "found"), MISTAKEN_BILLS.values(), ids=MISTAKEN_BILLS)
def test_a_mistaken_bill_fails_its_own_stage(desk: DesktopWindow, entered: Invoice, found: str) -> None:
    failures = desk.work(invoices=[entered, SECOND, THIRD], payments=[])
    assert statuses(failures) == {"bill-1": "wrong", "payments": "missing"}
    assert found in str(failures["bill-1"].found)


DAMAGE = {"nothing-else": "wrong"}
FAULTS = {
    "misspelt vendor": (edit_newcomer("name = 'Misspelt'"), {"vendor": "wrong", "bill-2": "wrong"}),
    "underpaid": (set_last_payment(Decimal(5)), {"payments": "wrong"}),
    "overpaid": (
        "insert into lots values ('spare', null, 0);"
        + another_split("x", LAST_PAYMENT, "Checking Account", -100_000)
        + another_split("y", LAST_PAYMENT, "Accounts Payable", 100_000, "'spare'"),
        {"payments": "wrong"} | DAMAGE,
    ),
    "paid on another day": (
        f"update transactions set post_date = '2025-04-01 10:59:00' where guid = {LAST_PAYMENT}",
        {"payments": "wrong"},
    ),
    "posted anew, which parts it from its payment": (
        f"""insert into lots values ('new', null, 0);
        update splits set lot_guid = 'new' where tx_guid = {bill("post_txn", PAID)} and lot_guid is not null;
        update invoices set post_lot = 'new' where id = '{PAID.number}';""",
        {"payments": "wrong"} | DAMAGE,
    ),
}


@pytest.mark.parametrize(("sql", "expected"), FAULTS.values(), ids=FAULTS)
def test_a_fault_fails_its_own_stage(desk: DesktopWindow, sql: str, expected: dict[str, str]) -> None:
    assert statuses(desk.work(sql)) == expected


def test_a_duplicate_bill_is_side_damage(desk: DesktopWindow) -> None:
    failures = desk.work(invoices=[*INVOICES, NOT_DUE])
    assert statuses(failures) == {"nothing-else": "wrong"}
    assert NOT_DUE.number in failures["nothing-else"].detail


def test_a_duplicate_vendor_is_side_damage_and_not_the_new_one(desk: DesktopWindow) -> None:
    failures = desk.work(suppliers=[replace(FIRST.supplier, email="")], invoices=[], payments=[])
    assert statuses(failures) == dict.fromkeys(STAGES, "missing") | {"nothing-else": "wrong"}
    assert FIRST.supplier.name in failures["nothing-else"].detail


def test_a_payment_too_many_is_blamed_and_the_right_ones_are_not(desk: DesktopWindow) -> None:
    failures = desk.work(payments=[*PAYMENTS, Payment(NOT_DUE, CHECKING, TODAY)])
    assert statuses(failures) == {"payments": "wrong"} | DAMAGE
    blamed = {each.path[1] for result in failures.values() for each in result.differences}
    assert blamed == {f"{TODAY} {NOT_DUE.supplier.name}"}


@pytest.mark.parametrize("contents", [None, b"", b"not a database" * 100], ids=["gone", "empty", "corrupt"])
def test_a_ruined_book_is_wrong_everywhere(desk: DesktopWindow, contents: bytes | None) -> None:
    if contents is not None:
        desk.book.write_bytes(contents)
    names = [*STAGES, *(guard.name for guard in TASK.workflow.guards)]
    assert statuses(desk.failures()) == dict.fromkeys(names, "wrong")


@pytest.mark.parametrize(
    ("edit", "failed"), [("reconcile_state = 'c'", {"payments": "wrong"}), ("memo = 'Sent'", {})]
)
def test_a_payment_may_be_annotated_but_not_marked_as_cleared(desk, edit, failed):
    bank = f"tx_guid = {LAST_PAYMENT} and account_guid = {account('Checking Account')}"
    assert statuses(desk.work(f"update splits set {edit} where {bank};")) == failed
