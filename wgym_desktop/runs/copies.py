"""The copies that checks read. They are kept from check to check, and only what differs is written again."""

import contextlib
import os
import shutil
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.contents import Contents
from wgym_desktop.runs.snapshots import read_manifest, unpack_files
from wgym_desktop.runs.write_watch import WriteWatch
from wgym_desktop.sandbox.home import scratch

_BACKDATED_NS = 10 * 10**9
"""A disk's clock is coarse, so a write just after ours could otherwise leave a file's time as it was."""

_WATCHED_FROM_FILES = 500
"""With fewer, looking at each file is quicker than setting a watch up."""

_UNKNOWN = ""


class Copies:
    """Of a run's start, and of one later snapshot at a time."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._resources = contextlib.ExitStack()
        self._copies: list[_Copy] = []
        self._given: tuple[Snapshot, Snapshot] | None = None

    def of(self, now: str, start: str) -> tuple[Snapshot, Snapshot]:
        """Exactly as recorded, whatever the last check did to them."""
        try:
            if self._copies:
                with contextlib.suppress(OSError):  # As when a check has removed a folder.
                    return self._reuse(now, start)
            self.close()
            holder = self._resources.enter_context(scratch()) / uuid.uuid4().hex
            for name in ("now", "start"):
                watch = self._resources.enter_context(contextlib.closing(WriteWatch()))
                self._copies.append(_Copy(self._blobs, holder / name, watch))
            return self._update(now, start)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._copies = []
        self._resources.close()

    def _reuse(self, now: str, start: str) -> tuple[Snapshot, Snapshot]:
        later, first = self._copies
        holder = later.folder.parent
        written = later.find_writes() | first.find_writes() | (len(list(holder.iterdir())) != 2)
        if self._given and not written and (later.digest, first.digest) == (now, start):
            return self._given
        # Under new paths, since a check may remember what it has read by the path.
        (moved := holder.with_name(uuid.uuid4().hex)).mkdir()
        for copy in self._copies:
            copy.folder = copy.folder.rename(moved / copy.folder.name)
        shutil.rmtree(holder)
        return self._update(now, start)

    def _update(self, now: str, start: str) -> tuple[Snapshot, Snapshot]:
        later, first = self._copies
        later.update(now)
        first.update(start)
        changed = frozenset(name for name, _ in later.files.items() ^ first.files.items())
        self._given = (
            Snapshot(later.folder, later.refused, changed=changed, digest=now),
            Snapshot(first.folder, first.refused, digest=start),
        )
        return self._given


class _Stamp(NamedTuple):
    mode: int
    size: int
    modified: int
    changed: int


class _Copy:
    def __init__(self, blobs: Blobs, folder: Path, watch: WriteWatch) -> None:
        self.folder = folder
        self.digest: str | None = None
        self.files: dict[str, str] = {}
        """The snapshot's, each with its digest."""
        self.refused: dict[str, str] = {}
        self._contents = Contents(blobs)
        self._watch = watch
        self._present: dict[str, str] = {}
        """The same for what is in the folder."""
        self._stamps: dict[str, _Stamp] = {}
        """Of each file and folder as it was left here, with every folder before what it holds."""

    def update(self, digest: str) -> None:
        if digest != self.digest:
            manifest = read_manifest(self._contents.blobs, digest)
            self.digest, self.files, self.refused = digest, dict(manifest.files), dict(manifest.refused)
        stale = [name for name, content in self._present.items() if self.files.get(name) != content]
        for name in stale:
            _remove(self.folder / name)
            del self._present[name], self._stamps[name]
        touched = _folders_of(stale)
        for name in sorted(touched, reverse=True):
            if not any((self.folder / name).iterdir()):  # A snapshot has no empty folders.
                (self.folder / name).rmdir()
                touched.remove(name)
                del self._stamps[name]
        lacking = {name: content for name, content in self.files.items() if name not in self._present}
        used = sum(self._stamps[name].size for name in self._present)
        unpack_files(self._contents, lacking.items(), self.folder, used)
        self._present |= lacking
        touched |= {"", *_folders_of(lacking)}
        for name in sorted(touched.union(lacking)):
            self._stamp(name)
        if len(self._present) >= _WATCHED_FROM_FILES or self._watch.is_on:
            folders = touched if self._watch.is_on else self._stamps.keys() - self._present
            self._watch.add(self.folder / name for name in folders)

    def find_writes(self) -> bool:
        """Whether there were any. What was added goes at once, and `update` puts back the rest."""
        if self._watch.saw_nothing():
            return False
        written, root = False, str(self.folder)
        for name, stamp in list(self._stamps.items()):
            found = None
            with contextlib.suppress(FileNotFoundError):
                found = _stamp_of(f"{root}/{name}" if name else root)
            if found == stamp:
                continue
            written, path = True, self.folder / name
            if name in self._present:
                self._present[name] = _UNKNOWN
            elif found and found.mode == stamp.mode:
                for entry in list(path.iterdir()):
                    if entry.relative_to(root).as_posix() not in self._stamps:
                        _remove(entry)
                self._stamp(name)
            else:
                raise OSError(f"a check has replaced {path}")
        return written

    def _stamp(self, name: str) -> None:
        path, then = f"{self.folder}/{name}", time.time_ns() - _BACKDATED_NS
        os.utime(path, ns=(then, then))
        self._stamps[name] = _stamp_of(path)


def _stamp_of(path: str) -> _Stamp:
    status = os.lstat(path)
    return _Stamp(status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _folders_of(names: Iterable[str]) -> set[str]:
    parents = {name.rpartition("/")[0] for name in names} - {""}
    return parents and parents | _folders_of(parents)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
