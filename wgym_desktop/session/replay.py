"""Plays a record's actions again, and verifies that they lead to the recorded state.

The documents' facts decide at the last step, along with the screen there. A screen that differs on the way
counts only for what facts cannot show.
"""

import contextlib
import dataclasses
import functools
import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from wgym_desktop.catalog.inputs import is_same_build
from wgym_desktop.catalog.recorded_build import recorded_build
from wgym_desktop.desktops.desktop import Desktop
from wgym_desktop.model import events
from wgym_desktop.model.actions import Invalid, Move
from wgym_desktop.model.builds import another_build
from wgym_desktop.model.difference import side_by_side
from wgym_desktop.model.errors import ActionError, Interrupted, never
from wgym_desktop.model.frame import CARET_PIXELS, Frame, Pixels, to_pixels
from wgym_desktop.model.task import Task
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import unpack_snapshot
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.recorder import Recorder
from wgym_desktop.session.replay_files import FileComparison
from wgym_desktop.session.replay_screens import (
    Area,
    Look,
    described,
    differing,
    is_idle,
    is_large,
    typed,
)

PICTURE = "diverged.png"

_ARRIVAL_POLLS = 3

_PATIENCE_SECONDS = 8
"""For an app that is still at work, for a window that has not come, and for the last screen."""
_TIMER_SECONDS = 1.2
"""For what an idle app does on a timer: a caret's blink, a submenu, a toolbar that catches up."""

_STEPS_IN_ANOTHER_WINDOW = 3
"""After so many in a row, there is no use in playing on."""


class Diverged(Exception):
    def __init__(self, step: int, how: str) -> None:
        super().__init__(f"at step {step}, {how}")
        self.step = step


@dataclasses.dataclass(frozen=True)
class _Doubt:
    """A difference on the screen, which may yet pass."""

    step: int
    how: str
    areas: tuple[Area, ...] = ()


class Replay:
    def __init__(
        self,
        original: Run,
        task: Task,
        desktop: Desktop,
        recorder: Recorder,
        announce: Callable[[events.Event], None],
        stopped: Callable[[], bool],
        *,
        force: bool = False,
    ) -> None:
        """`stopped` may block for any time. With `force`, it plays on after a divergence."""
        self._original = original
        self._task = task
        self._desktop = desktop
        self._recorder = recorder
        self._announce = announce
        self._stopped = stopped
        self._force = force
        self.diverged: Diverged | None = None
        """The one that it was forced past."""
        self._live = original.header.live
        self._pixels = functools.lru_cache(5)(lambda frame: to_pixels(load_frame(original.blobs, frame)))
        self._apart: list[_Doubt] = []
        """For each of the latest steps, if they all differed in their window or in much of the screen."""
        self._astray: list[_Doubt] = []
        """Input that showed otherwise. It counts if it still does at the last step."""

    def run(self, last: int) -> None:
        """Goes on from the last step that is recorded: the opening frame, or one replayed earlier."""
        original, recorder = self._original, self._recorder
        reached = recorder.run.steps[-1].index
        self._check_build()
        # A gesture that the next one cut short was recorded with no peek.
        seen = max(
            step.index for step in original.steps[: last + 1] if step.settled or step.actor != events.PERSON
        )
        with ThreadPoolExecutor(1) as loader:
            upcoming: Future[Pixels] | None = None
            for event in original.events[original.events.index(original.steps[reached]) :]:
                if isinstance(event, events.Round | events.Note):
                    self._inherit(event)
                elif isinstance(event, events.Step):
                    self._go_on()
                    self._announce(events.Progress(events.REPLAYING, event.index / max(1, last)))
                    if upcoming:
                        upcoming.result()
                    # A step ahead, so that no step waits for its frame to be decoded.
                    upcoming = loader.submit(self._pixels, original.steps[min(event.index + 1, last)].frame)
                    if event.index > reached or event.index in (0, last):
                        self._repeat(event, is_last=event.index == last, must_peek=event.index == seen)
                    if event.index == last:
                        break
        self._catch_up()
        self._compare_files(seen)

    def _check_build(self) -> None:
        original = self._original
        if (build := recorded_build(original.header, self._task)) != self._task.build:
            with scratch() as folder:
                start = unpack_snapshot(original.blobs, original.steps[0].snapshot, folder)
                if not is_same_build(build, self._task, start):
                    self._diverge(0, another_build(self._task.seed))

    def _inherit(self, event: events.Round | events.Note) -> None:
        if isinstance(event, events.Round):
            for blob in event.blobs:
                self._recorder.run.blobs.add(self._original.blobs.read(blob))
        self._recorder.record(event)

    def _repeat(self, step: events.Step, *, is_last: bool, must_peek: bool) -> None:
        assert self._recorder.last
        began, frame = time.monotonic(), self._recorder.last[1]
        is_new, met = step.index == len(self._recorder.run.steps), frame.pixels
        if is_new:
            self._await_drift(step)
            met = now if (now := self._desktop.live_pixels()) is not None else met
            self._perform(step)
            frame = self._capture(step)
        look = Look(self._original, self._pixels, step, met, frame)
        if judged := step.settled and not self.diverged:
            frame = self._watch(look, frame, is_last)
        if is_new:
            action = step.action or Invalid(step.sent or "", step.error or "")
            marks: dict[str, Any] = {
                name: getattr(step, name) for name in ("proposed", "withheld", "sent_as", "hit")
            }
            peek = must_peek or look.changed_files
            self._recorder.step(action, step.actor, frame, began, error=step.error, peek=peek, **marks)
        if judged:
            self._end_on(self._judge(look, is_last))
        elif is_last and len(self._apart) > 1 and not self.diverged:
            self._end_on(self._apart[0])  # This screen cannot show that the difference has passed.

    def _end_on(self, doubt: _Doubt | None) -> None:
        if doubt:
            then, now = (run.frame(run.steps[doubt.step]) for run in (self._original, self._recorder.run))
            side_by_side(then, now, ("Recorded", "Replayed")).save(self._recorder.run.folder / PICTURE)
            self._diverge(doubt.step, f"{doubt.how} (shown in {PICTURE})")

    def _await_drift(self, step: events.Step) -> None:
        """The screen changed while the agent thought, and the action may have counted on that."""
        if not step.before:
            return
        previous = self._original.steps[step.index - 1]
        before, thought = self._pixels(step.before), step.at - previous.at - previous.seconds
        awaited = differing(before, self._pixels(previous.frame), previous.pointer)
        for waited in self._patiently(min(thought + 1, _PATIENCE_SECONDS)):
            awaited &= before != self._desktop.live_pixels()
            if not is_large(awaited) and (waited > _TIMER_SECONDS or awaited.sum() <= CARET_PIXELS):
                return

    def _perform(self, step: events.Step) -> None:
        desktop = self._desktop
        # Waiting for the recorded frame stands in for a wait, unless the wait repeats a key.
        skipped = is_idle(step) and not desktop.holds_a_key and not self.diverged
        if step.action and not step.withheld and not skipped:
            with contextlib.suppress(ActionError):  # As it did the first time.
                desktop.perform(step.action, drag_frames=bool(step.during))
        if step.actor == events.PERSON:
            desktop.mirror(Move(x=step.pointer[0], y=step.pointer[1]))  # The hand had moved on.

    def _capture(self, step: events.Step) -> Frame:
        """Settling is cut short once the recorded change is on the screen, and the app is idle."""
        desktop, expected, polls = self._desktop, self._pixels(step.frame), 0

        def arrived() -> bool:
            nonlocal polls
            pixels = desktop.live_pixels()
            there = pixels is not None and np.array_equal(pixels, expected) and not desktop.program.busy()
            polls = polls + 1 if there else 0
            return polls == _ARRIVAL_POLLS

        during: tuple[Frame, ...] = ()
        for _ in self._patiently(_PATIENCE_SECONDS + step.seconds):
            frame = desktop.capture(arrived if step.settled and step.changed > CARET_PIXELS else never)
            during, settled = during or frame.during, frame.settled or polls == _ARRIVAL_POLLS
            if settled or not step.settled:
                break
        return dataclasses.replace(frame, settled=settled, during=during)

    def _watch(self, look: Look, frame: Frame, is_last: bool) -> Frame:
        """Waits for as long as the screen may yet come round, and gives the frame to record."""
        for waited in self._patiently(_PATIENCE_SECONDS + look.step.seconds):
            if waited >= self._patience(look, is_last):
                break
            look.see(self._desktop.capture(lambda: True))
        if look.frame.window == frame.window and np.array_equal(look.frame.pixels, frame.pixels):
            return frame
        look.see(later := self._desktop.capture())
        return dataclasses.replace(later, during=frame.during)

    def _patience(self, look: Look, is_last: bool) -> float:
        if look.apart() and (is_last or look.lacks_its_window()):
            return _PATIENCE_SECONDS + look.step.seconds
        # A wait was left out, and what passes for a tooltip may be a short submenu that is about to open.
        is_awaited = (is_idle(look.step) or is_last) and look.lacks_a_change()
        if look.is_behind() or (is_awaited and look.changed_files):
            return _TIMER_SECONDS + look.step.seconds
        return _TIMER_SECONDS if is_awaited or look.astray() else 0

    def _judge(self, look: Look, is_last: bool) -> _Doubt | None:
        """The difference that ends the replay, if any does."""
        step, how = look.step, look.apart()
        self._apart = [*self._apart, _Doubt(step.index, how)] if how else []
        if how:
            # With no live state, nothing would show what an action did on another screen.
            lasts = len(self._apart) >= (_STEPS_IN_ANOTHER_WINDOW if self._live else 2)
            is_final = is_last or (lasts and not is_idle(step) and not (self._live and look.is_same_window))
            return self._apart[0] if is_final else None
        if areas := look.still_astray(is_last):
            what = "the typing" if typed(step) else "the click"
            doubt = _Doubt(step.index, f"{what} shows otherwise: {described(look.differs, areas)}", areas)
            # Facts do not show what was typed into a dialog, nor any unsaved work without live state.
            if not look.changed_files and (typed(step) or not self._live):
                return doubt
            self._astray.append(doubt)
        lasting = (each for each in self._astray if any(look.differs[area].any() for area in each.areas))
        return next(lasting, None) if is_last else None

    def _compare_files(self, index: int) -> None:
        if self.diverged:
            return
        recorder, steps = self._recorder, self._original.steps
        files, replayed = FileComparison(self._original, self._task, recorder), recorder.run.steps[index]
        if not files.difference(steps[index], replayed):
            return
        # The record may have caught the app before it was done, as with a save.
        later = [*itertools.takewhile(is_idle, steps[index + 1 :])]
        later += [step for step in steps[index + 1 : index + 2] if step.before or not steps[index].settled]
        states = {step.state: step for step in reversed(later) if step.state != steps[index].state}
        if any(not files.difference(step, replayed) for step in states.values()):
            return
        if index == len(recorder.run.steps) - 1 and self._catches_up(files, replayed):
            return
        if found := files.first_difference(index):
            self._diverge(*found)

    def _catches_up(self, files: FileComparison, replayed: events.Step) -> bool:
        """Whether it was the replay that caught the app before it was done."""
        assert self._recorder.work
        for _ in self._patiently(_TIMER_SECONDS):
            snapshot, peek = self._recorder.work.snapshots()
            earlier, replayed = replayed, replayed.model_copy(update={"snapshot": snapshot, "peek": peek})
            if replayed != earlier and not files.difference(self._original.steps[replayed.index], replayed):
                return True
        return False

    def _diverge(self, step: int, how: str) -> None:
        if not self._force:
            raise Diverged(step, how)
        self.diverged = self.diverged or Diverged(step, how)

    def _catch_up(self) -> None:
        self._recorder.checks.catch_up(self._stopped)
        self._go_on()

    def _patiently(self, seconds: float) -> Iterator[float]:
        """The seconds so far, at least once. The time for which `stopped` blocks is not counted."""
        waited = 0.0
        while waited <= seconds:
            began = time.monotonic()
            yield waited
            time.sleep(0.03)
            waited += time.monotonic() - began
            self._go_on()

    def _go_on(self) -> None:
        if self._stopped():
            raise Interrupted
