"""Proposals for an SQLite database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wgym_desktop.authoring.proposals.proposal import (
    MOST_ROWS,
    Proposal,
    counted,
    label,
    lasting_additions,
    lasting_edits,
    proposal,
    sampled,
    unstable,
    written,
)
from wgym_desktop.checkers import sqlite
from wgym_desktop.checkers.comparing import shown
from wgym_desktop.model.snapshot import Snapshot

Row = dict[str, sqlite.Value]


@dataclass(frozen=True)
class _Table:
    columns: list[str]
    """Without ids that the app makes up, times of edits, and blobs."""
    rows: list[Row]
    serial: str | None
    """A column that SQLite numbers by itself."""


def _schema(snapshot: Snapshot, file: str) -> dict[str, str]:
    if not (snapshot.folder / file).is_file():
        return {}
    listing = "select name, type from sqlite_master where name not like 'sqlite_%'"
    return {str(name): str(kind) for name, kind in sqlite.read_rows(snapshot, file, listing)}


def _table(snapshot: Snapshot, file: str, name: str) -> _Table:
    if name not in _schema(snapshot, file):
        return _Table([], [], None)
    with sqlite.database(snapshot, file) as connection:
        info = sqlite.select(connection, "select name, upper(type), pk from pragma_table_info(?)", name)
        names = [str(each[0]) for each in info]
        found = sqlite.select(connection, f"select {', '.join(map(_name, names))} from {_name(name)}")
    rows = [dict(zip(names, row, strict=True)) for row in found]
    keys = [(str(column), kind) for column, kind, primary in info if primary]
    columns = [
        column
        for column in names
        if not unstable(column, *(row[column] for row in rows[-20:]))
        and not any(isinstance(row[column], bytes) for row in rows)
    ]
    return _Table(columns, rows, keys[0][0] if len(keys) == 1 and keys[0][1] == "INTEGER" else None)


def _key(old: _Table, new: _Table) -> str | None:
    """A column that tells the rows apart, and whose values last. A name says more than a number."""

    def values(table: _Table, column: str) -> set[sqlite.Value]:
        return {row[column] for row in table.rows} - {None}

    unique = [
        column
        for column in new.columns
        if (column in old.columns or not old.rows)
        and all(len(values(table, column)) == len(table.rows) for table in (old, new))
    ]
    return max(
        unique,
        key=lambda column: (
            len(values(old, column) & values(new, column)),
            all(isinstance(row[column], str) for row in new.rows),
        ),
        default=None,
    )


def changes(file: str, before: Snapshot, after: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    old, new = _schema(before, file), _schema(after, file)
    for name, kind in (old | new).items():
        listed = f"select type from sqlite_master where name = {_literal(name)}"
        if name not in new:
            yield proposal("sqlite", file, f"there is no {kind} {name}", query=listed, rows=[])
        elif kind == "index" and name not in old:
            query = f"select name from pragma_index_info({_literal(name)}) order by seqno"
            rows = written(sqlite.read_rows(after, file, query))
            yield proposal("sqlite", file, f"there is an index {name}", query=query, rows=rows)
        elif kind == "trigger" and name not in old:
            yield proposal("sqlite", file, f"there is a trigger {name}", query=listed, rows=[[kind]])
        elif kind == "table" or (kind == "view" and name not in old):
            yield from _table_changes(
                file, name, *(_table(each, file, name) for each in (before, after, final))
            )


def _table_changes(file: str, name: str, old: _Table, new: _Table, last: _Table) -> Iterator[Proposal]:
    def rows_of(summary: str, columns: Sequence[str], rows: list[Row], where: str = "") -> Proposal:
        blank = {column for column in columns for row in rows if row[column] is None}
        selected = ", ".join(f"coalesce({_name(c)}, '')" if c in blank else _name(c) for c in columns)
        values = written([[row[column] for column in columns] for row in rows])
        return proposal(
            "sqlite", file, summary, query=f"select {selected} from {_name(name)}{where}", rows=values
        )

    if (old.columns, old.rows) == (new.columns, new.rows) or not new.columns:
        return
    key = _key(old, new)
    made = [column for column in new.columns if column != new.serial or column == key] or new.columns
    if not old.rows and len(new.rows) <= MOST_ROWS and new == last:
        yield rows_of(f"{name} has {counted(len(new.rows), 'row')}, of {', '.join(made)}", made, new.rows)
        return
    if key is None:
        earlier = {tuple(row.get(column) for column in made) for row in old.rows}
        fresh = [row for row in new.rows if tuple(row[column] for column in made) not in earlier]
        for row in sampled(fresh, 3):
            where = " where " + " and ".join(f"{_name(c)} is {_literal(row[c])}" for c in made)
            alike = [each for each in new.rows if all(each[column] == row[column] for column in made)]
            yield rows_of(f"{name} has the row {shown([row[c] for c in made])}", made, alike, where)
        partial = len(fresh) > 3 or len(new.rows) != len(old.rows) + len(fresh)
    else:
        was, now, end = ({row.get(key): row for row in table.rows} for table in (old, new, last))
        gone = [each for each in was if each not in now and each not in end]
        added, made = lasting_additions(was, now, end, made)
        edited, columns = lasting_edits(was, now, end, new.columns)
        edited = sampled(edited)
        if len(edited) == len(columns) == 1:
            summary = f"{columns[0]} of {label(edited[0])} is {shown(now[edited[0]][columns[0]])}"
            yield rows_of(summary, columns, [now[edited[0]]], _where(key, edited))
        elif edited:
            summary = f"{', '.join(columns)} of {_labels(edited)} in {name} are as recorded"
            yield rows_of(summary, [key, *columns], [now[each] for each in edited], _where(key, edited))
        if some := sampled(added):
            yield rows_of(
                f"{name} has {_labels(some)}", made, [now[each] for each in some], _where(key, some)
            )
        if some := sampled(gone):
            yield rows_of(f"{name} no longer has {_labels(some)}", [key], [], _where(key, some))
        partial = max(len(added), len(gone)) > MOST_ROWS
    if partial:
        query, count = f"select count(*) from {_name(name)}", len(new.rows)
        yield proposal("sqlite", file, f"{name} has {counted(count, 'row')}", query=query, rows=[[count]])


def _labels(keys: Sequence[sqlite.Value]) -> str:
    return ", ".join(map(label, keys[:3])) + f" and {len(keys) - 3} more" * (len(keys) > 3)


def _where(key: str, values: Sequence[sqlite.Value]) -> str:
    if len(values) == 1:
        return f" where {_name(key)} = {_literal(values[0])}"
    return f" where {_name(key)} in ({', '.join(map(_literal, values))})"


def _name(name: str) -> str:
    """Backticks, as SQLite takes a quoted name that it does not know for a text."""
    if re.fullmatch(r"[A-Za-z_]\w*", name) and not sqlite.syntax_error(
        f"select t.{name} as {name} from {name}"
    ):
        return name
    return "`" + name.replace("`", "``") + "`"


def _literal(value: sqlite.Value) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "null" if value is None else repr(value)
