"""The whole run at a glance: a filmstrip, with a lane for each stage under it."""

import concurrent.futures
import contextlib
import math

from PyQt6.QtCore import QPointF, QRectF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History, Standing
from wgym_desktop.diagnosis.loops import loops
from wgym_desktop.diagnosis.timeline import lanes, lead_up
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import PERSON, PRELUDE, Step
from wgym_desktop.model.frame import to_pixels
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.painting import paint_box, paint_text
from wgym_desktop.ui.player import to_qimage

_LABELS, _RIGHT = 116, 16
_RULER, _FILM, _TRACK = 20, 36, 8
_LANE, _LANES_ROOM = 13, 80
_PLAY_MS = 900
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_KEYS = "Space plays · ← → step · Page Up, Page Down: where a stage changes · Home, End · R: the root cause"


class Timeline(QWidget):
    chosen = pyqtSignal(int, arguments=["step"])
    played = pyqtSignal(int, arguments=["step"])
    _thumbnail_ready = pyqtSignal(arguments=[])

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName("Timeline")
        self.setAccessibleDescription(_KEYS)
        self.current: int | None = None
        """None while following the live desktop."""
        self.lanes: dict[str, list[tuple[int, Standing]]] = {}
        self._run: Run | None = None
        self._cause: Finding | None = None
        self._loops: list[range] = []
        self._hovered: int | None = None
        self._thumbnails: dict[int, concurrent.futures.Future[QImage]] = {}
        self._loader = concurrent.futures.ThreadPoolExecutor(1, "thumbnails")
        self._thumbnail_ready.connect(self.update)
        self.setToolTip(_KEYS)
        self.play = theme.button("Play", self._play_or_pause, "Go through the steps (Space)")
        self.play.setParent(self)
        self.play.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.play.setGeometry(12, _RULER + 3, _LABELS - 24, _FILM - 6)
        self._playing = QTimer(self)
        self._playing.setInterval(_PLAY_MS)
        self._playing.timeout.connect(self._advance)
        self.chosen.connect(self.pause)

    def show_run(self, run: Run, history: History, cause: Finding | None) -> None:
        """Call it again whenever the run has grown."""
        if self._run is None or run.header.id != self._run.header.id:
            self._thumbnails = {}
            self.pause()
        self._run, self._cause, self.lanes = run, cause, lanes(run, history)
        self._loops = [range(loop.first, loop.last + 1) for loop in loops(run.steps)]
        self.setFixedHeight(_RULER + _FILM + _TRACK + math.ceil(self._lane_height * len(self.lanes)) + 10)
        self.update()

    def select(self, step: int | None) -> None:
        self.current = step
        self.update()

    def pause(self) -> None:
        self._playing.stop()
        self.play.setText("Play")

    def _play_or_pause(self) -> None:
        if self._playing.isActive():
            self.pause()
        elif self._last > 0:
            self.play.setText("Pause")
            self._playing.start()
            self.played.emit(1 if self.current in (None, self._last) else (self.current or 0) + 1)

    def _advance(self) -> None:
        if self.current is None or self.current >= self._last:
            self.pause()
        else:
            self.played.emit(self.current + 1)

    def shut_down(self) -> None:
        self.pause()
        self._loader.shutdown(cancel_futures=True)

    def x_of(self, step: float) -> float:
        """The left edge of its column."""
        return _LABELS + step * (self.width() - _LABELS - _RIGHT) / self._columns

    @property
    def _last(self) -> int:
        return len(self._run.steps) - 1 if self._run else -1

    @property
    def _columns(self) -> int:
        """A live run is given room to grow, so that the strip does not shift at every step."""
        if self._run and self._run.ended:
            return max(1, self._last + 1)
        return 40 << (max(0, self._last) // 40).bit_length()

    @property
    def _lane_height(self) -> float:
        return min(_LANE, _LANES_ROOM / max(1, len(self.lanes)))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self._last >= 0:
            share = (event.position().x() - _LABELS) / (self.width() - _LABELS - _RIGHT)
            self._hovered = min(max(0, math.floor(share * self._columns)), self._last)
            if event.buttons() & Qt.MouseButton.LeftButton and self._hovered != self.current:
                self.chosen.emit(self._hovered)
            self.update()

    def leaveEvent(self, event: object) -> None:
        self._hovered = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        here, key = self._last if self.current is None else self.current, Qt.Key
        changes = {step for spans in self.lanes.values() for step, _ in spans}
        targets: dict[int, int | None] = {
            key.Key_Left: here - 1,
            key.Key_Right: here + 1,
            key.Key_Home: 0,
            key.Key_End: self._last,
            key.Key_PageUp: max((step for step in changes if step < here), default=0),
            key.Key_PageDown: min((step for step in changes if step > here), default=self._last),
            key.Key_R: self._cause.key_step if self._cause else None,
        }
        if event.key() == key.Key_Space:
            self._play_or_pause()
        elif (target := targets.get(event.key())) is None or self._last < 0:
            event.ignore()
        else:
            self.chosen.emit(min(max(0, target), self._last))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().panel))
            if self._run:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.setFont(theme.font(11))
                self._paint_film(painter, self._run)
                self._paint_track(painter, self._run)
                self._paint_lanes(painter)
                self._paint_markers(painter, self._run)

    def _paint_film(self, painter: QPainter, run: Run) -> None:
        colours, screen = theme.current(), run.header.screen
        room = self.width() - _LABELS - _RIGHT
        count = max(1, min(self._columns, int(room / (_FILM * screen.width / screen.height + 3))))
        steps = (
            self.current,
            self._cause and self._cause.key_step,
            run.header.origin and run.header.origin.step,
        )
        flagged = [step for step in steps if isinstance(step, int)]
        for slot in range(count):
            box = QRectF(_LABELS + slot * room / count, _RULER, room / count - 3, _FILM)
            first, middle = (int((slot + part) * self._columns / count) for part in (0, 0.5))
            painter.fillRect(box, QColor(colours.raised))
            painter.setPen(QColor(colours.muted))
            if not any(-76 < box.left() - self.x_of(step + 0.5) < 58 for step in flagged):
                painter.drawText(QPointF(box.left() + 1, _RULER - 5), str(first))
            if first <= self._last and (
                image := self._thumbnail(run, middle if middle <= self._last else first)
            ):
                fitted = QRectF(0, 0, min(box.width(), _FILM * screen.width / screen.height), _FILM)
                fitted.moveCenter(box.center())
                painter.drawImage(fitted, image)
                painter.setPen(QColor(colours.line))
                painter.drawRect(fitted)

    def _paint_track(self, painter: QPainter, run: Run) -> None:
        """Who acted, what failed, and where it looped."""
        colours, top = theme.current(), _RULER + _FILM + 2
        looped = {step for loop in self._loops for step in loop}
        actors = {PERSON: colours.person, PRELUDE: colours.line}
        for step in run.steps:
            colour = colours.warn if step.index in looped or step.error else actors.get(step.actor)
            if colour:
                painter.fillRect(self._span(step.index, step.index + 1, top, 3), QColor(colour))

    def _paint_lanes(self, painter: QPainter) -> None:
        colours, height = theme.current(), self._lane_height
        fills = {"working": colours.accent, "pass": colours.good, "wrong": colours.bad, "error": colours.warn}
        for number, (name, spans) in enumerate(self.lanes.items()):
            top = _RULER + _FILM + _TRACK + number * height
            blamed = self._cause is not None and self._cause.stage == name
            font = theme.font(max(6, min(11, int(height))), bold=blamed)
            colour = colours.bad if blamed else colours.muted
            paint_text(painter, QRectF(8, top, _LABELS - 18, height), name, font, colour, _RIGHT_ALIGNED)
            painter.fillRect(self._span(0, self._columns, top + height / 2 - 0.5, 1), QColor(colours.line))
            ends = [*(start for start, _ in spans[1:]), self._last + 1]
            for (start, standing), end in zip(spans, ends, strict=False):
                if standing in fills:
                    thickness = height * (0.28 if standing == "working" else 0.6)
                    span = self._span(start, end, top + (height - thickness) / 2, thickness)
                    paint_box(painter, span, fills[standing], 2)
            if gap := lead_up(self._cause, name, spans):
                pen = QPen(QColor(colours.bad), height * 0.6, cap=Qt.PenCapStyle.FlatCap)
                pen.setDashPattern([0.35, 0.35])
                painter.setPen(pen)
                y = top + height / 2
                painter.drawLine(QPointF(self.x_of(gap[0] + 0.5), y), QPointF(self.x_of(gap[1]), y))

    def _paint_markers(self, painter: QPainter, run: Run) -> None:
        colours, cause = theme.current(), self._cause
        painter.setFont(theme.font(11, bold=True))
        if run.header.origin and run.header.origin.step <= self._last:
            self._flag(painter, run.header.origin.step + 1, "fork", colours.person, dashed=True)
        if cause and cause.key_step is not None and cause.key_step != self.current:
            self._flag(painter, cause.key_step + 0.5, "root cause", colours.bad, dashed=True)
        if self.current is not None:
            at_cause = cause is not None and cause.key_step == self.current
            text = f"{self.current} · root cause" if at_cause else str(self.current)
            self._flag(painter, self.current + 0.5, text, colours.bad if at_cause else colours.accent)
        if self._hovered not in (None, self.current) and (step := run.steps[self._hovered or 0 :][:1]):
            self._flag(painter, step[0].index + 0.5, f"{step[0].index}  {step[0].summary}", colours.muted)

    def _flag(self, painter: QPainter, step: float, text: str, colour: str, *, dashed: bool = False) -> None:
        x, width = self.x_of(step), painter.fontMetrics().horizontalAdvance(text) + 12
        painter.setPen(QPen(QColor(colour), 1.5, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        painter.drawLine(QPointF(x, _RULER - 2), QPointF(x, self.height() - 6))
        box = QRectF(min(max(2, x - width / 2), self.width() - width - 2), 1, width, _RULER - 4)
        paint_box(painter, box, colour, 4)
        painter.drawPolygon(
            QPolygonF([QPointF(x - 4, box.bottom()), QPointF(x + 4, box.bottom()), QPointF(x, _RULER + 1)])
        )
        painter.setPen(QColor(theme.current().panel))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _span(self, start: int, end: int, top: float, height: float) -> QRectF:
        return QRectF(self.x_of(start), top, max(1.5, self.x_of(end) - self.x_of(start)), height)

    def _thumbnail(self, run: Run, index: int) -> QImage | None:
        if index not in self._thumbnails:
            with contextlib.suppress(RuntimeError):  # The window is closing.
                self._thumbnails[index] = self._loader.submit(_shrunk, run, run.steps[index])
                self._thumbnails[index].add_done_callback(lambda _: self._thumbnail_ready.emit())
        loading = self._thumbnails.get(index)
        return loading.result() if loading and loading.done() and not loading.cancelled() else None


def _shrunk(run: Run, step: Step) -> QImage:
    try:
        picture = run.frame(step)
    except (WgymError, OSError):
        return QImage()  # Choosing the step says what is wrong with it.
    picture.thumbnail((8 * _FILM, 2 * _FILM))
    return to_qimage(to_pixels(picture))
