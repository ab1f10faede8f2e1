"""Answers wgym's peeks, by having Kdenlive write its autosave file now and not in three seconds."""

import hashlib
import os
import runpy
import shutil
from pathlib import Path
from urllib.parse import quote

from PyQt6.QtCore import QMetaObject, QObject, QSocketNotifier, Qt, pyqtSlot
from PyQt6.QtQml import QQmlExtensionPlugin, qmlRegisterModule
from PyQt6.QtWidgets import QApplication

AUTOSAVES = Path.home() / ".local/share/stalefiles/kdenlive"
DESKTOP = Path.home() / "Desktop"


def autosave_of(project: Path) -> Path | None:
    """It is named after a hash of the project's name, and then its folder."""
    name = hashlib.md5(project.name.encode()).hexdigest()
    return next(AUTOSAVES.glob(f"{name}*_{quote(str(project.parent), safe='')}{'?' * 8}"), None)


class Answerer(QObject):
    @pyqtSlot()
    def listen(self) -> None:
        self.peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
        self.notifier = QSocketNotifier(self.peeks.fileno(), QSocketNotifier.Type.Read)
        self.notifier.activated.connect(lambda: self.peeks.answer(self.take))

    def take(self) -> list[Path] | None:
        window = next(each for each in QApplication.topLevelWidgets() if each.inherits("MainWindow"))
        if not window.isWindowModified():
            return []
        save_copy = next(each for each in window.actions() if each.objectName() == "file_save_copy")
        QMetaObject.invokeMethod(save_copy.parent(), "slotAutoSave")
        return [
            shutil.copyfile(autosave, self.peeks.place_for(str(project)))
            for project in DESKTOP.rglob("*.kdenlive")
            if (autosave := autosave_of(project)) and autosave.stat().st_size
        ]


class Plugin(QQmlExtensionPlugin):
    def registerTypes(self, uri: str | None) -> None:
        for minor in (0, 15):  # The range of versions in which Kdenlive may ask for its controls.
            qmlRegisterModule(uri, 2, minor)
        if "WGYM_PEEK" in os.environ and (app := QApplication.instance()):
            # This is QML's loading thread, and widgets belong to the main one.
            self.answerer = Answerer()
            self.answerer.moveToThread(app.thread())
            QMetaObject.invokeMethod(self.answerer, "listen", Qt.ConnectionType.QueuedConnection)
