"""What is on screen at each tick of the film, as data. Equal shots are rendered once."""

import bisect
import itertools
import math
from dataclasses import dataclass, replace

from wgym_desktop.diagnosis.history import History
from wgym_desktop.export import story
from wgym_desktop.export.story import Line, Standings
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
    def __init__(self, run: Run, picture: Area, speed: float, rate: int) -> None:
        self._run, self._picture, self._speed, self._rate = run, picture, speed, rate
        self._place = placing(run.header.screen, picture)
        self._beats = [
            replace(beat, hold=beat.hold * max(1, speed)) if beat.alarm else beat for beat in story.beats(run)
        ]
        self._starts = [0, *itertools.accumulate(beat.lead + beat.hold for beat in self._beats)]
        first, cause = run.prepared_until, story.root_cause(run)
        standings = story.standings(run, History(run), first)
        self._opening = self._still(first, standings, story.opening(run))
        self._closing = self._still(story.closing_step(run), story.final_standings(run), story.closing(run))
        seconds = (
            _OPENING_SECONDS + self._starts[-1] / speed + _CLOSING_SECONDS + _CAUSE_SECONDS * bool(cause)
        )
        self.ticks = math.ceil(seconds * rate)

    def shot(self, tick: int) -> Shot:
        now = (tick / self._rate - _OPENING_SECONDS) * self._speed
        if not 0 <= now < self._starts[-1]:
            return Shot(self._opening if now < 0 else self._closing)
        number = bisect.bisect(self._starts, now) - 1
        beat, age = self._beats[number], now - self._starts[number]
        step, overlay = beat.step, beat.overlay
        # A drag ends as its result appears. Before that, the pointer waits for the caption to be read.
        drag = max(0, 1 + (age - beat.lead) / story.DRAG_SECONDS) if overlay.arrow else 0
        if age >= beat.lead:
            scene = Scene(step.frame, beat.standings, self._counter(step.index), beat.alarm or beat.caption)
        else:
            frames = (step.before or self._run.steps[step.index - 1].frame, *step.during)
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
            shapes += marks(drawn, self._place, self._picture, glide=glide if shown is beat else 1, fade=fade)
        return Shot(scene, (*shapes, pointer(overlay, self._place, glide=glide, drag=drag)))

    def _still(self, step: int, standings: Standings, card: list[Line]) -> Scene:
        frame = self._run.steps[step].frame if self._run.steps else None
        return Scene(frame, standings, self._counter(step) if frame else "", Line(""), tuple(card))

    def _counter(self, step: int) -> str:
        return f"step {step}/{len(self._run.steps) - 1}"
