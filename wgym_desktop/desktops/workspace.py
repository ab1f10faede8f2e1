"""The app's home folder: filled before the app starts, and afterwards only read, with suspicion."""

import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

GUEST = Path(__file__).parent / "guest"

MAX_FILE_BYTES = 512 * 2**20
MAX_TOTAL_BYTES = 2048 * 2**20
MAX_ENTRIES = 20_000
MAX_DEPTH = 32
MAX_LOG = 2**20

UNDOTTED = ("config", "local")
"""Packaging tools skip dot folders, so profiles spell these without the dot."""

_SPECIAL = {stat.S_IFLNK: "a link", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}


@dataclass(slots=True)
class File:
    """A regular file that a walk has found. Calling it opens it, until the walk goes on."""

    path: str
    parent: int | None
    """The folder that `path` starts from."""
    status: os.stat_result

    def __call__(self) -> BinaryIO:
        if self.parent is None:
            return Path(self.path).open("rb")
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        return os.fdopen(os.open(self.path, flags, dir_fd=self.parent), "rb")


Entry = tuple[str, File | str]
"""A path under ~/Desktop, and either the file or what is there in place of a regular file."""

Walk = Callable[[], Iterator[Entry]]


Files = Mapping[str, Path]
"""What ~/Desktop starts with: a file or a folder for each name."""


def furnish(home: Path, profiles: Sequence[Path], files: Files) -> None:
    _copy(GUEST / "gtk-settings.ini", home / ".config/gtk-3.0/settings.ini")
    for entry in (each for profile in profiles for each in profile.glob("*")):
        _copy(entry, home / (f".{entry.name}" if entry.name in UNDOTTED else entry.name))
    (home / "Desktop/output").mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        _copy(source, home / "Desktop" / name)


def _copy(source: Path, target: Path) -> None:
    """Contents only: a read-only checkout must not make a read-only workspace."""
    if not source.is_dir():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        return
    target.mkdir(parents=True, exist_ok=True)
    for entry in list(os.scandir(source)):
        if entry.is_dir():
            _copy(source / entry.name, target / entry.name)
        else:
            shutil.copyfile(entry, f"{target}/{entry.name}")


def walk_confined(parent: int, name: str = "Desktop", path: str = ".") -> Iterator[Entry]:
    """By descriptor and one name at a time, so that no link is ever followed out of a sandbox."""
    return _walk(parent, [(name, path)])


def _walk(parent: int, entries: Iterable[tuple[str, str]]) -> Iterator[Entry]:
    for name, path in entries:
        try:
            status = os.lstat(name, dir_fd=parent)
            if stat.S_ISREG(status.st_mode):
                yield path, "a file in place of the folder" if path == "." else File(name, parent, status)
                continue
            if not stat.S_ISDIR(status.st_mode) or path.count("/") >= MAX_DEPTH:
                yield path, _SPECIAL.get(stat.S_IFMT(status.st_mode), "a folder nested too deeply")
                continue
            folder = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except PermissionError:
            yield path, "a folder that cannot be read"
            continue
        try:
            prefix = f"{path}/".removeprefix("./")
            children = sorted(os.listdir(folder))  # noqa: PTH208
            yield from _walk(folder, ((child, prefix + child) for child in children))
        finally:
            os.close(folder)


def walk_folder(desktop: Path) -> Iterator[Entry]:
    """For an app that nothing confines, on any system."""
    for parent, folders, names in os.walk(desktop):
        prefix = f"{Path(parent).relative_to(desktop).as_posix()}/".removeprefix("./")
        for name in sorted(folders + names):
            try:
                status = os.lstat(path := f"{parent}/{name}")
            except (FileNotFoundError, NotADirectoryError):
                continue
            if stat.S_ISLNK(status.st_mode):
                yield prefix + name, "a link"
            elif stat.S_ISREG(status.st_mode):
                yield prefix + name, File(path, None, status)


@dataclass
class Listing:
    files: dict[str, str] = field(default_factory=dict)
    """What `store` returned, by path under ~/Desktop."""
    refused: dict[str, str] = field(default_factory=dict)


class Copier:
    """Copies the regular files of a folder, again and again. It takes no lock, so an app cannot notice it."""

    def __init__(self, store: Callable[[str, bytes], str]) -> None:
        """`store` is given a file's path and content."""
        self._store = store
        self._known: dict[str, tuple[tuple[int, ...], str]] = {}
        """Each file's version, and what `store` returned for it."""

    def copy(self, entries: Iterator[Entry], *, reread: bool = False) -> Listing:
        """Files that look unchanged are not opened again, unless asked."""
        known, self._known = ({} if reread else self._known), {}
        listing = Listing()
        room = MAX_TOTAL_BYTES
        for count, (path, found) in enumerate(entries):
            if count == MAX_ENTRIES:
                listing.refused["."] = f"more than {MAX_ENTRIES:,} files on the desktop"
                break
            if isinstance(found, str):
                listing.refused[path] = found
                continue
            status, stored = found.status, known.get(path)
            if stored is None or stored[0] != _version(status) or status.st_size > room:
                try:
                    with found() as file:
                        status = os.fstat(file.fileno())
                        if (size := status.st_size) > min(MAX_FILE_BYTES, room):
                            listing.refused[path] = f"a file of {size:,} bytes, which is over the limit"
                            continue
                        if not stat.S_ISREG(status.st_mode):  # It was swapped just now.
                            continue
                        content = file.read(size)
                except (FileNotFoundError, IsADirectoryError):
                    continue
                except PermissionError:
                    listing.refused[path] = "a file that cannot be read"
                    continue
                stored = (_version(status), self._store(path, content))
            room -= status.st_size
            self._known[path], listing.files[path] = stored, stored[1]
        return listing


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
