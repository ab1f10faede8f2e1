"""An app run with no display, in a sandbox of its own, to read a file or to make one."""

import contextlib
import hashlib
import json
import os
import select
import shutil
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import filelock

from wgym_desktop.model.errors import Interrupted, WgymError
from wgym_desktop.sandbox import roots
from wgym_desktop.sandbox.confine import (
    CommandFailed,
    app_sandbox,
    explain_bwrap,
    run_confined,
    with_lifeline,
)
from wgym_desktop.sandbox.home import home_folder, scratch
from wgym_desktop.sandbox.ownership import own_entries

SECONDS = 110
_ROOM = 2**30
_MADE_KEPT = 300
_RESIDENT_READER = Path(__file__).with_name("resident_reader.py")

_ENV = {
    "PATH": "/usr/bin",
    "HOME": "/home/user",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "QT_QPA_PLATFORM": "offscreen",
    "OPENBLAS_NUM_THREADS": "1",
}
# The app writes only to capped memory. Its result leaves through one file, which it cannot swap for a link.
_WRAPPER = 'result=$1; shift; cp -R /run/given/. . && "$@" && cat -- "$result" > /run/result'

Files = Mapping[str, Path | bytes]


def _sandbox(root: Path, folder: Path) -> list[str]:
    """It can read `given` in the folder, and write `result`."""
    (folder / "given").mkdir()
    (folder / "result").touch()
    writable = dict.fromkeys(("/home/user", "/tmp", "/var/tmp", "/dev/shm", "/run"), _ROOM)
    return [
        *app_sandbox(root, writable), "--ro-bind", str(folder / "given"), "/run/given",
        "--bind", str(folder / "result"), "/run/result", "--hostname", "localhost",
        "--dir", "/home/user/Desktop", "--chdir", "/home/user/Desktop",
    ]  # fmt: skip


def _write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(content, path) if isinstance(content, Path) else path.write_bytes(content)


def run_headless(app: str, command: Sequence[str], files: Files, result: str) -> bytes:
    """Runs in a folder that holds `files` by name, and returns the file `result` that it leaves there."""
    with roots.using(roots.root_with(app)) as root, scratch() as folder:
        _manifest(app)
        sandbox = _sandbox(root, folder)
        _write(files, folder / "given")
        deadline = time.monotonic() + SECONDS
        try:
            run_confined(
                sandbox,
                ["sh", "-c", _WRAPPER, "sh", result, *command],
                env=_ENV,
                stopped=lambda: time.monotonic() > deadline or (folder / "result").stat().st_size > _ROOM,
            )
        except Interrupted:
            raise WgymError(f"{command[0]} passed its limit of {SECONDS} s or 1 GB of output") from None
        except CommandFailed as failure:
            raise WgymError(f"{command[0]} gave no {result}: " + "\n".join(failure.output[-12:])) from None
        return (folder / "result").read_bytes()


class Resident:
    """An app that stays up to read files. Its other half is resident_reader.py."""

    def __init__(self, app: str, command: Sequence[str], reader: Path) -> None:
        """`command` runs the Python file that is named after it."""
        self._name = command[0]
        with contextlib.ExitStack() as resources:
            root = resources.enter_context(roots.using(roots.root_with(app)))
            _manifest(app)
            self._folder = folder = resources.enter_context(scratch())
            sandbox = _sandbox(root, folder)
            _write({"reader.py": reader, "serve.py": _RESIDENT_READER}, folder / "given")
            self._requests, theirs = socket.socketpair()
            with theirs:
                # A pipe and no file, so that an app that never stops printing cannot fill the disk.
                self._process = subprocess.Popen(
                    with_lifeline(sandbox, [*command, "/run/given/serve.py"]),
                    env=_ENV | {"READER": "/run/given/reader.py", "REQUESTS": str(theirs.fileno())},
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0,
                    pass_fds=[theirs.fileno()], start_new_session=True,
                )  # fmt: skip
            resources.enter_context(self._process)
            resources.enter_context(self._requests)
            self.close = resources.pop_all().close

    def read(self, name: str, files: Files) -> bytes:
        """What the reader makes of `name`, as JSON, in a stand-in for ~/Desktop that holds `files`."""
        given, result = self._folder / "given/files", self._folder / "result"
        shutil.rmtree(given, ignore_errors=True)
        _write(files, given)
        result.write_bytes(b"")
        with contextlib.suppress(ConnectionError):  # Its last words say more.
            self._requests.sendall(json.dumps(name).encode() + b"\n")
        printed = self._wait(result)
        if not (content := result.read_bytes()):
            last_words = explain_bwrap("\n".join(printed.decode(errors="replace").splitlines()[-12:]))
            raise WgymError(f"{self._name} could not read {name}: {last_words}")
        return content

    def _wait(self, result: Path) -> bytes:
        """Returns the end of what it printed."""
        output, printed = self._process.stdout, b""
        assert output
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline and result.stat().st_size <= _ROOM:
            ready = select.select([output.fileno(), self._requests.fileno()], [], [], 0.1)[0]
            if output.fileno() in ready and (chunk := output.read(2**16)):
                printed = (printed + chunk)[-4000:]
            elif ready:
                with contextlib.suppress(ConnectionError):
                    self._requests.recv(1)
                return printed
        raise WgymError(f"{self._name} passed its limit of {SECONDS} s or 1 GB of output")


def made_by(app: str, command: Sequence[str], files: Files, result: str) -> bytes:
    """For a task's inputs. Apps stamp their files with times and addresses, so the first copy is kept."""
    digest = hashlib.sha256(repr((list(command), result, _manifest(app))).encode())
    for name, content in sorted(files.items()):
        data = content.read_bytes() if isinstance(content, Path) else content
        digest.update(name.encode() + hashlib.sha256(data).digest())
    kept = home_folder("made") / digest.hexdigest()
    locks = home_folder("locks")
    with filelock.FileLock(locks / f"made-{app}"):
        if not kept.exists():
            with scratch() as folder:
                (folder / "new").write_bytes(run_headless(app, command, files, result))
                (folder / "new").rename(kept)
        kept.touch()
        data = kept.read_bytes()
    with filelock.FileLock(locks / "made"):
        for old in sorted(own_entries(kept.parent, "made"), key=os.path.getmtime)[:-_MADE_KEPT]:
            old.unlink()
    return data


def _manifest(app: str) -> bytes:
    try:
        return roots.manifest_path(roots.root_folder(roots.root_with(app))).read_bytes()
    except FileNotFoundError:
        raise WgymError(f"{app} is needed for this, and is not installed. Fix: wgym install {app}") from None
