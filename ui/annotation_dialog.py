"""Naming a run, and writing a note on it."""

from PyQt6.QtWidgets import QWidget

from wgym_desktop.runs.library import summary_of
from wgym_desktop.runs.run import Run
from wgym_desktop.ui.dialogs import FormDialog
from wgym_desktop.ui.fields import line_edit, text_edit


class AnnotationDialog(FormDialog):
    def __init__(self, parent: QWidget, run: Run) -> None:
        summary = summary_of(run)
        super().__init__(parent, "Name and note", 480, "Save")
        self.label = line_edit(summary.label or "", placeholder="Shown in the list of runs")
        self.note = text_edit(summary.note, placeholder="What you found, or what to try next", height=120)
        self.form.addRow("Name", self.label)
        self.form.addRow("Note", self.note)
        self.form.addRow(self.buttons)
