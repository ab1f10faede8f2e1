"""Painting text, boxes and the overlay's shapes."""

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from wgym_desktop.model import marks
from wgym_desktop.ui import theme


def paint_text(
    painter: QPainter, box: QRectF, text: str, font: QFont, colour: str, align: Qt.AlignmentFlag
) -> int:
    """One line, cut to fit. Returns its width."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align | Qt.TextFlag.TextSingleLine, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def paint_box(painter: QPainter, box: QRectF, colour: str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def paint_shape(painter: QPainter, shape: marks.Shape) -> None:
    if isinstance(shape, marks.Label):
        painter.setFont(theme.font(round(shape.size), bold=shape.bold, mono=True))
        painter.setPen(_colour(shape.fill))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(shape.centre[0] - 1, shape.centre[1] - 1, 2, 2), flags, shape.text)
        return
    pen = QPen(_colour(shape.stroke), shape.width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(_colour(marks.CLEAR if isinstance(shape, marks.Polyline) else shape.fill))
    match shape:
        case marks.Polyline():
            painter.drawPolyline(QPolygonF(QPointF(*spot) for spot in shape.points))
        case marks.Polygon():
            painter.drawPolygon(QPolygonF(QPointF(*spot) for spot in shape.points))
        case marks.Circle():
            painter.drawEllipse(QPointF(*shape.centre), shape.radius, shape.radius)
        case marks.RoundedBox():
            box = QRectF(QPointF(*shape.area[:2]), QPointF(*shape.area[2:]))
            painter.drawRoundedRect(box, shape.radius, shape.radius)


def _colour(colour: marks.Colour) -> QColor:
    return QColor(*bytes.fromhex(colour[1:]))
