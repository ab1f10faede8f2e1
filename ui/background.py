"""Slow work, kept off the thread that draws."""

import threading
import traceback
from collections.abc import Callable
from typing import TypeVar

from PyQt6.QtCore import QObject, pyqtSignal

from wgym_desktop.model.errors import Interrupted, WgymError

T = TypeVar("T")


class Background(QObject):
    failed = pyqtSignal(str, arguments=["message"])
    _posted = pyqtSignal(object, arguments=["call"])

    def __init__(self) -> None:
        super().__init__()
        self._threads: list[threading.Thread] = []
        self._posted.connect(lambda call: call())

    def run(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """`then` is called on the drawing thread."""

        def attempt() -> None:
            try:
                result = work()
            except Interrupted:
                self.failed.emit("It was stopped.")
            except (WgymError, OSError) as error:
                self.failed.emit(str(error))
            except Exception:
                self.failed.emit(traceback.format_exc())
            else:
                self.post(lambda: then(result))

        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=attempt, name="background"))
        self._threads[-1].start()

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, to be called on the one that draws."""
        self._posted.emit(call)

    def join(self) -> None:
        for thread in self._threads:
            thread.join()
