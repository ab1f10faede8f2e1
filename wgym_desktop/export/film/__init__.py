"""A run, or two, as an MP4 or a GIF. It needs neither Qt nor a display."""

import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from PIL import Image

from wgym_desktop.export.film import encoding
from wgym_desktop.export.film.renderer import ESSENTIAL_COLOURS, Renderer
from wgym_desktop.export.storyboard.playback import Playback, Shot
from wgym_desktop.model.colours import DARK
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Progress
from wgym_desktop.model.marks import Area
from wgym_desktop.runs.run import Run

_RATES = {"mp4": 30, "gif": 25}
_WIDTHS = {"mp4": 1920, "gif": 960}
_PALETTE_SAMPLES = 32
_GAP = 4

_Moment = list[tuple[Renderer, Shot, Area]]
"""What each run on the screen shows."""


def write_film(
    run: Run,
    path: Path,
    kind: Literal["mp4", "gif"],
    *,
    other: Run | None = None,
    speed: float = 1,
    width: int | None = None,
    title: str | None = None,
    steps: tuple[int, int] | None = None,
    report: Callable[[Progress], None],
) -> None:
    """`other` follows the run if it is a fork of it, and otherwise plays beside it."""
    if not 0.1 <= speed <= 100:
        raise InputError(f"the speed must be from 0.1 to 100, not {speed:g}")
    if width is not None and not 320 <= width <= 3840:
        raise InputError(f"the width must be from 320 to 3840 pixels, not {width}")
    width, rate = width or _WIDTHS[kind], _RATES[kind]
    size = width // 2 * 2, round(width * 9 / 32) * 2  # H.264 keeps colour at half size, so each side is even.
    # A GIF would store every frame of a glide whole.
    acts = [
        [
            Renderer(each, (size[0] // len(act) - _GAP * (len(act) - 1), size[1]), glides=kind == "mp4")
            for each in act
        ]
        for act in _acts(run, other, speed, title, steps)
    ]
    lengths = [math.ceil(max(each.playback.seconds for each in act) * rate) for act in acts]

    def moment(act: list[Renderer], seconds: float) -> _Moment:
        return [(each, *each.moment(seconds)) for each in act]

    def frames() -> Iterator[tuple[Image.Image, int]]:
        done = 0
        moments = (
            moment(act, tick / rate)
            for act, ticks in zip(acts, lengths, strict=True)
            for tick in range(ticks)
        )
        for shown, same in itertools.groupby(moments):
            ticks = sum(1 for _ in same)
            yield _rendered(shown, size), ticks
            if (done + ticks) // rate != done // rate:
                report(Progress("Rendering the film", (done + ticks) / sum(lengths)))
            done += ticks

    if kind == "mp4":
        encoding.write_mp4(path, frames(), size, rate)
    else:
        # Just after a stop, the step's result is on screen.
        stops = [(act, stop + 0.05 / speed) for act in acts for each in act for stop in each.playback.stops]
        sampled = (*stops[:: 1 + len(stops) // _PALETTE_SAMPLES], stops[-1])
        palette = encoding.palette_for(
            (_rendered(moment(*each), size) for each in sampled), ESSENTIAL_COLOURS
        )
        encoding.write_gif(path, frames(), size, rate, palette)


def write_slideshow(run: Run, path: Path) -> None:
    """An MP4 of each step's screen for a second, with nothing drawn on it."""
    width, height = (side // 2 * 2 for side in run.header.screen)
    frames = ((run.frame(step).crop((0, 0, width, height)), 1) for step in run.steps)
    encoding.write_mp4(path, frames, (width, height), 1)


def _acts(
    run: Run, other: Run | None, speed: float, title: str | None, steps: tuple[int, int] | None
) -> list[list[Playback]]:
    """They follow one another, and those of one act play side by side."""
    if other is None:
        return [[Playback(run, speed, title=title, steps=steps)]]
    if run.header.origin and run.header.origin.id == other.header.id:
        run, other = other, run
    origin = other.header.origin
    if origin is None or origin.id != run.header.id:
        return [[Playback(each, speed, title=title, steps=steps, is_named=True) for each in (run, other)]]
    rest = min(origin.step + 1, len(other.steps) - 1), len(other.steps) - 1
    return [
        [Playback(run, speed, title=title, steps=steps)],
        [Playback(other, speed, title=f"Again, from step {origin.step}", steps=rest)],
    ]


def _rendered(moment: _Moment, size: tuple[int, int]) -> Image.Image:
    first, *beside = (renderer.render(shot, picture) for renderer, shot, picture in moment)
    if not beside:
        return first
    image = Image.new("RGB", size, DARK.line)
    image.paste(first)
    image.paste(beside[0], (size[0] - beside[0].width, 0))
    return image
