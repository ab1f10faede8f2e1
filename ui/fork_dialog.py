"""Choosing who goes on from a step, and what they are told."""

from collections.abc import Sequence

from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from wgym_desktop.common.settings import FAMILIES, ModelSettings
from wgym_desktop.runs.run import Run
from wgym_desktop.session.forks import Fork
from wgym_desktop.ui import theme


class ForkDialog(QDialog):
    def __init__(self, parent: QWidget, run: Run, step: int, agents: Sequence[str]) -> None:
        super().__init__(parent)
        self._run = run
        self.setWindowTitle("Fork")
        self.setMinimumWidth(520)
        self.step, self.agent, self.hint, self.prompt = QSpinBox(), QComboBox(), QLineEdit(), QPlainTextEdit()
        self.step.setRange(0, len(run.steps) - 1)
        self.step.setValue(step)
        self.agent.setEditable(True)
        self.agent.addItems(dict.fromkeys(agents))
        self.hint.setPlaceholderText("Told to the agent as it goes on")
        self.prompt.setObjectName("field")
        self.prompt.setPlainText(run.header.model.get("system_prompt", ""))
        self.prompt.setPlaceholderText("Added to the model's own. A change starts it afresh, from a recap")
        self.prompt.setFixedHeight(84)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Fork", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        fate = (
            "This run is not changed." if run.ended else "If this window is playing the run, it is stopped."
        )
        form = self._form = QFormLayout(self)
        form.setContentsMargins(20, 18, 20, 16)
        form.setSpacing(10)
        form.addRow(theme.label("Go back, and try again", role="title"))
        form.addRow(
            theme.label(
                f"The steps are replayed in a fresh desktop and verified. {fate}",
                role="muted",
            )
        )
        fields = {
            "Keep up to step": self.step,
            "Go on with": self.agent,
            "Hint": self.hint,
            "System prompt": self.prompt,
        }
        for name, field in fields.items():
            form.addRow(name, field)
        form.addRow(buttons)
        self.agent.currentTextChanged.connect(self._reflect)
        self._reflect()
        self.finished.connect(self.deleteLater)

    def fork(self) -> Fork:
        prompt = self.prompt.toPlainText().strip()
        changed = self._form.isRowVisible(self.prompt) and (
            prompt or "system_prompt" in self._run.header.model
        )
        options = {"model": ModelSettings(system_prompt=prompt)} if changed else None
        agent, hint = self.agent.currentText().strip(), self.hint.text().strip()
        return Fork(self._run, self.step.value(), agent, hint=hint or None, options=options)

    def _reflect(self) -> None:
        is_model = self.agent.currentText().strip().partition(":")[0] in FAMILIES
        self._form.setRowVisible(self.prompt, is_model)  # No other agent takes one.
