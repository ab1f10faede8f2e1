"""The picture of the desktop under the overlay. The wheel zooms it, and dragging pans it."""

from PyQt6.QtCore import QEasingCurve, QPointF, QRectF, QSizeF, Qt, QTimer, QVariantAnimation, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PyQt6.QtWidgets import QFrame, QGridLayout, QProgressBar, QWidget

from wgym_desktop.model.events import Progress
from wgym_desktop.model.geometry import Point, Screen
from wgym_desktop.model.overlay import Overlay
from wgym_desktop.ui import theme
from wgym_desktop.ui.camera import Camera
from wgym_desktop.ui.layouts import column
from wgym_desktop.ui.overlay import OverlayAnimation

_MARGIN = 8
_FOLLOWING_ZOOM = 1.8
_GLIDE_MS = 300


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
    zoomed = pyqtSignal(arguments=[])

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
        self.camera = Camera()
        self.follows = False
        """Whether the view goes to each action."""
        self._grasp: tuple[QPointF, QPointF] | None = None
        """Where the button went down, and where the pointer last was."""
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self._glide.valueChanged.connect(self._look)
        self._target: Point | None = None

    def show_picture(self, image: QImage, desktop: Screen | None = None) -> None:
        """`desktop` is the size that it is a picture of, when it has been scaled for a model."""
        self.image, self._scaled = image, None
        self.desktop_size = desktop or Screen(image.width(), image.height())
        self.update()

    def announce(self, overlay: Overlay) -> None:
        self.animation.announce(overlay)
        self._follow(overlay)
        self._ticker.start()

    def performed(self) -> None:
        self.animation.performed()
        self._ticker.start()

    def hold(self, overlay: Overlay | None) -> None:
        self.animation.hold(overlay)
        self._follow(overlay)
        self.update()

    def follow(self, follows: bool) -> None:
        self.follows = follows
        self._glide_to(self._target if follows else None)

    def fit(self) -> None:
        self._glide_to(None)

    def mark_as_taken(self, taken: bool) -> None:
        """The person's own pointer then stands in for the overlay."""
        self._taken = taken
        if taken:  # The wheel is then the app's, so they could not zoom out.
            self._glide.stop()
            self._look(QRectF(0.5, 0.5, 1, 1))
        self.update()

    def area(self) -> QRectF:
        """Where the desktop is drawn."""
        return self.camera.area(self._room, QSizeF(self.image.size()))

    def pixel_at(self, position: QPointF) -> Point:
        """The nearest one of the desktop's."""
        area, (width, height) = self.area(), self.desktop_size
        x = (position.x() - area.left()) * width / area.width()
        y = (position.y() - area.top()) * height / area.height()
        return min(max(0, int(x)), width - 1), min(max(0, int(y)), height - 1)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and not self.image.isNull() and self.area().contains(event.position()):
            self._grasp = event.position(), event.position()

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and self._grasp:
            self._move(event.position() - self._grasp[1], 1, event.position())
            self._grasp = self._grasp[0], event.position()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event and self._grasp and (event.position() - self._grasp[0]).manhattanLength() < 5:
            self.clicked.emit(self.pixel_at(event.position()))
        self._grasp = None

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            self._move(QPointF(), 1.25 ** (event.angleDelta().y() / 120), event.position())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.image.isNull():
            return
        area, ratio = self.area(), self.devicePixelRatioF()
        size, seen = (area.size() * ratio).toSize().boundedTo(self.image.size()), area & self._room
        if self._scaled is None or self._scaled.size() != size:
            scaled = self.image.scaled(size, transformMode=Qt.TransformationMode.SmoothTransformation)
            self._scaled = QPixmap.fromImage(scaled)
        with QPainter(self) as painter:
            edge, colour = (3, theme.current().person) if self._taken else (1, theme.current().line)
            painter.fillRect(seen.adjusted(-edge, -edge, edge, edge), QColor(colour))
            painter.setClipRect(seen)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(area, self._scaled, QRectF(self._scaled.rect()))
            if not self._taken:
                self.animation.paint(painter, self.desktop_size, area, seen)

    @property
    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def _move(self, by: QPointF, factor: float, about: QPointF) -> None:
        if not self.image.isNull():
            self._glide.stop()
            self.camera.move(self._room, self.area(), by, factor, about)
            self.zoomed.emit()
            self.update()

    def _follow(self, overlay: Overlay | None) -> None:
        self._target = overlay.trail[1] if overlay and overlay.is_local else None
        if self.follows and not self._taken:
            self._glide_to(self._target)

    def _glide_to(self, pixel: Point | None) -> None:
        """Qt animates a rectangle, which here holds the centre and the zoom."""
        camera, (width, height) = self.camera, self.desktop_size
        self._glide.stop()
        end = QRectF(camera.centre, QSizeF(1, 1))
        if pixel and width and height:
            end = QRectF(pixel[0] / width, pixel[1] / height, max(_FOLLOWING_ZOOM, camera.zoom), 1)
        self._glide.setKeyValues([(0, QRectF(camera.centre, QSizeF(camera.zoom, 1))), (1, end)])
        self._glide.start()

    def _look(self, view: QRectF) -> None:
        self.camera.centre, self.camera.zoom = view.topLeft(), view.width()
        self.zoomed.emit()
        self.update()

    def _tick(self) -> None:
        self.update()
        if not self.animation.moving:
            self._ticker.stop()
