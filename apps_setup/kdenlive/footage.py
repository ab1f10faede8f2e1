"""Small clips of picture and of sound. The same clip gives the same bytes."""

import math
import struct
import wave
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageDraw

RATE = 25
SIZE = (320, 180)
_SAMPLES_A_FRAME = 320
_WHITE = 235


def timecode(frames: int) -> str:
    seconds, frame = divmod(frames, RATE)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frame:02}"


@dataclass(frozen=True)
class Clip:
    """The head of a file, on the timeline. Its end is the first frame left out."""

    source: str
    start: int
    length: int

    @property
    def end(self) -> int:
        return self.start + self.length


@dataclass(frozen=True)
class Shot:
    """Its caption over a plain colour, with a bar that shows how far it has run."""

    file: str
    length: int
    caption: str
    colour: str
    blemish: range = range(0)
    """The frames in which a white patch covers the top left corner."""

    def clip(self, start: int) -> Clip:
        return Clip(self.file, start, self.length)

    def pictures(self) -> Iterator[Any]:
        """Each frame, as the planes of YUV 4:2:0."""
        width, height = SIZE
        clean, blemished = (
            av.VideoFrame.from_ndarray(np.array(self._card(patch))).reformat(format="yuv420p").to_ndarray()
            for patch in (False, True)
        )
        for number in range(self.length):
            planes = (blemished if number in self.blemish else clean).copy()
            planes[height - 8 : height, : width * number // self.length] = _WHITE
            yield planes

    def write(self, folder: Path) -> None:
        with av.open(folder / self.file, "w", options={"fflags": "+bitexact"}) as container:
            stream = container.add_stream("mpeg4", RATE, {"flags": "+bitexact", "threads": "1", "qmax": "6"})
            stream.width, stream.height = SIZE
            for planes in self.pictures():
                container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
            container.mux(stream.encode())

    def _card(self, patch: bool) -> Image.Image:
        card = Image.new("RGB", SIZE, self.colour)
        middle = (SIZE[0] / 2, SIZE[1] / 2)
        pen = ImageDraw.Draw(card)
        pen.text(middle, self.caption, "white", anchor="mm", align="center", font_size=40)
        if patch:
            pen.rectangle((0, 0, 130, 44), "white")
            pen.text((76, 22), "BRAND", "black", anchor="mm", font_size=26)
        return card


@dataclass(frozen=True)
class Tune:
    file: str
    length: int
    pitches: Sequence[int]
    """In hertz. They take turns, a second each."""

    def write(self, folder: Path) -> None:
        rate = RATE * _SAMPLES_A_FRAME
        bar = b"".join(
            struct.pack("<h", round(12 * (rate - at) / 8 * math.sin(math.tau * pitch * at / rate)))
            for pitch in self.pitches
            for at in range(rate)
        )
        size = 2 * self.length * _SAMPLES_A_FRAME
        with wave.open(str(folder / self.file), "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            sound.writeframes((bar * math.ceil(size / len(bar)))[:size])


Media = Shot | Tune
