"""What is on screen at each moment of a stored run's telling."""

import bisect
import itertools
from dataclasses import dataclass, replace
from typing import Literal

from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.timeline import key_step
from wgym_desktop.export.storyboard import story
from wgym_desktop.export.storyboard.story import Line, Standings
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


class Reel:
    """`speed` is that of the steps. The title, a mistake and the verdict stay long enough to read."""

    def __init__(self, run: Run, speed: float = 1) -> None:
        if min(run.header.screen) < 1:
            raise InputError(f"{run.folder} gives its screen as {run.header.screen}")
        self.run, self._speed = run, speed
        self._beats = [
            replace(beat, hold=beat.hold * max(1, speed)) if beat.alarm else beat for beat in story.beats(run)
        ]
        self._starts = [0, *itertools.accumulate(beat.lead + beat.hold for beat in self._beats)]
        first, cause = run.prepared_until, root_cause(run, explain(run))
        self._opening = self._still(first, story.standings(run, History(run), first), story.opening(run))
        self._closing = self._still(
            key_step(run, cause), story.final_standings(run), story.closing(run, cause)
        )
        self.closes_at = self._seconds(self._starts[-1])
        self.seconds = self.closes_at + _CLOSING_SECONDS + _CAUSE_SECONDS * bool(cause)
        aims = (start + beat.lead * 0.99 for start, beat in zip(self._starts, self._beats, strict=False))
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
        beat, age = self._beats[number], now - self._starts[number]
        step, overlay = beat.step, beat.overlay
        # A drag ends as its result appears. Before that, the pointer waits for the caption to be read.
        drag = max(0, 1 + (age - beat.lead) / story.DRAG_SECONDS) if overlay.arrow else 0
        if age >= beat.lead:
            scene = Scene(step.frame, beat.standings, self._counter(step.index), beat.alarm or beat.caption)
        else:
            frames = (step.before or self.run.steps[step.index - 1].frame, *step.during)
            standings = self._beats[number - 1].standings if number else self._opening.standings
            scene = Scene(
                frames[round(drag * len(step.during))], standings, self._counter(step.index), beat.caption
            )
        glide = min(1, age / GLIDE_SECONDS)
        shapes = []
        for each in range(max(0, number - 1), number + 1):
            shown = self._beats[each]
            fade = max(0, now - self._starts[each] - shown.lead) / FADE_SECONDS
            drawn = overlay if shown is beat else replace(shown.overlay, key_caps=(), text="")
            shapes += marks(drawn, place, picture, glide=glide if shown is beat else 1, fade=fade)
        return Shot(scene, (*shapes, pointer(overlay, place, glide=glide, drag=drag)))

    def _still(self, step: int, standings: Standings, card: list[Line]) -> Scene:
        frame = self.run.steps[step].frame if self.run.steps else None
        return Scene(frame, standings, self._counter(step) if frame else "", Line(""), tuple(card))

    def _counter(self, step: int) -> str:
        return f"step {step}/{len(self.run.steps) - 1}"
