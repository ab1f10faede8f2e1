"""Playing a project: with trims, envelopes, volume, pan, mute and solo."""

from collections.abc import Iterator, Mapping

import numpy as np

from wgym_desktop.checkers.audio.mix import MAX_SECONDS, RATE, Mix, Samples, resampled
from wgym_desktop.checkers.aup3.document import INT16, Element

Blocks = Mapping[int, tuple[int, bytes]]
"""The format and the bytes of each block of samples, by its id."""

_SAMPLES = {INT16: ("<i2", 2**15), 0x40001: ("<i4", 2**23), 0x4000F: ("<f4", 1)}
"""The type and the full scale of each format."""
_HIGHEST_RATE = 384_000


def mixed(project: Element, blocks: Blocks) -> Mix:
    speakers = np.zeros((2, 0), np.float32)
    for track, volumes in audible(project):
        for clip in track.all("waveclip"):
            stretch = clip.values.get("clipStretchRatio", 1)
            if tempo := clip.values.get("rawAudioTempo"):
                stretch *= tempo / project.values["time_signature_tempo"]
            first, samples = _played(clip, track.values["rate"] / stretch, blocks)
            speakers = np.pad(speakers, [(0, 0), (0, max(0, first + len(samples) - speakers.shape[1]))])
            speakers[:, first : first + len(samples)] += np.outer(volumes, samples)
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


def stored(clip: Element, blocks: Blocks) -> Samples:
    """All of its samples, with those that are trimmed off."""
    [sequence] = clip.all("sequence")
    if (count := sequence.values["numsamples"]) > MAX_SECONDS * _HIGHEST_RATE:
        raise ValueError(f"one of more than {MAX_SECONDS} seconds")
    samples = np.zeros(count, np.float32)
    for block in sequence.all("waveblock"):
        if (key := block.values["blockid"]) > 0:  # The others are silence.
            form, data = blocks[key]
            part = np.frombuffer(data, _SAMPLES[form][0]) / _SAMPLES[form][1]
            samples[block.values["start"] :][: len(part)] = part
    return samples


def _played(clip: Element, rate: float, blocks: Blocks) -> tuple[int, Samples]:
    """Where in the mix the clip starts, and its samples. A stretched one changes pitch here."""
    samples, offset = stored(clip, blocks), clip.values["offset"]
    if max(0, offset) + len(samples) / rate > MAX_SECONDS:
        raise ValueError(f"one of more than {MAX_SECONDS} seconds")
    if len(samples):
        [samples] = resampled(samples[None], round(rate))
    if points := [point.values for point in clip.all("envelope", "controlpoint")]:
        times, gains = [point["t"] for point in points], np.log([point["val"] for point in points])
        samples = samples * np.exp(np.interp(np.arange(len(samples)) / RATE, times, gains))
    head = round(max(clip.values.get("trimLeft", 0), -offset) * RATE)
    tail = round(clip.values.get("trimRight", 0) * RATE)
    return max(0, round(offset * RATE) + head), samples[head : len(samples) - tail]
