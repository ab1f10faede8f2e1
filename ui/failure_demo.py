"""An agent slips, the diagnosis is shown, and Retry is pressed for the audience."""

from PyQt6.QtCore import QTimer

from wgym_desktop.runs.run import Run
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.session import Session
from wgym_desktop.ui.main_window import MainWindow

_READING_MS = 8000
_PROMISE = "In a moment, wgym goes back and tries again."


class FailureDemo:
    def __init__(
        self, window: MainWindow, session: Session | RunConfig, reading_ms: int = _READING_MS
    ) -> None:
        self.runs: list[Run] = []
        self._window = window
        self._reading_ms = reading_ms
        window.player.began.connect(self._began)
        window.player.finished.connect(self._finished)
        window.controls.pace.setCurrentText("Brisk")
        window.play(session)

    def _began(self, session: Session) -> None:
        if not self.runs or (len(self.runs) == 1 and session.episode.run.header.origin):
            self.runs.append(session.episode.run)

    def _finished(self) -> None:
        self._window.player.finished.disconnect(self._finished)
        ended = self.runs[0].ended if self.runs else None
        if ended and ended.reason == "done" and self._window.inspector.diagnosis.retry:
            self._window.viewer.say(f"This is the step that broke the run. {_PROMISE}")
            self._window.presentation.footnote = _PROMISE
            QTimer.singleShot(self._reading_ms, self._retry)

    def _retry(self) -> None:
        window = self._window
        if window.presentation.held:
            QTimer.singleShot(1000, self._retry)
            return
        window.presentation.footnote = ""
        retry = window.inspector.diagnosis.retry
        # The presenter may have got there first, or moved on.
        if retry and window.isVisible() and window.run is self.runs[0] and window.player.state is None:
            retry.animateClick()
