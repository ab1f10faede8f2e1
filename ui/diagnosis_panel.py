"""A run's outcome and its root cause, with the way to the step and the way to try again."""

from collections.abc import Sequence

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from wgym_desktop.diagnosis.finding import Finding
from wgym_desktop.model.events import Note
from wgym_desktop.runs.run import Run
from wgym_desktop.ui import theme

_TONES = {True: "good", False: "bad", None: "warn"}


class DiagnosisPanel(QWidget):
    step_chosen = pyqtSignal(int, arguments=["step"])
    retry_wanted = pyqtSignal(int, arguments=["step"])

    def __init__(self) -> None:
        super().__init__()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 8)
        self._column.setSpacing(5)
        self.retry: QToolButton | None = None

    def show_findings(self, run: Run | None, findings: Sequence[Finding] = ()) -> None:
        theme.empty(self._column)
        self.retry = None
        origin = run.header.origin if run else None
        notes = run.all(Note) if run else ()
        forks = [note.text for note in notes if note.kind == "fork" and origin and note.step == origin.step]
        self.setVisible(bool(run and (run.verdict or forks)))
        if run and (verdict := run.verdict):
            held = sum(result.status == "pass" for result in verdict.stages)
            headline = verdict.headline + " · assisted" * run.assisted
            why = f"; {run.ended.summary[-2000:]}" if run.ended else ""
            self._column.addWidget(theme.label(headline, role="title", tone=_TONES[verdict.passed]))
            self._column.addWidget(
                theme.label(f"{held} of {len(verdict.stages)} stages hold{why}", role="muted")
            )
        for text in forks:
            self._column.addWidget(theme.label(text, tone="person"))
        for number, finding in enumerate(findings):
            if run and run.verdict and finding.label != "error_propagation":
                self._column.addWidget(self._card(run, finding, number == 0 and run.verdict.passed is False))

    def _card(self, run: Run, finding: Finding, is_root: bool) -> QFrame:
        card = QFrame()
        card.setObjectName("cause" if is_root else "remark")
        column = QVBoxLayout(card)
        column.setContentsMargins(12, 10, 12, 10)
        column.setSpacing(4)
        typed = finding.typed_at if finding.typed_at != finding.step else None
        lines = [
            ("ROOT CAUSE" if is_root else "ALSO", "heading", "bad" if is_root else ""),
            (f"{finding.title} in {finding.where}" if finding.where else finding.title, "strong", ""),
            (finding.account, "", ""),
            (finding.expected and f"Expected: {finding.expected}", "", "good"),
            (finding.found and f"Found: {finding.found}", "", "bad"),
            (typed and f"Typed at step {typed}: {run.steps[typed].summary}", "muted", ""),
            (finding.spoiled and f"It spoiled {', '.join(finding.spoiled)}.", "muted", ""),
            (
                finding.suspected and f"Suspected from {finding.suspected}. No check establishes it.",
                "muted",
                "",
            ),
        ]
        for text, role, tone in lines:
            if isinstance(text, str) and text:
                column.addWidget(theme.label(text, role=role, tone=tone))
        if (step := finding.step) is not None and (start := finding.retry_from) is not None:
            row = QHBoxLayout()
            row.setContentsMargins(0, 4, 0, 0)
            row.addWidget(theme.button(f"Show step {step}", lambda: self.step_chosen.emit(step)))
            if is_root and run.header.desktop == "sandbox":
                self.retry = theme.button(f"Retry from step {start}", lambda: self.retry_wanted.emit(start))
                self.retry.setObjectName("primary")
                row.addWidget(self.retry)
            row.addStretch()
            column.addLayout(row)
        return card
