"""Qt's application object and its event loop."""

import sys
import traceback
from collections.abc import Callable

from PyQt6.QtCore import QTimer, pyqtRemoveInputHook
from PyQt6.QtWidgets import QApplication

from wgym_desktop.ui import theme


def start_qt() -> QApplication:
    pyqtRemoveInputHook()  # It would take over the prompt of a debugger in the user's agent.
    # With the default hook, PyQt aborts on an exception in a slot, and the episode would be lost.
    sys.excepthook = traceback.print_exception
    application = QApplication(["wgym"])
    application.setQuitOnLastWindowClosed(False)
    theme.apply(application)
    return application


def run_until(application: QApplication, over: Callable[[], bool]) -> None:
    """By polling, which also lets Python run its signal handlers."""
    timer = QTimer()
    timer.timeout.connect(lambda: application.exit() if over() else None)
    timer.start(100)
    application.exec()
    timer.stop()
