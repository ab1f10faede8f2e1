"""What each step changed in the documents, as facts. It needs the run alone, and no task."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from wgym_desktop.diagnosis.words import Line
from wgym_desktop.model import facts
from wgym_desktop.model.data import Record
from wgym_desktop.model.facts import Facts
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.runs.contents import Contents
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import read_manifest, unpack_files
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.sdk.readers import documents_among, facts_if_any, read_both


class StepChange(Record):
    step: int
    file: str
    path: tuple[str, ...]
    before: Any
    after: Any


def step_changes(run: Run, at: int | None = None) -> Iterator[StepChange]:
    """Unsaved work counts where the app shows it. With `at`, only that step's."""
    for previous, step in zip(run.steps, run.steps[1:], strict=False):
        if at in (None, step.index) and step.state != previous.state:
            yield from _between(run, previous.state, step.state, step.index)


def saved_changes(run: Run) -> Iterator[StepChange]:
    """From the files at the start to those at the end, or so far."""
    if run.steps:
        end = (run.ended and run.ended.snapshot) or run.steps[-1].snapshot
        yield from _between(run, run.steps[0].snapshot, end, len(run.steps) - 1)


def files_made(run: Run) -> list[Path]:
    """The documents in the run's `files` that are new or changed."""
    if not (run.steps and run.ended and run.ended.snapshot):
        return []
    old, new = (read_manifest(run.blobs, each).files for each in (run.steps[0].snapshot, run.ended.snapshot))
    names, present = documents_among(name for name, _ in set(new) - set(old)), dict(new)
    return [run.folder / "files" / name for name in names if name in present]


def change_lines(changes: Iterable[StepChange], most: int | None) -> Iterator[Line]:
    """Under the name of each file, so many of its changes."""
    for file, group in itertools.groupby(changes, lambda each: each.file):
        yield Line(file, "strong")
        yield from map(change_line, (own := list(group))[:most])
        if most and len(own) > most:
            yield Line(f"and {len(own) - most:,} more", "muted")


def change_line(change: StepChange) -> Line:
    name = f"{facts.path_text(change.path)}: " * bool(change.path)
    if change.before is None:
        return Line(f"+ {name}{facts.shown(change.after)}", tone="good")
    if change.after is None:
        return Line(f"- {name}{facts.shown(change.before)}", tone="bad")
    return Line(f"  {name}{facts.shown(change.before)} → {facts.shown(change.after)}")


def _between(run: Run, start: str, end: str, step: int) -> Iterator[StepChange]:
    old, new = (dict(read_manifest(run.blobs, each).files) for each in (start, end))
    for file in documents_among(name for name, _ in old.items() ^ new.items()):
        for path, before, after in facts.changes(*_read(run, file, old, new)):
            yield StepChange(step=step, file=file, path=path, before=before, after=after)


def _read(run: Run, file: str, old: dict[str, str], new: dict[str, str]) -> tuple[Facts | None, Facts | None]:
    """With what lies beside it under the same name, such as a database's journal."""
    stem = file.rpartition(".")[0] or file
    with scratch() as folder:
        start, now = Snapshot(folder / "old"), Snapshot(folder / "new")
        for snapshot, files in ((start, old), (now, new)):
            unpack_files(
                Contents(run.blobs),
                [each for each in files.items() if each[0].startswith(stem)],
                snapshot.folder,
            )
        try:
            after, before = read_both(now, start, file)
        except Conclusive:
            return facts_if_any(start, file), facts_if_any(now, file)
        return before, after
