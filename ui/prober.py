"""Narrows a root cause's range in the background, where the app has no live state."""

import contextlib
import threading

from wgym_desktop.model.errors import Interrupted, WgymError
from wgym_desktop.model.events import Progress
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import made_here
from wgym_desktop.session.probing import is_worth_probing, probed
from wgym_desktop.session.spare import is_installed
from wgym_desktop.session.stored_task import task_of
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.inspector import Inspector


class Prober:
    """Opening a run that was made elsewhere plays nothing of it, and nothing is installed unasked."""

    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
        self._background = Background()
        self._cancelled = threading.Event()
        inspector.concluded.connect(self._begin)
        inspector.cleared.connect(lambda: self._cancelled.set())

    def shut_down(self) -> None:
        self._cancelled.set()
        self._background.join()

    def _begin(self) -> None:
        self._cancelled.set()
        run, panel = self._inspector.run, self._inspector.diagnosis
        if not (run and panel.isVisible() and made_here(run.header) and is_worth_probing(run)):
            return
        cancelled = self._cancelled = threading.Event()

        def report(progress: Progress) -> None:
            if cancelled.is_set():
                raise Interrupted
            text = f"Narrowing it down: replaying to see {progress.detail}…"
            self._background.post(lambda: None if cancelled.is_set() else panel.show_activity(text))

        def probe() -> Run:
            with contextlib.suppress(WgymError, Interrupted):  # The range then stands as it is.
                if is_installed((task := task_of(run)).app) and not task.hooks:
                    return probed(run, task, report)
            return run

        self._background.run(
            probe, lambda narrowed: None if cancelled.is_set() else self._inspector.refine(narrowed)
        )
