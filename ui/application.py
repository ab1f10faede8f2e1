"""Starts Qt and the window."""

import signal

from PyQt6.QtCore import QSize, QTimer
from PyQt6.QtWidgets import QApplication

from wgym_desktop.model.task import Task
from wgym_desktop.runner.setup import Play
from wgym_desktop.runner.visit import Visit
from wgym_desktop.runs.run import Run
from wgym_desktop.ui.failure_demo import FailureDemo
from wgym_desktop.ui.main_window import MainWindow
from wgym_desktop.ui.qt import run_until, start_qt

_LINGER_MS = 2500


def browse(subject: Task | Run | Visit | None, *, present: bool = False) -> None:
    application, window = _open()
    if isinstance(subject, Task):
        window.show_task(subject)
    elif isinstance(subject, Visit):
        window.visit(subject)
    elif subject:
        window.show_run(subject)
    window.refresh_library()
    _run(application, window, present)


def watch(play: Play, *, stay: bool, present: bool = False) -> None:
    application, window = _open()
    if not stay:
        linger = QTimer(window)
        linger.setSingleShot(True)
        linger.timeout.connect(lambda: None if window.player.state else window.close())
        window.player.finished.connect(lambda: linger.start(_LINGER_MS))
    window.play(play)
    _run(application, window, present)


def show_failure(play: Play, *, present: bool) -> list[Run]:
    """The run that slips and, unless the window was closed first, its fork."""
    application, window = _open()
    demo = FailureDemo(window, play)
    _run(application, window, present)
    return demo.runs


def _open() -> tuple[QApplication, MainWindow]:
    application = start_qt()
    window = MainWindow()
    screen = application.primaryScreen()
    assert screen
    window.resize(QSize(1760, 1000).boundedTo(screen.availableSize()))
    window.show()
    return application, window


def _run(application: QApplication, window: MainWindow, present: bool) -> None:
    if present:
        window.presentation.enter()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    run_until(application, lambda: window.closed)
