"""The runs in the default folder, or in any other."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError
from wgym_desktop.model.events import Origin
from wgym_desktop.model.results import Outcome
from wgym_desktop.runs.run import HEADER_FILE, LeftOut, Run, is_run, read_annotation, read_header
from wgym_desktop.sandbox.home import home


class RunSummary(Record):
    run: Path
    id: str
    task: str
    title: str
    seed: int
    agent: str
    label: str | None
    note: str
    params: dict[str, str]
    agent_hash: str | None
    commit: str | None
    origin: Origin | None
    until: str | None
    started: datetime
    steps: int
    outcome: Outcome | None
    """None until it has a verdict."""
    passed: bool | None
    left_out: LeftOut | None


def summary_of(run: Run) -> RunSummary:
    annotation = read_annotation(run.folder)
    return RunSummary(
        **run.header.model_dump(include=set(RunSummary.model_fields) - {"label"}),
        label=annotation.label_for(run.header),
        note=annotation.note,
        run=run.folder.absolute(),
        steps=max(0, len(run.steps) - 1),
        outcome=run.verdict.outcome if run.verdict else None,
        passed=run.verdict.passed if run.verdict else None,
        left_out=run.left_out,
    )


def recent_runs(limit: int = 100) -> list[RunSummary]:
    """Their names begin with the time, so the others need not be opened."""
    return listed_runs(sorted((home() / "runs").glob("*"), reverse=True)[:limit])[0]


def listed_runs(
    folders: Sequence[Path], *, task: str | None = None, label: str | None = None
) -> tuple[list[RunSummary], list[str]]:
    """Newest first, with what is wrong with each that cannot be read. With no folders, wgym's own."""
    summaries, problems = [], []
    sources = task and (task, str(Path(task).expanduser().resolve()))
    for top in folders or [home() / "runs"]:
        for folder in [top] if is_run(top) else runs_in(top):
            try:
                header = read_header(folder)
                is_task = not sources or header.task in sources or header.task_source in sources
                if is_task and (label is None or label == read_annotation(folder).label_for(header)):
                    summaries.append(summary_of(Run.open(folder)))
            except (WgymError, OSError) as error:
                problems.append(str(error))
    return sorted(summaries, key=lambda each: each.started.timestamp(), reverse=True), problems


def as_tree(runs: Sequence[RunSummary]) -> Iterator[tuple[int, RunSummary]]:
    """Each with its depth. A fork follows its original, if that is among them and is older."""
    forks: dict[Path | None, list[RunSummary]] = {}
    older: dict[str, Path] = {}
    for each in reversed(runs):
        forks.setdefault(older.get(each.origin.id) if each.origin else None, []).append(each)
        older.setdefault(each.id, each.run)
    waiting = [(0, each) for each in forks.get(None, [])]
    while waiting:
        yield (entry := waiting.pop())
        waiting += [(entry[0] + 1, each) for each in reversed(forks.pop(entry[1].run, []))]


def original_of(fork: Run) -> Run:
    origin = fork.header.origin
    assert origin
    for folder in (Path(origin.folder), fork.folder.parent / Path(origin.folder).name):
        if is_run(folder) and read_header(folder).id == origin.id:
            return Run.open(folder)
    raise InputError(f"its original is no longer at {origin.folder}")


def runs_in(folder: Path) -> Iterator[Path]:
    """The folders of the runs at any depth, in order. Links and hidden folders are passed over."""
    if (folder / HEADER_FILE).exists():
        yield folder
    elif folder.is_dir():
        for each in sorted(folder.iterdir()):
            if not (each.is_symlink() or each.name.startswith(".")):
                yield from runs_in(each)
