"""All that is read of a workbook, in one form for OpenDocument and Excel."""

from collections import Counter
from dataclasses import dataclass, field

from wgym_desktop.checkers.spreadsheet import Value
from wgym_desktop.checkers.tables import Place
from wgym_desktop.model.facts import Facts

FORMULA = "="
"""Stands in for a formula's result, which changes whenever the cells that it reads do."""


@dataclass
class SheetDetails:
    cells: dict[int, list[Value]] = field(default_factory=dict)
    formulas: dict[Place, str] = field(default_factory=dict)
    """With references as Excel writes them."""
    looks: dict[Place, Facts] = field(default_factory=dict)
    comments: dict[Place, str] = field(default_factory=dict)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    filters: dict[int, list[str]] = field(default_factory=dict)
    """The conditions, by column."""
    settings: Facts = field(default_factory=dict)

    def put(self, place: Place, value: Value) -> None:
        row = self.cells.setdefault(place[0], [])
        row += [None] * (place[1] + 1 - len(row))
        row[place[1]] = value


@dataclass
class Details:
    sheets: dict[str, SheetDetails]
    names: dict[str, str]
    """Named ranges and formulas."""
    objects: Counter[str]


def number_format(*, percent: bool, currency: bool, decimals: int | None, blank: bool) -> str | None:
    """What both formats can say of it, and what lasts when another app saves it."""
    parts = (
        ["percent"] * percent + ["currency"] * currency + [f"{decimals} decimals"] * (decimals is not None)
    )
    return "shows nothing" if blank else ", ".join(parts) or None
