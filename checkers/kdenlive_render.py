"""A rendered film, judged by its format and by the colour of each frame's top left corner."""

import io
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.kdenlive_project import RATE, timecode
from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.model.results import Result, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

_CORNER = 8
_COLOUR_MARGIN = 30
"""In each channel. It allows for compression, and for either of the usual colour matrices."""


@dataclass(frozen=True)
class Scene:
    name: str
    colour: str
    length: int


def rendered(file: str, size: tuple[int, int], scenes: Sequence[Scene]) -> Check:
    """As H.264 in an MP4 file."""
    goal = [scene for scene in scenes for _ in range(scene.length)]

    def format_of(codec: str, width: int, height: int, rate: float) -> str:
        return f"{codec}, {width}x{height}, {rate:g} frames a second"

    def check(now: Snapshot, start: Snapshot) -> Result:
        import av

        data = io.BytesIO(read_bytes(now, file))
        with parsing(file, "a film in an MP4 file"), av.open(data, "r", format="mp4") as film:
            if not film.streams.video:
                raise ValueError("no picture")
            stream = film.streams.video[0]
            expected = format_of("h264", *size, RATE)
            found = format_of(stream.codec.name, stream.width, stream.height, float(stream.guessed_rate or 0))
            if found != expected:
                return wrong(file, expected=expected, found=found)
            corners = [
                bytes(frame.to_ndarray(format="rgb24")[_CORNER, _CORNER])
                for frame in itertools.islice(film.decode(stream), 2 * len(goal))
            ]
        if len(corners) != len(goal):
            more = " or more" * (len(corners) == 2 * len(goal))
            return wrong(f"the frames of {file}", expected=len(goal), found=f"{len(corners)}{more}")
        for number, (corner, scene) in enumerate(zip(corners, goal, strict=True)):
            channels = zip(corner, bytes.fromhex(scene.colour[1:]), strict=True)
            if any(abs(one - other) > _COLOUR_MARGIN for one, other in channels):
                subject = f"the top left corner of {file} at {timecode(number)}"
                return wrong(subject, expected=f"{scene.colour}, of {scene.name}", found=f"#{corner.hex()}")
        return passed()

    return check
