"""Stand-ins for speech, effects and music: shaped noise, which looks the part and is never twice alike."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wgym_desktop.checkers.audio.mix import RATE, Band, Samples, amplitude

SPEECH, EFFECTS, MUSIC = (250, 950), (1000, 1900), (2000, 2900)
"""Sounds that may be heard together lie in different bands, by which a check tells them apart."""
_ROOM_TONE_DBFS = -72
_BEATS = {SPEECH: (0.09, 0.1), EFFECTS: (0.2, 0.25), MUSIC: (0.7, 0.6)}
"""How many seconds lie between changes of loudness, and how far it may sink."""


class Delivery(NamedTuple):
    encoding: str
    """Such as `24-bit WAV` or `192 kbps MP3`."""
    rate: int
    channels: int
    title: str = ""


@dataclass(frozen=True)
class Sound:
    name: str
    seconds: float
    band: Band
    peak: float
    """In dBFS."""
    seed: int

    def samples(self) -> Samples:
        chance, count = random.Random(f"{self.name} {self.seed}"), round(self.seconds * RATE)
        spectrum = np.fft.rfft(_noise(chance.getrandbits(32), count))
        hertz = np.fft.rfftfreq(count, 1 / RATE)
        spectrum[(hertz < self.band[0] + 30) | (hertz > self.band[1] - 30)] = 0
        beat, lowest = _BEATS[self.band]
        times = np.arange(count) / RATE
        loudness = [chance.uniform(lowest, 1) for _ in range(round(self.seconds / beat))]
        envelope = np.interp(times, np.linspace(0, self.seconds, len(loudness)), loudness)
        envelope *= np.minimum(1, np.minimum(times, self.seconds - times) / 0.02)
        samples: Samples = np.fft.irfft(spectrum, count) * envelope
        return samples * (amplitude(self.peak) / float(np.abs(samples).max()))


def recording(starts: Mapping[Sound, float], seconds: float) -> Samples:
    """The sounds, over the tone of a quiet room."""
    samples = _noise(0, round(seconds * RATE)) * amplitude(_ROOM_TONE_DBFS)
    for sound, start in starts.items():
        part = sound.samples()
        samples[round(start * RATE) :][: len(part)] += part
    return samples


def pcm(samples: Samples) -> bytes:
    return (samples * 2**15).round().astype("<i2").tobytes()


def _noise(seed: int, count: int) -> Samples:
    return np.random.RandomState(seed).standard_normal(count)  # NumPy keeps this stream as it is for ever.
