"""A task's stages and guards, and how each stands: live, at a past step, or in the verdict."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QGridLayout, QWidget

from wgym_desktop.diagnosis.words import LOOKS, Line, board_lines
from wgym_desktop.model.events import Wording
from wgym_desktop.model.results import NamedResult
from wgym_desktop.ui import theme


class StageBoard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnMinimumWidth(0, 14)
        self._shown: object = None
        self.standings: Mapping[str, str] = {}

    def show_stages(
        self,
        stages: Sequence[Wording],
        guards: Sequence[Wording],
        results: Mapping[str, NamedResult] | None = None,
        standings: Mapping[str, str] | None = None,
        when: str = "",
    ) -> None:
        """With no `standings`, each result is shown by its own status."""
        results = results or {}
        self.standings = standings or {name: result.status for name, result in results.items()}
        if self._shown == (shown := (stages, guards, results, self.standings, when)):
            return
        self._shown = shown
        theme.empty(self._grid)
        heading = Line(f"STAGES {when.upper()}".strip(), "heading")
        for row, line in enumerate([heading, *board_lines(stages, guards, results, self.standings)]):
            self._add(row, line)

    def _add(self, row: int, line: Line) -> None:
        if line.standing:
            symbol, tone, _ = LOOKS[line.standing]
            mark = theme.label(symbol, role="strong", tone=tone, wrap=False)
            mark.setAccessibleName(line.standing)
            self._grid.addWidget(mark, row, 0, Qt.AlignmentFlag.AlignTop)
        label, column = theme.line_label(line), int(line.role != "heading")
        if line.role == "heading":
            label.setContentsMargins(0, 8 if row else 0, 0, 2)
        self._grid.addWidget(label, row, column, 1, 2 - column)
