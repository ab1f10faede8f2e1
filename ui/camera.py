"""Which part of the desktop is in view."""

from PyQt6.QtCore import QPointF, QRectF, QSizeF, Qt

MAX_ZOOM = 8


class Camera:
    def __init__(self) -> None:
        self.zoom = 1.0
        """1 fits the whole desktop."""
        self.centre = QPointF(0.5, 0.5)
        """In shares of the desktop's width and height."""

    def area(self, room: QRectF, picture: QSizeF) -> QRectF:
        """Where the whole desktop lies. No edge of it comes further in than it must."""
        size = picture.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio) * self.zoom

        def start(first: float, length: float, whole: float, centre: float) -> float:
            spare = length - whole
            return first + (spare / 2 if spare >= 0 else min(0, max(spare, length / 2 - centre * whole)))

        left = start(room.left(), room.width(), size.width(), self.centre.x())
        top = start(room.top(), room.height(), size.height(), self.centre.y())
        return QRectF(QRectF(QPointF(left, top), size).toRect())

    def move(self, room: QRectF, area: QRectF, by: QPointF, factor: float, about: QPointF) -> None:
        """Drags the desktop, and magnifies it while one spot stays where it is."""
        zoom = min(MAX_ZOOM, max(1, self.zoom * factor))
        middle = about + (room.center() - by - about) * self.zoom / zoom - area.topLeft()
        self.zoom, self.centre = zoom, QPointF(middle.x() / area.width(), middle.y() / area.height())
