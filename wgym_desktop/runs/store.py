"""Reading a run's files, from its folder or from a .zip of it. It may be a stranger's.

A .zip is read in place, so that no name in it is ever a path on this machine. No link is followed.
"""

import functools
import os
import stat
import zipfile
import zlib
from pathlib import Path

from wgym_desktop.model.errors import InputError

HEADER_FILE = "run.json"
MAX_FILE_BYTES = 512 * 2**20
MAX_ZIP_BYTES = 16 * 2**30

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Those that zipfile can unpack in bounded memory."""

_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def read_file(run: Path, name: str) -> bytes | None:
    """None if the run has no such file."""
    try:
        return _from_zip(run, name) if run.is_file() else _from_folder(run, name)
    except _UNREADABLE as error:
        raise InputError(f"{run} is not a run's folder, or a whole .zip of one: {error}") from None


def _from_folder(run: Path, name: str) -> bytes | None:
    path = str(run)  # As text, since pathlib would take longer than reading a small file does.
    for part in name.split("/"):
        try:
            status = os.lstat(path := f"{path}/{part}")
        except (FileNotFoundError, NotADirectoryError):
            return None
        if is_link := stat.S_ISLNK(status.st_mode):
            break
    if not (is_link or stat.S_ISREG(status.st_mode)):
        return None
    _check_readable(run, name, is_link, status.st_size)
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read()


def _from_zip(run: Path, name: str) -> bytes | None:
    status = run.stat()
    archive, members = _opened(run.resolve(), status.st_mtime_ns, status.st_size)
    if (member := members.get(name)) is None:
        return None
    _check_readable(run, name, stat.S_ISLNK(member.external_attr >> 16), member.file_size)
    if member.flag_bits & 1 or member.compress_type not in _METHODS:
        raise InputError(f"{run} has a password, or a compression other than deflate. Unpack it first.")
    with archive.open(member) as file:
        return file.read(member.file_size)  # With no size, it would unpack more than is declared.


def _check_readable(run: Path, name: str, is_link: bool, size: int) -> None:
    if is_link:
        raise InputError(f"{run / name} is reached by a link, and wgym follows none inside a run")
    if size > MAX_FILE_BYTES:
        raise InputError(f"{run / name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")


@functools.lru_cache(maxsize=4)
def _opened(path: Path, *_version: int) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """With the run's members, by their names inside the run."""
    archive = zipfile.ZipFile(path)
    # Windows PowerShell writes backslashes.
    members = {"/" + each.filename.replace("\\", "/"): each for each in archive.infolist()}
    if sum(each.file_size for each in members.values()) > MAX_ZIP_BYTES:
        raise InputError(f"{path} unpacks to more than the limit of {MAX_ZIP_BYTES // 2**30} GB")
    tops = [name.removesuffix(HEADER_FILE) for name in members if name.endswith(f"/{HEADER_FILE}")]
    if not tops:
        return archive, {}
    top = min(tops, key=len)
    if not all(other.startswith(top) for other in tops):
        raise InputError(f"{path} holds more than one run. Unpack it, and name one of them.")
    return archive, {name.removeprefix(top): each for name, each in members.items() if name.startswith(top)}
