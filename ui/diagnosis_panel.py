"""A run's outcome and its root cause, with the way to the step and the way to try again."""

from collections.abc import Sequence

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame, QToolButton, QWidget

from wgym_desktop.diagnosis.explain import root_cause
from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.diagnosis.repairs import repairs
from wgym_desktop.diagnosis.words import finding_lines, outcome_lines
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme
from wgym_desktop.ui.layouts import NO_MARGINS, STRETCH, add, column, frame, row


class DiagnosisPanel(QWidget):
    step_chosen = pyqtSignal(int, arguments=["step"])
    retry_wanted = pyqtSignal(int, arguments=["step"])
    original_wanted = pyqtSignal(arguments=[])

    def __init__(self) -> None:
        super().__init__()
        self._column = column(margins=(0, 0, 0, 8), spacing=5)
        self.setLayout(self._column)
        self.retry: QToolButton | None = None
        self.with_original: QToolButton | None = None
        self._activity = theme.label()

    def show_findings(self, run: Run | None, findings: Sequence[Finding] = ()) -> None:
        theme.empty(self._column)
        self.retry = None
        outcome = list(outcome_lines(run)) if run else []
        self.setVisible(bool(outcome))
        self._activity = theme.label(role="muted")
        add(self._column, *map(theme.line_label, outcome), self._activity)
        self._activity.hide()
        if run and run.verdict and run.header.origin and not run.header.case:
            self.with_original = theme.button("Compare with its original", self.original_wanted.emit)
            self._column.addWidget(frame(row(self.with_original, STRETCH, margins=NO_MARGINS)))
        for finding in [*findings, *(repairs(run) if run and run.verdict else ())]:
            if run and run.verdict and finding.label != "error_propagation":
                self._column.addWidget(self._card(run, finding, finding is root_cause(run, findings)))

    def show_activity(self, text: str) -> None:
        self._activity.setText(text)
        self._activity.show()

    def _card(self, run: Run, finding: Finding, is_root: bool) -> QFrame:
        lines = map(theme.line_label, finding_lines(finding, is_root))
        card = column(*lines, margins=(12, 10, 12, 10), spacing=4)
        if (step := finding.key_step) is not None and (start := finding.retry_from) is not None:
            buttons = [theme.button(f"Show step {step}", lambda: self.step_chosen.emit(step))]
            if is_root and run.header.desktop == "sandbox":
                text = f"Retry from step {start}"
                self.retry = theme.button(text, lambda: self.retry_wanted.emit(start), primary=True)
                buttons.append(self.retry)
            card.addLayout(row(*buttons, STRETCH, margins=(0, 4, 0, 0)))
        return frame(card, "cause" if is_root else "remark")
