"""A recorded task's wording and proposed checks, to keep or edit, and then its validation."""

import threading
from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import (
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from wgym_desktop.authoring.draft import Draft, DraftCheck, DraftStage
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.oracle import effort
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.validation.trial_result import TrialResult

_SAVE = "Save and validate"
_BLANK = '{type = "text", file = "output/result.txt", contains = ""}'
_UNSAVED = "The app still had unsaved changes when you finished. Only saved files are graded."


class Review(QWidget):
    _found = pyqtSignal(object, arguments=["finding"])

    def __init__(self, draft: Draft, folder: Path, run: Run) -> None:
        super().__init__()
        self.valid: bool | None = None
        """None until the task has been written and tried."""
        self._draft, self._folder = draft, folder
        self._closing = threading.Event()
        self._background = Background()
        self._background.failed.connect(self._conclude)
        self._found.connect(self._show_finding)
        self.instruction = QPlainTextEdit(draft.instruction)
        self.instruction.setObjectName("field")
        self.instruction.setFixedHeight(84)
        self.instruction.setPlaceholderText(
            "All that the agent is told. Name each file and value that a check relies on."
        )
        self.save = theme.button(_SAVE, self._save, "Write task.toml, and play it on the real app")
        self.save.setObjectName("primary")
        self.done = theme.button("Close", lambda: None)
        self.results = QWidget()
        self._results = QVBoxLayout(self.results)
        self._results.setContentsMargins(0, 0, 0, 0)
        self._tell(f"Saving writes task.toml and its oracle in {folder}.", "idle")
        self._tell(f"The recording is kept in {run.folder}.", "idle")
        if draft.unsaved:
            self._tell(_UNSAVED, "warn")

        self._form = QWidget()
        form = QVBoxLayout(self._form)
        form.setContentsMargins(24, 18, 24, 18)
        form.setSpacing(10)
        form.addWidget(theme.label("TITLE AND INSTRUCTION", role="heading"))
        form.addWidget(_field(draft.title, "Title", lambda text: setattr(draft, "title", text)))
        form.addWidget(self.instruction)
        form.addWidget(theme.label("STAGES · one with no check ticked joins the next", role="heading"))
        for stage in draft.stages:
            form.addWidget(_Card(stage.checks, stage))
        form.addWidget(theme.label("GUARDS · what must stay as it was", role="heading"))
        form.addWidget(_Card(draft.guards))
        form.addStretch()
        area = QScrollArea()
        area.setWidgetResizable(True)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(self._form)
        self._form.setObjectName("panel")

        side, buttons = QVBoxLayout(), QHBoxLayout()
        side.setContentsMargins(18, 18, 18, 14)
        side.addWidget(theme.label("VALIDATION", role="heading"))
        side.addWidget(self.results)
        side.addStretch()
        buttons.addStretch()
        buttons.addWidget(self.done)
        buttons.addWidget(self.save)
        side.addLayout(buttons)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(area, 5)
        row.addLayout(side, 2)

    def shut_down(self) -> None:
        """The trial under way is played to its end."""
        self._closing.set()
        self._background.join()

    def _save(self) -> None:
        self._draft.instruction = self.instruction.toPlainText()
        theme.empty(self._results)
        try:
            kept = self._draft.write(self._folder)
        except (InputError, OSError) as error:
            self._tell(f"Not saved: {error}", "bad")
            return
        self._tell("Saved task.toml and its oracle.", "idle")
        if kept:
            self._tell(f"What they replaced is in {kept.name}.", "idle")
        self.save.setText("Playing it on the real app…")
        self.valid = False
        self._form.setEnabled(False)
        self.save.setEnabled(False)
        self._background.run(self._validate, self._conclude)

    def _validate(self) -> str | None:
        """What is wrong, if anything."""
        failures = 0
        from wgym_desktop.validation.plan import plan  # It needs Linux, which the window does not.

        for job in plan([load_task(str(self._folder))]):
            if self._closing.is_set():
                return "It was stopped."
            self._found.emit(finding := job())
            failures += finding.fails
        return f"{failures} did not hold. Edit the checks, and save again." if failures else None

    def _show_finding(self, finding: TrialResult) -> None:
        self._tell(f"{'✗' if finding.fails else '✓'} {finding.trial}", "bad" if finding.fails else "good")
        if finding.problem:
            self._tell(f"{finding.problem[:400]}\nwgym ui {finding.run or ''}", "idle")

    def _conclude(self, problem: str | None) -> None:
        self.valid = problem is None
        self._tell(
            problem or "The task is valid, and ready for an agent.", "bad" if problem else "good", "strong"
        )
        self._form.setEnabled(True)
        self.save.setText(_SAVE)
        self.save.setEnabled(True)

    def _tell(self, text: str, tone: str, role: str = "") -> None:
        self._results.addWidget(theme.label(text, tone=tone, role=role))


class _Card(QFrame):
    """A stage with its checks, or the guards. It edits them in place."""

    def __init__(self, checks: list[DraftCheck], stage: DraftStage | None = None) -> None:
        super().__init__()
        self.setObjectName("card")
        self._checks = checks
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        top = QHBoxLayout()
        if stage:
            count = effort(stage.steps)
            top.addWidget(_field(stage.name, "Name", lambda text: setattr(stage, "name", text)), 1)
            top.addWidget(
                _field(stage.wording, "Its wording", lambda text: setattr(stage, "wording", text)), 3
            )
            top.addWidget(theme.label(f"{count} action{'s' * (count != 1)}", role="muted", wrap=False))
        else:
            top.addWidget(theme.label("Each holds at the start, and must hold at the end.", role="muted"), 1)
        top.addWidget(theme.button("Add a check", self._add))
        column.addLayout(top)
        if stage and not checks:
            column.addWidget(theme.label("It left no change in the saved files.", tone="warn"))
        for check in checks:
            self._show(check)

    def _add(self) -> None:
        self._checks.append(DraftCheck("Your own check", _BLANK, keep=True))
        self._show(self._checks[-1])

    def _show(self, check: DraftCheck) -> None:
        tick, row = QCheckBox(), QHBoxLayout()
        tick.setAccessibleName(check.summary)
        tick.setChecked(check.keep)
        text = _field(check.toml, "A check, as in task.toml", lambda edited: setattr(check, "toml", edited))
        text.setFont(theme.font(11, mono=True))
        text.setEnabled(check.keep)
        tick.toggled.connect(lambda on: setattr(check, "keep", on))
        tick.toggled.connect(text.setEnabled)
        row.addWidget(tick)
        row.addWidget(theme.label(check.summary), 1)
        self._column.addLayout(row)
        self._column.addWidget(text)


def _field(text: str, purpose: str, edited: Callable[[str], None]) -> QLineEdit:
    field = QLineEdit()
    field.setMaxLength(2**20)
    field.setText(text)
    field.setCursorPosition(0)
    field.setPlaceholderText(purpose)
    field.setAccessibleName(purpose)
    field.textChanged.connect(edited)
    return field
