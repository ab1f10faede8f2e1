"""The app's home folder: filled before the app starts, and afterwards only read, with suspicion."""

import functools
import os
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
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

Entry = tuple[str, Callable[[], BinaryIO] | str]
"""A path under ~/Desktop, and either what opens it or what it is in place of a regular file."""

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
    if source.is_dir():
        target.mkdir(parents=True, exist_ok=True)
        for entry in source.iterdir():
            _copy(entry, target / entry.name)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def walk_confined(parent: int, name: str = "Desktop", path: str = ".") -> Iterator[Entry]:
    """By descriptor and one name at a time, so that no link is ever followed out of a sandbox."""
    try:
        kind = stat.S_IFMT(os.stat(name, dir_fd=parent, follow_symlinks=False).st_mode)
        if kind == stat.S_IFREG:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            yield path, lambda: os.fdopen(os.open(name, flags, dir_fd=parent), "rb")
            return
        if kind != stat.S_IFDIR or path.count("/") >= MAX_DEPTH:
            yield path, _SPECIAL.get(kind, "a folder nested too deeply")
            return
        folder = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    except (FileNotFoundError, NotADirectoryError):
        return
    except PermissionError:
        yield path, "a folder that cannot be read"
        return
    try:
        for child in sorted(os.listdir(folder)):  # noqa: PTH208
            yield from walk_confined(folder, child, f"{path}/{child}".removeprefix("./"))
    finally:
        os.close(folder)


def walk_folder(desktop: Path) -> Iterator[Entry]:
    """For an app that nothing confines, on any system."""
    for parent, folders, names in os.walk(desktop):
        for path in (Path(parent, name) for name in sorted(folders + names)):
            relative = path.relative_to(desktop).as_posix()
            if path.is_symlink():
                yield relative, "a link"
            elif path.is_file():
                yield relative, functools.partial(_open_to_read, path)


def _open_to_read(path: Path) -> BinaryIO:
    return path.open("rb")


@dataclass
class Listing:
    files: dict[str, str] = field(default_factory=dict)
    """What `store` returned, by path under ~/Desktop."""
    refused: dict[str, str] = field(default_factory=dict)


class Copier:
    """Copies the regular files of a folder, again and again. It takes no lock, so an app cannot notice it."""

    def __init__(self, store: Callable[[BinaryIO, int], str]) -> None:
        """`store` is given an open file and how many bytes to take from it."""
        self._store = store
        self._known: dict[tuple[object, ...], str] = {}

    def copy(self, entries: Iterator[Entry], *, reread: bool = False) -> Listing:
        """Files that look unchanged are not read again, unless asked."""
        known, self._known = ({} if reread else self._known), {}
        listing = Listing()
        room = MAX_TOTAL_BYTES
        for count, (path, opener) in enumerate(entries):
            if count == MAX_ENTRIES:
                listing.refused["."] = f"more than {MAX_ENTRIES:,} files on the desktop"
                break
            if isinstance(opener, str):
                listing.refused[path] = opener
                continue
            try:
                with opener() as file:
                    status = os.fstat(file.fileno())
                    if status.st_size > min(MAX_FILE_BYTES, room):
                        listing.refused[path] = f"a file of {status.st_size:,} bytes, which is over the limit"
                    elif stat.S_ISREG(status.st_mode):  # Or it was swapped just now.
                        room -= status.st_size
                        version = (
                            path,
                            status.st_ino,
                            status.st_size,
                            status.st_mtime_ns,
                            status.st_ctime_ns,
                        )
                        self._known[version] = known.get(version) or self._store(file, status.st_size)
                        listing.files[path] = self._known[version]
            except (FileNotFoundError, IsADirectoryError):
                continue
            except PermissionError:
                listing.refused[path] = "a file that cannot be read"
        return listing
