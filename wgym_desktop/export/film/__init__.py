"""A run as an MP4 or a GIF. It needs neither Qt nor a display."""

import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from PIL import Image

from wgym_desktop.export.film import encoding
from wgym_desktop.export.film.renderer import ESSENTIAL_COLOURS, Renderer
from wgym_desktop.export.storyboard.playback import Playback
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Progress
from wgym_desktop.runs.run import Run

_RATES = {"mp4": 30, "gif": 25}
_WIDEST_BY_DEFAULT = {"mp4": 1920, "gif": 960}
_PALETTE_SAMPLES = 32


def write_film(
    run: Run,
    path: Path,
    kind: Literal["mp4", "gif"],
    *,
    speed: float = 1,
    width: int | None = None,
    report: Callable[[Progress], None],
) -> None:
    if not 0.1 <= speed <= 100:
        raise InputError(f"the speed must be from 0.1 to 100, not {speed:g}")
    if width is not None and not 320 <= width <= 3840:
        raise InputError(f"the width must be from 320 to 3840 pixels, not {width}")
    playback, rate = Playback(run, speed), _RATES[kind]
    renderer = Renderer(run, width or max(640, min(run.header.screen.width, _WIDEST_BY_DEFAULT[kind])))
    length = math.ceil(playback.seconds * rate)

    def frames() -> Iterator[tuple[Image.Image, int]]:
        done = 0
        shots = (playback.shot(tick / rate, renderer.picture) for tick in range(length))
        for shot, same in itertools.groupby(shots):
            ticks = sum(1 for _ in same)
            yield renderer.render(shot), ticks
            if (done + ticks) // rate != done // rate:
                report(Progress("Rendering the film", (done + ticks) / length))
            done += ticks

    if kind == "mp4":
        encoding.write_mp4(path, frames(), renderer.size, rate)
    else:
        # Just after a stop, both the step's result and its overlay are on screen.
        sampled = (*playback.stops[:: 1 + len(playback.stops) // _PALETTE_SAMPLES], playback.closes_at)
        samples = (renderer.render(playback.shot(stop + 0.05 / speed, renderer.picture)) for stop in sampled)
        palette = encoding.palette_for(samples, ESSENTIAL_COLOURS)
        encoding.write_gif(path, frames(), renderer.size, rate, palette)
