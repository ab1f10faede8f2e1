"""Goals for a database. SQLite ignores the case of names, so a new table or column may have any."""

from collections.abc import Mapping
from typing import Any

from wgym_desktop.sdk import Claim, Facts, Free, New, like

PLAIN_INDEX = Free(
    ("Tables", "*", "Indexes", "*"),
    "An index that is not unique refuses nothing, and changes no result.",
    lambda now, *_: str(now).startswith("create index"),
    new=True,
)


def under(facts: Any, *path: str) -> Any:
    """What is at the path in any case, or else an empty table."""
    for name in path:
        facts = next((each for key, each in facts.items() if key.lower() == name.lower()), {})
    return facts


def rows_have(file: str, **tables: Mapping[Any, Any]) -> Claim:
    """Each table's rows are by their key."""
    return Claim(file, {"Tables": {table: {"Rows": rows} for table, rows in tables.items()}})


def new_rows(rows: Mapping[str, Facts]) -> dict[New, Any]:
    """Each with these cells, whatever its key. `rows` are by what a verdict calls them.

    Put them in `only`, so that a row which is like none of them is wrong.
    """
    return {New(what): {like(column): cell for column, cell in row.items()} for what, row in rows.items()}
