"""A sound file as facts: its format, its tags and its sound."""

import functools
from io import BytesIO

import av
import numpy as np

from wgym_desktop.checkers.audio.mix import MAX_SECONDS, RATE, Mix, heard_whole
from wgym_desktop.checkers.reading import digest, parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "the encoder's name and level of compression": "They are how the same sound is stored.",
    "sound above 8 kHz": "It is not read.",
    "the peak and balance of a sound of over ten minutes": "Its digest stands for them.",
}

_ENCODINGS = {
    ("wav", "pcm_s16le", "s16"): "16-bit WAV",
    ("wav", "pcm_s24le", "s32"): "24-bit WAV",
    ("flac", "flac", "s16"): "16-bit FLAC",
    ("flac", "flac", "s32"): "24-bit FLAC",
}
_CONTAINERS = "wav,flac,mp3,ogg,aiff"
"""Some others, such as playlists, name further files to open."""


def read(snapshot: Snapshot, file: str) -> Facts:
    return _read(snapshot, file)[0]


def read_mix(snapshot: Snapshot, file: str) -> Mix:
    return heard_whole(_read(snapshot, file)[1], file)


def _read(snapshot: Snapshot, file: str) -> tuple[Facts, Mix | None]:
    with parsing(file, "audio"):
        try:
            return _decoded(read_bytes(snapshot, file))
        except av.FFmpegError as error:  # Some have an errno, and would pass for the machine's trouble.
            raise ValueError(error.strerror) from None


@functools.lru_cache(4)
def _decoded(data: bytes) -> tuple[Facts, Mix | None]:
    with av.open(BytesIO(data), "r", container_options={"format_whitelist": _CONTAINERS}) as container:
        stream, kind = container.streams.audio[0], container.format.name
        encoding = _ENCODINGS.get((kind, str(stream.name), stream.format.name), f"{stream.name} in {kind}")
        tags = {tag.lower(): text.strip() for tag, text in (container.metadata | stream.metadata).items()}
        facts = {
            "encoding": _mp3_encoding(data) if kind == "mp3" else encoding,
            "rate": stream.rate,
            "channels": stream.channels,
            "Tags": tags | {"encoder": None},
        }
        resampler, parts = av.AudioResampler("fltp", rate=RATE, frame_size=RATE), []
        for frame in container.decode(stream):
            parts += resampler.resample(frame)
            if len(parts) > MAX_SECONDS:
                seconds = (container.duration or 0) / av.time_base
                return facts | {"Sound": {"seconds": round(seconds, 3), "digest": digest(data)}}, None
        mix = Mix(np.hstack([part.to_ndarray() for part in parts + resampler.resample(None)]))
    return facts | mix.facts(), mix


def _mp3_encoding(data: bytes) -> str:
    """At a constant rate, frames differ only by a byte of padding. The last may be cut short."""
    with av.open(BytesIO(data), "r", format="mp3") as container:
        stream = container.streams.audio[0]
        sizes = [packet.size for packet in container.demux(stream) if packet.size][:-1]
        rate = (stream.bit_rate or 0) / 1000
    if sizes and max(sizes) - min(sizes) > 1:
        return f"MP3 at a varying rate, {rate:.0f} kbps on average"
    return f"{rate:g} kbps MP3"
