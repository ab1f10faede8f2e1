"""A sheet or a delimited file as facts: cells by the name of their row and the heading of their column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from wgym_desktop.checkers.comparing import shown
from wgym_desktop.checkers.keyed import distinct, followed, label, row_names
from wgym_desktop.checkers.spreadsheet import Sheet, Value, folded
from wgym_desktop.checkers.tables import Place, address, column_name, heading_row
from wgym_desktop.sdk import FactPath, Facts, Free


@dataclass(frozen=True)
class Layout:
    cells: Mapping[int, Sequence[Value]]
    top: int
    """The number of the row of headings."""
    columns: dict[int, str]
    rows: dict[int, str]
    """Those below the headings, by number."""

    @classmethod
    def of(cls, cells: Mapping[int, Sequence[Value]], before: "Layout | None" = None) -> "Layout":
        """Rows and columns that it had `before` keep their names."""
        top, _ = heading_row(Sheet(cells))
        if before and before.top:
            headings = [str(each) for each in before.cells[before.top] if each is not None]
            again, _ = heading_row(Sheet(cells), headings)
            is_there = set(cells.get(again, ())) & set(before.cells[before.top]) - {None}
            top = again if is_there else before.top if before.top in cells else top
        columns = _columns(cells, top, before)
        body = {number: row for number, row in cells.items() if number > top}
        if before is None:
            return cls(cells, top, columns, row_names({at: list(map(fact, row)) for at, row in body.items()}))
        order = list(dict.fromkeys([*before.columns.values(), *columns.values()]))
        old = _by_name({number: before.cells[number] for number in before.rows}, before.columns, order)
        return cls(cells, top, columns, followed(old, before.rows, _by_name(body, columns, order)))

    def column(self, column: int) -> str:
        return self.columns.get(column) or f"column {column_name(column)}"

    def path(self, place: Place) -> FactPath:
        number, column = place
        if number == self.top:
            return "Columns", self.column(column), "heading"
        if number in self.rows:
            return "Rows", self.rows[number], self.column(column)
        return "Cells", address(place)

    def with_results(self, results: Mapping[Place, Value], before: "Layout | None") -> "Layout":
        """With the rows that are new since `before` named by what their formulas show."""
        lasting = set(before.rows.values()) if before else set()
        new = {
            number: [fact(results.get((number, at), each)) for at, each in enumerate(self.cells[number])]
            for number, name in self.rows.items()
            if name not in lasting
        }
        return replace(self, rows=self.rows | row_names(new, lasting))

    def facts(self) -> Facts:
        facts: Facts = {}
        for number, row in self.cells.items():
            for column, value in enumerate(row):
                if value is not None:
                    put(facts, self.path((number, column)), fact(value))
        orders = {"order of columns": self.columns, "order of rows": self.rows}
        return facts | {name: list(each.values()) for name, each in orders.items() if each}


def free_headings(*table: str) -> Free:
    """So that a claim on the cells of a new column implies its heading."""

    def has_cells(path: FactPath, now: Facts, before: Facts) -> bool:
        rows = get(now, (*path[:-3], "Rows")) or {}
        return get(before, path) is None and any(path[-2] in row for row in rows.values())

    return Free((*table, "Columns", "*", "heading"), "The cells of a new column are judged.", where=has_cells)


def rows_by_key(table: Facts, heading: str) -> dict[str, list[str]]:
    """The names of a table's rows, by what they have under the heading, folded."""
    names: dict[str, list[str]] = {}
    for name in table.get("order of rows", ()):
        if (key := get(table, ("Rows", name, heading))) is not None:
            names.setdefault(folded(key), []).append(name)
    return names


def get(facts: Any, path: FactPath) -> Any:
    for name in path:
        facts = facts.get(name) if isinstance(facts, dict) else None
    return facts


def put(facts: Facts, path: FactPath, value: Any) -> None:
    for name in path[:-1]:
        facts = facts.setdefault(name, {})
    facts[path[-1]] = value


def fact(value: Value) -> Any:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return shown(value) if isinstance(value, datetime) else value


def _columns(cells: Mapping[int, Sequence[Value]], top: int, before: Layout | None) -> dict[int, str]:
    used = {
        at
        for number, row in cells.items()
        if number >= top
        for at, each in enumerate(row)
        if each is not None
    }
    headings = dict(enumerate(cells.get(top, ())))
    names = (
        f"column {column_name(at)}" if headings.get(at) is None else label(fact(headings[at]))
        for at in sorted(used)
    )
    columns = dict(zip(sorted(used), distinct(names), strict=True))
    earlier = before.columns if before else {}
    for at, old in earlier.items():
        if at in columns and old not in columns.values() and columns[at] not in earlier.values():
            columns[at] = old  # Its heading was edited.
    return columns


def _by_name(
    rows: Mapping[int, Sequence[Value]], columns: Mapping[int, str], order: Sequence[str]
) -> dict[int, list[Any]]:
    places = {name: at for at, name in columns.items()}
    wanted = [places.get(name, 2**20) for name in order]
    return {
        number: [fact(row[at]) if at < len(row) else None for at in wanted] for number, row in rows.items()
    }
