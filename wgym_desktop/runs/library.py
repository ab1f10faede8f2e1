"""The runs in the default folder, or in any other."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Header
from wgym_desktop.model.results import Outcome
from wgym_desktop.runs.run import HEADER_FILE, Run
from wgym_desktop.sandbox.home import home


@dataclass(frozen=True)
class RunSummary:
    folder: Path
    header: Header
    outcome: Outcome | None


def recent_runs(limit: int = 100) -> list[RunSummary]:
    """Newest first, as their names begin with the time."""
    summaries = []
    for folder in sorted((home() / "runs").glob("*"), reverse=True)[:limit]:
        try:
            run = Run.open(folder)
        except (WgymError, OSError):
            continue  # Opening it by name says what is wrong with it.
        summaries.append(RunSummary(folder, run.header, run.verdict.outcome if run.verdict else None))
    return summaries


def runs_in(folder: Path) -> Iterator[Path]:
    """The folders of the runs at any depth, in order. Links and hidden folders are passed over."""
    if (folder / HEADER_FILE).exists():
        yield folder
    elif folder.is_dir():
        for each in sorted(folder.iterdir()):
            if not (each.is_symlink() or each.name.startswith(".")):
                yield from runs_in(each)
