"""Keeps every view of a run on the same step: the desktop, the timeline, the board and the list."""

from PyQt6.QtCore import QObject, QSignalBlocker, Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QTabWidget

from wgym_desktop.desktops.workspace import MAX_LOG
from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.timeline import key_step, opens_before
from wgym_desktop.diagnosis.words import log_text, stage_starts
from wgym_desktop.model import events
from wgym_desktop.model.actions import Done
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.changes_view import ChangesView
from wgym_desktop.ui.diagnosis_panel import DiagnosisPanel
from wgym_desktop.ui.fields import text_view
from wgym_desktop.ui.layouts import STRETCH, column, frame, scrolling
from wgym_desktop.ui.player import Player
from wgym_desktop.ui.stage_board import StageBoard
from wgym_desktop.ui.step_list import StepList
from wgym_desktop.ui.takeaway import Takeaway
from wgym_desktop.ui.timeline import Timeline
from wgym_desktop.ui.trace_view import TraceView
from wgym_desktop.ui.viewer import Viewer


class Inspector(QObject):
    concluded = pyqtSignal(arguments=[])
    cleared = pyqtSignal(arguments=[])

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.run: Run | None = None
        self._probed: Run | None = None
        """The run with what probes found. A fork must not take those results for the record's."""
        self.findings: list[Finding] = []
        self._player = player
        self.viewer, self.timeline, self.steps = Viewer(), Timeline(), StepList()
        self.diagnosis, self.board = DiagnosisPanel(), StageBoard()
        self.takeaway, self.changes = Takeaway(), ChangesView()
        stages = column(self.diagnosis, self.takeaway, self.board, STRETCH, margins=(14, 10, 14, 10))
        self.log = text_view(theme.font(11, mono=True))
        self.log.setPlaceholderText("The app has printed nothing.")
        self.trace = TraceView()
        self.tabs = QTabWidget()
        self.tabs.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabs.addTab(scrolling(frame(stages, "panel")), "Stages")
        self.tabs.addTab(self.steps, "Steps")
        self.tabs.addTab(scrolling(self.changes), "Changes")
        self.tabs.addTab(self.trace, "Trace")
        self.tabs.addTab(self.log, "Log")
        self.tabs.currentChanged.connect(self.refresh_log)
        self.tabs.currentChanged.connect(self._show_what_was_seen)
        for signal in (self.timeline.chosen, self.steps.chosen, self.diagnosis.step_chosen):
            signal.connect(self.inspect)
        self.timeline.played.connect(self._play)
        self.steps.chosen.connect(self.timeline.pause)
        self.viewer.went_live.connect(self._went_live)
        # Events come in floods during a replay, and on attaching.
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self._redraw)

    def show_task(self, task: Task) -> None:
        self.clear(None)
        if self.tabs.currentWidget() is self.trace:
            self.tabs.setCurrentIndex(0)
        self.board.show_stages(*task.workflow.wordings())

    def show_run(self, run: Run, *, live: bool = False) -> None:
        """Nothing of the run is executed, and its task is not loaded."""
        self.clear(run)
        if live:
            self._redraw()
        else:
            for step in run.steps:
                self.steps.add(run, step)
            self.conclude()

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.Step) and self.run:
            self.steps.add(self.run, event)
            if isinstance(event.action, Done):
                self.takeaway.show_run(self.run)
            if self.viewer.following_live:
                self.changes.show_step((self.run, event))
                self.trace.show_step((self.run, event))
        if isinstance(event, events.Note) and event.kind == "fork":
            self.diagnosis.show_findings(self.run)
        if isinstance(event, events.Step | events.Checked) and not self._soon.isActive():
            self._soon.start(30)

    def conclude(self) -> None:
        """Goes to the root cause, or else to the end."""
        run, viewer = self.run, self.viewer
        assert run
        self.findings = explain(self._probed or run)
        self.diagnosis.show_findings(run, self.findings)
        self.takeaway.show_run(run)
        viewer.desktop.notice.hide()
        self._redraw()
        if not run.steps:
            viewer.desktop.notice.tell("The app never opened", run.ended.summary if run.ended else "")
            return
        (viewer.before if opens_before(run, self.cause) else viewer.after).setChecked(True)
        self.inspect(key_step(run, self.cause))
        self.timeline.setFocus()
        self.concluded.emit()

    def refine(self, run: Run) -> None:
        """The same run with more results. The view follows the root cause, unless it has been moved."""
        follows = self.timeline.current == key_step(run, self.cause)
        self._probed, self.findings = run, explain(run)
        self.diagnosis.show_findings(run, self.findings)
        self._redraw()
        if follows:
            self.inspect(key_step(run, self.cause))

    def inspect(self, index: int) -> None:
        assert self.run
        step = self.run.steps[index]
        self.timeline.select(index)
        with QSignalBlocker(self.steps):
            self.steps.rows.setCurrentRow(index)
        self.viewer.inspect(self.run, step, can_go_live=self._player.state is not None)
        self.steps.show_details(self.run, step)
        self.trace.show_step((self.run, step))
        self.changes.show_step((self.run, step))
        self._show_board(History(self._probed or self.run))

    def refresh_log(self) -> None:
        if self.tabs.currentWidget() is not self.log:
            return
        content = self._player.live.app_log() if self._player.live else b""
        if not content and self.run:
            content = self.run.app_log()[:MAX_LOG]
        if (text := log_text(content)) != self.log.property("shown"):
            self.log.setProperty("shown", text)
            self.log.setPlainText(text)
            self.log.moveCursor(self.log.textCursor().MoveOperation.End)

    @property
    def cause(self) -> Finding | None:
        return root_cause(self.run, self.findings) if self.run else None

    @property
    def _hides_results(self) -> bool:
        """A person who plays a whole task is an agent like any other, and is shown no results meanwhile."""
        run = self.run
        return bool(run and run.header.agent == events.HUMAN and not run.header.origin and not run.ended)

    def clear(self, run: Run | None) -> None:
        self.cleared.emit()
        self.run, self._probed, self.findings = None, None, []
        self.viewer.clear()
        self.steps.clear()
        self.trace.show_step(None)
        self.changes.show_step(None)
        self.takeaway.show_run(None)
        self.timeline.pause()
        self.board.setHidden(bool(run and not run.header.stages))
        self.tabs.setTabText(0, "Result" if self.board.isHidden() else "Stages")
        self.diagnosis.show_findings(None)
        self.run = run
        self.refresh_log()

    def shut_down(self) -> None:
        for part in (self.timeline, self.changes, self.takeaway):
            part.shut_down()

    def _show_what_was_seen(self) -> None:
        """A trace, and its marks, are of the screen before the step."""
        if self.tabs.currentWidget() is self.trace and not self.viewer.following_live:
            self.viewer.before.click()

    def _play(self, index: int) -> None:
        """Each action is shown on the screen that it was aimed at."""
        assert self.run
        (self.viewer.before if index < len(self.run.steps) - 1 else self.viewer.after).setChecked(True)
        self.inspect(index)

    def _went_live(self) -> None:
        self.timeline.select(None)
        self.steps.deselect()
        self._redraw()

    def _redraw(self) -> None:
        if self.run:
            history = History(self._probed or self.run)
            unchecked = Run(self.run.folder, self.run.header)
            self.timeline.show_run(
                self.run, History(unchecked) if self._hides_results else history, self.cause
            )
            self.steps.group({} if self._hides_results else stage_starts(self.run), self.cause)
            self._show_board(history)

    def _show_board(self, history: History) -> None:
        assert self.run
        header, verdict, last = self.run.header, self.run.verdict, len(self.run.steps) - 1
        step = last if self.timeline.current is None else self.timeline.current
        if self._hides_results:
            self.board.show_stages(header.stages, header.guards)
        elif verdict and (step == last or not history.changes):
            results = {each.name: each for each in (*verdict.stages, *verdict.guards)}
            self.board.show_stages(header.stages, header.guards, results, when="as saved")
        else:
            when = "" if self.timeline.current is None else f"after step {step}"
            standings = history.standings(step, known=last)
            self.board.show_stages(header.stages, header.guards, history.at(step), standings, when)
