"""A report. Each figure lists its runs, and each run opens in the debugger."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QMainWindow, QSplitter, QWidget

from wgym_desktop.evaluation import files, tables
from wgym_desktop.evaluation.report import Report, report_on
from wgym_desktop.evaluation.results import RunRecord
from wgym_desktop.export.formats import written
from wgym_desktop.sandbox.home import home
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.file_dialogs import ask_for_folder, ask_where_to_save
from wgym_desktop.ui.layouts import STRETCH, column, frame, row, scrolling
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
        heading = row(
            theme.label(report.title, role="title", wrap=False),
            (theme.label(tables.summary(report), role="muted"), 1),
            self._status,
            theme.button("Export…", self._choose_export, "As a page, JSON or CSV"),
        )
        notes = (theme.label(note, tone="warn") for note in report.notes)
        cards = map(self._card, tables.sections(report))
        page = column(heading, *notes, *cards, STRETCH, margins=(20, 14, 20, 14), spacing=12)
        self._runs = column(margins=(14, 14, 14, 14))
        self.run_list = frame(self._runs, "panel")
        self._side = scrolling(self.run_list, sideways=True)
        self._side.setMinimumWidth(320)
        splitter = QSplitter()
        splitter.setHandleWidth(1)
        splitter.addWidget(scrolling(frame(page), sideways=True))
        splitter.addWidget(self._side)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([1000, 390])
        self.setCentralWidget(splitter)
        self.cells.buttons()[0].click()

    def export(self, path: Path) -> None:
        form = files.FORMATS.get(path.suffix.lower().lstrip("."))
        if form is None:
            self._status.setText("End the name in .html, .json or .csv.")
            return
        self._background.run(
            lambda: files.save(form(self.report), path), lambda _: self._status.setText(written(path))
        )

    def _choose_export(self) -> None:
        ask_where_to_save(
            self, "Export the report", "report.html", self.export, kinds="Reports (*.html *.json *.csv)"
        )

    def _card(self, section: tables.Section) -> QFrame:
        title = theme.label(section.title, role="title", wrap=False)
        caption = theme.label(section.caption, role="muted")
        heading = row(title, (caption, 1), margins=(8, 0, 8, 0), spacing=12)
        return frame(column(heading, *map(self._grid, section.tables), margins=(10, 12, 10, 8)), "card")

    def _grid(self, table: tables.Table) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 6)
        for place, name in enumerate(table.columns):
            heading = theme.label(name, role="muted", margins=(10, 4, 6, 4))
            grid.addWidget(heading, 0, place, Qt.AlignmentFlag.AlignBottom)
            cells = [each[place] for each in table.rows]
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
        tone, step = tables.OUTCOME_TONES[result.outcome], result.cause_step
        standing = theme.label(result.standing, role="strong", tone=tone, wrap=False)
        card = column(row((theme.label(result.item, role="strong"), 1), standing), spacing=3)
        for text, role in ((tables.facts(result), "muted"), (result.cause, "strong"), (result.evidence, "")):
            if text:
                card.addWidget(theme.label(text, role=role))
        button = theme.button(
            "Open" if step is None else f"Debug at step {step}",
            lambda: self.run_chosen.emit(Path(result.run)),
            primary=bool(result.cause),
        )
        card.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)
        return frame(card, "remark")

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self._background.join()
        self.closed = True


def offer_report(parent: QWidget, background: Background, show: Callable[[Report], None]) -> None:
    """Asks for a folder of runs, and reads it."""
    title = "Report on an evaluation, or any folder of runs"
    ask_for_folder(parent, title, home(), lambda folder: background.run(lambda: report_on([folder]), show))
