"""Snapshots on disk: a list that names each file's content."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import field_validator

from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Digest
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.contents import PATCHED_FROM_BYTES, Contents

_MAX_BYTES = 4 * 2**30
"""Twice what is ever stored. A stranger's could name one blob over and over."""

_MAX_DEPTH = 256
"""Making and removing folders is recursive in Python."""

_NOT_PLAIN = re.compile(rb"/\.{0,2}/|\0" + rb"|[\\:]" * (os.name == "nt"))


class Manifest(Record):
    files: list[tuple[str, Digest]]
    refused: list[tuple[str, str]]

    @field_validator("files")
    @classmethod
    def _stay_inside(cls, files: list[tuple[str, str]]) -> list[tuple[str, str]]:
        if files and _NOT_PLAIN.search(os.fsencode(f"/{'/'.join(name for name, _ in files)}/")):
            raise ValueError("a path leads out of the snapshot")
        if any(name.count("/") > _MAX_DEPTH for name, _ in files):
            raise ValueError("a path is too deep")
        return files


class SnapshotWriter:
    """Stores one run's snapshots, and knows which earlier content each new one is likely to resemble."""

    def __init__(self, blobs: Blobs) -> None:
        self.contents = Contents(blobs)
        self._large: dict[str, tuple[str, int]] = {}
        """The last digest and size under each name."""
        self._large_before: list[tuple[str, int]] = []
        """As of the last snapshot."""
        self._last: tuple[Mapping[str, str], Mapping[str, str], str] | None = None

    def add_file(self, name: str, content: bytes) -> str:
        if (size := len(content)) < PATCHED_FROM_BYTES:
            return self.contents.add(content)
        # A new name may come from Save As, so the file nearest in size is tried.
        like = self._large.get(name) or min(
            self._large_before, key=lambda each: abs(each[1] - size), default=None
        )
        digest = self.contents.add(content, like[0] if like else None)
        self._large[name] = (digest, size)
        return digest

    def add(self, files: Mapping[str, str], refused: Mapping[str, str]) -> str:
        """`files` has what `add_file` returned for each."""
        if self._last is None or self._last[:2] != (files, refused):
            # The json module, as pydantic's cannot carry a file name that is not UTF-8.
            listed = json.dumps({"files": sorted(files.items()), "refused": sorted(refused.items())})
            like = self._last[2] if self._last else None
            self._last = (files, refused, self.contents.add(listed.encode(), like))
            self._large_before = list(self._large.values())
        return self._last[2]


def read_manifest(blobs: Blobs, digest: str) -> Manifest:
    try:
        return Manifest.model_validate(json.loads(Contents(blobs).read(digest)))
    except (ValueError, RecursionError):
        raise blobs.damage(digest, "not a snapshot") from None


def snapshot_blobs(blobs: Blobs, digest: str) -> list[str]:
    """Every name in `blobs/` that unpacking it needs."""
    digests = {digest, *(content for _, content in read_manifest(blobs, digest).files)}
    return [name for content in digests for name in Contents(blobs).blob_names(content)]


def unpack_snapshot(blobs: Blobs, digest: str, folder: Path) -> Snapshot:
    """Writes real copies, which a reader may open as it likes without harming the run."""
    manifest = read_manifest(blobs, digest)
    unpack_files(Contents(blobs), manifest.files, folder)
    return Snapshot(folder, dict(manifest.refused))


def unpack_files(contents: Contents, files: Iterable[tuple[str, str]], folder: Path, used: int = 0) -> None:
    """`used` is the size of the snapshot's files that are there already."""
    folder.mkdir(parents=True, exist_ok=True)
    made = {""}
    for name, digest in files:
        used += len(content := contents.read(digest))
        if used > _MAX_BYTES:
            raise WgymError(f"the run is damaged: a snapshot holds more than {_MAX_BYTES // 2**30} GB")
        if (parent := name.rpartition("/")[0]) not in made:
            (folder / parent).mkdir(parents=True, exist_ok=True)
            made.add(parent)
        with open(f"{folder}/{name}", "wb") as file:  # noqa: PTH123 - pathlib would take as long again.
            file.write(content)
