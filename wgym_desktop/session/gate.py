"""Where a person holds, steers, takes over or stops an episode. Every method is safe from any thread."""

import dataclasses
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wgym_desktop.model.actions import Action, Done, Infeasible
from wgym_desktop.model.errors import Interrupted
from wgym_desktop.model.events import Ending
from wgym_desktop.model.gestures import Input, StageEnd
from wgym_desktop.session import protocol
from wgym_desktop.session.protocol import GateState, Reject

_LONGEST_GAP = 0.5


class Gate:
    def __init__(self, *, paused: bool = False, pace: float = 0) -> None:
        self.state = GateState(paused=paused)
        self.pace = pace
        """Seconds between announcing an action and performing it, for a person to follow."""
        self.hints: deque[str] = deque()
        self.inputs: deque[tuple[Input | Done | Infeasible | StageEnd, float]] = deque()
        """The person's, each with the time that it came."""
        self._ruling: protocol.Replace | Reject | None = None
        self._seconds = 0.0
        self._last_read = time.monotonic(), time.process_time()
        self._clock_runs = True
        self._passes = 0
        self._changed = threading.Condition()

    @property
    def paused(self) -> bool:
        return self.state.paused

    @property
    def stop_reason(self) -> Ending | None:
        return self.state.stop_reason

    def obey(self, command: protocol.Steering) -> None:
        with self._changed:
            match command:
                case protocol.Press(button):
                    getattr(self, button)()
                # The action after the one that is ruled on is held in turn.
                case protocol.Replace() | Reject() if self.state.holding:
                    self._ruling = command
                    self.step()
                case protocol.Hint(text):
                    self.hints.append(text)
                case protocol.SetPace(seconds):
                    self.pace = seconds
                case protocol.SetBreakpoints(breakpoints):
                    self._set(breakpoints=breakpoints)
                case protocol.PersonInput(event) if self.state.taken_over:
                    self.inputs.append((event, time.monotonic()))
                    self._changed.notify_all()

    def pause(self, why: str = "") -> None:
        with self._changed:
            self._passes = 0
            self._set(paused=True, why=why)

    def resume(self) -> None:
        with self._changed:
            self._passes = 0
            self._set(paused=False, why="")

    def step(self) -> None:
        """Lets one more action through, and holds the next."""
        with self._changed:
            self._passes += 1
            self._set(paused=True, why="")

    def take_over(self) -> None:
        self._set(taken_over=True, why="")

    def hand_back(self) -> None:
        with self._changed:
            self._set(taken_over=False)
            self.resume()

    def stop(self, reason: Ending = "stopped") -> None:
        with self._changed:
            self._set(stop_reason=self.stop_reason or reason)

    @property
    def wants_desktop(self) -> bool:
        """Whether the person has it, or has left input that is still to be delivered."""
        return self.state.taken_over or bool(self.inputs)

    def wait(self, *, to_read: bool = False) -> Action | Reject | None:
        """Returns when the next action may go ahead, or the person wants the desktop.

        With something new `to_read`, the pace is slower.
        """
        with self._changed:
            self._changed.wait_for(
                lambda: self.stop_reason or self.paused or self.wants_desktop,
                timeout=self.pace * (1 + 1.5 * to_read),
            )
            self._set(holding=True)
            with self.clock_stopped():
                self._changed.wait_for(
                    lambda: self.stop_reason or not self.paused or self._passes or self.wants_desktop
                )
            self._set(holding=False)
            if self.stop_reason:
                raise Interrupted
            self._passes = max(0, self._passes - 1)
            ruling, self._ruling = self._ruling, None
            return ruling.action if isinstance(ruling, protocol.Replace) else ruling

    def wait_for_input(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.inputs, timeout=seconds)

    def clock(self) -> float:
        """Seconds, which do not pass while the episode waits for a person or wgym is suspended.

        Whatever waits reads it many times a second. So a long gap in which no CPU was used is a Ctrl+Z.
        """
        with self._changed:
            (then, used), self._last_read = self._last_read, (time.monotonic(), time.process_time())
            if self._clock_runs:
                self._seconds += min(self._last_read[0] - then, self._last_read[1] - used + _LONGEST_GAP)
            return self._seconds

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        self.clock()
        self._clock_runs = False
        try:
            yield
        finally:
            self.clock()
            self._clock_runs = True

    def _set(self, **changes: Any) -> None:
        with self._changed:
            self.state = dataclasses.replace(self.state, **changes)
            self._changed.notify_all()
