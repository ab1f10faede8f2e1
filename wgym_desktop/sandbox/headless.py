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
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import filelock

from wgym_desktop.model.errors import Interrupted, WgymError
from wgym_desktop.sandbox import roots
from wgym_desktop.sandbox.confine import app_sandbox, explain_bwrap, run_confined, tied_to_stdin
from wgym_desktop.sandbox.home import home_folder, scratch
from wgym_desktop.sandbox.ownership import own_entries

SECONDS = 110
_MAX_BYTES = 2**30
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


@contextlib.contextmanager
def _sandbox(app: str) -> Iterator[tuple[list[str], Path]]:
    """The start of its command line, and a folder in which it can read `given` and write `result`."""
    with roots.using(roots.root_with(app)) as root, scratch() as folder:
        _manifest(app)  # It raises unless the app is installed.
        (folder / "given").mkdir()
        (folder / "result").touch()
        writable = dict.fromkeys(("/home/user", "/tmp", "/var/tmp", "/dev/shm", "/run"), _MAX_BYTES)
        yield [
            *app_sandbox(root, writable), "--ro-bind", str(folder / "given"), "/run/given",
            "--bind", str(folder / "result"), "/run/result", "--hostname", "localhost",
            "--dir", "/home/user/Desktop", "--chdir", "/home/user/Desktop",
        ], folder  # fmt: skip


def _limits(result: Path) -> Callable[[], bool]:
    """Tells whether the app has taken too long from now on, or written too much."""
    deadline = time.monotonic() + SECONDS
    return lambda: time.monotonic() > deadline or result.stat().st_size > _MAX_BYTES


def _last_lines(printed: str) -> str:
    return "\n".join(printed.splitlines()[-12:])


def _write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(content, path) if isinstance(content, Path) else path.write_bytes(content)


def run_headless(app: str, command: Sequence[str], files: Files, result: str) -> bytes:
    """Runs in a folder that holds `files` by name, and returns the file `result` that it leaves there."""
    with _sandbox(app) as (sandbox, folder):
        _write(files, folder / "given")
        wrapped = ["sh", "-c", _WRAPPER, "sh", result, *command]
        try:
            run_confined(sandbox, wrapped, env=_ENV, stopped=_limits(folder / "result"))
        except Interrupted:
            raise WgymError(f"{command[0]} passed its limit of {SECONDS} s or 1 GB of output") from None
        except WgymError as failure:
            raise WgymError(f"{command[0]} gave no {result}: {_last_lines(str(failure))}") from None
        return (folder / "result").read_bytes()


class Resident:
    """An app that stays up to read files. Its other half is resident_reader.py."""

    def __init__(self, app: str, command: Sequence[str], reader: Path) -> None:
        """`command` runs the Python file that is named after it."""
        self._name = command[0]
        with contextlib.ExitStack() as resources:
            sandbox, self._folder = resources.enter_context(_sandbox(app))
            _write({"reader.py": reader, "serve.py": _RESIDENT_READER}, self._folder / "given")
            self._requests, theirs = socket.socketpair()
            with theirs:
                # A pipe and no file, so that an app that never stops printing cannot fill the disk.
                self._process = subprocess.Popen(
                    tied_to_stdin(sandbox, [*command, "/run/given/serve.py"]),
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
        with contextlib.suppress(ConnectionError):  # What it printed says more.
            self._requests.sendall(json.dumps(name).encode() + b"\n")
        printed = self._wait(result)
        if not (content := result.read_bytes()):
            reason = explain_bwrap(_last_lines(printed.decode(errors="replace")))
            raise WgymError(f"{self._name} could not read {name}: {reason}")
        return content

    def _wait(self, result: Path) -> bytes:
        """Returns the end of what it printed."""
        output, printed = self._process.stdout, b""
        assert output
        over_limit = _limits(result)
        while not over_limit():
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
