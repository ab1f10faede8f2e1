"""Checks of a file whatever it holds."""

from pathlib import PurePosixPath

from wgym_desktop.checkers.comparing import untouched
from wgym_desktop.sdk import Check, Conclusive, Result, Snapshot, missing, passed, wrong
from wgym_desktop.sdk.readers import is_incidental


def documents_in(snapshot: Snapshot) -> list[str]:
    """Its files, without the locks, logs and backups that apps leave beside them."""
    names = (path.relative_to(snapshot.folder) for path in snapshot.folder.rglob("*") if path.is_file())
    return sorted(name.as_posix() for name in names if not is_incidental(name.as_posix()))


def any_document_changed(now: Snapshot, start: Snapshot) -> bool:
    if now.changed is not None:  # This saves reading every file.
        return not all(map(is_incidental, now.changed))
    names = documents_in(now)
    return names != documents_in(start) or not all(untouched(name, now, start) for name in names)


def _there(snapshot: Snapshot, name: str) -> bool:
    paths = map(str, (PurePosixPath(name), *PurePosixPath(name).parents))
    return (snapshot.folder / name).exists() or any(path in snapshot.refused for path in paths)


def file_exists(name: str, wanted: bool) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        kind = wrong if _there(start, name) == wanted else missing
        if not wanted:
            return kind(name, expected="no such file", found="one") if _there(now, name) else passed()
        if not _there(now, name):
            return kind(name, expected="a file", found="nothing")
        if not (now.folder / name).is_dir():
            now.file(name)  # A link or a pipe settles it.
        return passed()

    return check


def file_unchanged(name: str) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        try:
            before = start.file(name)
        except Conclusive:
            return file_exists(name, _there(start, name))(now, start)
        if untouched(name, now, start):
            return passed()
        old, new = before.stat().st_size, now.file(name).stat().st_size
        return wrong(name, expected=f"the same {old:,} bytes", found=f"{new:,} that differ")

    return check
