"""`wgym shell`: an app with no task."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from wgym_desktop.authoring.app_shell import AppShell
from wgym_desktop.diagnosis.words import counted
from wgym_desktop.ui import theme
from wgym_desktop.ui.desktop_window import DesktopWindow
from wgym_desktop.ui.layouts import STRETCH, add

_ADVICE = (
    "Many apps write their settings only as they quit, so quit before you save them. The taskbar reopens it."
)


class ShellWindow(DesktopWindow):
    def __init__(self, shell: AppShell) -> None:
        super().__init__(shell.app.spec.title, _ADVICE)
        self._shell = shell
        self.save_files = theme.button(
            "Copy out the Desktop's files…", self._save_files, "As for a task's inputs"
        )
        wording = (
            "Save the settings as its profile" if shell.keeps_its_own_profile else "Save as an app of my own…"
        )
        self.save_profile = theme.button(
            wording, self._save_profile, "Every task in it then starts with them", primary=True
        )
        add(self._buttons, STRETCH, self.save_files)
        if not shell.app.pair:
            self._buttons.addWidget(self.save_profile)
        self.player.visit(shell)

    def _save_files(self) -> None:
        if folder := self._ask_for_folder("A new folder for the files"):
            self._save(lambda: self._shell.save_files(folder))

    def _save_profile(self) -> None:
        if self._shell.keeps_its_own_profile:
            self._save(self._shell.save_profile)
        elif folder := self._ask_for_folder("A new folder for your app"):
            self._save(lambda: self._shell.save_profile(folder))

    def _ask_for_folder(self, title: str) -> Path | None:
        name, _ = QFileDialog.getSaveFileName(self, title, options=QFileDialog.Option.ShowDirsOnly)
        return Path(name) if name else None

    def _save(self, work: Callable[[], tuple[Path, int]]) -> None:
        def tell(saved: tuple[Path, int]) -> None:
            folder, count = saved
            self.view.notice.tell("Saved", f"{counted(count, 'file')} in {folder}")

        self._background.run(work, tell)
