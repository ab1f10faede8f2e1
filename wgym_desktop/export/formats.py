"""What a run can be exported as. The command and the window both offer this table."""

import contextlib
import functools
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from wgym_desktop.model.errors import InputError

if TYPE_CHECKING:
    from wgym_desktop.model.events import Progress
    from wgym_desktop.runs.run import Run


@dataclass(frozen=True)
class Job:
    run: "Run"
    report: "Callable[[Progress], None]"
    speed: float = 1
    width: int | None = None


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    """Empty for a folder, which takes any number of runs: `write` is called with it for each."""
    write: Callable[[Job, Path], None]
    """It imports what it needs, as `wgym --help` reads this table."""
    is_film: bool = False
    alone: "Format | None" = None
    """Takes a folder's place when the path ends in its suffix."""

    @property
    def is_folder(self) -> bool:
        return not self.suffix


def _page(job: Job, path: Path) -> None:
    from wgym_desktop.export.page import page_of

    path.write_bytes(page_of([job.run], job.report))


def _film(kind: Literal["mp4", "gif"], job: Job, path: Path) -> None:
    from wgym_desktop.export.film import write_film

    write_film(job.run, path, kind, speed=job.speed, width=job.width, report=job.report)


def _script(job: Job, path: Path) -> None:
    from wgym_desktop.export.script import as_script

    path.write_text(as_script(job.run), "utf-8", newline="\n")


def _atif_alone(job: Job, path: Path) -> None:
    from wgym_desktop.export.atif import write_trajectory

    write_trajectory(job.run, path, f"{path.stem}-images")


def _atif(job: Job, folder: Path) -> None:
    from wgym_desktop.export.atif import file_name, write_trajectory

    write_trajectory(job.run, folder / file_name(job.run), "images")


def _osworld(job: Job, folder: Path) -> None:
    from wgym_desktop.export.osworld import write_results

    write_results(job.run, folder, job.report)


FORMATS = {
    "html": Format("Page", ".html", _page),
    "mp4": Format("Film", ".mp4", functools.partial(_film, "mp4"), is_film=True),
    "gif": Format("Animation", ".gif", functools.partial(_film, "gif"), is_film=True),
    "script": Format("Script of actions", ".jsonl", _script),
    "atif": Format("ATIF trajectory", "", _atif, alone=Format("ATIF trajectory", ".json", _atif_alone)),
    "osworld": Format("OSWorld's results folder", "", _osworld),
}


def format_of(path: Path) -> str | None:
    return {each.suffix: name for name, each in FORMATS.items() if each.suffix}.get(path.suffix.lower())


def chosen(name: str, path: Path) -> Format:
    alone = FORMATS[name].alone
    return alone if alone and path.suffix.lower() == alone.suffix else FORMATS[name]


def export(job: Job, name: str, path: Path) -> None:
    if chosen(name, path).is_folder:
        export_together([job], name, path)
        return
    with whole(path, job.run) as partial:
        chosen(name, path).write(job, partial)


def export_together(jobs: Iterable[Job], name: str, folder: Path) -> int:
    """Gives the number of runs written. Copies of one run count once."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is already there. Name a new or empty folder.")
    seen = set()
    with _beside(folder) as partial:
        partial.mkdir()
        for job in jobs:
            if job.run.header.id not in seen:
                seen.add(job.run.header.id)
                FORMATS[name].write(job, partial)
        if folder.exists():
            folder.resolve().rmdir()  # Windows renames onto no folder.
    return len(seen)


def size_of(path: Path) -> int:
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file())


def written(path: Path) -> str:
    size = size_of(path)
    return f"Wrote {path} ({f'{size / 1e6:.1f} MB' if size >= 1e5 else f'{size / 1e3:.1f} kB'})."


@contextlib.contextmanager
def whole(path: Path, *runs: "Run") -> Iterator[Path]:
    """Gives a place to write, which becomes `path` only if all goes well."""
    from wgym_desktop.runs.run import EVENTS_FILE, HEADER_FILE

    target = path.resolve()
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Name a file to write.")
    for folder in (run.folder.resolve() for run in runs):
        if (
            target in (folder, folder / HEADER_FILE, folder / EVENTS_FILE)
            or target.parent == folder / "blobs"
        ):
            raise InputError(f"{path} is part of the run. Name another file.")
    with _beside(path) as partial:
        yield partial


@contextlib.contextmanager
def _beside(path: Path) -> Iterator[Path]:
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        beside = tempfile.TemporaryDirectory(dir=target.parent, prefix=".wgym-")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    with beside as name:
        yield (partial := Path(name, target.name))
        for pictures in set(Path(name).iterdir()) - {partial}:
            shutil.copytree(pictures, target.with_name(pictures.name), dirs_exist_ok=True)
        partial.replace(target)
