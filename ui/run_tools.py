"""The bar under a finished run: forks, experiments, comparing, exporting, its files and its checks."""

import dataclasses
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QFileDialog, QMenu, QToolButton, QWidget

from wgym_desktop.agents import make_judge
from wgym_desktop.common.settings import FAMILIES
from wgym_desktop.export import formats
from wgym_desktop.grading.grader import regraded
from wgym_desktop.model.errors import InputError, Interrupted
from wgym_desktop.model.events import HUMAN, Progress
from wgym_desktop.model.task import Task
from wgym_desktop.runs import annotations
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import can_play_again
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.open_files import Visit
from wgym_desktop.session.oracle_cache import oracle_run
from wgym_desktop.session.stored_task import task_folder, task_of
from wgym_desktop.ui import theme
from wgym_desktop.ui.annotation_dialog import AnnotationDialog
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.comparison_view import ComparisonView
from wgym_desktop.ui.dialogs import Prompt
from wgym_desktop.ui.experiment_form import ExperimentForm
from wgym_desktop.ui.experiment_window import ExperimentWindow
from wgym_desktop.ui.fork_dialog import ForkDialog
from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.layouts import STRETCH, row

T = TypeVar("T")


class RunTools(QWidget):
    fork_wanted = pyqtSignal(object, arguments=["fork"])
    visit_wanted = pyqtSignal(object, arguments=["visit"])
    regraded = pyqtSignal(object, arguments=["run"])
    run_chosen = pyqtSignal(Path, arguments=["folder"])
    runs_changed = pyqtSignal(arguments=[])
    deleted = pyqtSignal(arguments=[])

    def __init__(self, inspector: Inspector, reaching: Callable[[Fork], Fork]) -> None:
        super().__init__()
        self.experiments: list[ExperimentWindow] = []
        self._inspector, self._reaching = inspector, reaching
        self._notice = inspector.viewer.desktop.notice
        self._closing = threading.Event()
        self._background = Background()
        self._background.failed.connect(self._fail)
        self._working_on: Run | None = None
        self._tasks: dict[str, str] = {}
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
        menu.addAction(
            "Page, without the agent's trace (.html)", lambda: self._choose_export("html", trace=False)
        )
        self.more = theme.button("More ▾", lambda: None, "Name it, write a note on it, or delete it")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(menu := QMenu(self))
        menu.addAction("Name and note…", self._annotate)
        menu.addAction("Delete…", self._delete)
        self.edit = theme.button("Edit checks", self._edit, "Open the task's file in your editor")
        self.regrade = theme.button("Regrade", self._regrade, "Every step, under the present checks")
        left = (self.open_files, self.with_oracle, self.with_other, self.export, self.more)
        self.setLayout(row(*left, STRETCH, self.edit, self.regrade, margins=(12, 6, 12, 6)))
        inspector.diagnosis.retry_wanted.connect(self.retry)
        inspector.viewer.fork_wanted.connect(self._offer_fork)
        inspector.viewer.experiment_wanted.connect(self._experiment)

    def retry(self, step: int) -> None:
        """At once, unless that would run a program that only the run names."""
        kind = self._run.header.agent.partition(":")[0]
        if kind in ("oracle", HUMAN, *FAMILIES):
            self._fork(Fork(self._run, step, "oracle" if kind == "oracle" else None))
        else:
            self._offer_fork(step)

    def compare_with(self, other: Run) -> None:
        try:
            ComparisonView(self.window() or self, self._run, other).show()
        except InputError as error:
            self._fail(str(error))

    def shut_down(self) -> None:
        self._closing.set()
        for window in self.experiments:
            window.close()
        self._background.join()

    @property
    def _run(self) -> Run:
        assert self._inspector.run
        return self._inspector.run

    def _offer_fork(self, step: int) -> None:
        header = self._run.header
        agents = [header.agent] * can_play_again(header) + [HUMAN, "oracle", *FAMILIES[:3]]
        dialog = ForkDialog(self, self._run, step, agents)
        dialog.accepted.connect(lambda: self._fork(dialog.fork()))
        dialog.open()

    def _experiment(self, step: int) -> None:
        """In a window with no parent, which can go behind this one."""
        run, cause = self._run, self._inspector.cause
        is_askable = can_play_again(run.header) and not run.header.agent.startswith(("oracle", HUMAN))
        form = ExperimentForm(
            run, step, cause.stage if cause else None, [*[run.header.agent] * is_askable, *FAMILIES[:3]]
        )
        window = ExperimentWindow(run, form, self._reaching, self._with_task)
        self.experiments = [*(each for each in self.experiments if not each.closed), window]
        window.run_chosen.connect(self.run_chosen)
        window.played.connect(self.runs_changed)
        window.resize((self.window() or self).size() * 0.95)
        window.show()

    def _annotate(self) -> None:
        def save() -> None:
            texts = {"label": dialog.label.text().strip(), "note": dialog.note.toPlainText().strip()}
            self._work(
                lambda run: annotations.annotate(run.folder, **texts), lambda _: self.runs_changed.emit()
            )

        dialog = AnnotationDialog(self, self._run)
        dialog.accepted.connect(save)
        dialog.open()

    def _delete(self) -> None:
        text = f"{self._run.folder} will be gone for good. Its forks stay."
        prompt = Prompt(self, "Delete this run?", text, "Delete", "Cancel")
        prompt.accepted.connect(
            lambda: self._work(lambda run: annotations.delete(run.folder), lambda _: self.deleted.emit())
        )
        prompt.open()

    def _fork(self, fork: Fork) -> None:
        self._with_task(
            self._run, lambda source: self.fork_wanted.emit(dataclasses.replace(fork, task=source))
        )

    def _with_task(self, run: Run, then: Callable[[str | None], None]) -> None:
        """Asks where the task is, as --task would say, if the run cannot be taken at its word."""
        try:
            if run.header.id not in self._tasks:
                task_folder(run)
        except InputError:

            def chosen(path: str) -> None:
                self._tasks[run.header.id] = path
                then(path)

            title = f"Where is the task {run.header.task}? Its code will be run"
            dialog = QFileDialog(self, title, filter="Tasks (task.toml *.json)")
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            dialog.fileSelected.connect(chosen)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()
        else:
            then(self._tasks.get(run.header.id))

    def _work_on_task(self, work: Callable[[Run, Task], T], then: Callable[[T], None]) -> None:
        self._with_task(
            self._run, lambda source: self._work(lambda run: work(run, task_of(run, source)), then)
        )

    def _visit(self) -> None:
        step = self._inspector.timeline.current or 0
        self._work_on_task(lambda run, task: Visit(run, task, step), self.visit_wanted.emit)

    def _compare_with_oracle(self) -> None:
        self._work_on_task(
            lambda run, task: oracle_run(run, task, self._report, self._closing.is_set), self.compare_with
        )

    def _choose_partner(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The other run", str(self._run.folder.parent)):
            self._work(lambda _: Run.open(Path(folder)), self.compare_with)

    def _choose_export(self, name: str, *, trace: bool = True) -> None:
        chosen = formats.FORMATS[name]
        dialog = QFileDialog(self, "Export", filter=f"{chosen.title} (*{chosen.suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(chosen.suffix)
        dialog.selectFile(
            self._run.folder.resolve().name.removesuffix(".zip") + (chosen.suffix or f"-{name}")
        )
        dialog.fileSelected.connect(lambda path: self._export(name, Path(path), trace))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _export(self, name: str, path: Path, trace: bool) -> None:
        def write(run: Run) -> str:
            formats.export(formats.Job(run, self._report, trace=trace), name, path)
            return formats.written(path)

        self._work(write, lambda message: self._notice.tell("Exported", message))

    def _edit(self) -> None:
        def source(run: Run, named: str | None) -> Path:
            if (folder := task_folder(run, named)).is_file():
                return folder
            return folder / "task.py" if (folder / "task.py").exists() else folder / "task.toml"

        def show(path: Path) -> None:
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
                self._notice.tell(
                    "No editor opened", f"The checks are in {path}. Edit them, then press Regrade."
                )

        self._with_task(self._run, lambda named: self._work(lambda run: source(run, named), show))

    def _regrade(self) -> None:
        self._work_on_task(
            lambda run, task: regraded(run, task, make_judge(None, task), self._report), self.regraded.emit
        )

    def _report(self, progress: Progress) -> None:
        if self._closing.is_set():
            raise Interrupted
        self._background.post(lambda: self._show_progress(progress))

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
