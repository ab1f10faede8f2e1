"""Every check of a task, each with its own result whatever happens to the others."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import IO

from wgym_desktop.grading.worker import Fits, Job
from wgym_desktop.model.builds import SAME_SET_ORDER
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Task

CHECK_SECONDS = 120
_MAX_IDLE = 4

_Worker = tuple["subprocess.Popen[bytes]", IO[bytes]]
_version: ContextVar[str | None] = ContextVar("version", default=None)
_idle: list[tuple[bytes, _Worker]] = []
_idle_lock = threading.Lock()


@contextlib.contextmanager
def reusing_workers(version: str) -> Iterator[None]:
    """For many runs of one task, as a worker takes seconds to start. `version` is that of the checks."""
    token = _version.set(version)
    try:
        yield
    finally:
        _version.reset(token)


class Checks:
    """Its worker stays up from one snapshot to the next, and is replaced if a check kills it."""

    def __init__(self, load_task: Callable[[], Task], fits: Fits | None = None) -> None:
        """Both must be picklable."""
        self._load_task, self._fits = load_task, fits
        self._worker: _Worker | None = None
        self._aborted = False
        self._key = pickle.dumps((load_task, fits, version)) if (version := _version.get()) else None
        self.fatal: dict[str, NamedResult] = {}
        """The last result of each check that has killed a worker."""

    def run(
        self, names: Sequence[str], now: Snapshot, start: Snapshot, expected: Snapshot | None = None
    ) -> list[NamedResult]:
        """`names` are of stages and guards."""
        results: list[NamedResult] = []
        while remaining := names[len(results) :]:
            if self._aborted:
                raise WgymError("the checks were stopped")
            worker, _ = self._worker = self._worker or _idle_worker(self._key) or _start_worker()
            assert worker.stdin and worker.stdout
            try:
                job = Job(self._load_task, self._fits, now, start, remaining, CHECK_SECONDS, expected)
                worker.stdin.write(pickle.dumps(job))
                worker.stdin.flush()
                for name in remaining:
                    results.append(NamedResult(name=name, **pickle.load(worker.stdout)))
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                name, cause = names[len(results)], _cause_of_death(*_stop(self._worker))
                self._worker = None
                self.fatal[name] = NamedResult(name=name, status="error", detail=cause)
                results.append(self.fatal[name])
        return results

    def abort(self) -> None:
        self._aborted = True
        if worker := self._worker:
            worker[0].kill()

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker and self._key:
            with _idle_lock:
                _idle.append((self._key, worker))
            _stop_idle(_MAX_IDLE)
        elif worker:
            _stop(worker)


def _idle_worker(key: bytes | None) -> _Worker | None:
    with _idle_lock:
        return next((_idle.pop(at)[1] for at, (each, _) in enumerate(_idle) if each == key), None)


@atexit.register
def _stop_idle(kept: int = 0) -> None:
    with _idle_lock:
        while len(_idle) > kept:
            _stop(_idle.pop(0)[1])


def _stop(started: _Worker) -> tuple[int, bytes]:
    """Its exit status, and the end of what it printed."""
    worker, log = started
    with log:
        with contextlib.suppress(BrokenPipeError), worker:
            assert worker.stdin
            # Closing the pipe is not enough, as a fork of this process may hold it open.
            worker.stdin.write(pickle.dumps(None))
        log.seek(max(0, log.seek(0, os.SEEK_END) - 2**16))
        return worker.wait(), log.read()


def _start_worker() -> _Worker:
    log = tempfile.TemporaryFile()  # noqa: SIM115
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", "wgym_desktop.grading.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=os.environ | SAME_SET_ORDER | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl+C stops the episode, and that still deserves a verdict.
    )
    return worker, log


def _cause_of_death(status: int, printed: bytes) -> str:
    if b"Timeout (" in printed:
        return f"the check took more than {CHECK_SECONDS} s"
    last_words = printed.decode(errors="replace").strip().rpartition("\n")[2]
    return f"the check's process ended with status {status}. {last_words}".strip()
