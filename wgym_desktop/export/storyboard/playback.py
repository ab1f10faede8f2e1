"""What is on screen at each moment of a stored run, as the film and the presentation play it."""

import bisect
import itertools
from dataclasses import dataclass, replace
from typing import Literal

from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.timeline import key_step
from wgym_desktop.export.storyboard import narration
from wgym_desktop.export.storyboard.narration import Line, Standings
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.marks import FADE_SECONDS, GLIDE_SECONDS, Area, Shape, marks, placing, pointer
from wgym_desktop.runs.run import Run

_OPENING_SECONDS = 2.5
_CLOSING_SECONDS = 3
_CAUSE_SECONDS = 3
"""More, with a root cause to read."""


@dataclass(frozen=True)
class Scene:
    frame: StoredFrame | None
    standings: Standings
    counter: str
    caption: Line
    card: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Shot:
    scene: Scene
    shapes: tuple[Shape, ...] = ()


class Playback:
    """`speed` is that of the steps. The title, a mistake and the verdict stay long enough to read."""

    def __init__(self, run: Run, speed: float = 1) -> None:
        if min(run.header.screen) < 1:
            raise InputError(f"{run.folder} gives its screen as {run.header.screen}")
        self.run, self._speed = run, speed
        self._steps = [
            replace(timed, hold=timed.hold * max(1, speed)) if timed.alarm else timed
            for timed in narration.timed_steps(run)
        ]
        self._starts = [0, *itertools.accumulate(timed.lead + timed.hold for timed in self._steps)]
        first, cause = run.prepared_until, root_cause(run, explain(run))
        self._opening = self._still(
            first, narration.standings(run, History(run), first), narration.opening(run)
        )
        self._closing = self._still(
            key_step(run, cause), narration.final_standings(run), narration.closing(run, cause)
        )
        self.closes_at = self._seconds(self._starts[-1])
        self.seconds = self.closes_at + _CLOSING_SECONDS + _CAUSE_SECONDS * bool(cause)
        aims = (start + timed.lead * 0.99 for start, timed in zip(self._starts, self._steps, strict=False))
        self.stops = [0, *map(self._seconds, aims), self.closes_at]
        """The two ends, and each moment at which an action is about to be performed."""
        self.blamed_at = self.stops[max(0, key_step(run, cause) - first)]

    def beside(self, seconds: float, way: Literal[-1, 1]) -> float:
        """The next stop before or after."""
        return next((stop for stop in self.stops[::way] if (stop - seconds) * way > 0), seconds)

    def _seconds(self, into_the_steps: float) -> float:
        return _OPENING_SECONDS + into_the_steps / self._speed

    def shot(self, seconds: float, picture: Area) -> Shot:
        """`picture` is where the desktop is drawn."""
        now, place = (seconds - _OPENING_SECONDS) * self._speed, placing(self.run.header.screen, picture)
        if now < 0 or now >= self._starts[-1] or seconds >= self.closes_at:
            return Shot(self._opening if now < 0 else self._closing)
        number = bisect.bisect(self._starts, now) - 1
        timed, age = self._steps[number], now - self._starts[number]
        step, overlay = timed.step, timed.overlay
        # A drag ends as its result appears. Before that, the pointer waits for the caption to be read.
        drag = max(0, 1 + (age - timed.lead) / narration.DRAG_SECONDS) if overlay.arrow else 0
        if age >= timed.lead:
            scene = Scene(
                step.frame, timed.standings, self._counter(step.index), timed.alarm or timed.caption
            )
        else:
            frames = (step.before or self.run.steps[step.index - 1].frame, *step.during)
            standings = self._steps[number - 1].standings if number else self._opening.standings
            scene = Scene(
                frames[round(drag * len(step.during))], standings, self._counter(step.index), timed.caption
            )
        glide = min(1, age / GLIDE_SECONDS)
        shapes = []
        for each in range(max(0, number - 1), number + 1):
            shown = self._steps[each]
            fade = max(0, now - self._starts[each] - shown.lead) / FADE_SECONDS
            drawn = overlay if shown is timed else replace(shown.overlay, key_caps=(), text="")
            shapes += marks(drawn, place, picture, glide=glide if shown is timed else 1, fade=fade)
        return Shot(scene, (*shapes, pointer(overlay, place, glide=glide, drag=drag)))

    def _still(self, step: int, standings: Standings, card: list[Line]) -> Scene:
        frame = self.run.steps[step].frame if self.run.steps else None
        return Scene(frame, standings, self._counter(step) if frame else "", Line(""), tuple(card))

    def _counter(self, step: int) -> str:
        return f"step {step}/{len(self.run.steps) - 1}"
