"""Wires the parts of the window to a task, a live episode or a stored run."""

import functools
import time
from pathlib import Path

from PyQt6.QtCore import QSignalBlocker, Qt, QTimer
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QMainWindow

from wgym_desktop.agents import models_in
from wgym_desktop.authoring.recording import task_from
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common.settings import Settings, load_settings
from wgym_desktop.evaluation.report import Report, report_on
from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.task import Task
from wgym_desktop.runs.library import RunSummary
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import can_play_again, made_here
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork, options_of
from wgym_desktop.session.live import RemoteEpisode
from wgym_desktop.session.open_files import Visit
from wgym_desktop.session.preparing import Plan, prepare
from wgym_desktop.session.protocol import PersonInput, Press, SetBreakpoints, SetPace
from wgym_desktop.session.session import Session
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.controls import Controls
from wgym_desktop.ui.dialogs import WindowPerson
from wgym_desktop.ui.evaluation_dialog import EvaluationDialog
from wgym_desktop.ui.folder_opener import FolderOpener
from wgym_desktop.ui.host_controls import MIN_PACE
from wgym_desktop.ui.input_capture import InputCapture
from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.instruction_panel import InstructionPanel
from wgym_desktop.ui.launcher import Launcher
from wgym_desktop.ui.layouts import NO_MARGINS, column, frame
from wgym_desktop.ui.library import Library
from wgym_desktop.ui.memory import Memory
from wgym_desktop.ui.panes import Panes
from wgym_desktop.ui.player import Player
from wgym_desktop.ui.presentation import Presentation
from wgym_desktop.ui.prober import Prober
from wgym_desktop.ui.record_window import RecordWindow, offer_recording, record
from wgym_desktop.ui.report_window import ReportWindow, offer_report
from wgym_desktop.ui.run_tools import RunTools
from wgym_desktop.ui.settings_dialog import SettingsDialog
from wgym_desktop.ui.spare_keeper import SpareKeeper
from wgym_desktop.ui.steering import Steering
from wgym_desktop.ui.task_cache import Offer, Offers, TaskCache, needs_no_install
from wgym_desktop.ui.welcome import Welcome


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.task: Task | None = None
        self.closed = False
        self.reports: list[ReportWindow] = []
        self._tasks = TaskCache()
        self._opened_at: float | None = None
        self._background = Background()
        self.folders = FolderOpener(self._background)
        self._agents: list[str] = []
        """The user's own, and the models that they have played. The last is first."""
        person = WindowPerson(self)
        self.player, self.follow_up = Player(person), person.follow_up_bar
        self.launcher = Launcher(self, self.player, self._background, self.play)
        self.inspector = Inspector(self.player)
        self.viewer = self.inspector.viewer
        self.library, self.welcome = Library(), Welcome()
        self.instructions = InstructionPanel()
        self.steering = Steering(self.player, self.viewer)
        self.tools = RunTools(self.inspector, self.launcher.reaching)
        bars = frame(column(self.follow_up, self.steering, margins=NO_MARGINS, spacing=0))
        self.panes = Panes(self.library, self.welcome, self.inspector, bars, self.instructions)
        self.controls = Controls(self.tools, self.panes.menu)
        self._input = InputCapture(self.viewer.desktop)
        self._keeper = SpareKeeper(self.player.spares, self._likely_starts)
        self._prober = Prober(self.inspector)
        self.addToolBar(self.controls)
        self.setCentralWidget(self.panes)
        self.panes.recall(Memory())
        self.presentation = Presentation(self, self.controls, self.inspector, self.player)
        self._clock = QTimer(self)
        self._clock.setInterval(500)
        self._clock.timeout.connect(self._reflect)
        self._clock.timeout.connect(self.inspector.refresh_log)
        self._connect()
        self.show_welcome()

    @property
    def run(self) -> Run | None:
        return self.inspector.run

    def recall(self, memory: Memory) -> None:
        self._agents, self._tasks.remembered = list(memory.agents), memory.tasks
        self.controls.pace.setCurrentText(memory.pace)
        self.viewer.follow.setChecked(memory.follows)
        self.welcome.last_app = memory.app
        self.panes.recall(memory)

    def memory(self) -> Memory:
        return Memory(
            agents=tuple(self._agents),
            tasks=self._tasks.sources,
            app=self.welcome.app.currentData() or self.welcome.last_app,
            pace=self.controls.pace.currentText(),
            follows=self.viewer.follow.isChecked(),
            size=(self.width(), self.height()),
        ).model_copy(update=self.panes.remembered())

    def _connect(self) -> None:
        controls, player = self.controls, self.player
        controls.run.triggered.connect(lambda: self._go(paused=False))
        controls.step.triggered.connect(lambda: self._go(paused=True))
        controls.pause.triggered.connect(lambda: player.steer(Press("pause")))
        controls.stop.triggered.connect(lambda: player.steer(Press("stop")))
        controls.take_over.triggered.connect(self._toggle_takeover)
        controls.breakpoints.changed.connect(self._set_breakpoints)
        controls.configure.triggered.connect(self._configure)
        controls.pace.currentIndexChanged.connect(self._set_pace)
        controls.seed.valueChanged.connect(self._reload)
        self._input.sent.connect(lambda event: player.steer(PersonInput(event)))
        self._input.let_go.connect(self._let_go)
        self.instructions.level_chosen.connect(self._reload)
        self.library.task_chosen.connect(self._choose_task)
        self.library.run_chosen.connect(self._choose_run)
        self.library.record_wanted.connect(lambda: offer_recording(self, self.task, self._adopt))
        self.library.report_wanted.connect(lambda: offer_report(self, self._background, self._show_report))
        self.tools.fork_wanted.connect(self.launcher.fork)
        self.tools.visit_wanted.connect(self.visit)
        self.tools.regraded.connect(self.show_run)
        self.tools.run_chosen.connect(self.debug)
        self.tools.runs_changed.connect(self.refresh_library)
        self.tools.exporting.connect(
            lambda news: bar.showMessage(news) if (bar := self.statusBar()) else None
        )
        self.tools.deleted.connect(self._forget_run)
        self.library.folder_chosen.connect(self.folders.open)
        self.folders.progressed.connect(self._show_progress)
        self.folders.task_found.connect(self._adopt)
        self.folders.run_found.connect(self.debug)
        self.folders.runs_found.connect(self._list_runs)
        self.library.evaluation_wanted.connect(self._offer_evaluation)
        self.inspector.takeaway.task_wanted.connect(self._make_task)
        controls.home.triggered.connect(self.show_welcome)
        self.welcome.typed.connect(self._play_typed)
        self.welcome.connected.connect(self._prefer_agent)
        self.inspector.steps.wants_room.connect(lambda: self.panes.side.setSizes([1, 900]))
        self.viewer.changed_subject.connect(self._reflect)
        for chosen in (self.viewer.changed_subject, controls.desktop.currentIndexChanged, player.finished):
            chosen.connect(self._keeper.refresh)
        player.began.connect(self._on_began)
        player.happened.connect(self._on_event)
        player.picture.connect(self.viewer.show_live_picture)
        player.state_changed.connect(self._on_state)
        player.finished.connect(self._on_finished)
        for source in (player, self._background):
            source.failed.connect(self._fail)

    def _fail(self, message: str) -> None:
        self.panes.show_welcome(False)
        self.viewer.desktop.notice.tell("That did not work", message)

    def refresh_library(self) -> None:
        def show(found: tuple[Offers, list[RunSummary]]) -> None:
            self.library.show_tasks(found[0], self.task)
            self.library.show_runs(found[1])
            self.welcome.offer(self._read_settings(), self._agents)

        self._background.run(lambda: (self._tasks.read(), self.folders.runs()), show)

    def show_welcome(self) -> None:
        self.task = None
        self.setWindowTitle("wgym")
        self.inspector.clear(None)
        for rows in (self.library.tasks, self.library.runs):
            rows.clearSelection()
        self.panes.show_welcome(True)
        self.welcome.instruction.setFocus()
        self._reflect()

    def show_task(self, task: Task) -> None:
        if self.task is None or (task.source, task.stage) != (self.task.source, self.task.stage):
            self.controls.offer_agents(task, self._read_settings(), self._agents)
        self.task = task
        self._tasks.add(task)
        self._show_title(task.title, task.seed, [stage.name for stage in task.workflow.stages])
        self.instructions.show_task(task)
        self.inspector.show_task(task)
        self.panes.side.setSizes([380, 340])
        first = f" {task.app.spec.title} will be installed first, for wgym alone." * (
            not needs_no_install(task)
        )
        self.viewer.desktop.notice.tell(task.title, f"Choose an agent and press Run.{first}")
        self._reflect()

    def show_run(self, run: Run) -> None:
        """If another process is playing it, the window attaches to that."""
        attachment = RemoteEpisode.playing(run)
        run, header = attachment.run if attachment else run, run.header
        self.task = None
        self.library.tasks.clearSelection()
        self._show_title(header.title, header.seed, [stage.name for stage in header.stages])
        self.instructions.show_run(run)
        if can_play_again(header):
            self.controls.agent.setCurrentText(header.agent)
        self.inspector.show_run(run, live=attachment is not None)
        self.panes.side.setSizes([220, 500] if attachment else [170, 550])
        if attachment:
            self.controls.pace.setCurrentText("Full speed")
            self.player.attach(attachment)
            self._clock.start()
        self._reflect()

    def _show_report(self, report: Report) -> None:
        """In a window with no parent, which can go behind this one."""
        window = ReportWindow(report)
        self.reports = [*(each for each in self.reports if not each.closed), window]
        window.run_chosen.connect(self.debug)
        window.resize(self.size() * 0.9)
        window.show()

    def debug(self, folder: Path) -> None:
        """Comes to the front, on that run."""

        def show(run: Run) -> None:
            if self.player.state is None:
                self.show_run(run)
                self.refresh_library()

        self.show()
        self.raise_()
        self.activateWindow()
        self._background.run(lambda: Run.open(folder), show)

    def play(self, plan: RunConfig | Plan | Session, *, paused: bool = False) -> None:
        self.panes.show_welcome(False)
        self.viewer.clear()
        self.viewer.desktop.notice.tell("Preparing", working=True)
        self.player.start(
            functools.partial(prepare, plan) if isinstance(plan, RunConfig) else plan, paused=paused
        )
        self._clock.start()
        self._reflect()

    def visit(self, visit: Visit) -> None:
        if self.run is not visit.run:
            self.show_run(visit.run)
        self.viewer.clear()
        self.viewer.show_reasoning(
            "This is a copy, so the run cannot change. If the app says that it is locked, open it anyway."
        )
        self.player.visit(visit)
        self._clock.start()
        self._reflect()

    def _read_settings(self) -> Settings:
        try:
            return load_settings()
        except InputError:
            return Settings()  # Running a model, or saving, names the fault in the file.

    def _configure(self) -> None:
        dialog = SettingsDialog(self, self._read_settings(), self.launcher.config)

        def apply() -> None:
            self.launcher.config = dialog.config()
            if self.task:
                self.controls.offer_agents(self.task, self._read_settings(), self._agents)

        dialog.accepted.connect(apply)
        dialog.open()

    def _show_title(self, title: str, seed: int, stages: list[str]) -> None:
        self.setWindowTitle(f"{title} - wgym")
        self.panes.show_welcome(False)
        self.controls.breakpoints.offer_stages(stages)
        with QSignalBlocker(self.controls.seed):
            self.controls.seed.setValue(min(seed, self.controls.seed.maximum()))

    def _choose_task(self, task: Task | Offer) -> None:
        seed = self.controls.seed.value()
        level, stage = self.instructions.chosen_level
        if stage and (self.task is None or task.source != self.task.source):
            level, stage = 3, None

        def show(loaded: Task) -> None:
            if self.player.state is None and loaded.seed == self.controls.seed.value():
                self.show_task(loaded)

        self._background.run(lambda: load_task(task.source, seed, level, stage), show)

    def _show_progress(self, progress: events.Progress) -> None:
        if self.player.state is None:
            self.panes.show_welcome(False)
            self.viewer.desktop.notice.show_progress(progress)

    def _list_runs(self, title: str, message: str) -> None:
        if self.player.state is None:
            self.show_welcome()
            self.panes.show_welcome(False)
            self.instructions.text.clear()
            self.library.search.clear()
            self.library.tabs.setCurrentWidget(self.library.runs)
            self.viewer.desktop.notice.tell(title, message)
            self.refresh_library()

    def _offer_evaluation(self) -> None:
        agents = [self.controls.agent.currentText(), *self._agents, *models_in(self._read_settings())]
        if listed := self.library.listed():
            dialog = EvaluationDialog(self, listed, self.task, list(filter(None, agents)))
            dialog.played.connect(
                lambda out: self._background.run(lambda: report_on([out]), self._show_report)
            )
            dialog.show()

    def _play_typed(self, task: Task, agent: str) -> None:
        self.controls.agent.setCurrentText(agent)
        self.launcher.start_typed(task, self.controls, self.welcome.refuse)

    def _prefer_agent(self, name: str) -> None:
        if name.partition(":")[0] not in ("oracle", "noop", events.HUMAN):
            self._agents = [name, *(each for each in self._agents if each != name)]
            self.controls.agent.setCurrentText(name)

    def _make_task(self, folder: Path) -> None:
        if run := self.run:
            self._background.run(
                lambda: task_from(run, folder), lambda task: record(self, task, run, self._adopt)
            )

    def _adopt(self, task: Task) -> None:
        if self.isVisible() and self.player.state is None:
            self.show_task(task)
            self.refresh_library()

    def _choose_run(self, folder: Path) -> None:
        self._background.run(
            lambda: Run.open(folder), lambda run: None if self.player.state else self.show_run(run)
        )

    def _reload(self) -> None:
        if self.task and not self.task.is_typed:
            self._choose_task(self.task)

    def _go(self, *, paused: bool) -> None:
        if self.player.state:
            self.viewer.follow_live()
            if not (self.steering.perform_edit() and paused):
                self.player.steer(Press("step" if paused else "resume"))
        elif self.task:
            self._start(self.task, paused)
        elif run := self.run:
            self.launcher.config = self.launcher.config.model_copy(update=options_of(run))
            self.tools.with_task(lambda task: None if self.player.state else self._start(task, paused))

    def _start(self, task: Task, paused: bool) -> None:
        self.launcher.start(task, self.controls, self.instructions.chosen_guide, paused=paused)

    def _likely_starts(self) -> list[Fork | RunConfig] | None:
        """Opening a run that was made elsewhere plays nothing of it."""
        if self.player.state or not self.isVisible():
            return None
        starts: list[Fork | RunConfig] = []
        run, cause, shown = self.run, self.inspector.cause, self.viewer.shown_step
        if run and cause and made_here(run.header):
            if cause.retry_from is not None:
                starts.append(
                    Fork(run, cause.retry_from, "oracle" if run.header.agent.startswith("oracle") else "noop")
                )
            if shown not in (None, cause.key_step):
                starts.append(Fork(run, shown or 0, "noop"))
        if self.task and not self.task.is_typed:
            starts.append(self.controls.chosen(self.task, self.launcher.config, None))
        return starts

    def _forget_run(self) -> None:
        self.show_welcome()
        self.refresh_library()

    def _toggle_takeover(self) -> None:
        self.viewer.follow_live()
        taken = self.player.state and self.player.state.taken_over
        self.player.steer(Press("hand_back" if taken else "take_over"))

    def _let_go(self) -> None:
        if self.controls.take_over.isEnabled():
            self._toggle_takeover()
        else:
            self.steering.answer.setFocus()

    def _set_pace(self) -> None:
        least = MIN_PACE if self.run and self.run.header.desktop == "host" else 0
        self.player.steer(SetPace(max(least, self.controls.pace.currentData())))

    def _set_breakpoints(self) -> None:
        self.player.steer(SetBreakpoints(frozenset(self.controls.breakpoints.chosen)))
        self._reflect()

    def _on_began(self, session: Session) -> None:
        episode, controls = session.episode, self.controls
        self.launcher.remember(session.config)
        self.show_task(episode.task)
        self.inspector.show_run(episode.run, live=True)
        self.panes.side.setSizes([220, 500])
        self.instructions.choose_guide(session.config.guide)
        self.viewer.desktop.notice.tell("Preparing", working=True)
        self._prefer_agent(session.config.agent)
        controls.agent.setCurrentText(session.config.agent)
        controls.desktop.setCurrentIndex(controls.desktop.findData(session.config.desktop))
        controls.breakpoints.choose(controls.breakpoints.chosen | episode.gate.state.breakpoints)
        self._set_breakpoints()
        self._set_pace()
        if episode.provider.kind == "host":
            self.showMinimized()
        self.refresh_library()

    def _on_event(self, event: events.Event) -> None:
        self.inspector.hear(event)
        self.viewer.hear(event)
        match event:
            case events.Guided() if self.run:
                self.instructions.add_guide(event, self.run)
            case events.Note(kind="instruction") if self.run:
                self.instructions.text.setPlainText(self.run.with_follow_ups(self.run.header.instruction))
            case events.Launched():
                self.refresh_library()  # The app may have just been installed.
            case events.Pending():
                self.steering.show_pending(event)
            case events.Step():
                self._opened_at = time.monotonic() - event.at - event.seconds
                self.steering.show_pending(None)
            case events.Judged():
                self.panes.side.setSizes([170, 550])
                self.inspector.conclude()
        if isinstance(event, events.Round | events.Pending | events.Step):
            self._reflect()

    def _on_state(self) -> None:
        if state := self.player.state:
            if isinstance(self.player.live, RemoteEpisode):
                self.controls.breakpoints.choose(state.breakpoints)
            if state.taken_over:
                self.viewer.desktop.notice.hide()
            if state.taken_over and not isinstance(self.player.live, Visit):
                self.viewer.clear_pending()
        self._reflect()

    def _on_finished(self) -> None:
        self._clock.stop()
        self._opened_at = None
        if self.run and self.viewer.following_live:
            self.inspector.conclude()
        self.viewer.end_live()
        self._reflect()
        if self.isVisible():
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
            self.refresh_library()
        self.launcher.play_next()

    def _reflect(self) -> None:
        state, run = self.player.state, self.run
        visit = self.player.live if isinstance(self.player.live, Visit) else None
        steerable = run is not None and not visit and run.header.agent != events.HUMAN
        lends = steerable and run is not None and run.header.desktop == "sandbox" and run.has_begun
        self.controls.reflect(
            state, has_task=self.task is not None, has_run=run is not None, steerable=steerable, lends=lends
        )
        self.library.setEnabled(state is None)
        self.instructions.allow_choices(state is None and self.task is not None)
        self.steering.setVisible(state is not None and not visit and self.follow_up.isHidden())
        has_desktop = state is not None and state.taken_over and self.viewer.following_live
        self._input.switch(has_desktop)
        self.panes.reflect(is_live=state is not None, has_desktop=has_desktop)
        if state:
            self.steering.reflect(state)
        if visit:
            self.viewer.show_banner(f"The files as at step {visit.step}. Stop closes them.", "person")
        elif state and state.taken_over:
            self.viewer.show_banner(
                "You have the desktop." + " Shift+Esc hands it back." * steerable, "person"
            )
        else:
            self.viewer.show_banner(
                ": ".join(filter(None, ["Paused", state.why])) if state and state.paused else "", "warn"
            )
        self.controls.show_status(state, run, self._opened_at)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self.folders.shut_down()
        self.hide()
        for window in (*self.findChildren(RecordWindow), *self.findChildren(EvaluationDialog), *self.reports):
            window.close()
        self._keeper.shut_down()
        self._prober.shut_down()
        self.player.shut_down()
        self.tools.shut_down(finish_exports=bool(event and event.spontaneous()))
        self.inspector.shut_down()
        self.welcome.shut_down()
        self._background.join()
        self.closed = True
