"""A book as `wgym show` prints it, and as a check of type `gnucash` queries it."""

from typing import Any

from wgym_desktop.checkers.gnucash.tables import Book, Row, day, opened
from wgym_desktop.sdk import Snapshot

_OWNED_BY_JOB = 3


def read(snapshot: Snapshot, file: str) -> dict[str, list[Row]]:
    with opened(snapshot, file) as book:
        lists = {
            "accounts": [_account(book, guid) for guid in book.accounts],
            "vendors": [_vendor(row) for row in book.tables["vendors"]],
            "bills": [_bill(book, row) for row in book.tables["invoices"]],
            "transactions": [_transaction(book, row) for row in book.tables["transactions"]],
        }
    return {name: sorted(rows, key=repr) for name, rows in lists.items()}


def _account(book: Book, guid: str) -> Row:
    row = book.rows[guid]
    return {
        "name": book.accounts[guid],
        **_texts(row, type="account_type", code="code", description="description"),
        "hidden": bool(row["hidden"]),
        "placeholder": bool(row["placeholder"]),
        "balance": _total(book, "account_guid", guid),
    }


def _vendor(row: Row) -> Row:
    return {
        **_texts(row, name="name", vendor_number="id", contact="addr_name"),
        "address": [line for number in "1234" if (line := row[f"addr_addr{number}"])],
        **_texts(row, phone="addr_phone", email="addr_email", notes="notes"),
        "active": bool(row["active"]),
    }


def _bill(book: Book, row: Row) -> Row:
    """Customers' invoices and employees' vouchers are among them, and have no vendor."""
    owner, posting = book.rows.get(row["owner_guid"], {}), book.rows.get(row["post_txn"], {})
    vendor = book.rows.get(owner.get("owner_guid", ""), {}) if row["owner_type"] == _OWNED_BY_JOB else owner
    lines = [each for each in book.tables["entries"] if each["bill"] == row["guid"]]
    return {
        "id": row["id"],
        "vendor": vendor["name"] if vendor in book.tables["vendors"] else "no vendor",
        "opened": day(row["date_opened"]),
        **_texts(row, billing_id="billing_id", notes="notes"),
        "lines": [
            {
                "description": each["description"] or "",
                "account": book.accounts.get(each["b_acct"], "no account"),
                "quantity": float(each["quantity"]),
                "price": float(each["b_price"]),
            }
            for each in lines
        ],
        "total": float(sum(each["quantity"] * each["b_price"] for each in lines)) if lines else 0,
        "posted": day(posting.get("post_date")),
        "due": day(posting.get("trans-date-due")),
        "paid": _total(book, "lot_guid", row["post_lot"], without=row["post_txn"]),
    }


def _transaction(book: Book, row: Row) -> Row:
    splits = [
        {
            "account": book.accounts.get(each["account_guid"], "no account"),
            "amount": float(each["value"]),
            **_texts(each, memo="memo", reconciled="reconcile_state"),
        }
        for each in book.splits[row["guid"]]
    ]
    splits.sort(key=lambda split: list(split.values()))
    return {
        "date": day(row["post_date"]),
        **_texts(row, description="description", number="num"),
        "splits": splits,
    }


def _total(book: Book, column: str, guid: str | None, without: str | None = None) -> float:
    splits = (
        each
        for row in book.tables["transactions"]
        if row["guid"] != without
        for each in book.splits[row["guid"]]
    )
    return float(sum(each["value"] for each in splits if guid and each[column] == guid))


def _texts(row: Row, **columns: str) -> dict[str, Any]:
    return {name: row[column] or "" for name, column in columns.items()}
