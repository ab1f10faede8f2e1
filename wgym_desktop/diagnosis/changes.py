"""What each step changed in the documents, as facts. It needs the run alone, and no task."""

from collections.abc import Iterator
from typing import Any

from wgym_desktop.model import facts
from wgym_desktop.model.data import Record
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.runs.contents import Contents
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import read_manifest, unpack_files
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.sdk.readers import facts_if_any, is_incidental


class StepChange(Record):
    step: int
    file: str
    path: tuple[str, ...]
    before: Any
    after: Any


def step_changes(run: Run, at: int | None = None) -> Iterator[StepChange]:
    """Unsaved work counts where the app shows it. With `at`, only that step's."""
    last: dict[str, tuple[str | None, facts.Facts | None]] = {}

    def read(file: str, files: dict[str, str]) -> facts.Facts | None:
        if file not in last or last[file][0] != files.get(file):
            # With what lies beside it under the same name, such as a database's journal.
            stem = file.rpartition(".")[0] or file
            with scratch() as folder:
                unpack_files(
                    Contents(run.blobs), [each for each in files.items() if each[0].startswith(stem)], folder
                )
                last[file] = files.get(file), facts_if_any(Snapshot(folder), file)
        return last[file][1]

    for previous, step in zip(run.steps, run.steps[1:], strict=False):
        if at in (None, step.index) and step.state != previous.state:
            old, new = (dict(read_manifest(run.blobs, each.state).files) for each in (previous, step))
            for file in sorted({name for name, _ in old.items() ^ new.items() if not is_incidental(name)}):
                for path, before, after in facts.changes(read(file, old), read(file, new)):
                    yield StepChange(step=step.index, file=file, path=path, before=before, after=after)
