"""Stages and guards that any database's workflow can include. The table's key must be `id`."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from wgym_desktop.apps_setup.calc.stages import Work
from wgym_desktop.apps_setup.sqlitebrowser import gestures
from wgym_desktop.checkers.sqlite_schema import (
    Column,
    Lookup,
    cells_kept,
    column_renamed,
    moved_to_lookup,
    structure_kept,
    table_created,
    uniqueness_enforced,
)
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Check, Guard, Stage


def rename_column(name: str, file: str, table: str, old: str, new: str) -> Stage:
    def oracle(typed: str) -> Oracle:
        return [
            Say(f"Write the changes so far, as Modify Table requires, then rename {old} to {new}."),
            *gestures.rename_column(table, old, typed),
        ]

    return Stage(
        name,
        f"Rename the column {table}.{old} to {new}, keeping its values.",
        column_renamed(file, table, old, new),
        oracle(new),
        slip=oracle(f"{new}s"),
    )


def create_lookup_table(name: str, file: str, lookup: Lookup) -> Stage:
    key, label = Column("id", "INTEGER", primary_key=True), Column("name", "TEXT")

    def oracle(second: Column) -> Oracle:
        return [
            Say(f"Create the table {lookup.parent}: an integer key, and a name for each {lookup.column}."),
            *gestures.create_table(lookup.parent, [key, second]),
        ]

    return Stage(
        name,
        f"Create a table {lookup.parent} with the columns id (INTEGER, the primary key) and name (TEXT).",
        table_created(file, lookup.parent, [key, label]),
        oracle(label),
        slip=oracle(replace(label, affinity="NUMERIC")),
    )


def move_to_lookup(name: str, file: str, lookup: Lookup, *, needs: Sequence[str]) -> Stage:
    """`needs` includes the stage that creates the lookup table."""
    table, column, parent, link = lookup.table, lookup.column, lookup.parent, lookup.link

    def oracle(quantifier: str) -> Oracle:
        return [
            Say(f"Every row changes, so use SQL: fill {parent}, link to it, and drop the text column."),
            *gestures.execute_sql(
                f"INSERT INTO {parent} (name) SELECT {quantifier} {column} FROM {table} ORDER BY {column}",
                f"ALTER TABLE {table} ADD COLUMN {link} INTEGER REFERENCES {parent} (id)",
                f"UPDATE {table} SET {link} = (SELECT id FROM {parent} WHERE name = {table}.{column})",
                f"ALTER TABLE {table} DROP COLUMN {column}",
            ),
        ]

    return Stage(
        name,
        f"Put each {column} in {parent} once, and replace {table}.{column} with the foreign key {link}.",
        moved_to_lookup(file, lookup),
        oracle("DISTINCT"),
        slip=oracle("ALL"),
        needs=needs,
    )


def add_unique_index(
    name: str, file: str, table: str, column: str, *, slip_column: str, needs: Sequence[str] = ()
) -> Stage:
    """The slip indexes `slip_column`, so its values must be distinct too."""

    def oracle(indexed: str) -> Oracle:
        return [
            Say(f"Add a unique index, so that no {column} can be entered twice."),
            *gestures.create_unique_index(f"{table}_{column}", table, indexed),
        ]

    return Stage(
        name,
        f"Add a unique index on {table}.{column}.",
        uniqueness_enforced(file, table, column),
        oracle(column),
        slip=oracle(slip_column),
        needs=needs,
    )


def by_sql(check: Check, narration: str, statements: Sequence[str], *, mistake: tuple[str, str]) -> Work:
    """It writes the changes. `mistake` is a piece of the SQL, and what the slip types in its place."""

    def play(typed: Sequence[str]) -> Oracle:
        return [Say(narration), *gestures.execute_sql(*typed), *gestures.write_changes()]

    return Work(check, play(statements), play([each.replace(*mistake) for each in statements]))


def database_kept(file: str, *tables: str, adding: Collection[str] = ()) -> list[Guard]:
    """Guards on the rows of `tables`, and on the structure but for the tables that it is `adding`."""
    return [
        *(Guard(table, f"The table {table} is as it was", cells_kept(file, table)) for table in tables),
        Guard(
            "structure",
            "No other table, column or key is added or changed",
            structure_kept(file, changing=adding),
        ),
    ]
