"""The tables of a book, with each fraction as one number and each slot as one more column."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from wgym_desktop.checkers.sqlite import Absent, database, select
from wgym_desktop.sdk import Conclusive, Snapshot, wrong

Row = dict[str, Any]

_SLOT_COLUMNS = {1: "int64_val", 2: "double_val", 3: "numeric_val", 4: "string_val", 5: "guid_val",
                 6: "timespec_val", 10: "gdate_val"}  # fmt: skip
_IS_BLANK: dict[str, Callable[[Row, "Book"], bool]] = {
    "vendors": lambda row, book: not row["name"],
    "invoices": lambda row, book: not (row["id"] or row["post_txn"]),
    "entries": lambda row, book: (
        not (row["description"] or (row["quantity"] and (row["b_price"] or row["i_price"])))
    ),
    "transactions": lambda row, book: (
        not (row["description"] or any(each["value"] for each in book.splits[row["guid"]]))
    ),
}
"""What an open dialog or an unfinished row leaves in the file."""


@contextmanager
def opened(snapshot: Snapshot, file: str) -> Iterator["Book"]:
    """Whatever cannot be understood within the block makes the check `wrong`."""
    with database(snapshot, file) as connection:
        try:
            tables = {}
            for (table,) in select(connection, "select name from sqlite_master where type = 'table'"):
                columns = [
                    str(name)
                    for (name,) in select(connection, "select name from pragma_table_info(?)", table)
                ]
                rows = select(connection, 'select * from "{}"'.format(str(table).replace('"', '""')))
                tables[str(table)] = [_plain(dict(zip(columns, row, strict=True))) for row in rows]
            yield Book(tables)
        except KeyError as error:
            raise Conclusive(
                wrong(file, expected="a GnuCash book", found=f"a database without {error}")
            ) from None
        except (Absent, ArithmeticError, TypeError, ValueError, RecursionError) as error:
            raise Conclusive(wrong(file, expected="a GnuCash book", found=error)) from None


class Book:
    def __init__(self, tables: dict[str, list[Row]]) -> None:
        self.tables = tables
        self.rows: dict[str, Row] = {
            row["guid"]: row for rows in tables.values() for row in rows if "guid" in row
        }
        [self.settings] = tables["books"]
        self._slots = _grouped(tables.pop("slots"), "obj_guid")
        for guid, row in self.rows.items():
            row.update(self._slots_of(guid))
        self.splits: dict[str, list[Row]] = _grouped(
            sorted(tables.pop("splits"), key=lambda row: (-row["value"], row["guid"])), "tx_guid"
        )
        for table, is_blank in _IS_BLANK.items():
            tables[table] = [row for row in tables[table] if not is_blank(row, self)]
        in_use = {split["lot_guid"] for splits in self.splits.values() for split in splits}
        tables["lots"] = [row for row in tables["lots"] if row["guid"] in in_use]
        order = ("date", "date_entered", "description", "guid")
        tables["entries"].sort(key=lambda row: [row[column] or "" for column in order])
        self.accounts = dict(self._accounts_under(self.settings["root_account_guid"], ""))
        """Full names, as in Expenses:Rent, by guid."""

    def _slots_of(self, guid: str) -> Iterator[tuple[str, Any]]:
        """A frame is a folder of slots, whose names are whole paths."""
        for slot in self._slots.pop(guid, []):
            if slot["slot_type"] in _SLOT_COLUMNS:
                yield slot["name"], slot[_SLOT_COLUMNS[slot["slot_type"]]]
            else:
                yield from self._slots_of(slot["guid_val"])

    def _accounts_under(self, parent: str, prefix: str) -> Iterator[tuple[str, str]]:
        for row in self.tables["accounts"]:
            if row["parent_guid"] == parent:
                yield row["guid"], prefix + row["name"]
                yield from self._accounts_under(row["guid"], f"{prefix}{row['name']}:")


def day(timestamp: str | None) -> str | None:
    """Timestamps are in UTC, as the desktop is."""
    return timestamp[:10] if timestamp else None


def _plain(row: Row) -> Row:
    if "guid" not in row:
        row.pop("id", None)  # Only its place in the table.
    for column in [name.removesuffix("_denom") for name in row if name.endswith("_denom")]:
        row[column] = Decimal(row.pop(f"{column}_num") or 0) / Decimal(row.pop(f"{column}_denom") or 1)
    return row


def _grouped(rows: list[Row], column: str) -> defaultdict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups
