"""A person at the desktop. Input goes through at once, and each gesture is recorded as it ends."""

import contextlib
import time
from collections.abc import Callable

from wgym_desktop.desktops.desktop import Desktop
from wgym_desktop.model.actions import (
    Action,
    Click,
    Done,
    Drag,
    Infeasible,
    Key,
    Move,
    Screenshot,
    Type,
    points,
)
from wgym_desktop.model.errors import ActionError
from wgym_desktop.model.events import PERSON, Step
from wgym_desktop.model.frame import changed_pixels
from wgym_desktop.model.gestures import Gestures, Input, StageEnd
from wgym_desktop.model.hit import Hit
from wgym_desktop.session.gate import Gate
from wgym_desktop.session.recorder import Recorder

_POLL_SECONDS = 0.05
_HOVER_SHARE = 0.015
"""Of the screen. A hover that changes more has opened something, as a submenu, and so is an action."""


class Takeover:
    def __init__(self, desktop: Desktop, recorder: Recorder, gate: Gate) -> None:
        assert recorder.last
        self._desktop = desktop
        self._recorder = recorder
        self._gate = gate
        self._aimed_at = recorder.last[1].pointer
        """Where the recorded actions leave the pointer."""
        self._gestures = Gestures(self._aimed_at)
        self._began = self._looked_at = time.monotonic()
        self._hit: Hit | None = None
        self.steps: list[Step] = []

    def run(self, over: Callable[[], bool]) -> Done | Infeasible | None:
        """Until the person hands back, or ends the task in the way that is returned."""
        gate, ending = self._gate, None
        self._desktop.release_input()
        while gate.wants_desktop and not ending and not over():
            if gate.inputs:
                event, at = gate.inputs.popleft()
                if isinstance(event, Done | Infeasible):
                    ending = event
                elif isinstance(event, StageEnd):
                    self._mark(event)
                else:
                    self._pass_on(event, at)
            elif self._gestures.is_over(time.monotonic()):
                self._record(self._gestures.take(), self._next_gesture_has_begun)
            else:
                gate.wait_for_input(_POLL_SECONDS)
            self._notice_a_hover()
        gate.inputs.clear()
        if lift := self._gestures.lift():
            self._pass_on(lift, time.monotonic())
        self._record(self._gestures.take(), lambda: False)
        self._record(ending, lambda: False)
        return ending

    def _mark(self, end: StageEnd) -> None:
        """The last gesture may have been recorded before the app had caught up with it."""
        self._record(self._gestures.take() or Screenshot(), lambda: False)
        self._recorder.note("stage", end.wording)

    def _pass_on(self, event: Input, at: float) -> None:
        gestures = self._gestures
        if not gestures.accepts(event):
            return
        if gestures.is_ended_by(event, at):
            self._record(gestures.take(), lambda: True)
        # Such an app sends keys to whatever is under the pointer.
        if self._desktop.app.spec.hover_first and isinstance(event, Key | Type) and gestures.is_idle:
            self._record(self._hover(), lambda: True)
        if gestures.is_idle:
            self._began, self._hit = at, self._desktop.hit_by(event)
        with contextlib.suppress(ActionError):  # A key that the desktop does not have.
            self._desktop.mirror(event)
            gestures.add(event, at)

    def _next_gesture_has_begun(self) -> bool:
        """The pointer keeps following the hand while a frame settles."""
        inputs = self._gate.inputs
        while inputs and isinstance(move := inputs[0][0], Move):
            self._pass_on(move, inputs.popleft()[1])
        return bool(inputs)

    def _hover(self) -> Move | None:
        x, y = self._gestures.pointer
        return None if (x, y) == self._aimed_at else Move(x=x, y=y)

    def _notice_a_hover(self) -> None:
        if not self._gestures.is_idle or time.monotonic() - self._looked_at < _POLL_SECONDS:
            return
        self._looked_at = time.monotonic()
        assert self._recorder.last
        shown = self._recorder.last[1]
        if self._gestures.pointer == shown.pointer or (pixels := self._desktop.live_pixels()) is None:
            return
        if shown.settled and changed_pixels(shown.pixels, pixels) > _HOVER_SHARE * pixels.size:
            self._record(self._hover(), self._next_gesture_has_begun)

    def _record(self, action: Action | None, enough: Callable[[], bool]) -> None:
        if action is None:
            return
        began, hit = self._began, self._hit if isinstance(action, Click | Drag | Key | Type) else None
        self._aimed_at = next(reversed(points(action)), self._aimed_at)
        frame = self._desktop.capture(enough)
        # A peek would hold up the person's next gesture.
        self.steps.append(self._recorder.step(action, PERSON, frame, began, peek=frame.settled, hit=hit))
