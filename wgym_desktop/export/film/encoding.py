"""Frames to a file, one at a time. Each comes with the number of ticks for which it stays."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageColor

Frames = Iterable[tuple[Image.Image, int]]

_BT709 = 1
_FLAT_COLOURS = 96
_COLOURS = 255
"""The encoder takes the last for pixels that have not changed."""


def write_mp4(path: Path, frames: Frames, size: tuple[int, int], rate: int) -> None:
    """H.264 in 4:2:0 with its index first, which is what every player takes."""
    reformatter = VideoReformatter()
    with av.open(f"file:{path}", "w", "mp4", {"movflags": "+faststart"}) as container:
        # Reordered frames would upset the length of a film whose frames are unevenly spaced.
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "crf": "22", "bf": "0"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        converted = (
            (reformatter.reformat(_frame(image), format="yuv420p", dst_colorspace=_BT709), ticks)
            for image, ticks in frames
        )
        for frame in _timed(converted, rate):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def write_gif(path: Path, frames: Frames, size: tuple[int, int], rate: int, palette: Image.Image) -> None:
    """The encoder stores only what differs from the frame before."""
    colours = np.zeros((256, 4), np.uint8)
    listed = np.array(palette.getpalette(), np.uint8).reshape(-1, 3)
    colours[: len(listed), 0], colours[: len(listed), 1:] = 255, listed

    def indexed(image: Image.Image) -> av.VideoFrame:
        indices = np.asarray(image.quantize(palette=palette, dither=Image.Dither.NONE))
        return av.VideoFrame.from_ndarray((indices, colours), format="pal8")  # type: ignore[arg-type]

    with av.open(f"file:{path}", "w", "gif") as container:
        stream = container.add_stream("gif", rate)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = *size, "pal8"
        for frame in _timed(((indexed(image), ticks) for image, ticks in frames), rate):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def palette_for(samples: Iterable[Image.Image], essential: Sequence[str]) -> Image.Image:
    """One for the whole film, so that what stays the same on screen stays the same in the file."""
    sheet = Image.fromarray(np.concatenate([np.asarray(sample)[::3, ::3] for sample in samples]))
    # Flat areas are kept exactly, and the other places are spread over all else that is seen.
    counted = sorted(sheet.getcolors(sheet.width * sheet.height) or [], reverse=True)
    exact = [ImageColor.getrgb(colour)[:3] for colour in essential] + [
        rgb for _, rgb in counted[:_FLAT_COLOURS]
    ]
    spread = sheet.quantize(_COLOURS - len(exact), Image.Quantize.MAXCOVERAGE)
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.array(exact).ravel().tolist() + (spread.getpalette() or []))
    return palette


def _frame(image: Image.Image) -> av.VideoFrame:
    return av.VideoFrame.from_ndarray(np.asarray(image), format="rgb24")


def _timed(frames: Iterable[tuple[av.VideoFrame, int]], rate: int) -> Iterator[av.VideoFrame]:
    """A long one is repeated now and then, for players to seek to, and at its end, to give it its length."""
    start = 0
    for frame, ticks in frames:
        for tick in (*range(0, ticks - 1, rate // 2), ticks - 1) if ticks > rate else (0,):
            frame.pts, frame.time_base = start + tick, Fraction(1, rate)
            yield frame
        start += ticks
