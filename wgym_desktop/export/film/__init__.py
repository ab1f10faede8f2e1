"""A run as an MP4 or a GIF. It needs neither Qt nor a display."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from PIL import Image

from wgym_desktop.export.film import encoding
from wgym_desktop.export.film.scenes import ESSENTIAL_COLOURS, Studio
from wgym_desktop.export.film.shots import Reel
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Progress
from wgym_desktop.runs.run import Run

_RATES = {"mp4": 30, "gif": 25}
_WIDEST_BY_DEFAULT = {"mp4": 1920, "gif": 960}
_PALETTE_SAMPLES = 12


def write_film(
    run: Run,
    path: Path,
    kind: Literal["mp4", "gif"],
    *,
    speed: float = 1,
    width: int | None = None,
    report: Callable[[Progress], None],
) -> None:
    """`speed` is that of the steps. The title, a mistake and the verdict stay long enough to read."""
    if not 0.1 <= speed <= 100:
        raise InputError(f"the speed must be from 0.1 to 100, not {speed:g}")
    if width is not None and not 320 <= width <= 3840:
        raise InputError(f"the width must be from 320 to 3840 pixels, not {width}")
    studio = Studio(run, width or max(640, min(run.header.screen.width, _WIDEST_BY_DEFAULT[kind])))
    rate = _RATES[kind]
    reel = Reel(run, studio.picture, speed, rate)

    def frames() -> Iterator[tuple[Image.Image, int]]:
        done = 0
        for shot, same in itertools.groupby(map(reel.shot, range(reel.ticks))):
            ticks = sum(1 for _ in same)
            yield studio.render(shot), ticks
            if (done + ticks) // rate != done // rate:
                report(Progress("Rendering the film", (done + ticks) / reel.ticks))
            done += ticks

    if kind == "mp4":
        encoding.write_mp4(path, frames(), studio.size, rate)
    else:
        spread = (number * (reel.ticks - 1) // _PALETTE_SAMPLES for number in range(_PALETTE_SAMPLES + 1))
        palette = encoding.palette_for((studio.render(reel.shot(tick)) for tick in spread), ESSENTIAL_COLOURS)
        encoding.write_gif(path, frames(), studio.size, rate, palette)
