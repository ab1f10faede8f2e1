"""A small window in which the person has a desktop to themselves, over a bar of buttons."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QMainWindow, QStackedWidget

from wgym_desktop.model.events import Event, Progress
from wgym_desktop.session.protocol import PersonInput
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.desktop_view import DesktopView
from wgym_desktop.ui.dialogs import WindowPerson
from wgym_desktop.ui.input_capture import InputCapture
from wgym_desktop.ui.layouts import column, frame, row
from wgym_desktop.ui.player import Player


class DesktopWindow(QMainWindow):
    left = pyqtSignal(arguments=[])

    def __init__(self, title: str, advice: str) -> None:
        super().__init__()
        self.closed = False
        self.setWindowTitle(f"{title} - wgym")
        self.view, self.player = DesktopView(), Player(WindowPerson(self))
        self.advice = theme.label(advice, role="muted")
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._input, self._background = InputCapture(self.view), Background()
        self._buttons, self._pages = row(), QStackedWidget()
        self._bar = frame(self._buttons, "footer")
        self._pages.addWidget(
            frame(column(self.advice, (self.view, 1), self._bar, margins=(0, 8, 0, 0), spacing=0))
        )
        self.setCentralWidget(self._pages)
        self._input.sent.connect(lambda event: self.player.steer(PersonInput(event)))
        self.player.picture.connect(self.view.show_picture)
        self.player.happened.connect(self._hear)
        for signal in (self.player.state_changed, self.player.finished):
            signal.connect(self._reflect)
        for source in (self.player, self._background):
            source.failed.connect(self._fail)
        self.view.notice.tell("Preparing", working=True)
        self._reflect()

    def _hear(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.view.notice.show_progress(event)

    def _fail(self, message: str) -> None:
        self.view.notice.tell("That did not work", message)

    def _reflect(self) -> None:
        state = self.player.state
        has_desktop = state is not None and state.taken_over and state.stop_reason is None
        if has_desktop:
            self.view.notice.hide()
        self._input.switch(has_desktop)
        self._bar.setEnabled(has_desktop)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self.hide()
        self.closed = True
        self.player.shut_down()
        self._background.join()
        self.left.emit()
