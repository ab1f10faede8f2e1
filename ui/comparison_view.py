"""Two runs side by side. Choosing a stage takes each to its own end of that stage."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QDialog, QGridLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from wgym_desktop.diagnosis.agent_changes import change_lines
from wgym_desktop.diagnosis.comparison import compare
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.words import comparison_table
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.fields import text_view
from wgym_desktop.ui.layouts import NO_MARGINS, row
from wgym_desktop.ui.timeline import Timeline
from wgym_desktop.ui.viewer import Viewer


class ComparisonView(QDialog):
    def __init__(self, parent: QWidget, one: Run, other: Run) -> None:
        comparison = compare(one, other)
        self._rows = list(comparison_table(comparison))
        super().__init__(parent)
        self._runs = (one, other)
        self.setWindowTitle(f"{one.header.agent} and {other.header.agent} - {one.header.title}")
        self.resize(parent.size())
        self.viewers, self.timelines = (Viewer(), Viewer()), (Timeline(), Timeline())
        steps = comparison.parting.steps
        first = " The first actions to differ: step {} on the left, and {} on the right."
        summary = comparison.summary + (first.format(*steps) if steps else "")
        self.summary = theme.label(summary, role="strong", margins=(14, 10, 14, 6))
        self.stages = self._table()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.summary, 0, 0, 1, 2)
        self.agents = text_view(theme.font(11, mono=True))
        self.agents.setPlainText("\n".join(["The agents differ in:", *change_lines(comparison.agents)]))
        self.agents.setFixedHeight(self.stages.maximumHeight())
        grid.addLayout(row((self.stages, 3), (self.agents, 2), margins=NO_MARGINS), 1, 0, 1, 2)
        self.agents.setVisible(bool(comparison.agents))
        grid.setRowStretch(2, 1)
        for side, run in enumerate(self._runs):
            self.timelines[side].show_run(run, History(run), None)
            for signal in (self.timelines[side].chosen, self.timelines[side].played):
                signal.connect(lambda step, side=side: self._show(side, step))
            self.viewers[side].after.setChecked(True)
            self.viewers[side].offers_fork = False
            grid.addWidget(self.viewers[side], 2, side)
            grid.addWidget(self.timelines[side], 3, side, Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(side, 1)
        names = [name for name, _, _ in self._rows]
        self.stages.setCurrentItem(
            self.stages.topLevelItem(names.index(comparison.parting.stage or names[0]))
        )
        for side, step in enumerate(steps or ()):
            self._show(side, step)
        self.finished.connect(self._shut_down)

    def _table(self) -> QTreeWidget:
        table, colours = QTreeWidget(), theme.current()
        tones = {"good": colours.good, "bad": colours.bad, "warn": colours.warn, "idle": colours.muted}
        sides = zip(("Left", "Right"), self._runs, strict=True)
        table.setHeaderLabels(["Stage", *(f"{side}: {run.header.agent}" for side, run in sides)])
        table.setRootIsDecorated(False)
        table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        for name, cells, _ in self._rows:
            item = QTreeWidgetItem(table, [name])
            for column, cell in enumerate(cells, start=1):
                item.setText(column, cell.text)
                item.setToolTip(column, theme.paragraphs(cell.text))
                item.setForeground(column, QColor(tones[cell.tone]))
        header = table.header()
        assert header
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        widths = [max(len(cells[side].text) for _, cells, _ in self._rows) for side in (0, 1)]
        header.setStretchLastSection(False)
        if max(widths) > 2 * min(widths):  # The side that failed has more to say.
            header.setSectionResizeMode(
                1 + widths.index(min(widths)), QHeaderView.ResizeMode.ResizeToContents
            )
        table.setFixedHeight(header.sizeHint().height() + 23 * min(8, len(self._rows)) + 6)
        table.currentItemChanged.connect(lambda item: self._align(table.indexOfTopLevelItem(item)))
        return table

    def _align(self, number: int) -> None:
        for side, step in enumerate(self._rows[number][2]):
            self._show(side, step)

    def _show(self, side: int, step: int) -> None:
        run = self._runs[side]
        if run.steps:
            self.timelines[side].select(step)
            self.viewers[side].inspect(run, run.steps[step], can_go_live=False)

    def _shut_down(self) -> None:
        for timeline in self.timelines:
            timeline.shut_down()
        self.deleteLater()
