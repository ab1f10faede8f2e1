"""Work that Calc's workflows share. A workflow words each stage, without what must be looked up."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.workbook import Book
from wgym_desktop.sdk import Oracle, OracleStep, Say, Work


class Column(NamedTuple):
    heading: str
    meaning: str
    """For the narration."""
    formula: str
    """As `Book.formula` takes it."""
    expected: Mapping[str, Any]
    """By key, worked out without the formula."""


def computed(
    book: Book,
    sheet: str,
    columns: Sequence[Column],
    *,
    mistake: tuple[str, str],
    within: float = 0.005,
    may_drop: bool = False,
) -> Work:
    """`mistake` is a piece of a formula, and what the slip types in its place."""

    def play(old: str = "", new: str = "") -> Oracle:
        steps: list[OracleStep] = []
        for heading, meaning, formula, _ in columns:
            steps += [
                Say(f"On {sheet}, select the cells under {heading}. Fill in {meaning}."),
                *gestures.fill(book[sheet].cells(heading), book.formula(sheet, formula.replace(old, new))),
            ]
        return steps

    expected = {column.heading: column.expected for column in columns}
    return Work(
        claims.filled(book, sheet, expected, within=within, may_drop=may_drop), play(), play(*mistake)
    )


def ranked(book: Book, sheet: str, heading: str, values: Mapping[str, float]) -> Work:
    """Highest first. No two of the values may be equal."""
    return Work(
        claims.ordered(book, sheet, sorted(values, key=lambda key: -values[key])),
        gestures.sort(book[sheet], heading, descending=True),
        gestures.sort(book[sheet], heading, descending=False),
    )
