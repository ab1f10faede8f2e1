"""The first page of a bank statement, as a PDF."""

from collections.abc import Sequence
from pathlib import Path

from wgym_desktop.apps_setup.gnucash.paper import GREY, INK, LEFT, RIGHT, WHITE, Colour, Paper, tint
from wgym_desktop.apps_setup.gnucash.records import money

from .scenario import CLOSES, OPENS, Statement

_NAVY = (20, 54, 102)
_COLUMNS = ((LEFT + 8, 0), (130, 0), (400, 1), (475, 1), (RIGHT - 8, 1))
"""Where each is anchored, and whether by its right edge."""
_TABLE_TOP, _ROW = 212, 23


def write_statement(path: Path, statement: Statement, customer: Sequence[str]) -> None:
    """`customer` is a name, then the lines of an address."""
    paper = Paper("Bank statement")
    paper.add_page()
    paper.box(0, 0, 612, 72, _NAVY)
    paper.text(LEFT, 45, "Alder Bay Mutual Bank", 22, WHITE, bold=True, face="Times")
    paper.text(RIGHT, 36, "Business checking statement", 12, WHITE, align=1)
    paper.text(RIGHT, 53, f"Page 1 of {statement.pages}", 12, WHITE, align=1)
    for row, text in enumerate(customer):
        paper.text(LEFT, 116 + 17 * row, text, 12, bold=row == 0)
    paper.box(330, 92, RIGHT - 330, 102, tint(_NAVY))
    facts = {
        "Period from": str(OPENS),
        "Statement date": str(CLOSES),
        "Opening balance": money(statement.opening),
        "Closing balance": money(statement.closing),
    }
    for row, (label, value) in enumerate(facts.items()):
        paper.text(342, 114 + 22 * row, label, 11, GREY)
        paper.text(RIGHT - 12, 114 + 22 * row, value, 13, bold=True, align=1)
    ending = "End of statement" if statement.pages == 1 else "Continued on page 2"
    paper.text(RIGHT - 8, _table(paper, statement) + 20, ending, 11, GREY, align=1)
    paper.save(path)


def _table(paper: Paper, statement: Statement) -> int:
    """Returns where it ends."""

    def row(top: int, cells: Sequence[str], colour: Colour = INK) -> None:
        for (x, align), cell in zip(_COLUMNS, cells, strict=True):
            paper.text(x, top + 16, cell, 11, colour, align=align)
        paper.rule(top + _ROW)

    paper.box(LEFT, _TABLE_TOP, RIGHT - LEFT, _ROW, _NAVY)
    row(_TABLE_TOP, ("Date", "Description", "Withdrawals", "Deposits", "Balance"), WHITE)
    top, balance = _TABLE_TOP + _ROW, statement.opening
    for line in statement.lines:
        balance += line.amount
        sides = ("", money(line.amount)) if line.amount > 0 else (money(-line.amount), "")
        row(top, (str(line.day), line.text, *sides, money(balance)))
        top += _ROW
    return top
