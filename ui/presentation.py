"""The window for an audience. It mirrors a live episode, or plays a stored run as the film would."""

import time
from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QImage, QKeySequence, QShortcut
from PyQt6.QtWidgets import QMainWindow

from wgym_desktop.export.storyboard.narration import Line
from wgym_desktop.export.storyboard.playback import Playback, Shot
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.frame import to_pixels
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.run import Run
from wgym_desktop.ui.controls import Controls
from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.player import Player, to_qimage
from wgym_desktop.ui.presentation_live import LiveStoryboard
from wgym_desktop.ui.presentation_screen import PresentationScreen

_SPEEDS = (0.6, 1, 2, 4)
"""Of a stored run, for each pace in the toolbar."""
_HINT_SECONDS = 4


class Presentation(QObject):
    def __init__(self, window: QMainWindow, controls: Controls, inspector: Inspector, player: Player) -> None:
        super().__init__()
        self._window, self._controls, self._inspector, self._player = window, controls, inspector, player
        self.screen = PresentationScreen(window)
        self.screen.setCursor(Qt.CursorShape.BlankCursor)
        self.screen.hide()
        self.footnote = ""
        """Said under the verdict."""
        self._live = LiveStoryboard(inspector, player)
        self._playback: Playback | None = None
        self._position = self._ticked = self._hint_until = 0.0
        self._paused = False
        self._hint = ""
        self._frame: tuple[StoredFrame | None, QImage] = (None, QImage())
        self._geometry_before = window.saveGeometry()
        self._timer = QTimer(self)
        self._timer.setInterval(25)
        self._timer.timeout.connect(self._tick)
        keys: dict[tuple[str, ...], Callable[[], None]] = {
            ("Esc", "F11"): self.leave,
            ("Space",): self._pause_or_go,
            ("Up", "+", "="): lambda: self._change_pace(1),
            ("Down", "-"): lambda: self._change_pace(-1),
            ("Right", "PgDown"): lambda: self._seek(lambda playback: playback.beside(self._position, 1)),
            ("Left", "PgUp"): lambda: self._seek(lambda playback: playback.beside(self._position, -1)),
            ("R",): lambda: self._seek(lambda playback: playback.blamed_at),
            ("Home",): lambda: self._seek(lambda playback: 0),
            ("End",): lambda: self._seek(lambda playback: playback.closes_at),
        }
        for names, act in keys.items():
            shortcut = QShortcut(self.screen)
            shortcut.setKeys(map(QKeySequence, names))
            shortcut.activated.connect(act)
        controls.present.triggered.connect(self.enter)
        player.finished.connect(self._on_finished)
        QObject.installEventFilter(window, self)

    @property
    def held(self) -> bool:
        """Whether the presenter has paused a stored run, or gone back into it."""
        playback = self._playback
        return (
            self._timer.isActive()
            and playback is not None
            and (self._paused or self._position < playback.closes_at)
        )

    def enter(self) -> None:
        self._geometry_before, self._playback = self._window.saveGeometry(), None
        if self._player.state:
            self._inspector.viewer.follow_live()
        self._show(True)
        self._window.showFullScreen()
        if (handle := self._window.windowHandle()) and (monitor := handle.screen()):
            handle.setGeometry(monitor.geometry())  # There may be no window manager to do it.
        self._tell("Space pause  ·  ↑↓ pace" + "  ·  ←→ step" * self._is_stored + "  ·  Esc leave")
        self._tick()

    def leave(self) -> None:
        self._show(False)
        self._window.restoreGeometry(self._geometry_before)
        self._inspector.timeline.setFocus()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self.screen.setGeometry(self._window.rect())
        elif event and event.type() == QEvent.Type.Close:
            self._timer.stop()
        return False

    @property
    def _is_stored(self) -> bool:
        return self._player.state is None and self._inspector.run is not None

    def _show(self, shown: bool) -> None:
        """The rest is hidden, and so are its keys."""
        for part in filter(None, (self._controls, self._window.centralWidget())):
            part.setVisible(not shown)
        self.screen.setGeometry(self._window.rect())
        self.screen.setVisible(shown)
        self.screen.raise_()
        self.screen.setFocus()
        self._ticked = time.monotonic()
        self._timer.start() if shown else self._timer.stop()

    def _tell(self, hint: str) -> None:
        self._hint, self._hint_until = hint, time.monotonic() + _HINT_SECONDS

    def _pause_or_go(self) -> None:
        if self._is_stored:
            self._paused = not self._paused
        else:
            (self._controls.run if self._controls.run.isEnabled() else self._controls.pause).trigger()

    def _change_pace(self, by: int) -> None:
        pace = self._controls.pace
        pace.setCurrentIndex(min(max(0, pace.currentIndex() + by), pace.count() - 1))
        self._tell(f"Pace: {pace.currentText()}")

    def _seek(self, where: Callable[[Playback], float]) -> None:
        if self._playback:
            self._position = where(self._playback)

    def _on_finished(self) -> None:
        """The audience has seen it, so it goes straight to the verdict."""
        if self._timer.isActive() and (run := self._inspector.run):
            self._position = self._load(run).closes_at

    def _load(self, run: Run) -> Playback:
        self._playback, self._position, self._paused = Playback(run), 0, False
        return self._playback

    def _tick(self) -> None:
        now, state, run = time.monotonic(), self._player.state, self._inspector.run
        elapsed, self._ticked = now - self._ticked, now
        if state and state.taken_over:
            return self.leave()  # The person needs the window to work in.
        hint = self._hint if now < self._hint_until else ""
        if state.paused if state else self._paused and self._is_stored:
            hint = ": ".join(filter(None, ["Paused", state.why if state else ""])) + "  ·  Space goes on"
        desktop = self._inspector.viewer.desktop
        if state or not run or (run.steps and not desktop.notice.isHidden()):
            self._playback = None
            return self.screen.show_shot(Shot(self._live.scene()), desktop.image, hint, desktop.animation)
        playback = self._playback if self._playback and self._playback.run is run else self._load(run)
        if not self._paused:
            speed = _SPEEDS[self._controls.pace.currentIndex()]
            if self.screen.shot.scene.card or self.screen.shot.scene.caption.tone == "bad":
                speed = min(1, speed)  # The title and a mistake are there to be read.
            self._position = min(self._position + elapsed * speed, playback.closes_at)
        shot = playback.shot(self._position, self.screen.picture_area(run.header.screen))
        scene = shot.scene
        if self.footnote and self._position == playback.closes_at:
            scene = replace(scene, card=(*scene.card, Line(self.footnote, "accent", 20, gap=12)))
        try:
            image = self._image_of(run, scene.frame)
        except (WgymError, OSError) as error:
            image = QImage()
            scene = replace(scene, caption=Line(f"This frame cannot be shown: {error}", "warn"))
        return self.screen.show_shot(Shot(scene, shot.shapes), image, hint, None)

    def _image_of(self, run: Run, frame: StoredFrame | None) -> QImage:
        if frame != self._frame[0]:
            self._frame = (frame, to_qimage(to_pixels(load_frame(run.blobs, frame))) if frame else QImage())
        return self._frame[1]
