"""An app with no task, to try it and to keep the settings that are made in it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path

from wgym_desktop.catalog.apps import is_builtin
from wgym_desktop.desktops.rooted import RootedProgram
from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.desktops.workspace import GUEST, UNDOTTED, Entry, walk_confined
from wgym_desktop.model.app import App
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.geometry import Screen
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.sandbox.ownership import make_new_folder
from wgym_desktop.session.open_files import OpenApp

MAX_BYTES = 512 * 2**20

_NO_SETTINGS = (
    "Desktop/*", ".cache/*", ".peek?/*", ".dbus/*", ".local/share/Trash/*", "*/recently-used.xbel*",
    "*/__pycache__/*", "*.lock", "*.log",
)  # fmt: skip


class AppShell(OpenApp):
    def __init__(self, app: App, screen: Screen, files: Sequence[Path]) -> None:
        """The first file is opened, and in a pair the second too."""
        given = {f"input/{file.name}": file for file in files}
        super().__init__(app, SandboxProvider(screen), [*given, None, None], given)
        self._original = app

    @property
    def keeps_its_own_profile(self) -> bool:
        """A built-in app's is part of wgym, and its tasks' oracles depend on it."""
        return not is_builtin(self._original)

    def save_profile(self, as_app: Path | None = None) -> tuple[Path, int]:
        """Its folder and how many files it has. The profile that it replaces is kept beside it."""
        app = self._original
        if app.pair:
            raise InputError("open one app alone to save its profile")
        folder = as_app or app.folder
        with scratch() as work:
            count = self._copy_out(lambda home: _settings(walk_confined(home, ".")), work / "profile")
            ours = work / "profile/config/gtk-3.0/settings.ini"
            if ours.is_file() and ours.read_bytes() == (GUEST / "gtk-settings.ini").read_bytes():
                ours.unlink()
                count -= 1
            if as_app:
                make_new_folder(as_app)
                shutil.copyfile(app.folder / "app.toml", as_app / "app.toml")
            if (folder / "profile").exists():
                if (previous := folder / "profile.previous").exists():
                    previous.rename(f"{previous}-{datetime.now():%Y%m%d-%H%M%S-%f}")
                (folder / "profile").rename(previous)
            shutil.move(work / "profile", folder / "profile")
        return folder / "profile", count

    def save_files(self, folder: Path) -> tuple[Path, int]:
        """What is on ~/Desktop, as to make a task's inputs."""
        make_new_folder(folder)
        return folder, self._copy_out(walk_confined, folder)

    def _copy_out(self, walk: Callable[[int], Iterator[Entry]], folder: Path) -> int:
        count, room = 0, MAX_BYTES
        folder.mkdir(exist_ok=True)
        with self._closing:
            if self._desktop is None or not isinstance(self._desktop.program, RootedProgram):
                raise InputError(f"{self.app.spec.title} is not open")
            for name, opener in walk(self._desktop.program.session.home):
                if isinstance(opener, str):
                    continue
                with opener() as file:
                    content = file.read(room + 1)
                if (room := room - len(content)) < 0:
                    raise InputError(f"with {name}, the files pass the limit of {MAX_BYTES // 2**20} MB")
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                count += 1
        return count


def _settings(home: Iterator[Entry]) -> Iterator[Entry]:
    for name, opener in home:
        if not any(fnmatchcase(name, pattern) for pattern in _NO_SETTINGS):
            yield name[1:] if name.partition("/")[0][1:] in UNDOTTED and name[0] == "." else name, opener
