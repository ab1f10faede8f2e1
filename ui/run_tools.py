"""What can be done with a finished run: forks, experiments, comparing, exporting and regrading."""

import dataclasses
import functools
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QUrl, pyqtSignal
from PyQt6.QtGui import QAction, QDesktopServices
from PyQt6.QtWidgets import QFileDialog, QMenu, QWidget

from wgym_desktop.agents import make_judge
from wgym_desktop.common.settings import FAMILIES
from wgym_desktop.export import formats
from wgym_desktop.grading.grader import regraded
from wgym_desktop.model.errors import InputError, Interrupted, WgymError
from wgym_desktop.model.events import HUMAN, Progress
from wgym_desktop.model.task import Task
from wgym_desktop.runs import annotations
from wgym_desktop.runs.library import original_of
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
from wgym_desktop.ui.file_dialogs import ask_where_to_save
from wgym_desktop.ui.fork_dialog import ForkDialog
from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.layouts import NO_MARGINS, row

T = TypeVar("T")


class RunTools(QWidget):
    fork_wanted = pyqtSignal(object, arguments=["fork"])
    visit_wanted = pyqtSignal(object, arguments=["visit"])
    regraded = pyqtSignal(object, arguments=["run"])
    run_chosen = pyqtSignal(Path, arguments=["folder"])
    runs_changed = pyqtSignal(arguments=[])
    deleted = pyqtSignal(arguments=[])
    exporting = pyqtSignal(str, arguments=["news"])

    def __init__(self, inspector: Inspector, reaching: Callable[[Fork], Fork]) -> None:
        super().__init__()
        self.experiments: list[ExperimentWindow] = []
        self._inspector, self._reaching = inspector, reaching
        self._notice = inspector.viewer.desktop.notice
        self._closing, self._aborted = threading.Event(), threading.Event()
        self._background = Background()
        self._background.failed.connect(self._fail)
        self._working_on: Run | None = None
        self._tasks: dict[str, str] = {}
        comparing, exporting, more = QMenu(self), QMenu(self), QMenu(self)
        self.with_oracle = _entry(comparing, "With the oracle", self._compare_with_oracle)
        self.with_other = _entry(comparing, "With another run…", self._choose_partner)
        for name, each in formats.FORMATS.items():
            title = f"{each.title} ({each.suffix or 'folder'})"
            _entry(exporting, title, functools.partial(self._choose_export, name))
        _entry(
            exporting,
            "Page, without the agent's trace (.html)",
            lambda: self._choose_export("html", trace=False),
        )
        self.story = _entry(
            exporting,
            "Film of its original, and then this fork (.mp4)",
            lambda: self._choose_export("mp4", story=True),
        )
        exporting.aboutToShow.connect(lambda: self.story.setVisible(self._run.header.origin is not None))
        self.annotate = _entry(more, "Name and note…", self._annotate)
        self.open_files = _entry(more, "Open this step's files in the app", self._visit)
        self.edit = _entry(more, "Edit the checks", self._edit)
        self.regrade = _entry(more, "Regrade every step", self._regrade)
        self.delete = _entry(more, "Delete…", self._delete)
        self.export = theme.menu_button(
            "Export", exporting, "As a page, a film, a script or another tool's format"
        )
        buttons = theme.menu_button("Compare", comparing), self.export, theme.menu_button("More", more)
        self.setLayout(row(*buttons, margins=NO_MARGINS, spacing=5))
        inspector.diagnosis.original_wanted.connect(self._compare_with_original)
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

    def with_task(self, then: Callable[[Task], None]) -> None:
        self._work_on_task(lambda run, task: task, then)

    def shut_down(self, *, finish_exports: bool) -> None:
        if not finish_exports:
            self._aborted.set()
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
        if cause and cause.retry_from is not None and self._inspector.timeline.current == cause.key_step:
            step = min(step, cause.retry_from)  # From the root cause itself, it would be too late.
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
            if run.header.id not in self._tasks and not (run.is_typed or run.header.imported_from):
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

    def _compare_with_original(self) -> None:
        self._work(original_of, self.compare_with)

    def _choose_partner(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The other run", str(self._run.folder.parent)):
            self._work(lambda _: Run.open(Path(folder)), self.compare_with)

    def _choose_export(self, name: str, *, trace: bool = True, story: bool = False) -> None:
        chosen = formats.FORMATS[name]
        offered = self._run.folder.resolve().name.removesuffix(".zip") + (chosen.suffix or f"-{name}")
        export, kinds = (
            functools.partial(self._export, name, trace=trace, story=story),
            f"{chosen.title} (*{chosen.suffix})",
        )
        ask_where_to_save(self, "Export", offered, export, kinds=kinds, suffix=chosen.suffix)

    def _export(self, name: str, path: Path, trace: bool, story: bool) -> None:
        """It goes on whatever else is opened, and is finished even if the window is closed."""

        def report(progress: Progress) -> None:
            if self._aborted.is_set():
                raise Interrupted
            self.exporting.emit(f"Exporting {path.name}: {progress.fraction or 0:.0%}")

        def write() -> str:
            try:
                job = formats.Job(run, report, other=original_of(run) if story else None, trace=trace)
                formats.export(job, name, path)
            except (WgymError, OSError) as error:
                return f"{path.name} was not written: {error}"
            return formats.written(path)

        run = self._run
        self._background.run(write, self.exporting.emit)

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


def _entry(menu: QMenu, text: str, chosen: Callable[[], None]) -> QAction:
    action = QAction(text, menu)
    action.triggered.connect(lambda: chosen())
    menu.addAction(action)
    return action
