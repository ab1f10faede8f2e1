"""Suppliers' invoices as a PDF, one to a page."""

from collections.abc import Sequence
from pathlib import Path

from wgym_desktop.apps_setup.gnucash.paper import GREY, INK, LEFT, RIGHT, WHITE, Colour, Paper, tint
from wgym_desktop.apps_setup.gnucash.records import Invoice, money

_LETTERHEADS = (((23, 78, 134), "Helvetica"), ((22, 106, 84), "Times"), ((150, 58, 38), "Helvetica"))
_COLUMNS = (360, 450, RIGHT - 10)
"""The right edges of quantity, unit price and amount, in points."""


def write_invoices(path: Path, invoices: Sequence[Invoice], customer: Sequence[str]) -> None:
    """`customer` is a name, then the lines of an address."""
    paper = Paper("Supplier invoices")
    for number, invoice in enumerate(invoices):
        page = _Page(paper, invoice, *_LETTERHEADS[number % len(_LETTERHEADS)])
        page.letterhead()
        page.parties(customer)
        page.remittance(top=page.table(top=330) + 60)
    paper.save(path)


class _Page:
    def __init__(self, paper: Paper, invoice: Invoice, colour: Colour, face: str) -> None:
        self._invoice, self._colour, self._tint, self._face = invoice, colour, tint(colour), face
        self._text, self._box, self._rule = paper.text, paper.box, paper.rule
        paper.add_page()

    def letterhead(self) -> None:
        supplier = self._invoice.supplier
        self._box(0, 0, 612, 14, self._colour)
        self._box(LEFT, 62, 52, 52, self._colour)
        self._text(LEFT + 26, 98, supplier.name[0], 30, WHITE, bold=True, face=self._face, align=0.5)
        self._text(120, 80, supplier.name, 21, self._colour, bold=True, face=self._face)
        for row, text in enumerate((supplier.street, supplier.town, supplier.email)):
            self._text(120, 100 + 16 * row, text, 12)
        self._text(RIGHT, 82, "INVOICE", 24, GREY, face=self._face, align=1)

    def parties(self, customer: Sequence[str]) -> None:
        invoice = self._invoice
        self._text(LEFT, 200, "BILL TO", 9, GREY, bold=True)
        for row, text in enumerate(customer):
            self._text(LEFT, 220 + 17 * row, text, 12, bold=row == 0)
        self._box(330, 180, RIGHT - 330, 112, self._tint)
        facts = {
            "Invoice number": invoice.number,
            "Invoice date": str(invoice.issued),
            "Terms": f"Net {(invoice.due - invoice.issued).days}",
            "Due date": str(invoice.due),
        }
        for row, (label, value) in enumerate(facts.items()):
            self._text(342, 204 + 24 * row, label, 11, GREY)
            self._text(RIGHT - 12, 204 + 24 * row, value, 13, bold=True, align=1)

    def table(self, top: int) -> int:
        """Returns where it ends."""
        self._box(LEFT, top, RIGHT - LEFT, 28, self._colour)
        self._row(top + 18, ("Description", "Quantity", "Unit price", "Amount"), 11, WHITE, bold=True)
        y = top + 28
        for line in self._invoice.lines:
            self._row(
                y + 22, (line.description, str(line.quantity), money(line.price), money(line.amount)), 13
            )
            y += 34
            self._rule(y)
        self._box(330, y + 18, RIGHT - 330, 36, self._tint)
        self._text(342, y + 41, "Total due (USD)", 12, bold=True)
        self._text(
            _COLUMNS[-1], y + 42, f"${money(self._invoice.total)}", 16, self._colour, bold=True, align=1
        )
        return y + 54

    def remittance(self, top: int) -> None:
        invoice = self._invoice
        self._text(LEFT, top, "PAYMENT", 9, GREY, bold=True)
        self._text(LEFT, top + 19, f"Please pay {invoice.supplier.name} by check or bank transfer,", 11)
        self._text(LEFT, top + 35, f"quoting invoice {invoice.number}. No sales tax applies.", 11)
        self._rule(730)
        self._text(306, 750, "Thank you for your business", 10, GREY, align=0.5)

    def _row(
        self, y: int, cells: Sequence[str], size: int, colour: Colour = INK, *, bold: bool = False
    ) -> None:
        self._text(LEFT + 10, y, cells[0], size, colour, bold=bold)
        for right, cell in zip(_COLUMNS, cells[1:], strict=True):
            self._text(right, y, cell, size, colour, bold=bold, align=1)
