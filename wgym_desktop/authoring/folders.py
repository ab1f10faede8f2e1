"""Where new work is written."""

from pathlib import Path

from wgym_desktop.model.errors import InputError


def require_new_folder(folder: Path) -> None:
    """Makes it, unless it is there and empty."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Name a new folder, so that nothing is lost.")
    except OSError as error:
        raise InputError(f"cannot create {folder}: {error.strerror}") from None
