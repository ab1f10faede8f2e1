"""Where a recorded task is to go, and in which app."""

from pathlib import Path

from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QWidget,
)

from wgym_desktop.authoring.recording import recordable
from wgym_desktop.authoring.starter import new_task
from wgym_desktop.catalog.apps import app_ids
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.task import Task
from wgym_desktop.ui import theme


class NewTaskDialog(QDialog):
    def __init__(self, parent: QWidget, shown: Task | None) -> None:
        super().__init__(parent)
        self.task: Task | None = None
        self.setWindowTitle("Record a task")
        self.setMinimumWidth(560)
        self.folder, self.file, self.app = QLineEdit(), QLineEdit(), QComboBox()
        self.folder.setText(str(shown.folder if shown and not shown.builtin else Path.cwd() / "my-task"))
        self.file.setPlaceholderText("None")
        self.app.setEditable(True)
        self.app.addItems(app_ids())
        self.app.setToolTip("A built-in app, or a folder with an app.toml. ONE+OTHER is two")
        self.problem = theme.label(tone="bad")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.record = buttons.addButton("Record", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._begin)
        buttons.rejected.connect(self.reject)
        self._choose_app = theme.button("Your own…", self._browse_for_app)
        self._choose_file = theme.button("Choose…", self._browse_for_file)
        form = QFormLayout(self)
        form.setContentsMargins(20, 18, 20, 16)
        form.addRow(theme.label("Record a task", role="title"))
        form.addRow(
            theme.label("Name a new folder, or that of a task of yours to record it again.", role="muted")
        )
        form.addRow("Folder", self.folder)
        form.addRow("App", _beside(self.app, self._choose_app))
        form.addRow("File to open", _beside(self.file, self._choose_file))
        form.addRow(self.problem)
        form.addRow(buttons)
        self.folder.textChanged.connect(self._reflect)
        self.finished.connect(self.deleteLater)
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

    def _begin(self) -> None:
        try:
            if self.app.isEnabled():
                files = [Path(name).expanduser() for name in [self.file.text().strip()] if name]
                new_task(self._folder, self.app.currentText().strip(), files=files)
            self.task = recordable(str(self._folder))
        except (InputError, OSError) as error:
            self.problem.setText(str(error))
        else:
            self.accept()


def _beside(field: QWidget, button: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(field, 1)
    row.addWidget(button)
    return row
