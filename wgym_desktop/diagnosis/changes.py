"""What each step changed in the documents, as facts. It needs the run alone, and no task."""

from collections.abc import Iterator
from typing import Any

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
            old, new = (dict(read_manifest(run.blobs, each.state).files) for each in (previous, step))
            for file in documents_among(name for name, _ in old.items() ^ new.items()):
                for path, before, after in facts.changes(*_read(run, file, old, new)):
                    yield StepChange(step=step.index, file=file, path=path, before=before, after=after)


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
