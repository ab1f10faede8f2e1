"""Starts Qt and the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QSize, QTimer
from PyQt6.QtWidgets import QApplication, QWidget

from wgym_desktop.catalog.tasks import DEMO_SLIP, DEMO_TASK, load_task
from wgym_desktop.common.signals import on_stop
from wgym_desktop.evaluation.report import Report
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.open_files import Visit
from wgym_desktop.session.session import Session
from wgym_desktop.ui.desktop_window import DesktopWindow
from wgym_desktop.ui.failure_demo import FailureDemo
from wgym_desktop.ui.main_window import MainWindow
from wgym_desktop.ui.memory import Memory, remembered
from wgym_desktop.ui.qt import run_until, start_qt
from wgym_desktop.ui.report_window import ReportWindow

_LINGER_MS = 2500
_FRAME = QSize(4, 36)
"""What a window manager adds around a window."""

DesktopWindowT = TypeVar("DesktopWindowT", bound=DesktopWindow)
WindowT = TypeVar("WindowT", bound=QWidget)


def browse(subject: Task | Run | Visit | Path | None, *, present: bool = False) -> None:
    application, window = _shown(main_window)
    subject = subject or (load_task(DEMO_TASK) if present else None)
    if isinstance(subject, Task):
        window.show_task(subject)
    elif isinstance(subject, Visit):
        window.visit(subject)
    elif isinstance(subject, Path):
        window.folders.open(subject)
    elif subject:
        window.show_run(subject)
    window.refresh_library()
    _run(application, window, present)


def browse_report(report: Report) -> None:
    """Until both it and the debugger are closed."""
    application, window = _shown(lambda: ReportWindow(report))
    debuggers: list[MainWindow] = []

    def debug(folder: Path) -> None:
        if not debuggers or debuggers[-1].closed or debuggers[-1].player.state:
            debuggers.append(main_window())
            debuggers[-1].resize(window.size())
        debuggers[-1].debug(folder)

    window.run_chosen.connect(debug)
    on_stop(lambda _: QTimer.singleShot(0, application.closeAllWindows))
    run_until(application, lambda: window.closed and all(each.closed for each in debuggers))


def watch_session(session: Session, *, stay: bool, present: bool = False) -> None:
    application, window = _shown(main_window)
    if not stay:
        linger = QTimer(window)
        linger.setSingleShot(True)
        linger.timeout.connect(lambda: None if window.player.state else window.close())
        window.player.finished.connect(lambda: linger.start(_LINGER_MS))
    window.play(session)
    _run(application, window, present)


def show_failure(session: Session, *, present: bool) -> list[Run]:
    """The run that slips and, unless the window was closed first, its fork."""
    application, window = _shown(main_window)
    demo = FailureDemo(window, session)
    _run(application, window, present)
    return demo.runs


def show_desktop_window(make: Callable[[], DesktopWindowT]) -> DesktopWindowT:
    """Returns it once it is closed."""
    application, desk = _shown(make)
    _run_until_closed(application, desk)
    return desk


def main_window(memory: Memory | None = None) -> MainWindow:
    """By default, as it was last left."""
    window, demos = MainWindow(), []

    def play_demo(with_a_failure: bool) -> None:
        config = RunConfig(task=DEMO_TASK, agent=DEMO_SLIP if with_a_failure else "oracle")
        demos.append(FailureDemo(window, config)) if with_a_failure else window.play(config)

    window.welcome.demo_wanted.connect(play_demo)
    window.recall(memory or remembered())
    return window


def _shown(make: Callable[[], WindowT]) -> tuple[QApplication, WindowT]:
    application = start_qt()
    window = make()
    screen = application.primaryScreen()
    assert screen
    window.resize(
        QSize(*remembered().size).expandedTo(QSize(800, 500)).boundedTo(screen.availableSize() - _FRAME)
    )
    window.show()
    return application, window


def _run(application: QApplication, window: MainWindow, present: bool) -> None:
    if present:
        window.presentation.enter()
    _run_until_closed(application, window)
    window.memory().save()


def _run_until_closed(application: QApplication, window: MainWindow | DesktopWindow) -> None:
    on_stop(lambda _: QTimer.singleShot(0, window.close))
    run_until(application, lambda: window.closed)
