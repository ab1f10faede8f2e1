"""A book as facts. Every row of every table is a thing, under the name that GnuCash shows for it.

Accounts › Expenses:Rent › code
Vendors › Quillon Media › email
Bills › QU-2348 › lines › Radio ad › price
Bills › QU-2348 › posting › due
Transactions › 2025-03-02 Office rent › splits › Expenses:Rent › amount     (debits are positive)
Transactions › 1041 Tansy Deli › splits › Assets:Checking Account › reconciled
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from wgym_desktop.checkers.gnucash.tables import Book, Row, day, opened
from wgym_desktop.sdk import Facts, Free, Snapshot

NOISE = {
    "guid root_account_guid root_template_guid gncInvoice": "Ids. What one points to is given by its name.",
    "enter_date date_entered": "When it was typed.",
    "date-posted date_posted post_acc post_lot title trans-txn-type": "Copies of other facts.",
    "refcount is_closed": "Caches.",
    "counters last-num last-posted-to-acct payment reconcile-info": "What a dialog will offer next time.",
    "features remove-color-not-set-slots gnclock versions sqlite_sequence": "Notes on the file itself.",
    "blank-rows": "Dialogs leave vendors, bills, lines, entries and lots with no name and no total.",
}
"""Tables, columns and folders of slots."""


def _is_new(now: Any, before: Any, book: Facts) -> bool:
    return before is None


def _is_withdrawn(now: Any, before: Any, book: Facts) -> bool:
    return before is None and ("void-reason" in now or ("inactive" in now and "posting" not in now))


FREE = [
    Free(("Accounts", "*", "color"), "It only tints the account's tab."),
    Free(("Accounts", "Imbalance-*"), "GnuCash leaves it once an unbalanced entry is put right.", _is_new),
    Free(("Accounts", "Orphan-*"), "GnuCash leaves it once a split is given its account.", _is_new),
    Free(("Commodities", "template"), "The Schedule dialog leaves it, even when it is cancelled.", _is_new),
    Free(("Vendors", "*"), "A mistaken one cannot be deleted, only made inactive.", _is_withdrawn),
    Free(("Bills", "*"), "A mistaken one cannot be deleted, only left inactive and unposted.", _is_withdrawn),
    Free(("Transactions", "*"), "A mistaken one that was voided moves no money.", _is_withdrawn),
]

_LEFT_OUT = {name for names in NOISE for name in names.split()}
_HEADINGS = {
    "invoices": "Bills", "billterms": "Billing terms", "schedxactions": "Scheduled transactions",
    "taxtables": "Tax tables", "taxtable_entries": "Tax rates",
}  # fmt: skip
_LABELS = {
    "account_type": "type", "addr_email": "email", "addr_phone": "phone", "addr_fax": "fax", "id": "number",
    "b_acct": "account", "b_price": "price", "b_taxable": "taxable", "date_opened": "opened", "num": "number",
    "post_date": "date", "trans-date-due": "due", "value": "amount", "b_taxincluded": "tax included",
}  # fmt: skip
_DEFAULTS = {
    "commodity_scu": 100, "tax_inc": "USEGLOBAL", "b_paytype": 1, "i_taxable": 1, "i_disc_type": "PERCENT",
    "i_disc_how": "PRETAX", "color": "Not Set",
    "options/Accounts/Use Split Action Field for Number": "f", "options/Accounts/Use Trading Accounts": "f",
    "options/Business/Default Invoice Report": "5123a759ceb9483abf2182d01c140e8d/Printable Invoice",
    "trans-read-only": "Generated from an invoice. Try unposting the invoice.",
}  # fmt: skip
"""Besides zero, an empty text and the book's own currency."""
_OWNERS = {2: "customer", 3: "job", 4: "vendor", 5: "employee"}
_ADDRESS = ("addr_name", "addr_addr1", "addr_addr2", "addr_addr3", "addr_addr4")


def read(snapshot: Snapshot, file: str) -> Facts:
    with opened(snapshot, file) as book:
        return _Reader(book).facts()


def account_of(split: str) -> str:
    """A split's name, less the number that tells it from an earlier one to the same account."""
    return re.sub(r" \(\d+\)$", "", split)


class _Reader:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._currency = book.rows[book.settings["root_account_guid"]]["commodity_guid"]
        self._bill_of = {row["post_lot"]: row for row in book.tables["invoices"] if row["post_lot"]}
        self._names: dict[str, str] = {}

    def facts(self) -> Facts:
        book = self._book
        tables = {table: rows for table, rows in book.tables.items() if table not in {*_LEFT_OUT, "books"}}
        # A bill's lines and its posting are listed under it.
        bills = {guid for row in tables["invoices"] for guid in (row["guid"], row["post_txn"])} - {None}
        tables["transactions"] = [row for row in tables["transactions"] if row["guid"] not in bills]
        tables["entries"] = [row for row in tables["entries"] if not bills & {row["bill"], row["invoice"]}]
        things = {table: _named(sorted(rows, key=_seniority), self._name) for table, rows in tables.items()}
        self._names = {
            row["guid"]: name for rows in things.values() for name, row in rows.items() if "guid" in row
        }
        special = {
            "accounts": self._account,
            "invoices": self._bill,
            "transactions": self._transaction,
            "lots": self._lot,
        }
        return {"Book": self._columns(book.settings)} | {
            _HEADINGS.get(table, table.replace("_", " ").capitalize()): {
                name: special.get(table, self._columns)(row) for name, row in rows.items()
            }
            for table, rows in things.items()
        }

    def _name(self, row: Row) -> str:
        if "post_date" in row:
            return f"{row['num'] or day(row['post_date'])} {row['description'] or ''}".strip()
        names = (row.get(column) for column in ("name", "username", "mnemonic", "title", "id", "description"))
        return self._book.accounts.get(row.get("guid", "")) or next(filter(None, names), "unnamed")

    def _columns(self, row: Row, *told_elsewhere: str) -> Facts:
        facts: Facts = {"address": [row[line] for line in _ADDRESS if row.get(line)] or None}
        for column, value in row.items():
            if column == "active":
                facts["inactive"] = not value or None
            elif (
                value
                and value not in (_DEFAULTS.get(column), self._currency)
                and column not in (*told_elsewhere, *_ADDRESS, "name")
                and column.partition("/")[0] not in _LEFT_OUT
            ):
                label = _LABELS.get(column, column.removesuffix("_guid").replace("_", " "))
                facts[label] = self._names.get(value, day(value) if _is_timestamp(value) else value)
        return facts

    def _account(self, row: Row) -> Facts:
        return self._columns(row, "parent_guid")

    def _lot(self, row: Row) -> Facts:
        """Its splits name it, and tell its account."""
        return self._columns(row, "account_guid")

    def _bill(self, row: Row) -> Facts:
        """Customers' invoices and employees' vouchers are bills too."""
        book = self._book
        lines = [each for each in book.tables["entries"] if row["guid"] in (each["bill"], each["invoice"])]
        posting = book.rows.get(row["post_txn"])
        return self._columns(row, "id", "owner_type", "owner_guid", "post_txn") | {
            _OWNERS.get(row["owner_type"], "owner"): self._names.get(row["owner_guid"]),
            "lines": {
                name: self._columns(each, "description", "bill", "invoice")
                for name, each in _named(lines, self._name).items()
            },
            "posting": posting and self._transaction(posting),
        }

    def _transaction(self, row: Row) -> Facts:
        def name(split: Row) -> str:
            account, lot = self._names.get(split["account_guid"], "no account"), split["lot_guid"]
            if lot in self._bill_of and self._bill_of[lot]["post_txn"] != row["guid"]:
                return f"{account} for bill {self._names[self._bill_of[lot]['guid']]}"
            return account if lot is None or lot in self._bill_of else f"{account} in lot {self._names[lot]}"

        splits = _named(self._book.splits[row["guid"]], name)
        return self._columns(row) | {"splits": {name: self._split(each) for name, each in splits.items()}}

    def _split(self, row: Row) -> Facts:
        state = row["reconcile_state"]
        told = ("tx_guid", "account_guid", "lot_guid", "reconcile_state", "reconcile_date", "quantity")
        return self._columns(row, *told) | {
            "quantity": row["quantity"] if row["quantity"] != row["value"] else None,
            "reconciled": day(row["reconcile_date"]) if state == "y" else None,
            {"c": "cleared", "v": "void"}.get(state, "frozen"): state not in ("n", "y") or None,
        }


def _named(rows: Iterable[Row], name: Callable[[Row], str]) -> dict[str, Row]:
    """Of two with one name, the second has (2) after it."""
    named: dict[str, Row] = {}
    for row in rows:
        key, number = name(row), 1
        while key in named:
            key = f"{name(row)} ({(number := number + 1)})"
        named[key] = row
    return named


def _seniority(row: Row) -> list[str]:
    """So that a thing keeps its name when a namesake is added, or the file is written anew."""
    return [str(row.get("active") == 0), *(str(row.get(each)) for each in ("enter_date", "id", "guid"))]


def _is_timestamp(value: Any) -> bool:
    return isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", value) is not None
