"""A task's database as it starts."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path


def write_database(path: Path, schema: str, rows: Mapping[str, Iterable[Sequence[object]]]) -> None:
    """`rows` are by table. The same rows give the same bytes."""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(f"BEGIN; {schema}")
        for table, records in rows.items():
            for record in records:
                connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(record))})", record)
