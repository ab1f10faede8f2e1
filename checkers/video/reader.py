"""A film as facts: its format, a digest of its pictures, and how loud it is."""

import hashlib
import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "tags, chapters and further streams of picture": "A player shows the same film without them.",
    "a silent sound track": "It is not heard.",
    "all of the sound but its peak": "It is not read.",
}


def read(snapshot: Snapshot, file: str) -> Facts:
    with _opened(snapshot, file) as film:
        picture, digest, frames, peak = film.streams.video[0], hashlib.sha256(), 0, 0.0
        to_floats = av.AudioResampler("fltp")
        for packet in film.demux(picture, *film.streams.audio[:1]):
            if isinstance(sound := packet.stream, av.AudioStream):
                parts = (part for frame in sound.decode(packet) for part in to_floats.resample(frame))
                peak = max([peak, *(np.abs(part.to_ndarray()).max() for part in parts)])
            elif packet.size:
                digest.update(packet)
                frames += 1
        return {
            "codec": picture.codec.name,
            "size": [picture.width, picture.height],
            "rate": float(picture.guessed_rate or 0),
            "frames": frames,
            "pictures": digest.hexdigest()[:16],
            "peak of its sound": round(20 * math.log10(peak)) if peak > 0.001 else None,
        }


def read_pictures(snapshot: Snapshot, file: str, size: tuple[int, int], most: int) -> list[Any]:
    """The first frames at that size, each as the planes of YUV 4:2:0 by BT.601."""
    with _opened(snapshot, file) as film:
        frames = itertools.islice(film.decode(video=0), most)
        return [frame.reformat(*size, "yuv420p", dst_colorspace="itu601").to_ndarray() for frame in frames]


@contextmanager
def _opened(snapshot: Snapshot, file: str) -> Iterator[InputContainer]:
    with parsing(file, "a film in an MP4 file"):
        try:
            with av.open(BytesIO(read_bytes(snapshot, file)), "r", format="mp4") as film:
                if not film.streams.video:
                    raise ValueError("no picture")
                yield film
        except av.FFmpegError as error:  # Some have an errno, and would pass for the machine's trouble.
            raise ValueError(error.strerror) from None
