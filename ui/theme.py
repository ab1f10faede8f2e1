"""Colours and the style sheet, in light and dark."""

import html
from collections.abc import Callable
from string import Template

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QFont, QPalette
from PyQt6.QtWidgets import QApplication, QLabel, QLayout, QMenu, QToolButton

from wgym_desktop.diagnosis.words import Line
from wgym_desktop.model.colours import DARK, LIGHT, Theme
from wgym_desktop.ui.layouts import NO_MARGINS, Margins

_SHEET = Template("""
QMainWindow { background: $window; }
QDialog, QTabBar, QTabWidget { background: $panel; }
QToolBar { background: $panel; border: 0; border-bottom: 1px solid $line; padding: 7px 10px; spacing: 5px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QCheckBox::indicator:unchecked { border: 1px solid $muted; border-radius: 2px; }
QSplitter::handle { background: $line; }
QScrollArea, QListView, QPlainTextEdit, QTextEdit, #panel { background: $panel; border: 0; outline: 0; }
QPlainTextEdit, QTextEdit { padding: 0 0 4px 10px; }
QListView::item { padding: 3px 6px; border: 0; }
QListView::item:selected { background: $selection; color: $text; }
QListView::item:hover:!selected { background: $raised; }
QLineEdit, #field { background: $raised; border: 1px solid $line; border-radius: 6px; padding: 5px 8px; }
QLineEdit:focus { border-color: $accent; }
QComboBox, QAbstractSpinBox { min-height: 26px; }
QComboBox QAbstractItemView { border: 1px solid $muted; }
QStatusBar { background: $panel; border-top: 1px solid $line; }
QComboBox QLineEdit, QAbstractSpinBox QLineEdit { background: transparent; border: 0; padding: 0; }
QToolButton { background: $raised; border: 1px solid $line; border-radius: 6px; padding: 4px 8px; }
QToolBar QToolButton { padding: 4px 3px; }
QToolButton:hover, QToolButton:focus { border-color: $accent; }
QToolButton:checked { background: $selection; border-color: $accent; }
QToolButton#primary:enabled { background: $accent; border-color: $accent; color: white; font-weight: 600; }
QToolButton:disabled { background: transparent; color: $faint; }
QTabWidget::pane { border: 0; }
QTabBar::tab { background: $panel; color: $muted; padding: 8px 11px; border-bottom: 2px solid $panel; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QProgressBar { background: $raised; border: 0; border-radius: 4px; max-height: 8px; }
QProgressBar::chunk { background: $accent; border-radius: 4px; }
QScrollBar { background: transparent; width: 10px; height: 10px; }
QScrollBar::handle { background: $line; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
#card { background: $panel; border: 1px solid $line; border-radius: 12px; }
#cause { background: $alarm; border: 1px solid $bad; border-radius: 8px; }
#remark { background: $raised; border: 1px solid $line; border-radius: 8px; }
#footer { background: $panel; border-top: 1px solid $line; }
QToolButton::menu-indicator { image: none; }
QMenu { background: $panel; border: 1px solid $line; padding: 4px 0; }
QMenu::item { padding: 5px 24px 5px 10px; }
QMenu::item:selected { background: $selection; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::indicator { margin-left: 8px; }
QTreeView { background: $panel; border: 0; border-bottom: 1px solid $line; outline: 0; padding-left: 8px; }
QTreeView::item { height: 23px; padding-right: 24px; }
QTreeView::item:selected { background: $selection; color: $text; }
QHeaderView::section { background: $panel; color: $muted; border: 0; padding: 3px; font-weight: 600; }
QLabel[role="heading"] { color: $muted; font-size: 8pt; font-weight: 600; letter-spacing: 1px; }
QLabel[role="title"] { font-size: 13pt; font-weight: 600; }
QLabel[role="caption"] { font-size: 12pt; }
QLabel[role="code"] { font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: 8pt; }
QLabel[role="strong"] { font-weight: 600; }
QLabel[role="muted"], QLabel[tone="idle"] { color: $muted; }
QLabel[tone="good"] { color: $good; }
QLabel[tone="bad"] { color: $bad; }
QLabel[tone="warn"] { color: $warn; }
QLabel[tone="busy"] { color: $accent; }
QLabel[tone="person"] { color: $person; }
QLabel[role="banner"] { color: $panel; font-weight: 600; border-radius: 6px; padding: 0 10px; }
QLabel[role="banner"][tone="warn"] { background: $warn; }
QLabel[role="banner"][tone="person"] { background: $person; }
""")


def current() -> Theme:
    return DARK if QApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def apply(application: QApplication, theme: Theme | None = None) -> None:
    """With no theme, the desktop's own preference decides."""
    hints = application.styleHints()
    theme = theme or (DARK if hints and hints.colorScheme() == Qt.ColorScheme.Dark else LIGHT)
    application.setStyle("Fusion")
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (theme.panel, (role.Base, role.ToolTipBase)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.selection, (role.Highlight,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Text, QColor(theme.muted))
    application.setPalette(palette)
    application.setStyleSheet(_SHEET.substitute(vars(theme)))


def label(
    text: str = "", *, role: str = "", tone: str = "", wrap: bool = True, margins: Margins = NO_MARGINS
) -> QLabel:
    """Always plain: the text may come from a task or a model."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setProperty("tone", tone)
    widget.setWordWrap(wrap)
    widget.setContentsMargins(*margins)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if wrap:
        widget.setMinimumWidth(1)  # Or one long word would widen the window.
    return widget


def line_label(line: Line) -> QLabel:
    widget = label(line.text, role=line.role, tone=line.tone)
    if line.marked:
        (start, end), text = line.marked, line.text
        before, marked, after = map(html.escape, (text[:start], text[start:end], text[end:]))
        ground = current().alarm if line.tone == "bad" else current().selection
        widget.setTextFormat(Qt.TextFormat.RichText)
        marked = f'<b style="background: {ground}">{marked}</b>'
        widget.setText(f'<p style="white-space: pre-wrap">{before}{marked}{after}</p>')
    return widget


def paragraphs(*lines: str) -> str:
    """For a tooltip, which would otherwise take any markup in them for its own."""
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines if line)


def menu_button(text: str, menu: QMenu, purpose: str = "") -> QToolButton:
    widget = button(f"{text} ▾", lambda: None, purpose)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    widget.setMenu(menu)
    return widget


def set_tone(widget: QLabel, tone: str) -> None:
    if widget.property("tone") != tone and (style := widget.style()):
        widget.setProperty("tone", tone)
        style.polish(widget)


def button(
    text: str, pressed: Callable[[], object], purpose: str = "", *, primary: bool = False
) -> QToolButton:
    widget = QToolButton()
    widget.setText(text)
    widget.setToolTip(purpose)
    widget.setObjectName("primary" if primary else "")
    widget.clicked.connect(lambda: pressed())
    return widget


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def font(pixels: int, *, bold: bool = False, mono: bool = False) -> QFont:
    chosen = QFont("monospace") if mono else QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setBold(bold)
    return chosen
