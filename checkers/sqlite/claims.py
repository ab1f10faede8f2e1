"""The changes that a query is about: definitions that it names, and cells and rows that it depends on."""

import contextlib
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from wgym_desktop.checkers.sqlite import Row, Value, database
from wgym_desktop.checkers.sqlite.definitions import quoted
from wgym_desktop.checkers.sqlite.reader import Contents, Table
from wgym_desktop.sdk import FactPath, Snapshot

_PATIENCE = 50_000
"""Thousands of SQLite's instructions to spend on a table. Changes that are not tried by then are claimed."""

Cells = dict[str, Value]


def claimed(query: str, goal: str, now: Snapshot, file: str, new: Contents, old: Contents) -> set[FactPath]:
    """`goal` is the text of the rows that are expected."""
    with database(now, file) as connection:
        read = _columns_read(connection, query)
        paths = set(_definitions(query, goal, read, new, old))
        connection.isolation_level = None
        connection.executescript("pragma query_only = off; pragma ignore_check_constraints = on; begin")
        for (name,) in connection.execute("select name from sqlite_master where type = 'trigger'").fetchall():
            connection.execute(f"drop trigger {quoted(name)}")
        for name in read.keys() & new.tables.keys() & old.tables.keys():
            table, before = new.tables[name], old.tables[name]
            columns = read[name] - {""}
            if not columns <= set(table.columns):  # A generated one may follow from any.
                columns = set(table.columns)
            found = _Trials(connection, query, table).depended_on(before, columns)
            paths |= {("Tables", name, "Rows", *each) for each in found}
            paths |= {("Tables", name, "Digests", each) for each in columns or table.columns}
    return paths


def _columns_read(connection: sqlite3.Connection, query: str) -> dict[str, set[str]]:
    read = defaultdict(set)

    def note(action: int, table: str | None, column: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ:
            read[str(table)].add(column or "")
        return sqlite3.SQLITE_OK

    connection.set_authorizer(note)
    with contextlib.suppress(sqlite3.OperationalError):  # What it reads is not there yet.
        connection.execute(f"explain {query}")
    connection.set_authorizer(None)
    spelt = {name.lower(): name for (name,) in connection.execute("select name from sqlite_master")}
    return {spelt.get(name.lower(), name): columns for name, columns in read.items()}


def _definitions(
    query: str, goal: str, read: Mapping[str, set[str]], new: Contents, old: Contents
) -> Iterator[FactPath]:
    def is_named(name: str) -> bool:
        return name in read or bool(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", f"{query} {goal}"))

    of_schema = bool(re.search(r"(?i)\b(sqlite_(master|schema|sequence)|pragma)", query))
    owners = {
        (group, name): (new.schema[group].get(name), old.schema[group].get(name))
        for group in ("Tables", "Views")
        for name in new.schema[group] | old.schema[group]
    }
    parts = [
        (*path, group, name)
        for path, pair in owners.items()
        for facts in filter(None, pair)
        for group in ("Indexes", "Triggers")
        for name in facts.get(group, ())
    ]
    yield from (path for path in parts if is_named(path[-1]))
    yield from ((name,) for name in ("user_version", "application_id") if name in query.lower())
    of_any = of_schema and not any(is_named(path[-1]) for path in (*owners, *parts))
    for path, (facts, before) in owners.items():
        is_behind = any(name.startswith(f"{path[-1]}_") and name not in new.schema["Tables"] for name in read)
        if not (is_named(path[-1]) or is_behind or of_any):
            continue
        if not (facts and before):
            yield path
            columns = (facts or before).get("Columns")
            for other, pair in owners.items():  # The same table, under its other name.
                if pair[not facts] is None and pair[bool(facts)].get("Columns") == columns:
                    yield other
            continue
        if of_schema:
            yield from (
                (*path, each) for each in ("definition", "Columns", "Constraints", "Indexes", "Triggers")
            )
        if path[-1] in new.tables and path[-1] in old.tables:
            table, earlier = new.tables[path[-1]], old.tables[path[-1]]
            names, was = (list(each.get("Columns", ())) for each in (facts, before))
            moved = set(names) ^ set(was)
            columns = {c for c in moved if of_schema or is_named(c) or c in read.get(table.name, ())}
            if renamed := {b for a, b in zip(names, was, strict=False) if a in columns and b in moved}:
                yield from ((*path, each) for each in ("Constraints", "Indexes", "Triggers"))
            for column in columns | renamed:
                yield from ((*path, each, column) for each in ("Columns", "Digests"))
                yield from ((*path, "Rows", row, column) for row in table.rows.keys() & earlier.rows.keys())


class _Trials:
    """Runs a query with one change undone, in a copy of the database."""

    def __init__(self, connection: sqlite3.Connection, query: str, table: Table) -> None:
        self._connection, self._query, self._table, self._spent = connection, query, table, 0

    def depended_on(self, before: Table, columns: set[str]) -> Iterator[FactPath]:
        """Each row that came or went, and each edited cell, that makes a difference to the result."""
        undone: dict[FactPath, tuple[Cells | None, Cells | None]] = {}
        for name in self._table.rows | before.rows:
            row, old = self._table.rows.get(name), before.rows.get(name)
            if row is None or old is None:
                undone[name,] = row, old
                continue
            for column in columns & old.keys():
                if row.get(column) != old[column]:
                    undone[name, column] = row, row | {column: old[column]}
        if not undone:
            return
        self._connection.set_progress_handler(self._spend, 1000)
        self._connection.execute("savepoint whole")
        try:
            # With each row alone in its table a trial is quick, and a change is not lost in a rounded mean.
            self._connection.execute(f"delete from {quoted(self._table.name)}")
            for path, (row, old) in list(undone.items()):
                if self._result(None, row) != self._result(None, old):
                    yield path
                    del undone[path]
            self._connection.execute("rollback to whole")
            # But whether a row is a duplicate, or above the mean, shows only among the others.
            result, idle = self._result(None, None) if undone else None, []
            for path, (row, old) in list(undone.items()):
                if self._result(row, old) != result:
                    yield path
                else:
                    idle.append(path)
                del undone[path]
            yield from self._jointly(idle, before)
        except sqlite3.Error:  # It cannot be told, and right work must not fail.
            yield from undone
        self._connection.set_progress_handler(None, 0)

    def _jointly(self, left: list[FactPath], before: Table) -> list[FactPath]:
        """Cells of one row that make a difference only together, as in `where a > 1 or b > 1`."""
        by_row: dict[str, list[str]] = defaultdict(list)
        found: list[FactPath] = []
        for name, *column in left:
            by_row[name] += column
        for name, columns in by_row.items():
            if len(columns) > 1:
                row = self._table.rows[name]
                if self._result(row, row) != self._result(
                    row, row | {c: before.rows[name][c] for c in columns}
                ):
                    found += [(name, column) for column in columns]
        return found

    def _spend(self) -> None:
        self._spent += 1

    def _result(self, without: Cells | None, added: Cells | None) -> object:
        if self._spent > _PATIENCE:
            raise sqlite3.OperationalError("too many trials")
        run, table = self._connection.execute, quoted(self._table.name)
        run("savepoint one")
        if without:
            where = " and ".join(f"{quoted(each)} is ?" for each in self._table.identity)
            run(f"delete from {table} where {where}", [without[each] for each in self._table.identity])
        if added:
            columns = [each for each in self._table.columns if each in added]
            names, marks = ", ".join(map(quoted, columns)), ", ".join("?" * len(columns))
            run(f"insert or replace into {table} ({names}) values ({marks})", [added[c] for c in columns])
        rows: Counter[Row] = Counter(run(self._query))
        run("rollback to one")
        run("release one")
        return rows
