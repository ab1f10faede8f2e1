"""Content-addressed storage. A blob appears whole or not at all."""

import hashlib
import os
import shutil
import sys
import uuid
from pathlib import Path

from wgym_desktop.model.errors import WgymError
from wgym_desktop.runs.store import read_file


class Blobs:
    def __init__(self, run: Path) -> None:
        self.run = run
        self.folder = run / "blobs"

    def add(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not self.has(digest):
            self.write(digest, data)
        return digest

    def has(self, name: str) -> bool:
        return os.access(f"{self.folder}/{name}", os.F_OK)

    def write(self, name: str, data: bytes) -> None:
        path = f"{self.folder}/{name}"
        try:
            if not _write_unnamed(self.folder, path, data):
                _write_renamed(self.folder, path, data)
        except FileExistsError:
            pass  # Another thread has stored the same bytes.
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None  # A write names no file.

    def read(self, digest: str) -> bytes:
        data = read_file(self.run, f"blobs/{digest}")
        if data is None or hashlib.sha256(data).hexdigest() != digest:
            raise self.damage(digest, "missing" if data is None else "altered")
        return data

    def move_to(self, run: Path) -> None:
        """Into another run, which it stores for from then on."""
        for blob in self.folder.iterdir():
            shutil.move(blob, run / "blobs" / blob.name)
        self.run, self.folder = run, run / "blobs"

    def damage(self, name: str, state: str) -> WgymError:
        return WgymError(f"the run is damaged: {self.folder / name} is {state}")


def _write_unnamed(folder: Path, path: str, data: bytes) -> bool:
    """The file has no name until it is whole, so even SIGKILL leaves nothing. False if the disk cannot."""
    if sys.platform != "linux":
        return False
    try:
        descriptor = os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except OSError:
        return False
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        # The descriptor goes unused, but without one Python would link /proc's link and not the file.
        os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
    return True


def _write_renamed(folder: Path, path: str, data: bytes) -> None:
    partial = folder / f".{uuid.uuid4().hex}"
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
