"""Wires the parts of the window to a task, a live episode or a stored run."""

import functools
import time
from pathlib import Path

from PyQt6.QtCore import QSignalBlocker, Qt, QTimer
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QMainWindow, QSplitter, QWidget

from wgym_desktop.catalog.tasks import DEMO_TASK, load_task
from wgym_desktop.common.settings import Settings, load_settings
from wgym_desktop.desktops.host.provider import CONSENT
from wgym_desktop.evaluation.report import Report
from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.task import Task
from wgym_desktop.runs.library import RunSummary, recent_runs
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.trust import can_play_again, made_here
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.live import RemoteEpisode
from wgym_desktop.session.open_files import Visit
from wgym_desktop.session.preparing import Plan, prepare
from wgym_desktop.session.protocol import PersonInput, Press, SetBreakpoints, SetPace
from wgym_desktop.session.session import Session
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.controls import Controls
from wgym_desktop.ui.dialogs import Prompt, WindowPerson
from wgym_desktop.ui.host_controls import MIN_PACE
from wgym_desktop.ui.input_capture import InputCapture
from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.instruction_panel import InstructionPanel
from wgym_desktop.ui.layouts import NO_MARGINS, column, frame
from wgym_desktop.ui.library import Library
from wgym_desktop.ui.player import Player
from wgym_desktop.ui.presentation import Presentation
from wgym_desktop.ui.prober import Prober
from wgym_desktop.ui.record_window import RecordWindow, offer_recording
from wgym_desktop.ui.report_window import ReportWindow, offer_report
from wgym_desktop.ui.run_tools import RunTools
from wgym_desktop.ui.settings_dialog import SettingsDialog
from wgym_desktop.ui.spare_keeper import SpareKeeper
from wgym_desktop.ui.steering import Steering
from wgym_desktop.ui.task_cache import Offer, Offers, TaskCache, needs_no_install


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.task: Task | None = None
        self.closed = False
        self.reports: list[ReportWindow] = []
        self._tasks = TaskCache()
        self._opened_at: float | None = None
        self._config = RunConfig(task="", agent="")
        """The last run's options, which the next starts from."""
        self._next: Session | None = None
        """What to play once the present episode has stopped."""
        self._background = Background()
        self.player = Player(WindowPerson(self))
        self.inspector = Inspector(self.player)
        self.viewer = self.inspector.viewer
        self.controls = Controls()
        self.library = Library()
        self.instructions = InstructionPanel()
        self.steering = Steering(self.player, self.viewer)
        self.tools = RunTools(self.inspector, self._reaching)
        self._input = InputCapture(self.viewer.desktop)
        self._keeper = SpareKeeper(self.player.spares, self._likely_starts)
        self._prober = Prober(self.inspector)
        self._lay_out()
        self.presentation = Presentation(self, self.controls, self.inspector, self.player)
        self._clock = QTimer(self)
        self._clock.setInterval(500)
        self._clock.timeout.connect(self._reflect)
        self._clock.timeout.connect(self.inspector.refresh_log)
        self._connect()
        self._reflect()

    @property
    def run(self) -> Run | None:
        return self.inspector.run

    def _lay_out(self) -> None:
        self.setWindowTitle("wgym")
        self.addToolBar(self.controls)
        upper = _split(Qt.Orientation.Horizontal, self.library, self.viewer)
        upper.setStretchFactor(1, 1)
        upper.setSizes([220, 1000])
        bars = column(
            (self.steering, 1), self.tools, self.inspector.timeline, margins=(0, 1, 0, 0), spacing=0
        )
        self._footer = frame(bars, "footer")
        self._side = _split(Qt.Orientation.Vertical, self.instructions, self.inspector.tabs)
        self._side.setMinimumWidth(300)
        left = frame(column((upper, 1), self._footer, margins=NO_MARGINS, spacing=0))
        self._columns = _split(Qt.Orientation.Horizontal, left, self._side)
        self._columns.setStretchFactor(0, 1)
        self._columns.setSizes([1220, 350])
        self.setCentralWidget(self._columns)

    def _widen_for_trace(self) -> None:
        """It takes the room of the library and the instruction."""
        is_open = self.inspector.tabs.currentWidget() is self.inspector.trace
        if is_open != self.instructions.isHidden():
            self.instructions.setHidden(is_open)
            self._reflect()
            side = self.width() * 2 // 5 if is_open else 350
            self._columns.setSizes([self.width() - side, side])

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
        self.tools.fork_wanted.connect(self._fork)
        self.tools.visit_wanted.connect(self.visit)
        self.tools.regraded.connect(self.show_run)
        self.tools.run_chosen.connect(self.debug)
        self.tools.runs_changed.connect(self.refresh_library)
        self.tools.deleted.connect(self._forget_run)
        self.inspector.tabs.currentChanged.connect(self._widen_for_trace)
        self.inspector.steps.wants_room.connect(lambda: self._side.setSizes([1, 900]))
        self.viewer.changed_subject.connect(self._reflect)
        for chosen in (self.viewer.changed_subject, controls.desktop.currentIndexChanged, player.finished):
            chosen.connect(self._keeper.refresh)
        player.began.connect(self._on_began)
        player.happened.connect(self._on_event)
        player.picture.connect(self.viewer.show_live_picture)
        player.state_changed.connect(self._on_state)
        player.finished.connect(self._on_finished)
        for source in (player, self._background):
            source.failed.connect(
                lambda message: self.viewer.desktop.notice.tell("That did not work", message)
            )

    def refresh_library(self) -> None:
        def read() -> tuple[Offers, list[RunSummary], Task | None]:
            return self._tasks.read(), recent_runs(), None if self.task else load_task(DEMO_TASK)

        def show(found: tuple[Offers, list[RunSummary], Task | None]) -> None:
            offers, runs, demo = found
            if demo and self.task is None and self.run is None:
                self.show_task(demo)
            self.library.show_tasks(offers, self.task)
            self.library.show_runs(runs)

        self._background.run(read, show)

    def show_task(self, task: Task) -> None:
        if self.task is None or (task.source, task.stage) != (self.task.source, self.task.stage):
            self.controls.offer_agents(task, self._read_settings())
        self.task = task
        self._tasks.add(task)
        self._show_title(task.title, task.seed, [stage.name for stage in task.workflow.stages])
        self.instructions.show_task(task)
        self.inspector.show_task(task)
        self._side.setSizes([380, 340])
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
        self._show_title(header.title, header.seed, [stage.name for stage in header.stages])
        self.instructions.show_run(run)
        if can_play_again(header):
            self.controls.agent.setCurrentText(header.agent)
        self.inspector.show_run(run, live=attachment is not None)
        self._side.setSizes([220, 500] if attachment else [170, 550])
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
        dialog = SettingsDialog(self, self._read_settings(), self._config)

        def apply() -> None:
            self._config = dialog.config()
            if self.task:
                self.controls.offer_agents(self.task, self._read_settings())

        dialog.accepted.connect(apply)
        dialog.open()

    def _show_title(self, title: str, seed: int, stages: list[str]) -> None:
        self.setWindowTitle(f"{title} - wgym")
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

    def _adopt(self, task: Task) -> None:
        if self.isVisible() and self.player.state is None:
            self.show_task(task)
            self.refresh_library()

    def _choose_run(self, folder: Path) -> None:
        self._background.run(
            lambda: Run.open(folder), lambda run: None if self.player.state else self.show_run(run)
        )

    def _reload(self) -> None:
        if self.task:
            self._choose_task(self.task)

    def _go(self, *, paused: bool) -> None:
        if self.player.state:
            self.viewer.follow_live()
            if not (self.steering.perform_edit() and paused):
                self.player.steer(Press("step" if paused else "resume"))
        elif self.task:
            config = self.controls.chosen(self.task, self._config, self.instructions.chosen_guide)
            if config.desktop == "host":
                consent = Prompt(self, "Hand over your screen?", CONSENT, "Hand it over", "Cancel")
                consent.accepted.connect(lambda: self.play(config, paused=paused))
                consent.open()
            else:
                self.play(config, paused=paused)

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
            if shown not in (None, cause.step):
                starts.append(Fork(run, shown or 0, "noop"))
        if self.task:
            starts.append(self.controls.chosen(self.task, self._config, None))
        return starts

    def _reaching(self, fork: Fork) -> Fork:
        """An agent that this window has just played keeps its endpoint, which no run stores."""
        is_same = (fork.agent or fork.original.header.agent) == self._config.agent
        return fork.reaching(self._config.model) if is_same else fork

    def _forget_run(self) -> None:
        self.task = None
        self.inspector.clear(None)
        self.refresh_library()

    def _fork(self, fork: Fork) -> None:
        fork = self._reaching(fork)
        if self.player.state:
            # Prepared first, so that a fork which is refused costs nothing.
            self._background.run(fork.prepare, self._switch_to)
        else:
            self.play(fork.prepare)

    def _switch_to(self, session: Session) -> None:
        if self.player.state:
            self._next = session
            self.player.let_go()
        elif self.isVisible():
            self.play(session)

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
        self._config = session.config.model_copy(update={"breaks": (), "until": None})
        self.show_task(episode.task)
        self.inspector.show_run(episode.run, live=True)
        self._side.setSizes([220, 500])
        self.instructions.choose_guide(session.config.guide)
        self.viewer.desktop.notice.tell("Preparing", working=True)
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
            case events.Launched():
                self.refresh_library()  # The app may have just been installed.
            case events.Pending():
                self.steering.show_pending(event)
            case events.Step():
                self._opened_at = time.monotonic() - event.at - event.seconds
                self.steering.show_pending(None)
            case events.Judged():
                self._side.setSizes([170, 550])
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
        self.viewer.live.hide()
        self._reflect()
        following, self._next = self._next, None
        if self.isVisible():
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
            self.refresh_library()
            if following:
                self.play(following)

    def _reflect(self) -> None:
        state, run = self.player.state, self.run
        visit = self.player.live if isinstance(self.player.live, Visit) else None
        steerable = run is not None and not visit and run.header.agent != events.HUMAN
        lends = steerable and run is not None and run.header.desktop == "sandbox" and run.has_begun
        self.controls.reflect(state, has_task=self.task is not None, steerable=steerable, lends=lends)
        self.library.setEnabled(state is None)
        self.instructions.allow_choices(state is None and self.task is not None)
        self._footer.setVisible(run is not None)
        self.tools.setVisible(state is None)
        self.steering.setVisible(state is not None and not visit)
        has_desktop = state is not None and state.taken_over and self.viewer.following_live
        self._input.switch(has_desktop)
        self.inspector.timeline.setVisible(not has_desktop)  # To work in, the desktop needs the room.
        self.library.setVisible(not has_desktop and not self.instructions.isHidden())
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
        self.hide()
        for window in (*self.findChildren(RecordWindow), *self.reports):
            window.close()
        self._keeper.shut_down()
        self._prober.shut_down()
        self.player.shut_down()
        self.tools.shut_down()
        self.inspector.timeline.shut_down()
        self._background.join()
        self.closed = True


def _split(direction: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(direction)
    splitter.setHandleWidth(1)
    for part in parts:
        splitter.addWidget(part)
    return splitter
