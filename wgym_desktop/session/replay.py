"""Plays a record's actions again, and holds each frame and each stage's state against the record."""

import concurrent.futures
import contextlib
import dataclasses
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wgym_desktop.catalog.inputs import is_same_build
from wgym_desktop.catalog.recorded_build import recorded_build
from wgym_desktop.desktops.desktop import Desktop
from wgym_desktop.diagnosis.history import History
from wgym_desktop.grading.grader import Grader
from wgym_desktop.model import events
from wgym_desktop.model.actions import Invalid, Move, Screenshot, Wait, Zoom
from wgym_desktop.model.builds import another_build
from wgym_desktop.model.difference import side_by_side
from wgym_desktop.model.errors import ActionError, Interrupted, never
from wgym_desktop.model.frame import Frame, Pixels, changed_pixels, to_image, to_pixels
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.task import Task
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import unpack_snapshot
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.recorder import Recorder

PICTURE = "diverged.png"

TOLERATED_SHARE = 0.01
"""Of the screen: room for carets, clocks and a status line, and less than any menu or dialog."""

_ABOVE_THE_TASKBAR = np.s_[:-32]
"""As high as tint2rc makes it. A dialog that names its parent late gets a button there by chance."""

_CARET_PIXELS = 100
_ARRIVAL_POLLS = 3

_PATIENCE_SECONDS = 8
"""For a frame that differs to come round, as when the app is slower than it was."""


class Diverged(Exception):
    def __init__(self, step: int, how: str) -> None:
        super().__init__(f"at step {step}, {how}")
        self.step = step


class Replay:
    def __init__(
        self,
        original: Run,
        task: Task,
        desktop: Desktop,
        recorder: Recorder,
        announce: Callable[[events.Event], None],
        stopped: Callable[[], bool],
    ) -> None:
        self._original = original
        self._task = task
        self._desktop = desktop
        self._recorder = recorder
        self._announce = announce
        self._stopped = stopped

    def run(self, last: int) -> None:
        """Goes on from the last step that is recorded: the opening frame, or one replayed earlier."""
        original, recorder = self._original, self._recorder
        reached = recorder.run.steps[-1].index
        if (build := recorded_build(original.header, self._task)) != self._task.build:
            with scratch() as folder:
                start = unpack_snapshot(original.blobs, original.steps[0].snapshot, folder)
                if not is_same_build(build, self._task, start):
                    raise Diverged(0, another_build(self._task.seed))
        compared = {checked.step for checked in original.all(events.Checked) if checked.step < last} | {last}
        with concurrent.futures.ThreadPoolExecutor(1) as loader:
            # A step ahead, so that no step waits for its frame to be decoded.
            upcoming = loader.submit(self._pixels, original.steps[reached].frame)
            for event in original.events[original.events.index(original.steps[reached]) :]:
                if isinstance(event, events.Round | events.Note):
                    self._inherit(event)
                elif isinstance(event, events.Step):
                    self._announce(events.Progress(events.REPLAYING, event.index / max(1, last)))
                    following = original.steps[min(event.index + 1, last)]
                    expected, upcoming = upcoming, loader.submit(self._pixels, following.frame)
                    self._repeat(event, expected.result, peek=event.index in compared)
                    if event.index == last:
                        break
        recorder.checks.catch_up(self._stopped)
        self._go_on()
        # A gesture that the next one cut short was recorded with no peek.
        hurried = {step.index for step in original.steps if step.actor == events.PERSON and not step.settled}
        self._compare_stages(sorted(compared - hurried))

    def _inherit(self, event: events.Round | events.Note) -> None:
        if isinstance(event, events.Round):
            for blob in filter(None, [*event.images, event.request, event.response]):
                self._recorder.run.blobs.add(self._original.blobs.read(blob))
        self._recorder.record(event)

    def _repeat(self, step: events.Step, expected: Callable[[], Pixels], *, peek: bool) -> None:
        self._go_on()
        began = time.monotonic()
        is_new = step.index == len(self._recorder.run.steps)
        if not is_new:
            assert self._recorder.last
            frame = self._recorder.last[1]
        else:
            self._perform(step)
            frame = self._capture(step, expected())
        frame, how = self._wait_for(step, expected(), frame) if step.settled else (frame, None)
        if is_new:
            action = step.action or Invalid(step.sent or "", step.error or "")
            marks: dict[str, Any] = {
                name: getattr(step, name) for name in ("proposed", "withheld", "sent_as")
            }
            self._recorder.step(action, step.actor, frame, began, error=step.error, peek=peek, **marks)
        if how:
            picture = side_by_side(to_image(expected()), to_image(frame.pixels), ("Recorded", "Replayed"))
            picture.save(self._recorder.run.folder / PICTURE)
            raise Diverged(step.index, f"{how} (shown in {PICTURE})")

    def _perform(self, step: events.Step) -> None:
        desktop = self._desktop
        if step.before:
            # The screen changed while the agent thought, and the action may have counted on that.
            previous = self._original.steps[step.index - 1]
            thought = step.at - previous.at - previous.seconds
            before = self._pixels(step.before)
            self._poll(lambda: _alike(before, desktop.live_pixels()), min(thought + 1, _PATIENCE_SECONDS))
        # Waiting for the recorded frame stands in for a wait, unless the wait repeats a key.
        idle = isinstance(step.action, Wait | Screenshot | Zoom) and not desktop.holds_a_key
        if step.action and not step.withheld and not idle:
            with contextlib.suppress(ActionError):  # As it did the first time.
                desktop.perform(step.action, drag_frames=bool(step.during))
        if step.actor == events.PERSON:
            desktop.mirror(Move(x=step.pointer[0], y=step.pointer[1]))  # The hand had moved on.

    def _capture(self, step: events.Step, expected: Pixels) -> Frame:
        """Settling is cut short once the recorded change is on the screen, and the app is idle."""
        desktop, polls = self._desktop, 0

        def arrived() -> bool:
            nonlocal polls
            pixels = desktop.live_pixels()
            there = pixels is not None and np.array_equal(pixels, expected) and not desktop.program.busy()
            polls = polls + 1 if there else 0
            return polls == _ARRIVAL_POLLS

        frame = desktop.capture(arrived if step.settled and step.changed > _CARET_PIXELS else never)
        return dataclasses.replace(frame, settled=frame.settled or polls == _ARRIVAL_POLLS)

    def _wait_for(self, step: events.Step, expected: Pixels, frame: Frame) -> tuple[Frame, str | None]:
        """The last frame that was seen, and how it still differs."""
        waited = step.action.seconds if isinstance(step.action, Wait) else 0
        deadline = time.monotonic() + _PATIENCE_SECONDS + waited
        while (how := _difference(step, expected, frame)) and time.monotonic() < deadline:
            if self._is_what_followed(step, frame):
                return frame, None
            self._go_on()
            frame = self._desktop.capture()
        return frame, how

    def _is_what_followed(self, step: events.Step, frame: Frame) -> bool:
        """The record may have caught a passing screen, which had moved on before the next action."""
        following = self._original.steps[step.index + 1 : step.index + 2]
        return any(
            each.before and not _difference(step, self._pixels(each.before), frame) for each in following
        )

    def _poll(self, condition: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            self._go_on()
            time.sleep(0.03)

    def _compare_stages(self, steps: Sequence[int]) -> None:
        recorded, replayed = History(self._original), History(self._recorder.run)
        with contextlib.closing(Grader(self._original, self._task)) as grader:
            for index in steps:
                found = replayed.at(index)
                if not _first_change(list(recorded.at(index).values()), found) and recorded.at(index):
                    continue
                # The checks may have been edited since, so the record's own files have the last word.
                if change := _first_change(grader.results_at(self._original.steps[index]), found):
                    raise Diverged(index, change)

    def _pixels(self, frame: events.StoredFrame) -> Pixels:
        return to_pixels(load_frame(self._original.blobs, frame))

    def _go_on(self) -> None:
        if self._stopped():
            raise Interrupted


def _alike(expected: Pixels, found: Pixels | None) -> bool:
    if found is None:
        return False
    changed = changed_pixels(expected[_ABOVE_THE_TASKBAR], found[_ABOVE_THE_TASKBAR])
    return changed <= TOLERATED_SHARE * expected.size


def _difference(step: events.Step, expected: Pixels, frame: Frame) -> str | None:
    if frame.window != step.window:
        return f"the window was {step.window!r} and is now {frame.window!r}"
    if _alike(expected, frame.pixels):
        return None
    rows, columns = np.nonzero(expected != frame.pixels)
    corners = f"{columns.min()}, {rows.min()} and {columns.max()}, {rows.max()}"
    return f"{len(rows):,} pixels differ from the record, between {corners}"


def _first_change(recorded: Sequence[NamedResult], replayed: dict[str, NamedResult]) -> str | None:
    for before in recorded:
        now = replayed.get(before.name)
        if now is None or (before.status, before.found) != (now.status, now.found):
            return f"{before.name} was {before.summary} and is now {now.summary if now else 'unchecked'}"
    return None
