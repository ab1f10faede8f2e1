"""All that is read of a workbook, in one form for OpenDocument and Excel."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from wgym_desktop.checkers.keyed import distinct, label
from wgym_desktop.checkers.spreadsheet import Value
from wgym_desktop.checkers.tables import Place
from wgym_desktop.sdk import Facts

FORMULA = "="
"""Stands in for a formula's result while rows are told apart, since that changes with what it reads."""

_FAINT = 0.15
"""Text that differs from its background by less than this share of white's brightness cannot be read."""
SMALLEST_POINTS = 4
SMALLEST_CHART = 72
"""In points. A chart with a shorter side has no room for its labels."""
SIDES = ("top", "right", "bottom", "left")


@dataclass(frozen=True)
class Rule:
    """A conditional format, or a validation."""

    group: str
    test: str
    formulas: Sequence[str]
    row: int
    """The one for which its references are written."""
    columns: Collection[int]
    look: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Derived:
    """A chart, or a pivot table."""

    group: str
    name: str
    sources: Sequence[str]
    facts: Facts
    covered: Collection[Place] = ()
    other_ranges: Sequence[str] = ()
    """Such as those of its categories and of the names of its series."""


@dataclass
class SheetDetails:
    cells: dict[int, list[Value]] = field(default_factory=dict)
    formulas: dict[Place, str] = field(default_factory=dict)
    """With references as Excel writes them."""
    results: dict[Place, Value] = field(default_factory=dict)
    """Of the formulas, as far as they are stored."""
    looks: dict[Place, Facts] = field(default_factory=dict)
    comments: dict[Place, str] = field(default_factory=dict)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    filters: dict[int, list[str]] = field(default_factory=dict)
    """The conditions, by column."""
    rules: list[Rule] = field(default_factory=list)
    derived: list[Derived] = field(default_factory=list)
    settings: Facts = field(default_factory=dict)

    def value(self, place: Place) -> Value:
        row = self.cells.get(place[0], ())
        return self.results.get(place, row[place[1]] if place[1] < len(row) else None)

    def put_formula(self, place: Place, formula: str, result: Value) -> None:
        self.formulas[place], self.results[place] = formula, result
        self.put(place, FORMULA)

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
    front: str | None
    """The sheet that it opens on, if it says."""


def plotted(found: Sequence[tuple[tuple[Value, Value], float]]) -> Facts:
    """Each point by its category, by its series, or by both: by as much as tells it from the others."""
    telling = [at for at in (0, 1) if len({names[at] for names, _ in found}) > 1] or [0]
    labels = distinct(", ".join(label(names[at] or "unnamed") for at in telling) for names, _ in found)
    return dict(zip(labels, (value for _, value in found), strict=True))


def beneath(sizes: Mapping[int, float], start: float, length: float) -> list[int]:
    """The rows or columns whose middle a drawing covers."""
    edges = zip(sizes.items(), accumulate(sizes.values()), strict=True)
    return [at for (at, size), edge in edges if start < edge - size / 2 < start + length]


def number_format(
    *, percent: bool, currency: bool, scientific: bool, decimals: int | None, blank: bool
) -> str | None:
    """What both formats can say of it, and what lasts when another app saves it."""
    parts = ["percent"] * percent + ["currency"] * currency + ["scientific"] * scientific
    parts += [f"{decimals} decimals"] * (decimals is not None)
    return "shows nothing" if blank else ", ".join(parts) or None


def judged(look: Facts) -> Facts:
    """Without what is usual, and with what makes it `unreadable`, if anything does."""
    ink, paper = _brightness(look.get("colour")), _brightness(look.get("fill") or "#ffffff")
    faults = {
        "its format shows nothing": look.get("number") == "shows nothing",
        "it is tiny": (look.get("size") or SMALLEST_POINTS) < SMALLEST_POINTS,
        "it has the colour of its background": abs(ink - paper) < _FAINT,
    }
    unreadable = next((why for why, is_so in faults.items() if is_so), None)
    return {name: value for name, value in ({"unreadable": unreadable} | look).items() if value}


def _brightness(colour: str | None) -> float:
    """Not a number for a theme's colour, and for automatic text, which adapts to its background."""
    if not (colour and re.fullmatch("#[0-9a-f]{6}", colour)):
        return float("nan")
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255
