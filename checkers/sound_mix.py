"""What a listener would hear: where a known piece of audio lies in a mix, and how loud it is there."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgym_desktop.checkers.sound import FLOOR, MAX_SECONDS, RATE, Band, Piece, Samples, decibels

_Narrow = NDArray[np.complexfloating[Any, Any]]

_NARROW_RATE = 2000
_WINDOW_SECONDS = 0.1
_CHANCE = 0.45
"""No stranger is this like a piece of one second. The figure falls with the root of the length."""


@dataclass(frozen=True)
class Heard:
    start: float
    """In seconds."""
    _mixed: _Narrow
    _original: _Narrow

    def gain(self, since: float = 0, until: float = MAX_SECONDS) -> float:
        """In decibels over the original, between two times that count from the piece's start."""
        part = slice(round(since * _NARROW_RATE), round(until * _NARROW_RATE))
        return decibels(_rms(self._mixed[part]) / _rms(self._original[part]))

    def gains(self, since: float = 0, until: float = MAX_SECONDS) -> dict[float, float]:
        """The same for each tenth of a second in which the piece sounds, by its middle."""
        part = slice(round(since * _NARROW_RATE), round(until * _NARROW_RATE))
        windows = enumerate(zip(_levels(self._mixed[part]), _levels(self._original[part]), strict=True))
        audible = _rms(self._original) / 3
        return {
            since + (number + 0.5) * _WINDOW_SECONDS: decibels(mixed / original)
            for number, (mixed, original) in windows
            if original > audible
        }


class Mix:
    def __init__(self, samples: Samples) -> None:
        self.samples = np.nan_to_num(samples, posinf=1, neginf=-1)
        self.seconds = len(samples) / RATE
        self._bands: dict[Band, _Narrow] = {}
        self._found: dict[Piece, Heard | None] = {}

    def find(self, piece: Piece) -> Heard | None:
        """Whatever has been done to its level or phase, and even if part of it is gone."""
        if piece not in self._found:
            self._found[piece] = self._search(piece)
        return self._found[piece]

    def levels(self, band: Band) -> dict[float, float]:
        """The band's RMS level in dBFS for each tenth of a second, by its middle."""
        levels = enumerate(_levels(self._narrowed(band)))
        return {(number + 0.5) * _WINDOW_SECONDS: decibels(level) for number, level in levels}

    def peak(self) -> float:
        return decibels(float(np.abs(self.samples).max(initial=0)))

    def tone(self, hertz: float) -> float:
        """The peak level of a steady tone, in dBFS, where it is strongest."""
        size = RATE // 2
        probe = np.hanning(size) * np.exp(-2j * np.pi * hertz / RATE * np.arange(size))
        return decibels(float(np.abs((self._steady() * probe).sum(axis=1)).max(initial=0)) * 4 / size)

    def offset(self) -> float:
        """How far the waveform lies off zero, where that is farthest."""
        return float(np.abs(self._steady().mean(axis=1)).max(initial=0))

    def _steady(self) -> Samples:
        """Each half second but the first, in which a filter is still taking hold."""
        size = RATE // 2
        return self.samples[size : len(self.samples) // size * size].reshape(-1, size)

    def _narrowed(self, band: Band) -> _Narrow:
        if band not in self._bands:
            self._bands[band] = _narrowed(self.samples, band)
        return self._bands[band]

    def _search(self, piece: Piece) -> Heard | None:
        original = _original(piece)
        length = len(original)
        mixed = np.pad(self._narrowed(piece.band), length)
        size = 1 << len(mixed).bit_length()
        overlap = np.fft.ifft(np.fft.fft(mixed, size) * np.fft.fft(original, size).conj())
        so_far = np.cumsum(np.abs(mixed) ** 2, dtype=float)
        energy = so_far[length:] - so_far[:-length] + length * FLOOR**2
        likeness = np.abs(overlap[: len(energy)]) / np.sqrt(energy * length) / _rms(original)
        at = int(likeness.argmax())
        if likeness[at] < _CHANCE / math.sqrt(piece.seconds):
            return None
        return Heard((at - length) / _NARROW_RATE, mixed[at : at + length], original)


@functools.lru_cache(64)
def _original(piece: Piece) -> _Narrow:
    return _narrowed(piece.samples(), piece.band)


def _narrowed(samples: Samples, band: Band) -> _Narrow:
    """One band, moved down to 0 Hz. It takes fewer samples, and a match no longer hangs on phase."""
    seconds = 1 << math.ceil(len(samples) / RATE).bit_length()
    bins = np.fft.rfft(samples, seconds * RATE)[band[0] * seconds : band[1] * seconds]
    narrow = np.fft.ifft(bins, seconds * _NARROW_RATE) * (math.sqrt(2) * _NARROW_RATE / RATE)
    return narrow[: len(samples) * _NARROW_RATE // RATE]


def _rms(narrow: _Narrow) -> float:
    return math.sqrt(np.mean(np.abs(narrow) ** 2))


def _levels(narrow: _Narrow) -> list[float]:
    size = round(_WINDOW_SECONDS * _NARROW_RATE)
    return list(map(_rms, narrow[: len(narrow) // size * size].reshape(-1, size)))
