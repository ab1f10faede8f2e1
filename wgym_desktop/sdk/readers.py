"""Turning a file into facts, with the reader of its format.

A format is a package under `checkers/`. Its `__init__.py` has `SUFFIXES`, and perhaps `LITTER` and `PARTS`.
Its `reader.py` has `read(snapshot, file)`, `NOISE` and perhaps `FREE`.
The reader is imported only when a file needs it.
"""

import contextlib
import fnmatch
import functools
import hashlib
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

from wgym_desktop.model.facts import Change, FactPath, Facts, plain
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

T = TypeVar("T")

FORMAT_PACKAGES = ["wgym_desktop.checkers"]
"""Where formats are looked for. Of two with one suffix, the later counts."""

_LOCKS = (".*", "#*#", "~$*", "*.lck", "*.lock", "*.swp", "*.tmp", "*.pyc")
_BACKUPS = ("*~", "*.bak", "*.log")


@dataclass(frozen=True)
class Free:
    """Facts that may change: a professional would not send the work back for them."""

    path: FactPath
    """With all that is under it. `*` stands for any text within a name, and a first `**` for any path."""
    why: str
    when: Callable[[Any, Any, Facts], bool] | None = None
    """Given what is at the path now, what was there before, and the whole document now."""
    file: str = "*"
    new: bool = False
    """Only what was not there at the start."""
    where: Callable[[FactPath, Facts, Facts], bool] | None = None
    """Given the path itself, and the whole document now and before."""

    def excuses(self, file: str, change: Change, document: Facts, before: Facts) -> bool:
        pattern, path = self.path, change.path
        if pattern[:1] == ("**",):
            pattern, path = pattern[1:], path[1 - len(pattern) :]
        return (
            len(pattern) == len(path)
            and all(map(fits, (*pattern, self.file), (*path, file)))
            and not (self.new and change.before is not None)
            and (self.when is None or self.when(change.after, change.before, document))
            and (self.where is None or self.where(change.path, document, before))
        )


def fits(pattern: str, name: str) -> bool:
    if "*" not in pattern:
        return pattern == name
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), name, re.DOTALL) is not None


def read_facts(snapshot: Snapshot, file: str) -> Facts:
    """A file that is absent or cannot be read settles the calling check. With no reader, it is one fact."""
    if file in snapshot.facts:
        return snapshot.facts[file]
    if (reader := reader_for(file)) is None:
        return _as_bytes(snapshot, file)
    return read_once(snapshot, file, lambda: plain(reader.read(snapshot, file)) or {})


def facts_if_any(snapshot: Snapshot, file: str) -> Facts | None:
    """None if there is no such file. One that cannot be read is one fact."""
    try:
        return read_facts(snapshot, file)
    except Conclusive:
        return _as_bytes(snapshot, file) if (snapshot.folder / file).is_file() else None


def read_both(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts | None]:
    """As `read_facts` and `facts_if_any`. With a `read_pair`, each thing keeps the name that it had."""
    read_pair = getattr(reader_for(file), "read_pair", None)
    if read_pair and file not in now.facts and file not in start.facts:
        with contextlib.suppress(Conclusive):  # Reading each alone shows which is at fault.
            after, before = read_once(now, (file, start.digest), lambda: plain(read_pair(now, start, file)))
            return after or {}, before or {}
    return read_facts(now, file), facts_if_any(start, file)


def read_once(snapshot: Snapshot, key: object, read: Callable[[], T]) -> T:
    known: dict[object, T] = {} if snapshot.read is None else snapshot.read
    if key not in known:
        known[key] = read()
    return known[key]


def _as_bytes(snapshot: Snapshot, file: str) -> Facts:
    with (path := snapshot.file(file)).open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    return {"content": f"{path.stat().st_size:,} bytes, with the SHA-256 {digest[:16]}"}


def free_in(file: str) -> Sequence[Free]:
    """What the file's format lets change in any task."""
    return getattr(reader_for(file), "FREE", ())


def documents_among(files: Iterable[str]) -> list[str]:
    """Without locks, logs and backups. A part of a document, such as a database's log, stands for it."""
    return sorted(name for name in set(map(document_of, files)) if not is_incidental(name))


def document_of(file: str) -> str:
    for package in formats():
        for part, whole in getattr(package, "PARTS", {}).items():
            if file.lower().endswith(part):
                return file[: -len(part)] + str(whole)
    return file


def is_incidental(file: str) -> bool:
    """A lock, a log or a backup, as apps leave beside a document."""
    return _is_named(file, *_BACKUPS) or is_disposable(file)


def is_disposable(file: str) -> bool:
    """A lock, or what a format's app is known to leave. Any other log or backup may be someone's own."""
    litter = (each for package in formats() for each in getattr(package, "LITTER", ()))
    return _is_named(file, *_LOCKS, *litter)


def _is_named(file: str, *patterns: str) -> bool:
    return any(map(_any_of(patterns).match, file.split("/")))


@functools.cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)), re.IGNORECASE)


def reader_for(file: str) -> ModuleType | None:
    return importlib.import_module(f"{package.__name__}.reader") if (package := format_of(file)) else None


def format_of(file: str) -> ModuleType | None:
    known = {suffix: package for package in formats() for suffix in package.SUFFIXES}
    return known.get(max(filter(file.lower().endswith, known), key=len, default=""))


def formats() -> list[ModuleType]:
    return _formats(*FORMAT_PACKAGES)


@functools.cache
def _formats(*packages: str) -> list[ModuleType]:
    modules = (
        importlib.import_module(found.name)
        for package in packages
        for found in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
        if found.ispkg
    )
    return [module for module in modules if hasattr(module, "SUFFIXES")]
