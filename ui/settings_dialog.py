"""Edits the settings file, and the options of the runs that this window starts."""

from pydantic import ValidationError
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from wgym_desktop.common.settings import (
    EFFORTS,
    FAMILIES,
    ModelSettings,
    Settings,
    save_settings,
    settings_path,
)
from wgym_desktop.model.company import COMPANIES
from wgym_desktop.model.errors import WgymError, field_problems
from wgym_desktop.session.config import RunConfig
from wgym_desktop.ui import theme


class FamilyPage(QWidget):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.model, self.endpoint = QLineEdit(settings.model or ""), QLineEdit(settings.endpoint or "")
        self.effort = QComboBox()
        self.effort.addItems(["", *EFFORTS])
        self.effort.setCurrentText(settings.effort or "")
        self.system_prompt = QPlainTextEdit(settings.system_prompt or "")
        self.system_prompt.setObjectName("field")
        self.system_prompt.setPlaceholderText("Added to the family's own: a text, or @FILE")
        self.system_prompt.setFixedHeight(90)
        form = QFormLayout(self)
        form.setContentsMargins(0, 10, 0, 0)
        form.addRow("Model", self.model)
        form.addRow("Endpoint", self.endpoint)
        form.addRow("Effort", self.effort)
        form.addRow("System prompt", self.system_prompt)

    def settings(self) -> ModelSettings:
        typed = {
            "model": self.model.text().strip(),
            "endpoint": self.endpoint.text().strip(),
            "effort": self.effort.currentText(),
            "system_prompt": self.system_prompt.toPlainText(),
        }
        return ModelSettings.model_validate({name: text or None for name, text in typed.items()})


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings, config: RunConfig) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setMinimumWidth(600)
        self._config = config
        self.agent = QLineEdit(settings.agent or "")
        self.agent.setPlaceholderText("claude, py:my_agent.py:Agent, …")
        self.pages = {family: FamilyPage(settings.of(family)) for family in FAMILIES}
        families = QTabWidget()
        for family, page in self.pages.items():
            families.addTab(page, family)
        self.max_cost = QDoubleSpinBox()
        self.max_cost.setRange(0, 100_000)
        self.max_cost.setPrefix("$")
        self.max_cost.setSpecialValueText("No limit")
        self.max_cost.setValue(config.limits.cost or 0)
        self.monitor = QSpinBox()
        self.monitor.setRange(0, 16)
        self.monitor.setSpecialValueText("Primary")
        self.monitor.setValue(config.monitor or 0)
        self.drag_frames = QCheckBox("Show the agent frames taken during a drag")
        self.drag_frames.setChecked(config.drag_frames)
        self.colours = QComboBox()
        self.colours.addItem("Plain", None)
        self.colours.addItem("The company that the task is for", "company")
        for company in COMPANIES:
            self.colours.addItem(company.name, company.id)
        self.colours.setCurrentIndex(self.colours.findData(config.theme.lower()) if config.theme else 0)
        self.judge = QLineEdit(config.judge or "")
        self.judge.setPlaceholderText(settings.judge or "None: rules alone. Or claude, openai, …")
        self.problem = theme.label(tone="bad")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.save)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setContentsMargins(20, 18, 20, 16)
        form.addRow("Default agent", self.agent)
        form.addRow(families)
        form.addRow(theme.label(f"Saved in {settings_path()}. Keys come from the environment.", role="muted"))
        form.addRow(theme.label("UNTIL THIS WINDOW CLOSES", role="heading"))
        form.addRow("Cost of a run", self.max_cost)
        form.addRow("Desktop's colours", self.colours)
        form.addRow("Judge of rubrics", self.judge)
        form.addRow("Monitor, on my screen", self.monitor)
        for row in (self.drag_frames, self.problem, buttons):
            form.addRow(row)
        self.finished.connect(self.deleteLater)

    def save(self) -> None:
        changes = {}
        try:
            for family, page in self.pages.items():
                changes[family] = page.settings()
            save_settings(self.agent.text().strip() or None, changes)
        except ValidationError as error:
            self.problem.setText(f"{family}: {field_problems(error)}")
        except (WgymError, OSError) as error:
            self.problem.setText(str(error))
        else:
            self.accept()

    def config(self) -> RunConfig:
        """Flags that the window was started with give way to what was just saved."""
        limits = self._config.limits.model_copy(update={"cost": self.max_cost.value() or None})
        chosen = {
            "monitor": self.monitor.value() or None,
            "drag_frames": self.drag_frames.isChecked(),
            "theme": self.colours.currentData(),
            "judge": self.judge.text().strip() or None,
        }
        return self._config.model_copy(update={"limits": limits, "model": ModelSettings(), **chosen})
