"""Whether a replay has left the recorded work in the files, saved or not."""

import bisect
import contextlib
import dataclasses

from wgym_desktop.diagnosis.history import History
from wgym_desktop.grading.grader import Grader
from wgym_desktop.model.events import Step
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import read_manifest, unpack_snapshot
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.recorder import Recorder


class FileComparison:
    """It uses the recorder's grader, so the live checks must have caught up."""

    def __init__(self, original: Run, task: Task, recorder: Recorder) -> None:
        self._original = original
        self._task = task
        self._recorder = recorder

    def difference(self, recorded: Step, replayed: Step) -> str | None:
        """The first fact that differs or else, as a format may have no reader, the first check."""
        original = self._original
        then, touched = _files(original, recorded)
        now, touched_now = _files(self._recorder.run, replayed)
        # An input that the task's author has edited since is not the replay's doing.
        if not (files := {name for name, _ in then ^ now} & (touched | touched_now)):
            return None
        with scratch() as folder:
            expected = unpack_snapshot(original.blobs, recorded.state, folder)
            expected = dataclasses.replace(expected, changed=frozenset(files))
            result = self._recorder.grader.against(expected, replayed)
        for each in result.differences[:1]:
            where = f"in {each.file}, {each.subject}" if each.path else each.file
            return f"{where} was {each.expected} and is now {each.found}"
        return self._changed_result(recorded, replayed)

    def first_difference(self, last: int) -> tuple[int, str] | None:
        """The step from which the two runs differ, given that they do at `last`."""
        pairs = list(zip(self._original.steps[: last + 1], self._recorder.run.steps, strict=False))
        index = bisect.bisect(pairs, False, hi=last, key=lambda pair: bool(self.difference(*pair)))
        return (index, how) if (how := self.difference(*pairs[index])) else None

    def _changed_result(self, recorded: Step, replayed: Step) -> str | None:
        found = {each.name: each for each in self._recorder.grader.results_at(replayed)}
        known = History(self._original).at(recorded.index)
        if known and not _first_change(tuple(known.values()), found):
            return None
        # The checks may have been edited since, so the record's own files have the last word.
        with contextlib.closing(Grader(self._original, self._task)) as grader:
            return _first_change(grader.results_at(recorded), found)


def _files(run: Run, step: Step) -> tuple[set[tuple[str, str]], set[str]]:
    """Each with its digest, and the names of those that have changed since the start."""
    start, now = (set(read_manifest(run.blobs, each.state).files) for each in (run.steps[0], step))
    return now, {name for name, _ in start ^ now}


def _first_change(recorded: tuple[NamedResult, ...], replayed: dict[str, NamedResult]) -> str | None:
    for before in recorded:
        now = replayed.get(before.name)
        if now is None or (before.status, before.found) != (now.status, now.found):
            return f"{before.name} was {before.summary} and is now {now.summary if now else 'unchecked'}"
    return None
