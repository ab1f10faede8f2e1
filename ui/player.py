"""Plays an episode in the background, and turns what it does into Qt signals."""

import threading
import time

import numpy as np
from PyQt6.QtCore import QCoreApplication, QObject, pyqtSignal
from PyQt6.QtGui import QImage

from wgym_desktop.episode.episode import Episode
from wgym_desktop.episode.gate import Gate
from wgym_desktop.model.agent import Agent, Person
from wgym_desktop.model.frame import Pixels
from wgym_desktop.runner.loop import play
from wgym_desktop.runner.setup import Setup
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.host_controls import HostControls

_FRAME_SECONDS = 1 / 30

Prepared = tuple[Episode, Agent]


def to_qimage(pixels: Pixels) -> QImage:
    opaque = pixels | np.uint32(0xFF000000)
    return QImage(opaque.tobytes(), pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


class Player(QObject):
    began = pyqtSignal(object, arguments=["episode"])
    happened = pyqtSignal(object, arguments=["event"])
    picture = pyqtSignal(QImage, arguments=["image"])
    failed = pyqtSignal(str, arguments=["message"])
    finished = pyqtSignal(arguments=[])
    _grabbed = pyqtSignal(QImage, arguments=["image"])

    def __init__(self, person: Person) -> None:
        super().__init__()
        self.gate: Gate | None = None
        """None while nothing is playing."""
        self._person = person
        self._host: HostControls | None = None
        self._drawn = threading.Event()
        self._background = Background()
        self._background.failed.connect(self._fail)
        self._grabbed.connect(self._draw)

    def start(self, setup: Setup, prepared: Prepared | None = None, *, paused: bool = False) -> None:
        gate = self.gate = prepared[0].gate if prepared else Gate(paused=paused)
        if prepared:
            self._begin(setup, *prepared)
        else:
            self._background.run(lambda: setup.prepare(gate), lambda made: self._begin(setup, *made))

    def shut_down(self) -> None:
        """Stops the episode, and waits until it is graded and stored."""
        while self.gate:
            self.gate.stop()
            QCoreApplication.processEvents()
            time.sleep(0.01)
        self._background.join()

    def _begin(self, setup: Setup, episode: Episode, agent: Agent) -> None:
        self._host = HostControls(episode) if episode.place.kind == "host" else None
        self._drawn.set()
        self.began.emit(episode)
        episode.listeners.append(self.happened.emit)
        person = self._person
        self._background.run(lambda: self._play(episode, agent, person), lambda _: self._finish())

    def _play(self, episode: Episode, agent: Agent, person: Person | None) -> None:
        over = threading.Event()
        viewer = threading.Thread(target=self._view, args=(episode, over), name="live view")
        viewer.start()
        try:
            play(episode, agent, person)
        finally:
            over.set()
            viewer.join()

    def _view(self, episode: Episode, over: threading.Event) -> None:
        shown = None
        while not over.wait(_FRAME_SECONDS):
            # A frame is skipped, not queued, while the last is still being drawn.
            pixels = episode.live_pixels() if self._drawn.is_set() else None
            if pixels is not None and (shown is None or not np.array_equal(pixels, shown)):
                shown = pixels
                self._drawn.clear()
                self._grabbed.emit(to_qimage(pixels))

    def _draw(self, image: QImage) -> None:
        self.picture.emit(image)
        self._drawn.set()

    def _fail(self, message: str) -> None:
        self.failed.emit(message)
        self._finish()

    def _finish(self) -> None:
        if self._host:
            self._host.close()
        self.gate = self._host = None
        self.finished.emit()
