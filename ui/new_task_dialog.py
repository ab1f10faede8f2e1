"""Where a recorded task is to go, and in which app."""

from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QWidget

from wgym_desktop.authoring.recording import recordable
from wgym_desktop.authoring.starter import new_task
from wgym_desktop.catalog.apps import app_ids
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.task import Task
from wgym_desktop.ui import theme
from wgym_desktop.ui.dialogs import FormDialog
from wgym_desktop.ui.fields import combo_box, line_edit
from wgym_desktop.ui.layouts import row


class NewTaskDialog(FormDialog):
    def __init__(self, parent: QWidget, shown: Task | None) -> None:
        super().__init__(parent, "Record a task", 560, "Record")
        self.task: Task | None = None
        self.folder = line_edit(str(shown.folder if shown and not shown.builtin else Path.cwd() / "my-task"))
        self.file = line_edit(placeholder="None")
        self.app = combo_box(app_ids(), editable=True)
        self.app.setToolTip("A built-in app, or a folder with an app.toml. ONE+OTHER is two")
        self.problem = theme.label(tone="bad")
        self._choose_app = theme.button("Your own…", self._browse_for_app)
        self._choose_file = theme.button("Choose…", self._browse_for_file)
        advice = "Name a new folder, or that of a task of yours to record it again."
        self.form.addRow(theme.label("Record a task", role="title"))
        self.form.addRow(theme.label(advice, role="muted"))
        self.form.addRow("Folder", self.folder)
        self.form.addRow("App", row((self.app, 1), self._choose_app))
        self.form.addRow("File to open", row((self.file, 1), self._choose_file))
        self.form.addRow(self.problem)
        self.form.addRow(self.buttons)
        self.folder.textChanged.connect(self._reflect)
        self._reflect()

    @property
    def _folder(self) -> Path:
        return Path(self.folder.text().strip()).expanduser()

    def _reflect(self) -> None:
        for part in (self.app, self.file, self._choose_app, self._choose_file):
            part.setEnabled(not (self._folder / "task.toml").exists())

    def _browse_for_app(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Your app", filter="app.toml")[0]:
            self.app.setCurrentText(str(Path(name).parent))

    def _browse_for_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "The file that the task opens")[0]:
            self.file.setText(name)

    def accept(self) -> None:
        try:
            if self.app.isEnabled():
                files = [Path(name).expanduser() for name in [self.file.text().strip()] if name]
                new_task(self._folder, self.app.currentText().strip(), files=files)
            self.task = recordable(str(self._folder))
        except (InputError, OSError) as error:
            self.problem.setText(str(error))
        else:
            super().accept()
