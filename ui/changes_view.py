"""What the chosen step did to the documents."""

from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFrame

from wgym_desktop.diagnosis.changes import change_lines, step_changes
from wgym_desktop.diagnosis.words import Line
from wgym_desktop.model.events import Step
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.background import Background
from wgym_desktop.ui.layouts import STRETCH, add, column

_MOST = 200


class ChangesView(QFrame):
    """Reading a document can take seconds, so it reads only while it is shown, and one step at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._column = column(margins=(14, 10, 14, 10), spacing=4)
        self.setLayout(self._column)
        self._wanted: tuple[Run, Step] | None = None
        self._read: tuple[Run, Step] | None = None
        self._is_reading = False
        self._background = Background()
        self._background.failed.connect(lambda why: self._finish([Line(why, tone="bad")]))

    def show_step(self, wanted: tuple[Run, Step] | None) -> None:
        self._wanted = wanted
        if wanted is None:
            self._read = None
            self._show([Line("Choose a step, to see what it changed.", "muted")])
        elif self.isVisible() and wanted != self._read and not self._is_reading:
            self._read, self._is_reading = wanted, True
            self._show([Line(f"STEP {wanted[1].index}", "heading"), Line("Reading the documents…", "muted")])
            self._background.run(lambda: _lines(*wanted), self._finish)

    def showEvent(self, event: QShowEvent | None) -> None:
        self.show_step(self._wanted)

    def shut_down(self) -> None:
        self._background.join()

    def _finish(self, lines: list[Line]) -> None:
        self._is_reading = False
        self._show(lines)
        self.show_step(self._wanted)

    def _show(self, lines: list[Line]) -> None:
        theme.empty(self._column)
        add(self._column, *map(theme.line_label, lines), STRETCH)


def _lines(run: Run, step: Step) -> list[Line]:
    nothing = "It changed no document." if run.header.live else "It changed no saved file."
    found = list(change_lines(step_changes(run, step.index), _MOST))
    return [Line(f"STEP {step.index}", "heading"), *(found or [Line(nothing, "muted")])]
