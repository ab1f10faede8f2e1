"""The bar along the top: what to play, and the controls for playing it."""

import time
from collections.abc import Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from wgym_desktop.agents import suggestions
from wgym_desktop.common.settings import ModelSettings, Settings
from wgym_desktop.diagnosis.words import clock
from wgym_desktop.model.events import GuideKind
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.protocol import GateState
from wgym_desktop.ui import theme
from wgym_desktop.ui.breakpoint_menu import BreakpointMenu
from wgym_desktop.ui.fields import combo_box, spin_box

_PACES = {"Slow": 1.4, "Watchable": 0.65, "Brisk": 0.3, "Full speed": 0.0}


class Controls(QToolBar):
    def __init__(self, tools: QWidget, panes: QMenu) -> None:
        super().__init__()
        self.setMovable(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.home = self._action("Home", "Ctrl+N", "Watch a demo, type an instruction or connect an agent")
        self.agent = combo_box(editable=True)
        self.agent.setFixedWidth(150)
        self.seed = spin_box(2**31 - 1)
        self.seed.setFixedWidth(60)
        self.pace = combo_box(_PACES)
        self.pace.setCurrentText("Watchable")
        self.desktop = combo_box({"Sandbox": "sandbox", "My screen": "host"})
        fields = {"Agent": self.agent, "Seed": self.seed, "Desktop": self.desktop, "Pace": self.pace}
        self._choices = []
        for name, field in fields.items():
            field.setAccessibleName(name)
            field.setToolTip(name)
            if field in (self.agent, self.seed):  # The others' values say what they are.
                self._choices.append(self.addWidget(theme.label(name, role="muted", wrap=False)))
            self._choices.append(self.addWidget(field))
        self.run = self._action("Run", "F5", "Play the task, or go on after a pause")
        self.pause = self._action("Pause", "F6", "Pause before the next action")
        self.step = self._action("Step", "F10", "Perform one action, and pause again")
        self.take_over = self._action(
            "Take over", "F8", "Work in the desktop yourself, and then hand it back"
        )
        self.stop = self._action("Stop", "Shift+F5", "End the episode and grade it")
        self.breakpoints = BreakpointMenu()
        self._break = theme.menu_button("Break on", self.breakpoints.menu)
        self._choices.append(self.addWidget(self._break))
        self._tools = self.addWidget(tools)
        primary = self.widgetForAction(self.run)
        assert primary
        primary.setObjectName("primary")
        primary.setMinimumWidth(92)
        self.status = theme.label(role="muted", wrap=False)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.status.setMinimumWidth(1)
        self.addWidget(self.status)
        self.addWidget(theme.menu_button("View", panes, "Show or hide each pane"))
        self.present = self._action("Present", "F11", "Fill the screen, for an audience")
        self.configure = self._action("Settings", "Ctrl+,", "Models, endpoints and limits")

    def offer_agents(self, task: Task, settings: Settings, own: Sequence[str]) -> None:
        typed = self.agent.currentText()
        self.agent.clear()
        self.agent.addItems(dict.fromkeys([*own[:1], *suggestions(task, settings), *own]))
        if typed and not typed.startswith("oracle"):
            self.agent.setCurrentText(typed)

    def chosen(self, task: Task, last: RunConfig, guide: GuideKind | None) -> RunConfig:
        """The last run's options, less those that were for another agent or desktop."""
        agent, desktop = self.agent.currentText().strip(), self.desktop.currentData()
        changes = {
            "task": task.source,
            "agent": agent,
            "seed": self.seed.value() * (not task.is_typed),
            "level": task.level,
            "stage": task.stage,
            "guide": guide,
            "desktop": desktop,
            "out": None,
        }
        changes |= dict.fromkeys(("screen", "theme") if desktop == "host" else ("monitor",))
        if task.screen and task.source != last.task:
            changes["screen"] = None
        if agent.partition(":")[0] != last.agent.partition(":")[0]:
            changes |= {"model": ModelSettings()}
        return last.model_copy(update=changes)

    def reflect(
        self, state: GateState | None, *, has_task: bool, has_run: bool, steerable: bool, lends: bool
    ) -> None:
        """`state` is the live episode's. It is `steerable` with an agent, and `lends` a sandbox."""
        for action in filter(None, [*self._choices, self.run, self.step, self.present]):
            action.setVisible(bool(state) or has_task or has_run)
        for action in (self.pause, self.take_over, self.stop):
            action.setVisible(state is not None)
        assert self._tools
        self._tools.setVisible(state is None and has_run)
        self.home.setEnabled(state is None)
        active = state is not None and state.stop_reason is None
        taken = state is not None and state.taken_over
        steered = active and steerable and not taken
        paused = steered and state is not None and state.paused
        startable = state is None and (has_task or has_run)
        self.run.setText("Resume" if paused else "Run again" if has_run and not state else "Run")
        self.run.setEnabled(startable or paused)
        self.step.setEnabled(startable or paused)
        self.pause.setEnabled(steered and not paused)
        self.take_over.setText("Hand back" if taken and lends else "Take over")
        self.take_over.setEnabled(active and lends)
        self.stop.setEnabled(active)
        count = len(self.breakpoints.chosen)
        self._break.setText(f"Break on{f' ({count})' if count else ''} ▾")
        for choice in (self.agent, self.seed, self.desktop, self.configure):
            choice.setEnabled(state is None)

    def show_status(self, state: GateState | None, run: Run | None, opened_at: float | None) -> None:
        facts = ["Stopping"] * bool(state and state.stop_reason)
        if run and (steps := run.steps):
            seconds = time.monotonic() - opened_at if opened_at else steps[-1].at + steps[-1].seconds
            facts += [f"step {steps[-1].index}", clock(seconds)]
        if usage := run.usage if run else None:
            facts.append(usage.summary.rpartition(" · ")[2])
        self.status.setToolTip(usage.summary if usage else "")
        self.status.setText(" · ".join(facts))

    def _action(self, text: str, shortcut: str, purpose: str) -> QAction:
        action = QAction(text, self)
        action.setShortcut(shortcut)
        action.setToolTip(f"{purpose} ({shortcut})")
        self.addAction(action)
        return action
