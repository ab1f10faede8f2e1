"""Paints a scene for a room: the stages, the desktop as large as it can be, and a caption or a card."""

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import QWidget

from wgym_desktop.export.storyboard import layout
from wgym_desktop.export.storyboard.narration import Line
from wgym_desktop.export.storyboard.playback import Scene, Shot
from wgym_desktop.model import marks
from wgym_desktop.ui import theme
from wgym_desktop.ui.overlay import OverlayAnimation
from wgym_desktop.ui.painting import paint_shape

_CANVAS_HEIGHT = 720
"""On a 1920x1080 screen this leaves 900 rows, so the usual desktop is shown pixel for pixel."""
_HINT_SIZE = 15


class PresentationScreen(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.shot = Shot(Scene(None, (), "", Line("")))
        self.hint = ""
        self._image = QImage()
        self._scaled = QPixmap()
        self._animation: OverlayAnimation | None = None

    def show_shot(self, shot: Shot, image: QImage, hint: str, animation: OverlayAnimation | None) -> None:
        """A live episode's overlay is an `animation`, and a stored run's is in the shot."""
        is_new = image is not self._image
        if is_new:
            self._scaled = QPixmap()
        if is_new or (shot, hint) != (self.shot, self.hint) or (animation and animation.moving):
            self.update()
        self.shot, self._image, self.hint, self._animation = shot, image, hint, animation

    def picture_area(self, desktop: tuple[int, int]) -> marks.Area:
        return layout.picture_area(self._canvas, desktop)

    @property
    def _scale(self) -> float:
        return min(self.width() / layout.CANVAS_WIDTH, self.height() / _CANVAS_HEIGHT)

    @property
    def _canvas(self) -> marks.Spot:
        return self.width() / self._scale, self.height() / self._scale

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().window))
            desktop = (self._image.width(), self._image.height())
            picture = None if self._image.isNull() else self._paint_desktop(painter, desktop)
            painter.scale(self._scale, self._scale)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if picture and self._animation:
                self._animation.paint(painter, desktop, picture, picture)
            stages_and_text = layout.stages_and_text(self.shot.scene, self._canvas, theme.current(), _measure)
            for part in (*self.shot.shapes, *stages_and_text, *self._hint_shapes()):
                _paint_row(painter, part) if isinstance(part, layout.Row) else paint_shape(painter, part)

    def _paint_desktop(self, painter: QPainter, desktop: tuple[int, int]) -> QRectF:
        """Returns its place on the canvas."""
        left, top, right, bottom = self.picture_area(desktop)
        picture, ratio = QRectF(left, top, right - left, bottom - top), self.devicePixelRatioF()
        target = QRectF(picture.topLeft() * self._scale, picture.size() * self._scale).toRect()
        if self._scaled.size() != (size := target.size() * ratio):
            smooth = Qt.TransformationMode.SmoothTransformation
            self._scaled = QPixmap.fromImage(self._image.scaled(size, transformMode=smooth))
        painter.fillRect(target.adjusted(-1, -1, 1, 1), QColor(theme.current().line))
        painter.drawPixmap(target, self._scaled)
        return picture

    def _hint_shapes(self) -> list[marks.Shape]:
        text, width = marks.fitted(self.hint, _HINT_SIZE, self._canvas[0] - 60)
        x, y = self._canvas[0] / 2, layout.STRIP_HEIGHT + 32
        pill = marks.RoundedBox((x - width / 2 - 18, y - 18, x + width / 2 + 18, y + 18), 18, marks.INK)
        return [pill, marks.Label((x, y), text, _HINT_SIZE, marks.WHITE)] if text else []


def _measure(text: str, size: float, bold: bool) -> float:
    return QFontMetricsF(theme.font(round(size), bold=bold)).horizontalAdvance(text)


def _paint_row(painter: QPainter, row: layout.Row) -> None:
    """Clipped to its own height, as letters can be piled up without end."""
    painter.setFont(theme.font(round(row.size), bold=row.bold))
    painter.setPen(QColor(row.fill[:7]))
    box = QRectF(0, 0, _measure(row.text, row.size, row.bold) + row.size, row.size * layout.LEADING)
    box.moveTopLeft(QPointF(row.start[0], row.start[1] - box.height() / 2))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, row.text)
