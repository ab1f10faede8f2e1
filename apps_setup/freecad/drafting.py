"""Engineering documents as a PDF: notes, tables and dimensioned views. Positions are points."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import atan2, cos, sin
from pathlib import Path

from wgym_desktop.sdk import Company

Point = tuple[float, float]

_LEFT, _RIGHT = 40, 572
_INK, _TINT = "#1e2228", "#e9ecf0"


class Sheets:
    """Text flows down from `top`. Keep it above 660, which is what the viewer shows without scrolling."""

    def __init__(self, company: Company) -> None:
        from fpdf import FPDF  # Slow to import, and listing tasks must not pay for it.

        self.top = 0.0
        self._company = company
        self._pdf = FPDF(unit="pt", format="letter")
        self._pdf.set_creation_date(datetime(2025, 1, 1, tzinfo=UTC))

    def save(self, path: Path) -> None:
        self._pdf.output(str(path))

    def page(self, title: str) -> None:
        self._pdf.add_page()
        self._band(22, 36, self._company.dark)
        self.text((_LEFT + 10, 45), title, size=14, bold=True, colour="#ffffff")
        self.text((_RIGHT - 10, 45), self._company.name, align=1, colour="#ffffff")
        self.top = 62

    def notes(self, heading: str, lines: Sequence[str]) -> None:
        self._heading(heading)
        for line in lines:
            self.top += 17
            self.text((_LEFT, self.top - 4), line)

    def table(self, heading: str, columns: Sequence[str], rows: Sequence[Sequence[str | float]]) -> None:
        self._heading(heading)
        self._band(self.top, 21, _TINT)
        for row in (columns, *rows):
            self.top += 21
            for number, cell in enumerate(row):
                x = _LEFT + 6 + number * (_RIGHT - _LEFT) / len(columns)
                self.text((x, self.top - 6), cell, bold=row is columns)
            self.line((_LEFT, self.top), (_RIGHT, self.top), width=0.25)

    def text(
        self,
        at: Point,
        content: str | float,
        *,
        size: int = 11,
        bold: bool = False,
        align: float = 0,
        colour: str = _INK,
    ) -> None:
        """`align` is the share of the text that lies to the left of the point."""
        text = content if isinstance(content, str) else f"{content:g}"
        self._pdf.set_font("Helvetica", "B" if bold else "", size)
        self._pdf.set_text_color(colour)
        self._pdf.text(at[0] - align * self._pdf.get_string_width(text), at[1], text)

    def line(self, start: Point, end: Point, *, width: float = 0.5, dash: float = 0) -> None:
        with self._pdf.local_context(line_width=width, dash_pattern={"dash": dash, "gap": 3 * bool(dash)}):
            self._pdf.line(*start, *end)

    def outline(self, corner: Point, opposite: Point, *, rounded: bool = False) -> None:
        """A rounded one is a slot, or a circle if it is square."""
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
        with self._pdf.local_context(line_width=1.3):
            if not rounded:
                self._pdf.rect(left, top, right - left, bottom - top)
                return
            width = right - left
            self._pdf.arc(left, top, width, 180, 360)
            self._pdf.arc(left, bottom - width, width, 0, 180)
            for x in (left, right):
                self._pdf.line(x, top + width / 2, x, bottom - width / 2)

    def arrow(self, tail: Point, tip: Point) -> None:
        self.line(tail, tip)
        angle = atan2(tail[1] - tip[1], tail[0] - tip[0])
        for barb in (angle - 0.3, angle + 0.3):
            self.line(tip, (tip[0] + 6 * cos(barb), tip[1] + 6 * sin(barb)))

    def dimension(
        self, start: Point, end: Point, label: str | float, *, x: float | None = None, y: float | None = None
    ) -> None:
        """Drawn upright at `x`, or level at `y`, with extension lines from the two points."""
        one, other = ((point[0] if x is None else x, point[1] if y is None else y) for point in (start, end))
        for point, foot, opposite in ((start, one, other), (end, other, one)):
            self.line(point, foot, width=0.25)
            self.arrow(opposite, foot)
        if y is None:
            self.text((one[0] + 4, min(one[1], other[1]) + min(abs(one[1] - other[1]) / 2 + 4, 18)), label)
        else:
            self.text(((one[0] + other[0]) / 2, y - 4), label, align=0.5)

    def axes(self, origin: Point, right: str, up: str) -> None:
        x, y = origin
        for name, tip in ((right, (x + 30, y)), (up, (x, y - 30))):
            self.arrow(origin, tip)
            self.text((tip[0] + 4, tip[1] + 4), name, bold=True)

    def _heading(self, heading: str) -> None:
        self.top += 34
        self.text((_LEFT, self.top - 8), heading, size=12, bold=True, colour=self._company.accent)

    def _band(self, top: float, height: float, colour: str) -> None:
        self._pdf.set_fill_color(colour)
        self._pdf.rect(_LEFT, top, _RIGHT - _LEFT, height, style="F")
