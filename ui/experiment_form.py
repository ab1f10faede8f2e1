"""What an experiment is made with: the step, the agent, its prompt and parameters, and how many times."""

from collections.abc import Sequence

from PyQt6.QtWidgets import QComboBox, QFormLayout, QWidget

from wgym_desktop.common.params import long_params, params_in, params_text
from wgym_desktop.common.settings import FAMILIES, ModelSettings
from wgym_desktop.runs.run import Run
from wgym_desktop.session.forks import Fork
from wgym_desktop.ui.fields import combo_box, dollar_box, line_edit, spin_box, text_edit

_PROMPT = "prompt"
"""The parameter that takes the prompt to an agent of the user's own."""


class ExperimentForm(QWidget):
    def __init__(self, run: Run, step: int, stage: str | None, agents: Sequence[str]) -> None:
        super().__init__()
        self._run = run
        _, params, _ = Fork(run, step, run.header.agent).settings()
        prompt = run.header.model.get("system_prompt") or params.pop(_PROMPT, "")
        self._long_params = long_params(params)
        self.step = spin_box(len(run.steps) - 1, step)
        self.agent = combo_box(dict.fromkeys(agents), editable=True)
        self.prompt = text_edit(prompt, placeholder="", height=130)
        self.params = text_edit(params_text(params), placeholder="NAME=VALUE, one to a line")
        self.hint = line_edit(placeholder="Told to the agent as it goes on")
        self.until = combo_box(
            {"The end of the task": None} | {each.name: each.name for each in run.header.stages}
        )
        self.until.setCurrentIndex(max(0, self.until.findData(stage)))
        for box in (self.agent, self.until):  # Or one long name would widen the form.
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.times = spin_box(1000, 5)
        self.times.setMinimum(1)
        self.max_cost = dollar_box(None)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows = {
            "After step": self.step,
            "Agent": self.agent,
            "Prompt": self.prompt,
            "Parameters": self.params,
            "Hint": self.hint,
            "Until": self.until,
            "Times": self.times,
            "Cost in all": self.max_cost,
        }
        for name, field in rows.items():
            form.addRow(name, field)
        self.agent.currentTextChanged.connect(self._reflect)
        self._reflect()

    @property
    def cost(self) -> float | None:
        return self.max_cost.value() or None

    def fork(self) -> Fork:
        prompt = self.prompt.toPlainText().strip()
        params, model = self._long_params | params_in(self.params.toPlainText()), ModelSettings()
        if self._is_model and (prompt or "system_prompt" in self._run.header.model):
            model = ModelSettings(system_prompt=prompt)
        elif prompt:
            params[_PROMPT] = prompt
        options = {"model": model, "params": params, "until": self.until.currentData()}
        agent, hint = self.agent.currentText().strip(), self.hint.text().strip() or None
        return Fork(self._run, self.step.value(), agent, hint=hint, options=options, inherits_params=False)

    @property
    def _is_model(self) -> bool:
        return self.agent.currentText().strip().partition(":")[0] in FAMILIES

    def _reflect(self) -> None:
        own = f'Your agent gets it as turn.params["{_PROMPT}"]'
        self.prompt.setPlaceholderText("Added to the model's own" if self._is_model else own)
