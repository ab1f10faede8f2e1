"""The person does a job and marks its stages, and then reviews the task that this makes."""

import functools
from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QWidget

from wgym_desktop.authoring.draft import Draft
from wgym_desktop.authoring.recording import draft_from, prepare_recording, recordable
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.model.actions import Done
from wgym_desktop.model.errors import Interrupted
from wgym_desktop.model.events import Event, Note, Progress, Step
from wgym_desktop.model.gestures import StageEnd
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.session.protocol import PersonInput
from wgym_desktop.session.session import Session
from wgym_desktop.ui import theme
from wgym_desktop.ui.desktop_window import DesktopWindow
from wgym_desktop.ui.fields import line_edit
from wgym_desktop.ui.layouts import add
from wgym_desktop.ui.new_task_dialog import NewTaskDialog
from wgym_desktop.ui.review import Review

_ADVICE = "Do the job, and end each stage below (Shift+Esc goes there). Save in the app after the last stage."


class RecordWindow(DesktopWindow):
    def __init__(self, task: Task, recorded: Run | None = None) -> None:
        """With a run, it goes straight to the review."""
        super().__init__(f"Recording {task.title}", _ADVICE)
        self.task = task
        self.run = recorded
        self.review: Review | None = None
        self.wording = line_edit(placeholder="The stage that you have just done, as you would ask for it")
        self.answer = line_edit(placeholder="An answer, if the task asks for one")
        self.mark = theme.button("End stage", self._mark)
        self.finish = theme.button(
            "Finish", self._finish, "End the recording, and review its checks", primary=True
        )
        self.status = theme.label("● Recording", tone="bad", wrap=False)
        self.status.setMinimumWidth(250)
        add(self._buttons, self.status, (self.wording, 2), self.mark, (self.answer, 1), self.finish)
        self.wording.returnPressed.connect(self._mark)
        self._input.let_go.connect(self.wording.setFocus)
        self.player.began.connect(self._began)
        self.player.finished.connect(self._draft)
        self._draft() if recorded else self.player.start(functools.partial(prepare_recording, task))

    @property
    def saved(self) -> bool:
        return self.review is not None and self.review.valid is not None

    def _began(self, session: Session) -> None:
        self.run = session.episode.run

    def _hear(self, event: Event) -> None:
        super()._hear(event)
        if self.run and isinstance(event, Step | Note):
            marks = [note.step for note in self.run.all(Note)]
            done = len(self.run.steps) - 1 - max(marks, default=0)
            self.status.setText(f"● Recording stage {len(marks) + 1} · {counted(done, 'action')}")

    def _mark(self) -> None:
        self.player.steer(PersonInput(StageEnd(" ".join(self.wording.text().split()))))
        self.wording.clear()
        self.view.setFocus()

    def _finish(self) -> None:
        if self.wording.text().strip():
            self._mark()
        self.player.steer(PersonInput(Done(answer=self.answer.text().strip() or None)))

    def _draft(self) -> None:
        if (run := self.run) and not self.closed:
            self._background.run(lambda: draft_from(run, self.task, self._report), self._show_review)

    def _report(self, progress: Progress) -> None:
        if self.closed:
            raise Interrupted
        self._background.post(lambda: self.view.notice.show_progress(progress))

    def _show_review(self, draft: Draft) -> None:
        assert self.run
        self.review = Review(draft, self.task.folder, self.run)
        self.review.done.clicked.connect(self.close)
        self._pages.addWidget(self.review)
        self._pages.setCurrentWidget(self.review)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if self.review:
            self.hide()
            self.review.shut_down()
        super().closeEvent(event)


def offer_recording(parent: QWidget, shown: Task | None, recorded: Callable[[Task], None]) -> None:
    """Asks what to record, and opens a window for it. `recorded` gets the task if that is saved."""
    dialog = NewTaskDialog(parent, shown)

    def begin() -> None:
        assert dialog.task
        record(parent, dialog.task, None, recorded)

    dialog.accepted.connect(begin)
    dialog.open()


def record(parent: QWidget, task: Task, run: Run | None, recorded: Callable[[Task], None]) -> None:
    window = RecordWindow(task, run)
    QWidget.setParent(window, parent, Qt.WindowType.Window)
    window.left.connect(lambda: recorded(recordable(task.source)) if window.saved else None)
    window.resize(parent.size())
    window.show()
