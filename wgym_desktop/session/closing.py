"""What happens to a desktop between the agent's last step and the verdict."""

import contextlib
import gc
import itertools
import shutil

from wgym_desktop.desktops.desktop import Desktop
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Ended
from wgym_desktop.model.task import Hooks
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import unpack_snapshot
from wgym_desktop.sandbox.home import in_words, scratch
from wgym_desktop.session.recorder import Recorder
from wgym_desktop.session.work_snapshots import WorkSnapshots

_COLLECT_EVERY = 5
_finished = itertools.count(1)


def after_closing_hook(
    hooks: Hooks | None, ending: Ended, desktop: Desktop, work: WorkSnapshots, recorder: Recorder
) -> Ended:
    """What the task itself does before it is graded, such as saving. None of it is a step."""
    broken = ending.reason in ("our_error", "diverged", "app_crashed") or not recorder.run.steps
    try:
        if not broken and ending.reason not in ("stopped", "decided"):
            desktop.let_finish()
        if hosts := desktop.refused_hosts():
            remedy = "--forward admits a port of this machine, and --allow-host another host."
            recorder.note("notice", f"The app asked in vain for {', '.join(hosts)}. {remedy}")
        if hooks and not broken and (done := hooks.close(desktop, recorder.run.folder)):
            recorder.note("notice", done)
            work.snapshots()  # What was unsaved may be so no longer.
    except (WgymError, OSError) as error:
        return Ended(reason="our_error", detail=in_words(error))
    return ending


def with_final_files(ending: Ended, desktop: Desktop, work: WorkSnapshots, run: Run) -> Ended:
    """Stops the app, and only then copies what it leaves."""
    desktop.program.stop()
    try:
        unsaved, snapshot = work.has_unsaved, work.final_snapshot()
        _write_files(run, snapshot)
        (run.folder / "app.log").write_bytes(desktop.program.log())
    except (OSError, WgymError) as error:
        shutil.rmtree(run.folder / "files", ignore_errors=True)  # Half a copy would pass for the whole.
        if ending.reason == "our_error":
            return ending
        return Ended(reason="our_error", detail=f"cannot store the final files: {in_words(error)}")
    return ending.model_copy(update={"snapshot": snapshot, "unsaved": unsaved})


def _write_files(run: Run, snapshot: str) -> None:
    """Moved into the run when whole, so that SIGKILL leaves no part. That cannot be done across disks."""
    with scratch() as folder, contextlib.suppress(OSError):
        if folder.stat().st_dev == run.folder.stat().st_dev:
            unpack_snapshot(run.blobs, snapshot, folder / "files").folder.rename(run.folder / "files")
            return
    unpack_snapshot(run.blobs, snapshot, run.folder / "files")


def free_earlier_episodes() -> None:
    """Each is a reference cycle that holds some 15 MB of frames, which Python's collector does not weigh."""
    if next(_finished) % _COLLECT_EVERY == 0:
        gc.collect()
