"""A recorded task's wording and proposed checks, to keep or edit, and then its validation."""

import functools
import threading
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPixmap
from PyQt6.QtWidgets import QCheckBox, QFrame, QLabel, QLineEdit, QListWidget, QListWidgetItem, QWidget

from wgym_desktop.authoring.draft import Draft, DraftCheck, DraftStage
from wgym_desktop.authoring.variables import DraftVariable
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.model.actions import describe
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.frame import to_pixels
from wgym_desktop.model.oracle import Expect, effort
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.fields import line_edit, text_edit
from wgym_desktop.ui.layouts import NO_MARGINS, STRETCH, add, column, frame, row, scrolling
from wgym_desktop.ui.player import to_qimage
from wgym_desktop.validation.trial_result import TrialResult

_PICTURE_HEIGHT = 150
_SAVE = "Save and validate"
_BLANK = '{type = "text", file = "output/result.txt", contains = ""}'
_UNSAVED = "The app still had unsaved changes when you finished. Only saved files are graded."


class Review(QWidget):
    def __init__(self, draft: Draft, folder: Path, run: Run) -> None:
        super().__init__()
        self.valid: bool | None = None
        """None until the task has been written and tried."""
        self._draft, self._folder = draft, folder
        self._closing = threading.Event()
        self._background = Background()
        self._background.failed.connect(self._conclude)
        self.instruction = text_edit(
            draft.instruction,
            placeholder="All that the agent is told. Name each file and value that a check relies on.",
        )
        purpose = "Write task.toml, and play it on the real app"
        self.save = theme.button(_SAVE, self._save, purpose, primary=True)
        self.done = theme.button("Close", lambda: None)
        self._results = column(margins=NO_MARGINS)
        self.results = frame(self._results)
        self._tell(f"Saving writes task.toml and its oracle in {folder}.", "idle")
        self._tell(f"The recording is kept in {run.folder}.", "idle")
        if draft.unsaved:
            self._tell(_UNSAVED, "warn")

        self.add_variable = theme.button("Add a variable", self._add_variable)
        advice = theme.label(
            "Each must be a value that you typed, and that the instruction gives.", role="muted"
        )
        self._rows = column(row((advice, 1), self.add_variable), margins=(14, 12, 14, 12))
        self._variables = frame(self._rows, "card")
        form = column(
            theme.label("TITLE AND INSTRUCTION", role="heading"),
            _field(draft, "title", "Title"),
            self.instruction,
            theme.label("STAGES · one with no check ticked joins the next", role="heading"),
            *(_Card(stage.checks, stage, run) for stage in draft.stages),
            theme.label("GUARDS · what must stay as it was", role="heading"),
            _Card(draft.guards),
            theme.label("VARIABLES · values that the seed changes", role="heading"),
            self._variables,
            STRETCH,
            margins=(24, 18, 24, 18),
            spacing=10,
        )
        self._form = frame(form, "panel")
        heading, buttons = theme.label("VALIDATION", role="heading"), row(STRETCH, self.done, self.save)
        side = column(heading, self.results, STRETCH, buttons, margins=(18, 18, 18, 14))
        self.setLayout(row((scrolling(self._form), 5), (side, 2), margins=NO_MARGINS))

    def shut_down(self) -> None:
        """The trial under way is played to its end."""
        self._closing.set()
        self._background.join()

    def _add_variable(self) -> None:
        self._draft.variables.append(variable := DraftVariable())
        purposes = {"name": "Its name", "recorded": "What you typed", "others": "Other values; like; these"}
        self._rows.addLayout(row(*(_field(variable, *each) for each in purposes.items())))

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

        for job in plan(
            [load_task(str(self._folder), seed) for seed in range(1 + bool(self._draft.variables))]
        ):
            if self._closing.is_set():
                return "It was stopped."
            result = job()
            self._background.post(functools.partial(self._show_result, result))
            failures += result.fails
        return f"{failures} failed. Edit the checks, and save again." if failures else None

    def _show_result(self, result: TrialResult) -> None:
        self._tell(f"{'✗' if result.fails else '✓'} {result.trial}", "bad" if result.fails else "good")
        if result.problem:
            self._tell(f"{result.problem[:400]}\nwgym ui {result.run or ''}", "idle")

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

    def __init__(
        self, checks: list[DraftCheck], stage: DraftStage | None = None, run: Run | None = None
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self._checks = checks
        if stage:
            count = theme.label(counted(effort(stage.steps), "action"), role="muted", wrap=False)
            top = row((_field(stage, "name", "Name"), 1), (_field(stage, "wording", "Its wording"), 3), count)
        else:
            top = row((theme.label("Each passes at the start, and must pass at the end.", role="muted"), 1))
        top.addWidget(theme.button("Add a check", self._add))
        self._column = column(top, margins=(14, 12, 14, 12))
        self.setLayout(self._column)
        if stage and run and stage.frames:
            self._column.addLayout(row(*(_picture(run, step) for step in stage.frames), (_actions(stage), 1)))
        if stage and not checks:
            self._column.addWidget(theme.label("It left no change in the saved files.", tone="warn"))
        for check in checks:
            self._show(check)

    def _add(self) -> None:
        self._checks.append(DraftCheck("Your own check", _BLANK, keep=True))
        self._show(self._checks[-1])

    def _show(self, check: DraftCheck) -> None:
        tick = QCheckBox()
        tick.setAccessibleName(check.summary)
        tick.setChecked(check.keep)
        text = _field(check, "toml", "A check, as in task.toml")
        text.setFont(theme.font(11, mono=True))
        text.setEnabled(check.keep)
        tick.toggled.connect(lambda on: setattr(check, "keep", on))
        tick.toggled.connect(text.setEnabled)
        add(self._column, row(tick, (theme.label(check.summary), 1)), text)


def _picture(run: Run, step: int) -> QLabel:
    picture, label = run.frame(run.steps[step]), QLabel()
    picture.thumbnail((2 * _PICTURE_HEIGHT, _PICTURE_HEIGHT))
    label.setPixmap(QPixmap.fromImage(to_qimage(to_pixels(picture))))
    label.setToolTip(f"The screen after step {step}")
    return label


def _actions(stage: DraftStage) -> QListWidget:
    def note(item: QListWidgetItem) -> None:
        is_kept = item.checkState() == Qt.CheckState.Checked
        (stage.strays.discard if is_kept else stage.strays.add)(rows.row(item))

    rows = QListWidget()
    rows.setFixedHeight(_PICTURE_HEIGHT)
    rows.setToolTip("Untick a stray action, to leave it out of the oracle")
    for step in stage.steps:
        text = f"wait for the window {step.window}" if isinstance(step, Expect) else describe(step)
        QListWidgetItem(text, rows).setCheckState(Qt.CheckState.Checked)
    rows.itemChanged.connect(note)
    return rows


def _field(owner: object, attribute: str, purpose: str) -> QLineEdit:
    """It edits that attribute in place."""
    field = line_edit(placeholder=purpose)
    field.setMaxLength(2**20)
    field.setText(getattr(owner, attribute))
    field.setCursorPosition(0)
    field.setAccessibleName(purpose)
    field.textChanged.connect(lambda text: setattr(owner, attribute, text))
    return field
