"""Answers wgym's peeks, by having Kdenlive write its autosave file now and not in three seconds."""

import os
import runpy
import shutil
from pathlib import Path
from urllib.parse import unquote

from PyQt6.QtCore import QMetaObject, QObject, QSocketNotifier
from PyQt6.QtQml import QQmlExtensionPlugin
from PyQt6.QtWidgets import QApplication

AUTOSAVES = Path.home() / ".local/share/stalefiles/kdenlive"


class Plugin(QQmlExtensionPlugin):
    def registerTypes(self, uri: str | None) -> None:
        print("PEEK register", flush=True)

    def initializeEngine(self, engine, uri) -> None:
        print("PEEK init", flush=True)
        if not hasattr(self, "peeks"):
            self.peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
            self.notifier = QSocketNotifier(self.peeks.fileno(), QSocketNotifier.Type.Read)
            self.notifier.activated.connect(lambda: self.peeks.answer(self.take))

    def take(self):
        window = next(w for w in QApplication.topLevelWidgets() if w.inherits("MainWindow"))
        action = next(a for a in window.actions() if a.objectName() == "file_save_copy")
        print("PEEK", window.windowTitle(), window.isWindowModified(), action.parent().metaObject().className(), list(AUTOSAVES.iterdir()), flush=True)
        if not window.isWindowModified():
            return []
        QMetaObject.invokeMethod(action.parent(), "slotAutoSave")
        return []
