"""What a listener would hear: how loud a mix is at each time and pitch, and where a known sound is in it."""

import functools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import av
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wgym_desktop.checkers.reading import digest
from wgym_desktop.sdk import Conclusive, Facts, wrong

Samples = NDArray[np.floating[Any]]
Band = tuple[int, int]
"""In hertz."""
Span = tuple[float, float]
"""In seconds."""

RATE = 16_000
"""Everything is brought to this rate before it is judged."""
MAX_SECONDS = 600
"""Of a mix. A longer sound has facts all the same."""
EVERY_PITCH = (0, RATE)

_FLOOR = 1e-6
"""Of amplitude: 120 dB below full scale."""
_HOP = 512
"""Samples from one frame to the next. A frame is twice as long, so a sudden change shows in two."""
_NARROW_RATE = 2000
_CHANCE = 0.45
"""No stranger is this like a sound of one second. The figure falls with the root of the length."""


class Heard(NamedTuple):
    """A known sound in a mix, frame by frame."""

    span: Span
    times: Samples
    gains: Samples
    """In decibels over the original, at those times. Where the original is all but silent has none."""
    frames: NDArray[np.intp]
    spectra: Samples
    """What it adds to those frames of the mix."""

    @property
    def gain(self) -> float:
        return float(np.median(self.gains))


class Mix:
    def __init__(self, speakers: Samples) -> None:
        """It takes a row of samples for each speaker."""
        self._speakers = np.nan_to_num(speakers, posinf=1, neginf=-1)
        self.samples: Samples = self._speakers.mean(axis=0)
        self._narrowed = functools.cache(functools.partial(_narrowed, self.samples))
        self.seconds = len(self.samples) / RATE
        self.peak = float(decibels(np.abs(self.samples).max(initial=0)))

    def facts(self) -> Facts:
        heard = digest(self._speakers.tobytes())
        apart, level = np.linalg.norm(self._speakers - self.samples), np.linalg.norm(self._speakers)
        return {
            "Sound": {"seconds": round(self.seconds, 3), "peak": round(self.peak, 1), "digest": heard},
            "off centre": bool(apart > level / 200) or None,
        }

    @functools.cached_property
    def _spectra(self) -> Samples:
        return _spectra(self.samples)

    def levels(self, during: Span, band: Band = EVERY_PITCH) -> Samples:
        """The RMS level of each frame, in dBFS."""
        times = _times(np.arange(len(self._spectra)))
        return decibels(_rms(self._spectra[(during[0] <= times) & (times <= during[1])], band))

    def find(self, original: Samples, band: Band) -> Heard | None:
        """Whatever has been done to its level or phase, and even if part of it is gone."""
        if (start := _search(self._narrowed(band), _narrowed(original, band))) is None:
            return None
        first, rest = divmod(start, _HOP)
        spectra = _spectra(np.pad(original, (rest, 0)))
        frames = first + np.arange(len(spectra))
        levels = _rms(spectra, band)
        gains = _rms(self._spectra.take(frames, axis=0, mode="clip"), band) / (levels + _FLOOR)
        sounding = levels > levels.mean() / 8
        span = start / RATE, (start + len(original)) / RATE
        return Heard(
            span, _times(frames)[sounding], decibels(gains)[sounding], frames, spectra * gains[:, None]
        )

    def stray(self, known: Iterable[Heard], band: Band, louder_than: float) -> float | None:
        """The first time at which the known sounds do not account for what is heard."""
        explained = np.zeros_like(self._spectra)
        for heard in known:
            np.add.at(explained, heard.frames.clip(0, len(explained) - 1), heard.spectra)
        rest = _rms(self._spectra - explained, band) - 0.15 * _rms(self._spectra, band)
        loud = decibels(rest) > louder_than
        return _first(loud[:-2] & loud[1:-1] & loud[2:])  # More than the click of an edit.

    def excerpt(self, part: "Mix") -> tuple[Span, float | None]:
        """Where the part best fits in this mix, and the first time in it at which the two differ."""
        length = len(part.samples)
        padded = np.pad(self.samples, (length + 1, length))
        start = int(_overlaps(padded, part.samples).real[: len(padded) - length].argmax())
        spectra = _spectra(padded[start : start + length])
        # Resampling, dither and MP3 change less than half a decibel, or than 60 dB below full scale.
        allowed = 0.06 * _rms(spectra, EVERY_PITCH) + amplitude(-60)
        begins = (start - length - 1) / RATE
        return (begins, begins + part.seconds), _first(_rms(part._spectra - spectra, EVERY_PITCH) > allowed)


def heard_whole(mix: Mix | None, file: str) -> Mix:
    """For a check that listens. A reader gives no mix for a sound that is too long."""
    if mix is None:
        raise Conclusive(wrong(file, expected="a shorter sound", found=f"more than {MAX_SECONDS} seconds"))
    return mix


def decibels(level: Any) -> Samples:
    return np.asarray(20 * np.log10(np.maximum(level, _FLOOR)))


def amplitude(level: float) -> float:
    return 10 ** (level / 20)


def resampled(speakers: Samples, rate: int) -> Samples:
    layout = ("mono", "stereo")[len(speakers) - 1]
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(speakers, np.float32), "fltp", layout)
    frame.rate = rate
    resampler = av.AudioResampler(rate=RATE)
    return np.hstack([part.to_ndarray() for each in (frame, None) for part in resampler.resample(each)])


def _spectra(samples: Samples) -> Samples:
    """How much of each pitch is in each frame. The first frame and the last are empty."""
    window = np.hanning(2 * _HOP + 1)[:-1]
    frames = sliding_window_view(np.pad(samples, (2 * _HOP, 3 * _HOP)), 2 * _HOP)[::_HOP]
    return np.abs(np.fft.rfft(frames * window)) / math.sqrt(_HOP * (window**2).sum())


def _rms(spectra: Samples, band: Band) -> Samples:
    low, high = (round(hertz * 2 * _HOP / RATE) for hertz in band)
    return np.asarray(np.linalg.norm(spectra[:, low:high], axis=1))


def _times(frames: NDArray[np.intp]) -> Samples:
    return (frames - 1) * _HOP / RATE


def _first(frames: NDArray[np.bool]) -> float | None:
    return max(0, _times(np.flatnonzero(frames))[0]) if frames.any() else None


def _narrowed(samples: Samples, band: Band) -> NDArray[Any]:
    """One band, moved down to 0 Hz. It takes fewer samples, and a match no longer hangs on phase."""
    seconds = 1 << math.ceil(len(samples) / RATE).bit_length()
    bins = np.fft.rfft(samples, seconds * RATE)[band[0] * seconds : band[1] * seconds]
    return np.fft.ifft(bins, seconds * _NARROW_RATE)[: len(samples) * _NARROW_RATE // RATE]


def _overlaps(whole: NDArray[Any], part: NDArray[Any]) -> NDArray[Any]:
    """For each place at which the part could start."""
    size = 1 << len(whole).bit_length()
    return np.fft.ifft(np.fft.fft(whole, size) * np.fft.fft(part, size).conj())


def _search(mixed: NDArray[Any], original: NDArray[Any]) -> int | None:
    """The sample at which it starts, if it is there."""
    length = len(original)
    mixed = np.pad(mixed, length)
    so_far = np.cumsum(np.abs(mixed) ** 2, dtype=float)
    energy = so_far[length:] - so_far[:-length] + length * (_FLOOR * RATE / _NARROW_RATE) ** 2
    likeness = np.abs(_overlaps(mixed, original)[: len(energy)]) / np.sqrt(energy) / np.linalg.norm(original)
    if likeness.max() < _CHANCE / math.sqrt(length / _NARROW_RATE):
        return None
    return (int(likeness.argmax()) - length) * RATE // _NARROW_RATE
