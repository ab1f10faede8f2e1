"""A database as facts, such as `Tables › item › Rows › 17 › price`. A row goes by its primary key."""

import hashlib
import sqlite3
from dataclasses import dataclass, field
from typing import Any

from wgym_desktop.checkers.keyed import distinct, followed, label, row_names
from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.sqlite import Row, Value, database
from wgym_desktop.checkers.sqlite.definitions import definition, normal, quoted
from wgym_desktop.sdk import Facts, Snapshot

MOST_ROWS = 20_000
"""A table with more has a digest of each column. Held against the start, it has the rows that differ."""

NOISE = {
    "pages, free space, the journal mode and the encoding": "They are how the same data is stored.",
    "sqlite_sequence, sqlite_stat and the tables behind a virtual one": "SQLite keeps them by itself.",
    "the order of rows and of columns, and rowids": "A query names its columns and its order.",
    "the values of views and of generated columns": "They follow from other facts.",
    "the quoting, spacing, case and comments of SQL, and the names of constraints": "DB Browser rewords SQL.",
}


@dataclass
class Table:
    name: str
    columns: list[str]
    key: list[str]
    """Empty if it has no primary key."""
    is_large: bool
    rows: dict[str, dict[str, Value]] = field(default_factory=dict)
    """Those that were read. With no key, each has its `_rowid_`."""
    digests: dict[str, str] = field(default_factory=dict)

    @property
    def identity(self) -> list[str]:
        return self.key or ["_rowid_"]


@dataclass
class Contents:
    schema: Facts
    tables: dict[str, Table]

    def facts(self) -> Facts:
        tables = dict(self.schema["Tables"])
        for name, table in self.tables.items():
            rows = {
                key: {each: _fact(row[each]) for each in table.columns if row.get(each) is not None}
                or {"empty": True}
                for key, row in table.rows.items()
            }
            tables[name] = tables[name] | {"Rows": rows, "Digests": table.digests}
        return self.schema | {"Tables": tables}


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "an SQLite database"), database(snapshot, file) as connection:
        contents = _outline(connection)
        for table in contents.tables.values():
            _read_whole(connection, table)
        return contents.facts()


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    new, old = compared(now, start, file)
    return new.facts(), old.facts()


def compared(now: Snapshot, start: Snapshot, file: str) -> tuple[Contents, Contents]:
    """Now and at the start."""
    with parsing(file, "an SQLite database"), database(now, file) as ours, database(start, file) as theirs:
        new, old = _outline(ours), _outline(theirs)
        ours.execute("attach ? as start", (theirs.execute("pragma database_list").fetchone()[2],))
        for name in new.tables | old.tables:
            table, before = new.tables.get(name), old.tables.get(name)
            if table and before and (table.is_large or before.is_large):
                table.is_large = before.is_large = True
                if _read_differences(ours, table, before):
                    continue
            if before:
                _read_whole(theirs, before)
            if table:
                _read_whole(ours, table, before)
        return new, old


def _outline(connection: sqlite3.Connection) -> Contents:
    """With no rows yet."""
    kinds = dict(connection.execute("select name, type from pragma_table_list where schema = 'main'"))
    schema: Facts = {"Tables": {}, "Views": {}}
    tables: dict[str, Table] = {}
    owners: dict[str, Facts] = {}
    listing = (
        "select type, name, tbl_name, sql from sqlite_master where sql not null order by type = 'trigger'"
    )
    for kind, name, owner, sql in sorted(connection.execute(listing), key=lambda each: each[1] not in kinds):
        if name.startswith("sqlite_") or kinds.get(name) == "shadow":
            continue
        if kind in ("index", "trigger"):
            group = "Indexes" if kind == "index" else "Triggers"
            owners.get(owner.lower(), schema).setdefault(group, {})[name] = normal(sql)
            continue
        is_plain = kinds[name] == "table"
        facts = definition(connection, name, sql) if is_plain else {"definition": normal(sql)}
        owners[name.lower()] = schema["Views" if kind == "view" else "Tables"][name] = facts
        if kind == "table" and (table := _table(connection, name, is_plain)):
            tables[name] = table
    for setting in ("user_version", "application_id"):
        schema[setting] = connection.execute(f"pragma {setting}").fetchone()[0] or None
    return Contents(schema, tables)


def _table(connection: sqlite3.Connection, name: str, is_plain: bool) -> Table | None:
    """None for a virtual one that needs an extension."""
    try:
        info = connection.execute("select name, pk from pragma_table_info(?)", (name,)).fetchall()
        more = connection.execute(f"select 1 from {quoted(name)} limit 1 offset {MOST_ROWS}").fetchone()
    except sqlite3.OperationalError:
        if is_plain:
            raise
        return None
    key = [column for column, place in sorted(info, key=lambda each: each[1]) if place]
    return Table(name, [column for column, _ in info], key, bool(more))


def _read_whole(connection: sqlite3.Connection, table: Table, before: Table | None = None) -> None:
    columns = list(dict.fromkeys([*table.columns, *table.identity]))
    order = ", ".join(map(quoted, table.identity))
    cursor = connection.execute(
        f"select {', '.join(map(quoted, columns))} from main.{quoted(table.name)} order by {order}"
    )
    if not table.is_large:
        _name_rows(table, columns, cursor.fetchall(), before)
        return
    digests = [hashlib.sha256() for _ in table.columns]
    while rows := cursor.fetchmany(1000):
        for digest, values in zip(digests, zip(*rows, strict=True), strict=False):
            digest.update(repr(values).encode())
    table.digests = {name: each.hexdigest()[:16] for name, each in zip(table.columns, digests, strict=True)}


def _read_differences(connection: sqlite3.Connection, table: Table, before: Table) -> bool:
    """In the columns that both have. False if there are too many."""
    if table.key != before.key:
        return False
    columns = list(dict.fromkeys([*(c for c in table.columns if c in before.columns), *table.identity]))
    same = [f"a.{quoted(each)} is b.{quoted(each)}" for each in table.identity]
    same += [f"+a.{quoted(each)} is +b.{quoted(each)} collate binary" for each in columns]
    found, name = [], quoted(table.name)
    for one, other in (("main", "start"), ("start", "main")):
        query = (
            f"select {', '.join(f'a.{quoted(each)}' for each in columns)} from {one}.{name} a"
            f" where not exists (select 1 from {other}.{name} b where {' and '.join(same)})"
        )
        found.append(connection.execute(f"{query} limit {MOST_ROWS + 1}").fetchall())
        if len(found[-1]) > MOST_ROWS:
            return False
    _name_rows(before, columns, found[1], None)
    _name_rows(table, columns, found[0], before)
    return True


def _name_rows(table: Table, columns: list[str], found: list[Row], before: Table | None) -> None:
    def cells(rows: list[dict[str, Value]]) -> dict[int, list[Any]]:
        return {
            at: [_fact(row.get(each)) for each in (before or table).columns] for at, row in enumerate(rows)
        }

    rows = [dict(zip(columns, row, strict=True)) for row in found]
    if table.key and (before is None or before.key == table.key):
        names = distinct(", ".join(label(_fact(row[each])) for each in table.key) for row in rows)
    elif before:
        old = cells(list(before.rows.values()))
        names = list(followed(old, dict(enumerate(before.rows)), cells(rows)).values())
    else:
        names = list(row_names(cells(rows)).values())
    table.rows = dict(zip(names, rows, strict=True))


def _fact(value: Value) -> Any:
    if isinstance(value, bytes):
        return f"{len(value):,} bytes, with the SHA-256 {hashlib.sha256(value).hexdigest()[:16]}"
    return value
