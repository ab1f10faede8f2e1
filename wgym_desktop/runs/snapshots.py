"""Snapshots on disk: a blob that lists each file's blob."""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import field_validator

from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Digest
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.runs.blobs import Blobs

_MAX_BYTES = 4 * 2**30
"""Twice what is ever stored. A stranger's could name one blob over and over."""


class _Manifest(Record):
    files: list[tuple[str, Digest]]
    refused: list[tuple[str, str]]

    @field_validator("files")
    @classmethod
    def _stay_inside(cls, files: list[tuple[str, str]]) -> list[tuple[str, str]]:
        if any(Path(name).is_absolute() or ".." in Path(name).parts for name, _ in files):
            raise ValueError("a path leads out of the snapshot")
        return files


def store_snapshot(blobs: Blobs, files: Mapping[str, str], refused: Mapping[str, str]) -> str:
    # The json module, as pydantic's cannot carry a file name that is not UTF-8.
    return blobs.add(
        json.dumps({"files": sorted(files.items()), "refused": sorted(refused.items())}).encode()
    )


def _manifest(blobs: Blobs, digest: str) -> _Manifest:
    try:
        return _Manifest.model_validate(json.loads(blobs.read(digest)))
    except ValueError:
        raise WgymError(f"the run is damaged: {blobs.folder / digest} is not a snapshot") from None


def snapshot_blobs(blobs: Blobs, digest: str) -> list[str]:
    return [digest, *(content for _, content in _manifest(blobs, digest).files)]


def unpack_snapshot(blobs: Blobs, digest: str, folder: Path) -> Snapshot:
    """Writes real copies, which a reader may open as it likes without harming the run."""
    manifest = _manifest(blobs, digest)
    folder.mkdir(parents=True, exist_ok=True)
    room = _MAX_BYTES
    for name, digest in manifest.files:
        room -= len(content := blobs.read(digest))
        if room < 0:
            raise WgymError(f"the run is damaged: a snapshot holds more than {_MAX_BYTES // 2**30} GB")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return Snapshot(folder, dict(manifest.refused))
