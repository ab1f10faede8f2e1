"""What wgym shows on the user's own screen: a click-through overlay, and a bar with the step and Stop."""

import threading

from PyQt6.QtCore import QObject, QPoint, QRect, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QBitmap, QGuiApplication, QImage, QPainter, QPaintEvent, QRegion, QScreen
from PyQt6.QtWidgets import QFrame, QWidget

from wgym_desktop.desktops.host.monitor import BAR_EDGE, Monitor
from wgym_desktop.desktops.host.provider import HostProvider
from wgym_desktop.model import events, marks
from wgym_desktop.model.actions import describe
from wgym_desktop.model.geometry import Box
from wgym_desktop.model.overlay import Overlay, overlay_for
from wgym_desktop.session.episode import Episode
from wgym_desktop.session.gate import Gate
from wgym_desktop.ui import theme
from wgym_desktop.ui.layouts import row
from wgym_desktop.ui.painting import paint_shape

MIN_PACE = 0.4
"""Long enough to see where an action will land."""

_ABOVE_ALL = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.BypassWindowManagerHint
    | Qt.WindowType.WindowDoesNotAcceptFocus
    | Qt.WindowType.NoDropShadowWindowHint
)
_BAR_WIDTH, _BAR_HEIGHT = 620, 40


def _float(window: QWidget, screen: QScreen, geometry: QRect) -> None:
    window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    window.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
    window.setScreen(screen)
    window.setGeometry(geometry)


class OverlayWindow(QWidget):
    """Cut to the shape of its marks, since transparency would need a compositor."""

    def __init__(self, screen: QScreen, scale: float) -> None:
        super().__init__(flags=_ABOVE_ALL | Qt.WindowType.WindowTransparentForInput)
        self.setWindowTitle("wgym overlay")
        _float(self, screen, screen.geometry())
        self._scale = scale
        self._image = QImage()

    def draw(self, overlay: Overlay) -> None:
        self._image = QImage(self.size() * self._scale, QImage.Format.Format_ARGB32_Premultiplied)
        self._image.setDevicePixelRatio(self._scale)
        self._image.fill(0)
        area = (0, 0, self.width(), self.height())
        place = marks.placing((self._image.width(), self._image.height()), area)
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark in marks.marks(overlay, place, area):
                paint_shape(painter, mark)
        shape = QRegion(QBitmap.fromImage(self._image.scaled(self.size()).createAlphaMask()))
        # An empty mask would mean no mask, and cover the whole screen.
        if not shape.isEmpty():
            self.setMask(shape)
        self.setVisible(not shape.isEmpty())
        self.raise_()
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            painter.drawImage(0, 0, self._image)


class ControlBar(QFrame):
    def __init__(self, screen: QScreen, gate: Gate) -> None:
        super().__init__(None, _ABOVE_ALL)
        self.setWindowTitle("wgym controls")
        self.setObjectName("bar")
        self.setStyleSheet(
            f"#bar {{ background: {theme.current().panel}; border: 2px solid #{BAR_EDGE:06x}; }}"
        )
        area = screen.geometry()
        self.setFixedSize(min(_BAR_WIDTH, area.width()), _BAR_HEIGHT)
        _float(
            self, screen, QRect(QPoint(area.center().x() - self.width() // 2 + 1, area.top()), self.size())
        )
        self.status = theme.label(role="strong", wrap=False)
        self.status.setMinimumWidth(1)
        self.resume = theme.button("Resume", gate.resume, primary=True)
        stop = theme.button("Stop (Shift+Esc)", gate.stop)
        self.setLayout(row((self.status, 1), self.resume, stop, margins=(12, 2, 4, 2)))


class HostControls(QObject):
    """Made on the drawing thread. It is also the desktop's curtain, which the episode's thread calls."""

    _happened = pyqtSignal(object, arguments=["event"])
    _curtain = pyqtSignal(object, arguments=["hidden"])

    def __init__(self, episode: Episode) -> None:
        super().__init__()
        provider = episode.provider
        assert isinstance(provider, HostProvider)
        screen = _screen_of(provider.monitor)
        scale = provider.screen.width / screen.geometry().width()
        self._gate = episode.gate
        self._gate.pace = max(self._gate.pace, MIN_PACE)
        self._doing = "Starting"
        self._step = 0
        self.overlay = OverlayWindow(screen, scale)
        self.control_bar = ControlBar(screen, self._gate)
        box = self.control_bar.geometry().translated(-screen.geometry().topLeft())
        left, top, width, height = (
            round(value * scale) for value in (box.x(), box.y(), box.width(), box.height())
        )
        self._box: Box | None = (left, top, left + width, top + height)
        self._happened.connect(self._on_event)
        self._curtain.connect(self._draw_curtain)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._reflect)
        self._clock.start(100)
        self._reflect()
        self.control_bar.show()
        episode.listeners.append(self._happened.emit)
        provider.curtain = self

    def bar(self) -> Box | None:
        return self._box

    def hide(self) -> None:
        hidden = threading.Event()
        self._curtain.emit(hidden)
        while self._box and not hidden.wait(0.05):
            pass

    def show(self) -> None:
        self._curtain.emit(None)

    def close(self) -> None:
        self._clock.stop()
        self.overlay.close()
        self.control_bar.close()
        QGuiApplication.sync()
        self._box = None

    def _draw_curtain(self, hidden: threading.Event | None) -> None:
        if hidden:
            self.overlay.hide()
            self.control_bar.hide()
            QGuiApplication.sync()
            hidden.set()
        elif self._box:
            self.control_bar.show()
            self.control_bar.raise_()

    def _on_event(self, event: events.Event) -> None:
        if not self._box:
            return
        if isinstance(event, events.Pending):
            self._doing = f"Step {self._step + 1}: {describe(event.action)}"
            self.overlay.draw(overlay_for(event.action, event.pointer))
            self.control_bar.raise_()
        elif isinstance(event, events.Step):
            self._step = event.index
            self._doing = f"Step {event.index}: the agent is thinking"
        elif isinstance(event, events.Progress):
            self._doing = event.phase + (f" {event.fraction:.0%}" if event.fraction else "")
        self._reflect()

    def _reflect(self) -> None:
        paused = self._gate.paused and not self._gate.stop_reason
        self.control_bar.status.setText(f"Paused. {self._doing}" if paused else self._doing)
        self.control_bar.resume.setVisible(paused)


def _screen_of(monitor: Monitor) -> QScreen:
    """Qt scales a screen's size, and leaves its origin in the system's units."""
    origin = QPoint(*monitor.origin)
    return min(
        QGuiApplication.screens(), key=lambda screen: (screen.geometry().topLeft() - origin).manhattanLength()
    )
