"""The window's layout, and which of its panes are put away."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMenu, QSplitter, QStackedWidget, QWidget

from wgym_desktop.ui.inspector import Inspector
from wgym_desktop.ui.layouts import NO_MARGINS, column, frame, scrolling
from wgym_desktop.ui.memory import Memory

LIBRARY, SIDE, INSTRUCTION, TIMELINE = "Tasks and runs", "Side panel", "Instruction", "Timeline"


class Panes(QSplitter):
    def __init__(
        self,
        library: QWidget,
        welcome: QWidget,
        inspector: Inspector,
        steering: QWidget,
        instructions: QWidget,
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._inspector, self._widths = inspector, Memory().widths
        self._is_wide = self._is_live = self._has_desktop = False
        self._footer = frame(column(steering, inspector.timeline, margins=(0, 1, 0, 0), spacing=0), "footer")
        self._pages = QStackedWidget()
        self._pages.addWidget(
            frame(column((inspector.viewer, 1), self._footer, margins=NO_MARGINS, spacing=0))
        )
        self._pages.addWidget(scrolling(welcome))
        self.side = QSplitter(Qt.Orientation.Vertical)
        self.side.setMinimumWidth(300)
        for splitter, parts in (
            (self.side, (instructions, inspector.tabs)),
            (self, (library, self._pages, self.side)),
        ):
            splitter.setHandleWidth(1)
            splitter.setChildrenCollapsible(False)
            for part in parts:
                splitter.addWidget(part)
        self.setStretchFactor(1, 1)
        self._panes = {
            LIBRARY: library,
            SIDE: self.side,
            INSTRUCTION: instructions,
            TIMELINE: inspector.timeline,
        }
        self.menu = QMenu(self)
        self.switches: dict[str, QAction] = {}
        for number, name in enumerate(self._panes, start=1):
            self.switches[name] = switch = QAction(name, self)
            switch.setCheckable(True)
            switch.setChecked(True)
            switch.setShortcut(f"Ctrl+{number}")
            switch.toggled.connect(self._arrange)
            self.menu.addAction(switch)
            self.addAction(switch)
        inspector.tabs.currentChanged.connect(self._arrange)
        self.splitterMoved.connect(self._note_widths)

    @property
    def shows_welcome(self) -> bool:
        return self._pages.currentIndex() == 1

    def show_welcome(self, shown: bool) -> None:
        self._pages.setCurrentIndex(int(shown))
        self._arrange()

    def reflect(self, *, is_live: bool, has_desktop: bool) -> None:
        """`has_desktop` says whether the person is working in it."""
        self._is_live, self._has_desktop = is_live, has_desktop
        self._footer.setVisible(self._inspector.run is not None)
        self._arrange()

    def recall(self, memory: Memory) -> None:
        self._widths = memory.widths
        for name, switch in self.switches.items():
            switch.setChecked(name not in memory.hidden)
        self._apply_widths()

    def remembered(self) -> dict[str, object]:
        hidden = tuple(name for name, switch in self.switches.items() if not switch.isChecked())
        return {"widths": self._widths, "hidden": hidden}

    def _arrange(self) -> None:
        """Some step aside by themselves: for a run, the person's hands or a trace's long prompts."""
        is_wide = self._inspector.tabs.currentWidget() is self._inspector.trace and not self.shows_welcome
        aside = {
            LIBRARY: self._is_live or is_wide,
            SIDE: self.shows_welcome,
            INSTRUCTION: is_wide,
            TIMELINE: self._has_desktop,
        }
        hidden = [aside[name] or not self.switches[name].isChecked() for name in self._panes]
        if (hidden, is_wide) != ([pane.isHidden() for pane in self._panes.values()], self._is_wide):
            self._is_wide = is_wide
            for pane, is_hidden in zip(self._panes.values(), hidden, strict=True):
                pane.setHidden(is_hidden)
            self._apply_widths()

    def _apply_widths(self) -> None:
        left, right = self._widths[0], self.width() * 2 // 5 if self._is_wide else self._widths[1]
        taken = left * (not self._panes[LIBRARY].isHidden()) + right * (not self.side.isHidden())
        self.setSizes([left, max(1, self.width() - taken), right])

    def _note_widths(self) -> None:
        left, _, right = self.sizes()
        self._widths = left or self._widths[0], (not self._is_wide and right) or self._widths[1]
