"""A task's stages and guards, and how each stands: live, at a past step, or in the verdict."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QGridLayout, QLabel, QWidget

from wgym_desktop.model.events import Wording
from wgym_desktop.model.results import NamedResult
from wgym_desktop.ui import theme

_LOOKS = {
    "untouched": ("○", "idle", ""),
    "working": ("◐", "busy", "in progress"),
    "pass": ("✓", "good", ""),
    "missing": ("○", "warn", "missing"),
    "wrong": ("✗", "bad", "wrong"),
    "error": ("!", "warn", "error"),
}
"""A symbol, its tone and a word, for each standing or status."""


class StageBoard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnMinimumWidth(0, 14)
        self._shown: object = None
        self._rows = 0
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
        self._shown, self._rows = shown, 0
        theme.empty(self._grid)
        self._heading(f"STAGES {when.upper()}".strip())
        for stage in stages:
            self._add_entry(stage, results.get(stage.name))
        broken = [guard for guard in guards if self.standings.get(guard.name) != "pass"]
        if broken:
            self._heading("GUARDS")
        for guard in broken:
            self._add_entry(guard, results.get(guard.name))
        if held := len(guards) - len(broken):
            summary = theme.label(f"{held} guard{'s hold' if held > 1 else ' holds'}", role="muted")
            self._add(summary, theme.label("✓", tone="good", wrap=False))

    def _heading(self, text: str) -> None:
        title = theme.label(text, role="heading")
        title.setContentsMargins(0, 8 if self._rows else 0, 0, 2)
        self._add(title)

    def _add_entry(self, entry: Wording, result: NamedResult | None) -> None:
        standing = self.standings.get(entry.name, "untouched")
        symbol, tone, word = _LOOKS[standing]
        mark = theme.label(symbol, role="strong", tone=tone, wrap=False)
        mark.setAccessibleName(standing)
        name = f"{entry.name}: {word}" if word else entry.name
        self._add(theme.label(name, role="strong", tone="bad" if standing == "wrong" else ""), mark)
        if entry.wording and standing != "pass":
            self._add(theme.label(entry.wording, role="muted"), indent=True)
        if result and result.remark:
            self._add(theme.label(result.remark, tone="warn"), indent=True)
        if result and word:
            self._add(theme.label(result.subject), indent=True)
            if result.expected is not None:
                settled = standing != "working"
                self._add(
                    theme.label(f"Expected: {result.expected}", tone="good" if settled else "idle"),
                    indent=True,
                )
                self._add(
                    theme.label(f"Found: {result.found}", tone=tone if settled else "idle"), indent=True
                )

    def _add(self, label: QLabel, mark: QLabel | None = None, *, indent: bool = False) -> None:
        if mark:
            self._grid.addWidget(mark, self._rows, 0, Qt.AlignmentFlag.AlignTop)
        column = int(indent or mark is not None)
        self._grid.addWidget(label, self._rows, column, 1, 2 - column)
        self._rows += 1
