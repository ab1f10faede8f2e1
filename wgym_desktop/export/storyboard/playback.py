"""What is on screen at each moment of a stored run, as the film and the presentation play it."""

import bisect
import itertools
from dataclasses import dataclass, replace
from typing import Literal

from wgym_desktop.diagnosis.explain import explain, root_cause
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.timeline import key_step
from wgym_desktop.diagnosis.words import stage_starts
from wgym_desktop.export.storyboard import narration
from wgym_desktop.export.storyboard.narration import Line, Standings, TimedStep
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.marks import FADE_SECONDS, GLIDE_SECONDS, Area, Shape, marks, placing, pointer
from wgym_desktop.runs.run import Run

_MUCH = 400_000
"""In pixels."""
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
    heading: str = ""
    """What is being worked on. It takes the place of the stages' names."""


@dataclass(frozen=True)
class Shot:
    scene: Scene
    shapes: tuple[Shape, ...] = ()


@dataclass(frozen=True)
class Cue:
    """When a step is on screen, and the part of the desktop that it is about, if that is known."""

    start: float
    end: float
    box: Area | None


class Playback:
    """`speed` is that of the steps. The title, a mistake and the verdict stay long enough to read."""

    def __init__(
        self,
        run: Run,
        speed: float = 1,
        *,
        title: str | None = None,
        steps: tuple[int, int] | None = None,
        is_named: bool = False,
    ) -> None:
        """`steps` are the first and the last to show. If it `is_named`, the heading is who plays."""
        if min(run.header.screen) < 1:
            raise InputError(f"{run.folder} gives its screen as {run.header.screen}")
        first, last = run.prepared_until, len(run.steps) - 1
        if steps and not 0 <= steps[0] <= steps[1] <= last:
            raise InputError("there are no steps {} to {}: this run has 1 to {}".format(*steps, max(0, last)))
        first, last = (max(0, steps[0] - 1), steps[1]) if steps else (first, last)
        self.run, self._speed = run, speed
        wordings = {stage.name: stage.wording or stage.name for stage in run.header.stages}
        starts = {step: wordings.get(name, name) for step, name in stage_starts(run).items()}
        self._headings = sorted(({0: ""} | starts if not is_named else {0: narration.player(run)}).items())
        self._steps = [
            replace(timed, hold=timed.hold * max(1, speed)) if timed.alarm else timed
            for timed in narration.timed_steps(run, first, last)
        ]
        self._starts = [0, *itertools.accumulate(timed.lead + timed.hold for timed in self._steps)]
        cause = root_cause(run, explain(run))
        self._opening = self._still(
            first, narration.standings(run, History(run), first), narration.opening(run, title)
        )
        self._closing = self._still(
            key_step(run, cause), narration.final_standings(run), narration.closing(run, cause)
        )
        self.closes_at = self._seconds(self._starts[-1])
        self.seconds = self.closes_at + _CLOSING_SECONDS + _CAUSE_SECONDS * bool(cause)
        aims = (start + timed.lead * 0.99 for start, timed in zip(self._starts, self._steps, strict=False))
        self.stops = [0, *map(self._seconds, aims), self.closes_at]
        """The two ends, and each moment at which an action is about to be performed."""
        self.blamed_at = self.stops[min(max(0, key_step(run, cause) - first), len(self._steps))]
        times = itertools.pairwise(map(self._seconds, self._starts))
        self.cues = [Cue(*time, _subject(timed)) for time, timed in zip(times, self._steps, strict=True)]

    def beside(self, seconds: float, way: Literal[-1, 1]) -> float:
        """The next stop before or after."""
        return next((stop for stop in self.stops[::way] if (stop - seconds) * way > 0), seconds)

    def _seconds(self, into_the_steps: float) -> float:
        return _OPENING_SECONDS + into_the_steps / self._speed

    def shot(self, seconds: float, picture: Area, seen: Area | None = None) -> Shot:
        """`picture` is where the desktop is drawn, and `seen` the part of it that is in view."""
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
        glide, fade = (
            min(1, age / GLIDE_SECONDS),
            max(0, age - timed.lead) / min(FADE_SECONDS, timed.hold or 1),
        )
        shapes = marks(
            overlay.afterwards if age >= timed.lead else overlay,
            place,
            seen or picture,
            glide=glide,
            fade=fade,
        )
        heading = self._headings[bisect.bisect(self._headings, step.index, key=lambda each: each[0]) - 1][1]
        return Shot(
            replace(scene, heading=heading), (*shapes, pointer(overlay, place, glide=glide, drag=drag))
        )

    def _still(self, step: int, standings: Standings, card: list[Line]) -> Scene:
        frame = self.run.steps[step].frame if self.run.steps else None
        return Scene(frame, standings, self._counter(step) if frame else "", Line(""), tuple(card))

    def _counter(self, step: int) -> str:
        return f"step {step}/{len(self.run.steps) - 1}"


def _subject(timed: TimedStep) -> Area | None:
    """Typing goes to its field, or else near the last click. What changes much is shown whole."""
    overlay, hit = timed.overlay, timed.step.hit
    if overlay.text and hit and "field" in hit.kind:
        return hit.box
    if not (overlay.is_local or overlay.text) or (timed.step.changed > _MUCH and not overlay.text):
        return None
    xs, ys = zip(overlay.trail[1], *overlay.arrow, strict=True)
    # Text that tabs on goes to the right, to where no one has said.
    return min(xs), min(ys), max(xs) + 500 * ("⇥" in overlay.text), max(ys)
