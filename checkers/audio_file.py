"""Exported audio, in any format that FFmpeg reads."""

from io import BytesIO

import av
import numpy as np

from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.checkers.sound import MAX_SECONDS, RATE, Delivery
from wgym_desktop.checkers.sound_mix import Mix
from wgym_desktop.model.snapshot import Snapshot

_ENCODINGS = {
    ("wav", "pcm_s16le", "s16"): "16-bit WAV",
    ("wav", "pcm_s24le", "s32"): "24-bit WAV",
    ("flac", "flac", "s16"): "16-bit FLAC",
    ("flac", "flac", "s32"): "24-bit FLAC",
}
_CONTAINERS = "wav,flac,mp3,ogg,aiff"
"""Some others, such as playlists, name further files to open."""


def read_audio(snapshot: Snapshot, file: str) -> tuple[Delivery, Mix]:
    data, options = BytesIO(read_bytes(snapshot, file)), {"format_whitelist": _CONTAINERS}
    with parsing(file, "audio"):
        try:
            with av.open(data, "r", container_options=options) as container:
                stream, kind = container.streams.audio[0], container.format.name
                encoding = _ENCODINGS.get(
                    (kind, str(stream.name), stream.format.name), f"{stream.name} in {kind}"
                )
                delivery = Delivery(
                    f"{(stream.bit_rate or 0) / 1000:g} kbps MP3" if kind == "mp3" else encoding,
                    stream.rate,
                    stream.channels,
                    {tag.lower(): text.strip() for tag, text in container.metadata.items()},
                )
                resampler, parts = av.AudioResampler("fltp", rate=RATE, frame_size=RATE), []
                for frame in container.decode(stream):
                    parts += resampler.resample(frame)
                    if len(parts) > MAX_SECONDS:
                        raise ValueError(f"more than {MAX_SECONDS} seconds")
                parts += resampler.resample(None)
        except av.FFmpegError as error:  # Some have an errno, and would pass for the machine's trouble.
            raise ValueError(error.strerror) from None
        return delivery, Mix(np.concatenate([part.to_ndarray().mean(axis=0) for part in parts]))
