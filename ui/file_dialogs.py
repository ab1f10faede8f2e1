"""Asking for a folder, or for where to save, without blocking the window."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QWidget

Chosen = Callable[[Path], object]


def ask_for_folder(parent: QWidget, title: str, start: Path, then: Chosen) -> None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog, then)


def ask_where_to_save(
    parent: QWidget, title: str, name: str, then: Chosen, *, kinds: str = "", suffix: str = ""
) -> None:
    """`name` is offered, `kinds` is a Qt filter, and `suffix` is added to a name that has none."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    _open(dialog, then)


def _open(dialog: QFileDialog, then: Chosen) -> None:
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
