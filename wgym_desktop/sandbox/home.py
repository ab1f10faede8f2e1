"""Where wgym keeps installed apps, runs and temporary files."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import platformdirs

from wgym_desktop.model.errors import WgymError


def home() -> Path:
    return Path(os.environ.get("WGYM_HOME") or platformdirs.user_data_dir("wgym")).expanduser().absolute()


def home_folder(name: str) -> Path:
    folder = home() / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise WgymError(
            f"cannot create {folder}: {error.strerror}. Fix: set WGYM_HOME to a folder of yours"
        ) from None
    return folder


def in_words(error: Exception) -> str:
    """A full disk comes with its remedy."""
    if not (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)):
        return str(error)
    place = f" under {Path(error.filename).parent}" if error.filename else ""
    return f"the disk is full{place}. Fix: free some space, or point --out and WGYM_HOME at another disk"


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder on the same disk as the roots. Those that dead processes left go first."""
    parent = home_folder("scratch")
    holder = parent / uuid.uuid4().hex
    # The system drops a lock when its process dies, so a folder whose lock can be had has no owner.
    owner = filelock.FileLock(holder / "lock", thread_local=False)
    sweeping = filelock.FileLock(home_folder("locks") / "scratch")
    with sweeping:
        for leftover in parent.iterdir():
            with suppress(OSError):
                with filelock.FileLock(leftover / "lock", timeout=0):
                    pass
                shutil.rmtree(leftover, ignore_errors=True)
        (holder / "files").mkdir(parents=True)
        owner.acquire()
    try:
        yield holder / "files"
    finally:
        shutil.rmtree(holder / "files", ignore_errors=True)
        with sweeping:
            owner.release()
            shutil.rmtree(holder, ignore_errors=True)
