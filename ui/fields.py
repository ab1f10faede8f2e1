"""What a person types in, chooses from or reads."""

from collections.abc import Iterable, Mapping

from PyQt6.QtGui import QFont
from PyQt6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QPlainTextEdit, QSpinBox


def line_edit(text: str = "", *, placeholder: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setPlaceholderText(placeholder)
    return field


def text_edit(text: str, *, placeholder: str, height: int = 84) -> QPlainTextEdit:
    field = QPlainTextEdit(text)
    field.setObjectName("field")
    field.setPlaceholderText(placeholder)
    field.setFixedHeight(height)
    return field


def text_view(font: QFont) -> QPlainTextEdit:
    field = QPlainTextEdit()
    field.setReadOnly(True)
    field.setFont(font)
    return field


def spin_box(most: int, value: int = 0, *, zero: str = "") -> QSpinBox:
    """`zero` is shown in place of 0."""
    field = QSpinBox()
    field.setRange(0, most)
    field.setSpecialValueText(zero)
    field.setValue(value)
    return field


def dollar_box(limit: float | None) -> QDoubleSpinBox:
    field = QDoubleSpinBox()
    field.setRange(0, 100_000)
    field.setPrefix("$")
    field.setSpecialValueText("No limit")
    field.setValue(limit or 0)
    return field


def combo_box(choices: Iterable[str] = (), *, editable: bool = False) -> QComboBox:
    """A mapping gives each choice its data."""
    field = QComboBox()
    field.setEditable(editable)
    for text in choices:
        field.addItem(text, choices[text] if isinstance(choices, Mapping) else None)
    return field
