"""Choosing where an episode is to pause."""

from collections.abc import Collection, Sequence

from PyQt6.QtCore import QObject, QSignalBlocker, pyqtSignal
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMenu, QWidgetAction

from wgym_desktop.model.breakpoints import ANY, Breakpoint
from wgym_desktop.ui import theme
from wgym_desktop.ui.fields import spin_box
from wgym_desktop.ui.layouts import frame, row


class BreakpointMenu(QObject):
    changed = pyqtSignal(arguments=[])

    def __init__(self) -> None:
        super().__init__()
        self.menu = menu = QMenu()
        self.choices: dict[Breakpoint, QAction] = {}
        self._other_steps: set[Breakpoint] = set()
        self._offer(menu, "Any stage goes wrong", Breakpoint("wrong"))
        self._offer(menu, "Any stage passes", Breakpoint("pass"))
        self._offer(menu, "The agent is looping", Breakpoint("loop"))
        self._offer(menu, "The agent is about to finish", Breakpoint("finish"))
        menu.addSeparator()
        self._by_stage = {
            "wrong": QMenu("This stage goes wrong", menu),
            "pass": QMenu("This stage passes", menu),
        }
        for stages in self._by_stage.values():
            menu.addMenu(stages)
        self.step = spin_box(999_999, zero="none")
        self.step.setAccessibleName("Before step")
        self.step.setKeyboardTracking(False)
        self.step.valueChanged.connect(self.changed)
        holder, label = QWidgetAction(menu), theme.label("Before step", wrap=False)
        holder.setDefaultWidget(frame(row(label, self.step, margins=(26, 4, 10, 6))))
        menu.addAction(holder)

    @property
    def chosen(self) -> set[Breakpoint]:
        chosen = {each for each, action in self.choices.items() if action.isChecked()} | self._other_steps
        return chosen | ({Breakpoint("step", str(self.step.value()))} if self.step.value() else set())

    def offer_stages(self, names: Sequence[str]) -> None:
        chosen = self.chosen
        self.choices = {each: action for each, action in self.choices.items() if each.subject == ANY}
        for kind, menu in self._by_stage.items():
            menu.clear()
            for name in names:
                self._offer(menu, name.replace("&", "&&"), Breakpoint(kind, name))
        self.choose(chosen)

    def choose(self, breakpoints: Collection[Breakpoint]) -> None:
        for each, action in self.choices.items():
            action.setChecked(each in breakpoints)
        steps = sorted(int(each.subject) for each in breakpoints if each.kind == "step")
        self._other_steps = {Breakpoint("step", str(step)) for step in steps[1:]}
        with QSignalBlocker(self.step):
            self.step.setValue(steps[0] if steps else 0)

    def _offer(self, menu: QMenu, text: str, breakpoint_: Breakpoint) -> None:
        action = self.choices[breakpoint_] = QAction(text, menu)
        action.setCheckable(True)
        action.triggered.connect(self.changed)
        menu.addAction(action)
