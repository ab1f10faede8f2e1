"""Content-addressed storage. A blob appears whole or not at all."""

import hashlib
import io
import uuid
from pathlib import Path
from typing import BinaryIO

from wgym_desktop.model.errors import WgymError
from wgym_desktop.runs.store import read_file


class Blobs:
    def __init__(self, run: Path) -> None:
        self.folder = run / "blobs"

    def add(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        return digest if (self.folder / digest).exists() else self.add_file(io.BytesIO(data), len(data))

    def add_file(self, file: BinaryIO, size: int) -> str:
        digest = hashlib.sha256()
        partial = self.folder / f".{uuid.uuid4().hex}"
        try:
            with partial.open("wb") as copy:
                while chunk := file.read(min(size, 2**20)):
                    size -= len(chunk)
                    digest.update(chunk)
                    copy.write(chunk)
            partial.replace(self.folder / digest.hexdigest())
        except OSError as error:
            partial.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror, str(partial)) from None  # A write names no file.
        return digest.hexdigest()

    def read(self, digest: str) -> bytes:
        path = self.folder / digest
        data = read_file(self.folder.parent, f"blobs/{digest}")
        if data is None or hashlib.sha256(data).hexdigest() != digest:
            raise WgymError(f"the run is damaged: {path} is {'missing' if data is None else 'altered'}")
        return data
