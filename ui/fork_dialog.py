"""Choosing who goes on from a step, and what they are told."""

from collections.abc import Sequence

from PyQt6.QtWidgets import QWidget

from wgym_desktop.common.settings import FAMILIES, ModelSettings
from wgym_desktop.runs.run import Run
from wgym_desktop.session.forks import Fork
from wgym_desktop.ui import theme
from wgym_desktop.ui.dialogs import FormDialog
from wgym_desktop.ui.fields import combo_box, line_edit, spin_box, text_edit


class ForkDialog(FormDialog):
    def __init__(self, parent: QWidget, run: Run, step: int, agents: Sequence[str]) -> None:
        super().__init__(parent, "Fork", 520, "Fork")
        self._run = run
        self.step = spin_box(len(run.steps) - 1, step)
        self.agent = combo_box(dict.fromkeys(agents), editable=True)
        self.hint = line_edit(placeholder="Told to the agent as it goes on")
        self.prompt = text_edit(
            run.header.model.get("system_prompt", ""),
            placeholder="Added to the model's own. A change starts it afresh, from a recap",
        )
        fate = (
            "This run is not changed." if run.ended else "If this window is playing the run, it is stopped."
        )
        advice = f"The steps are replayed in a fresh desktop and verified. {fate}"
        self.form.setSpacing(10)
        self.form.addRow(theme.label("Go back, and try again", role="title"))
        self.form.addRow(theme.label(advice, role="muted"))
        self.form.addRow("Keep up to step", self.step)
        self.form.addRow("Go on with", self.agent)
        self.form.addRow("Hint", self.hint)
        self.form.addRow("System prompt", self.prompt)
        self.form.addRow(self.buttons)
        self.agent.currentTextChanged.connect(self._reflect)
        self._reflect()

    def fork(self) -> Fork:
        prompt = self.prompt.toPlainText().strip()
        changed = self.form.isRowVisible(self.prompt) and (
            prompt or "system_prompt" in self._run.header.model
        )
        options = {"model": ModelSettings(system_prompt=prompt)} if changed else None
        agent, hint = self.agent.currentText().strip(), self.hint.text().strip()
        return Fork(self._run, self.step.value(), agent, hint=hint or None, options=options)

    def _reflect(self) -> None:
        is_model = self.agent.currentText().strip().partition(":")[0] in FAMILIES
        self.form.setRowVisible(self.prompt, is_model)  # No other agent takes one.
