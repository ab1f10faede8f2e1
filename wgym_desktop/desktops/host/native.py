"""An executable that the user installed, with a scratch home folder. Nothing confines it."""

import contextlib
import functools
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from wgym_desktop.desktops.settling import BUSY_SHARE
from wgym_desktop.desktops.workspace import MAX_LOG, Entry, Files, Walk, furnish, walk_folder
from wgym_desktop.model.app import App
from wgym_desktop.model.oracle import Widget
from wgym_desktop.sandbox.home import scratch

_HOME_FOLDERS = {
    "HOME": "",
    "USERPROFILE": "",
    "CFFIXED_USER_HOME": "",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_CACHE_HOME": ".cache",
    "APPDATA": "AppData/Roaming",
    "LOCALAPPDATA": "AppData/Local",
}
# Keys are not the app's business, and over the session bus it would hand its work to the user's own copy.
_WITHHELD = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|^DBUS_SESSION")


class NativeProgram:
    def __init__(self, app: App, files: Files) -> None:
        self._app = app
        self._process: psutil.Popen | None = None
        self._reaper: subprocess.Popen[bytes] | None = None
        self._launched = time.monotonic()
        self._seen = (0.0, time.monotonic())
        with contextlib.ExitStack() as resources:
            folder = resources.enter_context(scratch())
            self._home, self._log = folder / "home", folder / "log"
            self._log.touch()
            furnish(self._home, [app.profile], files)
            self._resources = resources.pop_all()
        self.walk: Walk = functools.partial(walk_folder, self._home / "Desktop")

    def launch(self, member: int, document: str | None) -> None:
        assert self._app.native_command
        env = {name: value for name, value in os.environ.items() if not _WITHHELD.search(name.upper())}
        env.setdefault("XAUTHORITY", str(Path.home() / ".Xauthority"))
        env |= {name: str(self._home / folder) for name, folder in _HOME_FOLDERS.items()} | self._app.spec.env
        command = [*self._app.native_command, *([str(self._home / "Desktop" / document)] if document else [])]
        with self._log.open("ab") as log:
            self._process = psutil.Popen(
                command, cwd=self._home, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                start_new_session=True,
            )  # fmt: skip
        self._launched = time.monotonic()
        if sys.platform != "win32":
            # It ends the app's whole process group once this pipe closes, even if wgym was killed.
            self._reaper = subprocess.Popen(
                ["sh", "-c", f"read -r _; kill -s KILL -- -{self._process.pid}"],
                stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                start_new_session=True,
            )  # fmt: skip

    def peek(self, stopped: Callable[[], bool]) -> Iterator[Entry]:
        return iter(())

    def age(self) -> float:
        return time.monotonic() - self._launched

    def busy(self, thorough: bool = True) -> bool:
        used = 0.0
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                used += sum(process.cpu_times()[:2])
        (before, then), self._seen = self._seen, (used, time.monotonic())
        return used - before > BUSY_SHARE * (self._seen[1] - then)

    def exit_status(self) -> int | None:
        return self._process.poll() if self._process else None

    def excess(self) -> None:
        return None

    def widgets(self, window: str) -> list[Widget]:
        return []

    def log(self) -> bytes:
        with self._log.open("rb") as file:
            file.seek(max(0, self._log.stat().st_size - MAX_LOG))
            return file.read()

    def stop(self) -> None:
        processes = self._processes()
        if self._reaper:
            self._reaper.communicate()
            self._reaper = None
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(processes, timeout=5)

    def close(self) -> None:
        self.stop()
        self._resources.close()

    def _processes(self) -> list[psutil.Process]:
        try:
            return [self._process, *self._process.children(recursive=True)] if self._process else []
        except psutil.Error:
            return []
