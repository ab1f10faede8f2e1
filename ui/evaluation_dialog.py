"""Starts `wgym eval`, and shows how far it has come."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from PyQt6.QtCore import QProcess, pyqtSignal
from PyQt6.QtWidgets import QWidget

from wgym_desktop.diagnosis.words import counted
from wgym_desktop.model.task import Task
from wgym_desktop.ui import theme
from wgym_desktop.ui.dialogs import FormDialog
from wgym_desktop.ui.fields import combo_box, dollar_box, line_edit, spin_box, text_view
from wgym_desktop.ui.task_cache import Offer


class EvaluationDialog(FormDialog):
    played = pyqtSignal(Path, arguments=["folder"])

    def __init__(
        self, parent: QWidget, listed: Sequence[Offer], shown: Task | None, agents: Sequence[str]
    ) -> None:
        super().__init__(parent, "Evaluate an agent", 620, "Start")
        choices = {"All that are listed": [each.source for each in listed]}
        if shown and not shown.is_typed:
            in_its_app = [each.source for each in listed if each.app.id == shown.app.id]
            choices = {shown.title: [shown.source], shown.app.spec.title: in_its_app} | choices
        self.tasks = combo_box(
            {f"{name} ({counted(len(tasks), 'task')})": tasks for name, tasks in choices.items() if tasks}
        )
        self.agent = combo_box(dict.fromkeys(agents), editable=True)
        self.trials, self.jobs, self.max_cost = spin_box(1000, 3), spin_box(64, 2), dollar_box(None)
        self.folder = line_edit(str(Path.cwd() / f"evaluation-{datetime.now():%Y%m%d-%H%M}"))
        self.log = text_view(theme.font(11, mono=True))
        self.log.setMaximumBlockCount(1000)
        self.log.hide()
        self._fields = {
            "Tasks": self.tasks,
            "Agent": self.agent,
            "Trials of each": self.trials,
            "Side by side": self.jobs,
            "Cost in all": self.max_cost,
            "Folder": self.folder,
        }
        self.form.addRow(theme.label("Evaluate an agent", role="title"))
        self.form.addRow(theme.label("Cancel stops it. Start with the same folder goes on.", role="muted"))
        for name, field in self._fields.items():
            self.form.addRow(name, field)
        self.form.addRow(self.log)
        self.form.addRow(self.buttons)
        self._process = QProcess(self)
        self._process.setStandardOutputFile(QProcess.nullDevice())
        self._process.readyReadStandardError.connect(self._hear)
        self._process.finished.connect(self._finish)

    def accept(self) -> None:
        options = {
            "agent": self.agent.currentText().strip(),
            "trials": self.trials.value(),
            "jobs": self.jobs.value(),
            "out": self._out,
        } | ({"max-cost": self.max_cost.value()} if self.max_cost.value() else {})
        flags = [f"--{name}={value}" for name, value in options.items()]
        self._process.start(
            sys.executable, ["-Pm", "wgym_desktop", "eval", *flags, "--", *self.tasks.currentData()]
        )
        self.log.clear()
        self.log.show()
        self._allow_edits(False)

    def reject(self) -> None:
        self._process.finished.disconnect()
        self._process.terminate()
        self._process.waitForFinished()
        super().reject()

    @property
    def _out(self) -> Path:
        return Path(self.folder.text().strip()).expanduser()

    def _allow_edits(self, allowed: bool) -> None:
        for part in filter(None, (self.yes, *self._fields.values())):
            part.setEnabled(allowed)

    def _hear(self) -> None:
        self.log.appendPlainText(
            self._process.readAllStandardError().data().decode(errors="replace").rstrip()
        )

    def _finish(self, status: int) -> None:
        """The log stays in view if it was refused, or if our errors left trials with no score."""
        self._allow_edits(True)
        if status in (0, 1):
            self.played.emit(self._out)
            super().accept()
