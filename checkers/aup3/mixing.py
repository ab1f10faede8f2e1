"""Playing a project: with trims, envelopes, volume, pan, mute and solo."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wgym_desktop.checkers.audio.mix import MAX_SECONDS, RATE, Mix, Samples, resampled
from wgym_desktop.checkers.aup3.document import INT16, Element

Blocks = Mapping[int, tuple[int, bytes]]
"""The format and the bytes of each block of samples, by its id."""

_SAMPLES = {INT16: ("<i2", 2**15), 0x40001: ("<i4", 2**23), 0x4000F: ("<f4", 1)}
"""The type and the full scale of each format."""
_HIGHEST_RATE = 384_000


class Playing(NamedTuple):
    """A clip that is heard."""

    clip: Element
    rate: float
    volumes: Samples

    @property
    def length(self) -> int:
        """Of its samples, with those that are trimmed off."""
        return int(self.clip.all("sequence")[0].values["numsamples"])

    @property
    def end(self) -> float:
        values = self.clip.values
        return float(values["offset"] + self.length / self.rate - values.get("trimRight", 0))

    @property
    def is_short(self) -> bool:
        seconds = max(0, self.clip.values["offset"]) + self.length / min(self.rate, _HIGHEST_RATE)
        return bool(seconds <= MAX_SECONDS)


def playing(project: Element) -> Iterator[Playing]:
    for track, volumes in audible(project):
        for clip in track.all("waveclip"):
            stretch = clip.values.get("clipStretchRatio", 1)
            if tempo := clip.values.get("rawAudioTempo"):
                stretch *= tempo / project.values["time_signature_tempo"]
            yield Playing(clip, track.values["rate"] / stretch, volumes)


def mixed(clips: Iterable[Playing], blocks: Blocks) -> Mix:
    speakers = np.zeros((2, 0), np.float32)
    for each in clips:
        first, samples = _played(each, blocks)
        speakers = np.pad(speakers, [(0, 0), (0, max(0, first + len(samples) - speakers.shape[1]))])
        speakers[:, first : first + len(samples)] += np.outer(each.volumes, samples)
    return Mix(speakers)


def audible(project: Element) -> Iterator[tuple[Element, Samples]]:
    """Each track with its volume in each speaker. A stereo track is stored as two, the first linked."""
    tracks = project.all("wavetrack")
    soloing, is_right = any(track.values.get("solo") for track in tracks), False
    for track in tracks:
        values = track.values
        is_left, pan = bool(values.get("linked")) and not is_right, values.get("pan", 0)
        left, right = min(1, 1 - pan) * (not is_right), min(1, 1 + pan) * (not is_left)
        if track.all("waveclip") and (values.get("solo") if soloing else not values.get("mute")):
            yield track, np.array([left, right]) * values.get("gain", 1)
        is_right = is_left


def stored(clip: Element, blocks: Blocks) -> Iterator[tuple[int, Samples]]:
    """Its samples, a block at a time, and where each block starts."""
    for block in clip.all("sequence", "waveblock"):
        if (key := block.values["blockid"]) > 0:  # The others are silence.
            form, data = blocks[key]
            kind, scale = _SAMPLES[form]
            yield block.values["start"], np.frombuffer(data, kind).astype(np.float32) / scale


def _played(heard: Playing, blocks: Blocks) -> tuple[int, Samples]:
    """Where in the mix the clip starts, and its samples. A stretched one changes pitch here."""
    clip, offset = heard.clip, heard.clip.values["offset"]
    samples: Samples = np.zeros(heard.length, np.float32)
    for start, part in stored(clip, blocks):
        samples[start:][: len(part)] = part
    if len(samples):
        [samples] = resampled(samples[None], round(heard.rate))
    if points := [point.values for point in clip.all("envelope", "controlpoint")]:
        times, gains = [point["t"] for point in points], np.log([point["val"] for point in points])
        samples = samples * np.exp(np.interp(np.arange(len(samples)) / RATE, times, gains))
    head = round(max(clip.values.get("trimLeft", 0), -offset) * RATE)
    tail = round(clip.values.get("trimRight", 0) * RATE)
    return max(0, round(offset * RATE) + head), samples[head : len(samples) - tail]
