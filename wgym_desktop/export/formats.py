"""What a run can be exported as. The command and the window both offer this table."""

import functools
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from wgym_desktop.model.events import Progress
    from wgym_desktop.runs.run import Run


@dataclass(frozen=True)
class Job:
    run: "Run"
    report: "Callable[[Progress], None]"
    speed: float = 1
    width: int | None = None
    title: str | None = None
    steps: tuple[int, int] | None = None
    other: "Run | None" = None
    """These five are for a film."""
    trace: bool = True
    """Whether a page carries the agent's trace."""
    shared: dict[object, str] = field(default_factory=dict)
    """For a format's own notes, from one run of a folder to the next."""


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

    path.write_bytes(page_of([job.run], job.report, trace=job.trace))


def _film(kind: Literal["mp4", "gif"], job: Job, path: Path) -> None:
    from wgym_desktop.export.film import write_film

    options = {name: getattr(job, name) for name in ("other", "speed", "width", "title", "steps", "report")}
    write_film(job.run, path, kind, **options)


def _script(job: Job, path: Path) -> None:
    from wgym_desktop.export.script import as_script

    path.write_text(as_script(job.run), "utf-8", newline="\n")


def _lazy(writer: str) -> Callable[[Job, Path], None]:
    return lambda job, path: pkgutil.resolve_name(writer)(job, path)


FORMATS = {
    "html": Format("Page", ".html", _page),
    "mp4": Format("Film", ".mp4", functools.partial(_film, "mp4"), is_film=True),
    "gif": Format("Animation", ".gif", functools.partial(_film, "gif"), is_film=True),
    "script": Format("Script of actions", ".jsonl", _script),
    "atif": Format(
        "ATIF trajectory",
        "",
        _lazy("wgym_desktop.interop.atif.trajectory:write_into"),
        alone=Format("ATIF trajectory", ".json", _lazy("wgym_desktop.interop.atif.trajectory:write_alone")),
    ),
    "osworld": Format("OSWorld's results folder", "", _lazy("wgym_desktop.interop.osworld.results:write")),
}


def format_of(path: Path) -> str | None:
    return {each.suffix: name for name, each in FORMATS.items() if each.suffix}.get(path.suffix.lower())


def chosen(name: str, path: Path) -> Format:
    alone = FORMATS[name].alone
    return alone if alone and path.suffix.lower() == alone.suffix else FORMATS[name]


def export(job: Job, name: str, path: Path) -> None:
    from wgym_desktop.sandbox.ownership import writing_file

    if chosen(name, path).is_folder:
        export_together([job], name, path)
        return
    with writing_file(path) as partial:
        chosen(name, path).write(job, partial)


def export_together(jobs: Iterable[Job], name: str, folder: Path) -> int:
    """Gives the number of runs written. Copies of one run count once."""
    from wgym_desktop.sandbox.ownership import writing_folder

    seen, shared = set(), dict[object, str]()
    with writing_folder(folder) as partial:
        for job in jobs:
            if job.run.header.id not in seen:
                seen.add(job.run.header.id)
                FORMATS[name].write(replace(job, shared=shared), partial)
    return len(seen)


def size_of(path: Path) -> int:
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file())


def size_in_words(size: int) -> str:
    scale, unit = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e5 else (1e3, "kB")
    return f"{size / scale:.1f} {unit}"


def written(path: Path) -> str:
    return f"Wrote {path} ({size_in_words(size_of(path))})."
