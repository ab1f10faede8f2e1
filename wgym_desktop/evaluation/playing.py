"""Plays the trials that are still lacking, several at a time."""

import contextlib
import math
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import IO, Protocol

from wgym_desktop.evaluation.folder import read_attempt
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.results import RunRecord
from wgym_desktop.model.events import Event, Step, cost_of
from wgym_desktop.session.channel import Channel
from wgym_desktop.session.protocol import Message, Press, Start


class Folder(Protocol):
    """Where the attempts go."""

    @property
    def lock(self) -> IO[str] | None:
        """Each trial's process shares it."""

    def is_finished(self, trial: Trial) -> bool: ...

    def spent(self) -> float: ...

    def next_attempt(self, trial: Trial) -> Path: ...

    def log_of(self, attempt: Path) -> Path: ...


class Attempt:
    """Its process starts at once, and prepares a spare until `begin`."""

    def __init__(self, trial: Trial, number: int, folder: Folder) -> None:
        self.trial = trial
        self.number = number
        self.step: int | None = None
        self.over_budget = False
        self.path = folder.next_attempt(trial)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._log = folder.log_of(self.path)
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours)
        shared = [each.fileno() for each in (theirs, folder.lock) if each]
        with theirs, self._log.open("wb") as log:
            # In a session of its own, so that Ctrl+C reaches neither the agent nor the app as a crash.
            self._process = subprocess.Popen(
                [sys.executable, "-Pum", "wgym_desktop.evaluation.trial_process", *map(str, shared)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=shared,
                start_new_session=True,
            )
        config = trial.config.model_copy(update={"out": self.path.absolute()})
        self.tell(Start(config.model_dump(mode="json"), fork=trial.fork))

    def begin(self) -> None:
        self.path.mkdir()
        self.tell(Press("resume"))

    def tell(self, message: Message) -> None:
        with contextlib.suppress(ConnectionError):  # It has died, which the next read shows.
            self.channel.send(message)

    def end(self) -> str:
        """Kills it if it is still playing. Returns the last line that it printed."""
        self.channel.close()
        self._process.wait()
        with self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - 2000))
            tail = log.read().decode(errors="replace")
        if not tail:
            self._log.unlink()
        return tail.strip().rpartition("\n")[2]


@dataclass(frozen=True)
class Ending:
    trial: Trial
    path: Path
    result: RunRecord | None
    problem: str | None
    """Why it is not scored."""
    again: bool


class Evaluation:
    def __init__(
        self, folder: Folder, trials: Sequence[Trial], *, max_cost: float | None, retries: int
    ) -> None:
        self.total = len(trials)
        self.waiting = deque((trial, 1) for trial in trials if not folder.is_finished(trial))
        self.finished = self.total - len(self.waiting)
        self.playing: list[Attempt] = []
        self.given_up: list[Ending] = []
        self.spent = folder.spent()
        self._next: Attempt | None = None
        """Of the first trial that is waiting."""
        self._folder = folder
        self._max_cost = max_cost or math.inf
        self._retries = retries

    @property
    def has_money(self) -> bool:
        return self.spent < self._max_cost

    def play(self, jobs: int, changed: Callable[[Ending | None], None]) -> None:
        """However it is left, no trial plays on. One that was cut short has no verdict."""
        try:
            while self.playing or (self.waiting and self.has_money):
                while self.waiting and self.has_money and len(self.playing) < jobs:
                    first = self.waiting.popleft()
                    self.playing.append(self._next or Attempt(*first, self._folder))
                    self._next = None
                    self.playing[-1].begin()
                    changed(None)
                if self.waiting and not self._next and all(each.step is not None for each in self.playing):
                    self._next = Attempt(*self.waiting[0], self._folder)
                ready = wait([attempt.channel.fileno() for attempt in self.playing], timeout=0.2)
                if not ready:
                    changed(None)  # Which may raise, to stop.
                for attempt in [each for each in self.playing if each.channel.fileno() in ready]:
                    changed(self._hear(attempt))
        finally:
            self.playing += filter(None, [self._next])
            for attempt in self.playing:
                attempt.channel.close()
            while self.playing:
                self.playing.pop().end()

    def _hear(self, attempt: Attempt) -> Ending | None:
        try:
            event = attempt.channel.receive()
        except ConnectionError:
            return self._conclude(attempt)
        if isinstance(event, Step):
            attempt.step = event.index
        elif isinstance(event, Event):
            self.spent += cost_of(event)
            attempt.over_budget = not self.has_money
            attempt.tell(Press("resume" if self.has_money else "stop"))
        return None

    def _conclude(self, attempt: Attempt) -> Ending:
        self.playing.remove(attempt)
        last_words, result = attempt.end(), read_attempt(attempt.path)
        # A fork is in no score, and has an outcome all the same.
        if result and (result.outcome or (attempt.trial.fork and result.retry_passed is not None)):
            self.finished += 1
            return Ending(attempt.trial, attempt.path, result, None, again=False)
        if attempt.over_budget:
            return Ending(attempt.trial, attempt.path, result, "stopped at the limit on cost", again=False)
        if result is None or result.left_out == "unfinished":
            problem = last_words or "the trial's process was killed"
        else:
            problem = result.evidence or f"{result.left_out} by a person"
        ending = Ending(attempt.trial, attempt.path, result, problem, again=attempt.number <= self._retries)
        if ending.again:
            # Last, which gives a service that is down the most time to come back.
            self.waiting.append((attempt.trial, attempt.number + 1))
        else:
            self.given_up.append(ending)
        return ending
