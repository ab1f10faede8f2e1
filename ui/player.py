"""Follows whatever is live, in the background, and turns what it does into Qt signals."""

import dataclasses
import functools
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from PyQt6.QtCore import QCoreApplication, QObject, pyqtSignal
from PyQt6.QtGui import QImage

from wgym_desktop.model.agent import Person
from wgym_desktop.model.events import Event, Pending
from wgym_desktop.model.frame import Pixels
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.live import Live, RemoteEpisode, ScreenChanges
from wgym_desktop.session.open_files import OpenApp
from wgym_desktop.session.preparing import Plan
from wgym_desktop.session.protocol import GateState, Steering
from wgym_desktop.session.session import Session
from wgym_desktop.session.spares import Spares
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.host_controls import HostControls

_LOOK_SECONDS = 0.012
_FRAME_SECONDS = 1 / 40
"""The least between two frames. More would only take CPU from the app."""


def to_qimage(pixels: Pixels) -> QImage:
    image = QImage(pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
    bits: Any = image.bits()
    opaque = np.frombuffer(bits.asarray(image.sizeInBytes()), np.uint32).reshape(pixels.shape)
    np.bitwise_or(pixels, np.uint32(0xFF000000), out=opaque)
    return image


class Player(QObject):
    """It plays an episode, follows one in another process, or holds an app open."""

    began = pyqtSignal(object, arguments=["session"])
    happened = pyqtSignal(object, arguments=["event"])
    picture = pyqtSignal(QImage, arguments=["image"])
    state_changed = pyqtSignal(arguments=[])
    failed = pyqtSignal(str, arguments=["message"])
    finished = pyqtSignal(arguments=[])

    def __init__(self, person: Person) -> None:
        super().__init__()
        self.live: Live | None = None
        self._controls: Gate | RemoteEpisode | None = None
        self.spares = Spares()
        self._person = person
        self._host: HostControls | None = None
        self._drawn = threading.Event()
        self._background = Background()
        self._background.failed.connect(self._fail)
        self._announced: Pending | None = None
        self._delivered: Pending | None = None
        self.happened.connect(self._note_delivery)

    @property
    def state(self) -> GateState | None:
        """None while nothing is live. An action counts as held only once the window has heard of it."""
        if not (controls := self._controls):
            return None
        state = controls.state
        return state if self._announced is self._delivered else dataclasses.replace(state, holding=False)

    def steer(self, command: Steering) -> None:
        if self._controls:
            self._controls.obey(command)

    def start(self, plan: Plan | Session, *, paused: bool = False) -> None:
        if isinstance(plan, Session):
            self._controls = plan.episode.gate
            self._begin(plan)
        else:
            gate = self._controls = Gate(paused=paused)
            self._background.run(lambda: plan(gate), self._begin)

    def attach(self, attachment: RemoteEpisode) -> None:
        self._controls = attachment
        self._follow(attachment, attachment.follow)

    def visit(self, visit: OpenApp) -> None:
        self._controls = visit.gate
        self._follow(visit, visit.stay)

    def let_go(self) -> None:
        """Our own episode is stopped, graded and stored. Another process's goes on."""
        if controls := self._controls:
            controls.leave() if isinstance(controls, RemoteEpisode) else controls.stop()

    def shut_down(self) -> None:
        while self._controls:
            self.let_go()
            QCoreApplication.processEvents()
            time.sleep(0.01)
        self._background.join()
        self.spares.close()

    def _begin(self, session: Session) -> None:
        self._host = HostControls(session.episode) if session.episode.provider.kind == "host" else None
        self.began.emit(session)
        self._follow(session.episode, lambda: session.run(self._person, self.spares))

    def _follow(self, live: Live, work: Callable[[], object]) -> None:
        def watched() -> None:
            over = threading.Event()
            viewer = threading.Thread(target=self._view, args=(live, over), name="live view")
            viewer.start()
            try:
                work()
            finally:
                over.set()
                viewer.join()

        self.live = live
        self._drawn.set()
        live.listeners.append(self._relay)
        self._background.run(watched, lambda _: self._finish())

    def _relay(self, event: Event) -> None:
        if isinstance(event, Pending):
            self._announced = event
        self.happened.emit(event)

    def _note_delivery(self, event: Event) -> None:
        if isinstance(event, Pending):
            self._delivered = event

    def _view(self, live: Live, over: threading.Event) -> None:
        changes, state, pause = ScreenChanges(live), None, 0.0
        while not over.wait(pause):
            began, pause = time.monotonic(), _LOOK_SECONDS
            if self.state != state:
                state = self.state
                self.state_changed.emit()
            # A frame is skipped, not queued, while the last is still being drawn.
            if self._drawn.is_set() and (pixels := changes.take()) is not None:
                self._drawn.clear()
                self._background.post(functools.partial(self._draw, to_qimage(pixels)))
                pause = began + _FRAME_SECONDS - time.monotonic()

    def _draw(self, image: QImage) -> None:
        self.picture.emit(image)
        self._drawn.set()

    def _fail(self, message: str) -> None:
        self._finish()
        self.failed.emit(message)

    def _finish(self) -> None:
        if self._host:
            self._host.close()
        self.live = self._controls = self._host = None
        self.finished.emit()
