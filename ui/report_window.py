"""A report. Each figure lists its runs, and each run opens in the debugger."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import (
    QButtonGroup,
    QFileDialog,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from wgym_desktop.evaluation import files, tables
from wgym_desktop.evaluation.report import Report, report_on
from wgym_desktop.evaluation.results import RunRecord
from wgym_desktop.export.formats import written
from wgym_desktop.sandbox.home import home
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.report_cell import CellButton

_CARDS_AT_ONCE = 50


class ReportWindow(QMainWindow):
    run_chosen = pyqtSignal(Path, arguments=["folder"])

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
        self.closed = False
        self.cells = QButtonGroup(self)
        self.setWindowTitle(f"{report.title} - wgym")
        self._background = Background()
        self._status = theme.label(role="muted")
        self._background.failed.connect(self._status.setText)
        page, column = _scrolling(20)
        column.setSpacing(12)
        heading = QHBoxLayout()
        heading.addWidget(theme.label(report.title, role="title", wrap=False))
        heading.addWidget(theme.label(tables.summary(report), role="muted"), 1)
        heading.addWidget(self._status)
        heading.addWidget(theme.button("Export…", self._choose_export, "As a page, JSON or CSV"))
        column.addLayout(heading)
        for note in report.notes:
            column.addWidget(theme.label(note, tone="warn"))
        for section in tables.sections(report):
            column.addWidget(self._card(section))
        column.addStretch()
        self._side, self._runs = _scrolling(14, "panel")
        self._side.setMinimumWidth(320)
        splitter = QSplitter()
        splitter.setHandleWidth(1)
        splitter.addWidget(page)
        splitter.addWidget(self._side)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([1000, 390])
        self.setCentralWidget(splitter)
        self.cells.buttons()[0].click()

    @property
    def run_list(self) -> QWidget:
        widget = self._side.widget()
        assert widget
        return widget

    def export(self, path: Path) -> None:
        form = files.FORMATS.get(path.suffix.lower().lstrip("."))
        if form is None:
            self._status.setText("End the name in .html, .json or .csv.")
            return
        self._background.run(
            lambda: files.save(form(self.report), path), lambda _: self._status.setText(written(path))
        )

    def _choose_export(self) -> None:
        dialog = QFileDialog(self, "Export the report", "report.html", "Reports (*.html *.json *.csv)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.fileSelected.connect(lambda name: self.export(Path(name)))
        dialog.open()

    def _card(self, section: tables.Section) -> QFrame:
        card = QFrame()
        card.setObjectName("card")
        column = QVBoxLayout(card)
        column.setContentsMargins(10, 12, 10, 8)
        heading = QHBoxLayout()
        heading.setContentsMargins(8, 0, 8, 0)
        heading.setSpacing(12)
        heading.addWidget(theme.label(section.title, role="title", wrap=False))
        heading.addWidget(theme.label(section.caption, role="muted"), 1)
        column.addLayout(heading)
        for table in section.tables:
            column.addLayout(self._grid(table))
        return card

    def _grid(self, table: tables.Table) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 6)
        for place, name in enumerate(table.columns):
            heading = theme.label(name, role="muted")
            heading.setContentsMargins(10, 4, 6, 4)
            grid.addWidget(heading, 0, place, Qt.AlignmentFlag.AlignBottom)
            cells = [row[place] for row in table.rows]
            charted, detailed = any(cell.bars for cell in cells), any(cell.detail for cell in cells)
            grid.setColumnStretch(place, 4 if place == 0 else 8 if detailed else 3 if charted else 1)
            for number, cell in enumerate(cells):
                button, subject = CellButton(cell, bold=place > 0), table.subject(number, place)
                button.setAccessibleName(subject)
                button.clicked.connect(lambda _, cell=cell, subject=subject: self._list(subject, cell))
                grid.addWidget(button, number + 1, place)
                if cell.runs:
                    self.cells.addButton(button)
        return grid

    def _list(self, subject: str, cell: tables.Cell, most: int = _CARDS_AT_ONCE) -> None:
        theme.empty(self._runs)
        self._runs.addWidget(theme.label(f"{subject} ({len(cell.runs)})", role="title"))
        self._runs.addWidget(theme.label("Choose any figure to list its runs.", role="muted"))
        for number in tables.failures_first(self.report, cell.runs)[:most]:
            self._runs.addWidget(self._run_card(self.report.runs[number]))
        if len(cell.runs) > most:
            self._runs.addWidget(theme.button("Show more", lambda: self._list(subject, cell, most * 3)))
        self._runs.addStretch()
        if most == _CARDS_AT_ONCE:
            self._side.ensureVisible(0, 0)

    def _run_card(self, result: RunRecord) -> QFrame:
        card = QFrame()
        card.setObjectName("remark")
        column = QVBoxLayout(card)
        column.setSpacing(3)
        heading = QHBoxLayout()
        heading.addWidget(theme.label(result.item, role="strong"), 1)
        heading.addWidget(
            theme.label(result.standing, role="strong", tone=tables.OUTCOME_TONES[result.outcome], wrap=False)
        )
        column.addLayout(heading)
        for text, role in ((tables.facts(result), "muted"), (result.cause, "strong"), (result.evidence, "")):
            if text:
                column.addWidget(theme.label(text, role=role))
        step = result.cause_step
        button = theme.button(
            "Open" if step is None else f"Debug at step {step}",
            lambda: self.run_chosen.emit(Path(result.run)),
        )
        button.setObjectName("primary" if result.cause else "")
        column.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)
        return card

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self._background.join()
        self.closed = True


def offer_report(parent: QWidget, background: Background, show: Callable[[Report], None]) -> None:
    """Asks for a folder of runs, and reads it."""
    dialog = QFileDialog(parent, "Report on an evaluation, or any folder of runs", str(home()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: background.run(lambda: report_on([Path(name)]), show))
    dialog.open()


def _scrolling(margin: int, name: str = "") -> tuple[QScrollArea, QVBoxLayout]:
    area, page = QScrollArea(), QWidget()
    page.setObjectName(name)
    column = QVBoxLayout(page)
    column.setContentsMargins(margin, 14, margin, 14)
    area.setWidgetResizable(True)
    area.setWidget(page)
    return area, column
