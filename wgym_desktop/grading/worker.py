"""Runs checks in a process of their own, so that one that hangs or swells harms nothing."""

import faulthandler
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wgym_desktop.checkers.through_app import close_readers
from wgym_desktop.grading.same_documents import same_documents
from wgym_desktop.model.builds import another_build
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.results import Conclusive, Result
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check, Task

MEMORY_BYTES = 4 * 2**30

Fits = Callable[[Task, Snapshot], bool]
"""Whether the task, as the worker has built it, can judge a run that began so."""


@dataclass(frozen=True)
class Job:
    load_task: Callable[[], Task]
    """Checks are closures, which cannot be pickled, so the worker loads the task for itself."""
    fits: Fits | None
    now: Snapshot
    start: Snapshot
    names: Sequence[str]
    seconds: int
    expected: Snapshot | None = None
    """If given, `now` is compared with it, and no check of the task's is run."""


def _judge(check: Check | None, job: Job) -> Result:
    if check is None:
        return Result(status="error", detail="the task has been edited, and no longer has this check")
    try:
        result: object = check(job.now, job.start)
    except Conclusive as conclusion:
        return conclusion.result
    except WgymError as error:
        return Result(status="error", detail=str(error))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Result(
            status="error", detail=f"the check raised {error!r} at {place.filename}, line {place.lineno}"
        )
    if not isinstance(result, Result):
        return Result(status="error", detail=f"the check returned {type(result).__name__} and not a Result")
    return result


def _result(task: Task, name: str, job: Job) -> Result:
    if expected := job.expected:
        return _judge(lambda now, _: same_documents(task.app, now, expected), job)
    checks = {stage.name: stage.check for stage in task.workflow.stages}
    checks |= {guard.name: guard.check for guard in task.workflow.guards}
    result = _judge(checks.get(name), job)
    # A task.py's inputs are not there to be measured when it loads.
    if result.status == "wrong" and result.found in job.start.refused.values():
        return Result(
            status="error", detail=f"the task's own {result.subject} cannot be graded: {result.found}"
        )
    return result


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    jobs, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # A check may print.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    task = None
    known: dict[str, dict[object, object]] = {}
    job: Job | None
    while jobs.peek(1) and (job := pickle.load(jobs)):
        # This watchdog ends the process even inside C code, where no thread of ours would run.
        faulthandler.dump_traceback_later(job.seconds + 30, exit=True)
        if task is None:
            task = job.load_task()
            fits = job.fits is None or job.fits(task, job.start)
        # A task's checks come one by one, and most read the same files.
        known = {each.digest: known.get(each.digest, {}) for each in (job.now, job.start) if each.digest}
        now, start = (replace(each, read=known.get(each.digest or "")) for each in (job.now, job.start))
        job = replace(job, now=now, start=start)
        for wanted in job.names:
            faulthandler.dump_traceback_later(job.seconds, exit=True)
            result = (
                _result(task, wanted, job)
                if fits
                else Result(status="error", detail=another_build(task.seed))
            )
            pickle.dump({name: getattr(result, name) for name in Result.model_fields}, results)
        faulthandler.cancel_dump_traceback_later()
    close_readers()
    os._exit(0)  # A check may have left a thread running.


if __name__ == "__main__":
    main()
