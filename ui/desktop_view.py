"""The picture of the desktop, scaled to fit, under the overlay."""

from PyQt6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import QFrame, QGridLayout, QProgressBar, QWidget

from wgym_desktop.model.events import Progress
from wgym_desktop.model.geometry import Point, Screen
from wgym_desktop.model.overlay import Overlay
from wgym_desktop.ui import theme
from wgym_desktop.ui.layouts import column
from wgym_desktop.ui.overlay import OverlayAnimation

_MARGIN = 8


class Notice(QFrame):
    """A card over the desktop: what to do next, slow work, or why something failed."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedWidth(440)
        self.title = theme.label(role="title")
        self.detail = theme.label(role="muted")
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self.setLayout(column(self.title, self.bar, self.detail, margins=(24, 20, 24, 20), spacing=10))

    def tell(
        self, title: str, detail: str = "", *, working: bool = False, fraction: float | None = None
    ) -> None:
        self.title.setText(title)
        self.detail.setText(detail[-1200:])
        self.detail.setVisible(bool(detail))
        self.bar.setVisible(working)
        self.bar.setRange(0, 0 if fraction is None else 1000)
        self.bar.setValue(round(1000 * (fraction or 0)))
        self.setFixedHeight(self.heightForWidth(self.width()))
        self.show()

    def show_progress(self, progress: Progress) -> None:
        self.tell(progress.phase, progress.detail, working=True, fraction=progress.fraction)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.setVisible(self.bar.isVisible())  # A message can be clicked away.


class DesktopView(QWidget):
    clicked = pyqtSignal(object, arguments=["pixel"])

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(400, 220)
        self.image = QImage()
        self.desktop_size = Screen(0, 0)
        self.notice = Notice()
        QGridLayout(self).addWidget(self.notice, 0, 0, Qt.AlignmentFlag.AlignCenter)
        self._scaled: QPixmap | None = None
        self._taken = False
        self.animation = OverlayAnimation()
        self._ticker = QTimer(self)
        self._ticker.setInterval(25)
        self._ticker.timeout.connect(self._tick)

    def show_picture(self, image: QImage, desktop: Screen | None = None) -> None:
        """`desktop` is the size that it is a picture of, when it has been scaled for a model."""
        self.image, self._scaled = image, None
        self.desktop_size = desktop or Screen(image.width(), image.height())
        self.update()

    def announce(self, overlay: Overlay) -> None:
        self.animation.announce(overlay)
        self._ticker.start()

    def performed(self) -> None:
        self.animation.performed()
        self._ticker.start()

    def hold(self, overlay: Overlay | None) -> None:
        self.animation.hold(overlay)
        self.update()

    def mark_as_taken(self, taken: bool) -> None:
        """The person's own pointer then stands in for the overlay."""
        self._taken = taken
        self.update()

    def area(self) -> QRectF:
        """Where the desktop is drawn."""
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        size = QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), size)
        area.moveCenter(room.center())
        return QRectF(area.toRect())

    def pixel_at(self, position: QPointF) -> Point:
        """The nearest one of the desktop's."""
        area, (width, height) = self.area(), self.desktop_size
        x = (position.x() - area.left()) * width / area.width()
        y = (position.y() - area.top()) * height / area.height()
        return min(max(0, int(x)), width - 1), min(max(0, int(y)), height - 1)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and not self.image.isNull() and self.area().contains(event.position()):
            self.clicked.emit(self.pixel_at(event.position()))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.image.isNull():
            return
        area, ratio = self.area(), self.devicePixelRatioF()
        size = (area.size() * ratio).toSize()
        if self._scaled is None or self._scaled.size() != size:
            scaled = self.image.scaled(size, transformMode=Qt.TransformationMode.SmoothTransformation)
            self._scaled = QPixmap.fromImage(scaled)
            self._scaled.setDevicePixelRatio(ratio)
        with QPainter(self) as painter:
            edge, colour = (3, theme.current().person) if self._taken else (1, theme.current().line)
            painter.fillRect(area.adjusted(-edge, -edge, edge, edge), QColor(colour))
            painter.drawPixmap(area.topLeft(), self._scaled)
            if not self._taken:
                self.animation.paint(painter, self.desktop_size, area)

    def _tick(self) -> None:
        self.update()
        if not self.animation.moving:
            self._ticker.stop()
