"""Where wgym keeps installed apps, runs and temporary files."""

import errno
import os
from contextlib import AbstractContextManager
from pathlib import Path

import platformdirs

from wgym_desktop.model.errors import WgymError
from wgym_desktop.sandbox.ownership import temporary_folder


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


def scratch() -> AbstractContextManager[Path]:
    """A temporary folder on the same disk as the roots."""
    return temporary_folder(home_folder("scratch"))
