"""One cell of a report's table, with its chart."""

import html

from PyQt6.QtCore import QLineF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QAbstractButton, QSizePolicy

from wgym_desktop.evaluation.tables import Cell
from wgym_desktop.ui import theme
from wgym_desktop.ui.painting import paint_box, paint_text

_LINE = 18


class CellButton(QAbstractButton):
    def __init__(self, cell: Cell, *, bold: bool) -> None:
        super().__init__()
        self.cell = cell
        self._font = theme.font(13, bold=bold)
        words = "\n".join(filter(None, [f"{cell.text} {cell.note}".strip(), cell.detail]))
        self.setAccessibleDescription(words)
        if len(words) > 20:
            self.setToolTip(f"<p style='white-space: pre-wrap'>{html.escape(words)}</p>")
        self.setCheckable(True)
        self.setEnabled(bool(cell.runs))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        if cell.runs:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        lines = bool(self.cell.text) + bool(self.cell.bars or self.cell.detail)
        text = QFontMetrics(self._font).horizontalAdvance(self.cell.text)
        return QSize(min(280, max(130 if self.cell.bars else 60, text + 24)), 12 + _LINE * lines)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        cell, colours, painter = self.cell, theme.current(), QPainter(self)
        painter.fillRect(0, 0, self.width(), 1, QColor(colours.line))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.isChecked() or (cell.runs and (self.underMouse() or self.hasFocus())):
            fill = colours.selection if self.isChecked() else colours.raised
            paint_box(painter, QRectF(0, 2, self.width(), self.height() - 3), fill, 6)
        line = QRectF(10, 7 + (self.height() - self.sizeHint().height()) / 2, self.width() - 20, _LINE)
        if cell.text:
            used = _write(painter, line, cell.text, self._font, getattr(colours, cell.tone))
            _write(painter, line.adjusted(used + 7, 0, 0, 0), cell.note, theme.font(12), colours.muted)
            line.translate(0, _LINE)
        _write(painter, line, cell.detail, theme.font(12), colours.muted)
        if cell.bars:
            _chart(painter, line.adjusted(0, 4, 0, -4), cell)


def _write(painter: QPainter, box: QRectF, text: str, font: QFont, colour: str) -> int:
    return paint_text(painter, box, " ".join(text.split()), font, colour, Qt.AlignmentFlag.AlignVCenter)


def _chart(painter: QPainter, box: QRectF, cell: Cell) -> None:
    colours, middle = theme.current(), box.center().y()

    def across(share: float) -> float:
        return box.left() + share * box.width()

    for start, end, tone in [(0, 1, "line"), *cell.bars]:
        painter.setOpacity({"line": 0.55, "accent": 0.75}.get(tone, 1))
        bar = QRectF(across(start), box.top(), (end - start) * box.width(), box.height())
        paint_box(painter, bar, getattr(colours, tone), 2)
    painter.setOpacity(1)
    if cell.zero:
        painter.setPen(QColor(colours.muted))
        painter.drawLine(QLineF(across(cell.zero), middle - 8, across(cell.zero), middle + 8))
    if cell.whisker:
        low, high = map(across, cell.whisker)
        painter.setPen(QPen(QColor(colours.text), 1.2))
        painter.drawLine(QLineF(low, middle, high, middle))
        for x in (low, high):
            painter.drawLine(QLineF(x, middle - 3, x, middle + 3))
