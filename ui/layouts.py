"""Rows, columns and their containers, each written as the list of what is in it."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget

Margins = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Part = QWidget | tuple[QWidget | QLayout, int] | QLayout | None
"""Paired with a number, it takes that share of the spare room."""

STRETCH: Part = None
"""Empty room that grows."""
NO_MARGINS = (0, 0, 0, 0)


def row(*parts: Part, margins: Margins | None = None, spacing: int = -1) -> QBoxLayout:
    """Margins and spacing that are not given are Qt's own."""
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight)
    layout.setSpacing(spacing)
    if margins:
        layout.setContentsMargins(*margins)
    add(layout, *parts)
    return layout


def column(*parts: Part, margins: Margins | None = None, spacing: int = -1) -> QBoxLayout:
    layout = row(*parts, margins=margins, spacing=spacing)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def add(layout: QBoxLayout, *parts: Part) -> None:
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if isinstance(item, QWidget):
            layout.addWidget(item, share)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addStretch()


def frame(layout: QLayout, style: str = "") -> QFrame:
    """`style` is a name in the theme's style sheet."""
    widget = QFrame()
    widget.setObjectName(style)
    widget.setLayout(layout)
    return widget


def scrolling(page: QWidget, *, sideways: bool = False) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setWidget(page)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area
