"""Opens the folder of a task, or of any number of runs. Other tools' runs are imported."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.interop.importing import Skipped, imported_for_the_window
from wgym_desktop.model.errors import Interrupted
from wgym_desktop.model.events import Progress
from wgym_desktop.model.task import Task
from wgym_desktop.runs.library import RunSummary, listed_runs, recent_runs, runs_in
from wgym_desktop.runs.run import is_run
from wgym_desktop.ui.background import Background

_SKIPS_NAMED = 3


class FolderOpener(QObject):
    progressed = pyqtSignal(Progress, arguments=["progress"])
    task_found = pyqtSignal(Task, arguments=["task"])
    run_found = pyqtSignal(Path, arguments=["folder"])
    runs_found = pyqtSignal(str, str, arguments=["title", "message"])

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._opened: list[Path] = []
        self._closing = False

    def open(self, folder: Path) -> None:
        self._background.run(lambda: self._read(folder), lambda then: then())

    def runs(self) -> list[RunSummary]:
        """Those of the folder that was opened last, however old they are, and then the recent ones."""
        first = listed_runs(self._opened)[0] if self._opened else []
        return list({each.run: each for each in (*first, *recent_runs())}.values())

    def shut_down(self) -> None:
        self._closing = True

    def _read(self, folder: Path) -> Callable[[], None]:
        found = imported_for_the_window(folder, self._report)
        own = [folder] if is_run(folder) else [] if (folder / "task.toml").exists() else runs_in(folder)
        if runs := [*own, *(each.run for each in found.runs)]:
            return functools.partial(self._announce, runs, found.skipped)
        task = load_task(str(folder))
        return lambda: self.task_found.emit(task)

    def _report(self, progress: Progress) -> None:
        if self._closing:
            raise Interrupted
        self._background.post(lambda: self.progressed.emit(progress))

    def _announce(self, runs: list[Path], skipped: Sequence[Skipped]) -> None:
        self._opened = runs
        if len(runs) == 1 and not skipped:
            self.run_found.emit(runs[0])
            return
        named = [each.message for each in skipped[:_SKIPS_NAMED]]
        more = [f"`wgym import` names all {len(skipped)} that were skipped."] * (len(skipped) > len(named))
        title = f"Opened {counted(len(runs), 'run')}" + f", and skipped {len(skipped)}" * bool(skipped)
        self.runs_found.emit(title, "\n\n".join([*named, *more, "Choose one from the list."]))
