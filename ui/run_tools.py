"""The bar under a finished run: forking, comparing, exporting, opening its files, and changing its checks."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QFileDialog, QHBoxLayout, QMenu, QToolButton, QWidget

from wgym_desktop.agents import make_judge
from wgym_desktop.episode.verdict import regraded
from wgym_desktop.export import formats
from wgym_desktop.model.errors import InputError, Interrupted
from wgym_desktop.model.events import CALLERS, HUMAN, Progress
from wgym_desktop.model.settings import FAMILIES
from wgym_desktop.runner.forks import Fork
from wgym_desktop.runner.stored import oracle_run, task_folder, task_of
from wgym_desktop.runner.visit import Visit
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.comparison_view import ComparisonView
from wgym_desktop.ui.fork_dialog import ForkDialog
from wgym_desktop.ui.inspector import Inspector

T = TypeVar("T")


class RunTools(QWidget):
    fork_wanted = pyqtSignal(object, arguments=["fork"])
    visit_wanted = pyqtSignal(object, arguments=["visit"])
    regraded = pyqtSignal(object, arguments=["run"])
    _progressed = pyqtSignal(object, arguments=["progress"])

    def __init__(self, inspector: Inspector) -> None:
        super().__init__()
        self._inspector = inspector
        self._notice = inspector.viewer.desktop.notice
        self._closing = threading.Event()
        self._background = Background()
        self._background.failed.connect(self._fail)
        self._progressed.connect(self._show_progress)
        self._working_on: Run | None = None
        self.open_files = theme.button("Open files in the app", self._visit, "A copy, as at this step")
        self.with_oracle = theme.button("Compare with the oracle", self._compare_with_oracle)
        self.with_other = theme.button("Compare with…", self._choose_partner)
        self.export = theme.button(
            "Export…", lambda: None, "As a page, a film, a script or another tool's format"
        )
        self.export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.export.setMenu(menu := QMenu(self))
        for name, each in formats.FORMATS.items():
            menu.addAction(
                f"{each.title} ({each.suffix or 'folder'})", lambda name=name: self._choose_export(name)
            )
        self.edit = theme.button("Edit checks", self._edit, "Open the task's file in your editor")
        self.regrade = theme.button("Regrade", self._regrade, "Every step, under the present checks")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 12, 6)
        for button in (self.open_files, self.with_oracle, self.with_other, self.export):
            row.addWidget(button)
        row.addStretch()
        row.addWidget(self.edit)
        row.addWidget(self.regrade)
        inspector.diagnosis.retry_wanted.connect(self.retry)
        inspector.viewer.fork_wanted.connect(self._offer_fork)

    def retry(self, step: int) -> None:
        """At once, unless that would run a program that only the run names."""
        kind = self._run.header.agent.partition(":")[0]
        if kind in ("oracle", HUMAN, *FAMILIES):
            self.fork_wanted.emit(Fork(self._run, step, "oracle" if kind == "oracle" else None))
        else:
            self._offer_fork(step)

    def compare_with(self, other: Run) -> None:
        try:
            ComparisonView(self.window() or self, self._run, other).show()
        except InputError as error:
            self._fail(str(error))

    def shut_down(self) -> None:
        self._closing.set()
        self._background.join()

    @property
    def _run(self) -> Run:
        assert self._inspector.run
        return self._inspector.run

    def _offer_fork(self, step: int) -> None:
        played = self._run.header.agent
        agents = [played] * (played not in CALLERS) + [HUMAN, "oracle", *FAMILIES[:3]]
        dialog = ForkDialog(self, self._run, step, agents)
        dialog.accepted.connect(lambda: self.fork_wanted.emit(dialog.fork()))
        dialog.open()

    def _visit(self) -> None:
        step = self._inspector.timeline.current or 0
        self._work(lambda run: Visit(run, task_of(run), step), self.visit_wanted.emit)

    def _compare_with_oracle(self) -> None:
        self._work(
            lambda run: oracle_run(run, task_of(run), self._report, self._closing.is_set), self.compare_with
        )

    def _choose_partner(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The other run", str(self._run.folder.parent)):
            self._work(lambda _: Run.open(Path(folder)), self.compare_with)

    def _choose_export(self, name: str) -> None:
        chosen = formats.FORMATS[name]
        dialog = QFileDialog(self, "Export", filter=f"{chosen.title} (*{chosen.suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(chosen.suffix)
        dialog.selectFile(
            self._run.folder.resolve().name.removesuffix(".zip") + (chosen.suffix or f"-{name}")
        )
        dialog.fileSelected.connect(lambda path: self._export(name, Path(path)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _export(self, name: str, path: Path) -> None:
        def write(run: Run) -> str:
            formats.export(formats.Job(run, self._report), name, path)
            return formats.written(path)

        self._work(write, lambda message: self._notice.tell("Exported", message))

    def _edit(self) -> None:
        def source(run: Run) -> Path:
            if (folder := task_folder(run)).is_file():
                return folder
            return folder / "task.py" if (folder / "task.py").exists() else folder / "task.toml"

        def show(path: Path) -> None:
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
                self._notice.tell(
                    "No editor opened", f"The checks are in {path}. Edit them, then press Regrade."
                )

        self._work(source, show)

    def _regrade(self) -> None:
        def regrade(run: Run) -> Run:
            task = task_of(run)
            return regraded(run, task, make_judge(None, task), self._report)

        self._work(regrade, self.regraded.emit)

    def _report(self, progress: Progress) -> None:
        if self._closing.is_set():
            raise Interrupted
        self._progressed.emit(progress)

    def _show_progress(self, progress: Progress) -> None:
        if self._inspector.run is self._working_on:
            self._notice.show_progress(progress)

    def _work(self, work: Callable[[Run], T], then: Callable[[T], None]) -> None:
        run = self._working_on = self._run

        def deliver(result: T) -> None:
            self.setEnabled(True)
            if self._inspector.run is run:
                self._notice.hide()
                then(result)

        self.setEnabled(False)
        self._background.run(lambda: work(run), deliver)

    def _fail(self, message: str) -> None:
        self.setEnabled(True)
        self._notice.tell("That did not work", message)
