"""Test signals, and what is wrong with a flowgraph's response to them. No measure depends on its delay."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from wgym_desktop.checkers.gnuradio.running import Samples

Tones = Mapping[float, float]
"""Amplitudes by frequency."""

STOPPED = 10 ** (-25 / 20)


def chord(tones: Mapping[float, complex], rate: int, seconds: float = 1) -> Samples:
    """Complex. Its real part is the same tones as cosines."""
    times = np.arange(round(seconds * rate)) / rate
    return np.asarray(sum(size * np.exp(2j * np.pi * hertz * times) for hertz, size in tones.items()))


def settled(samples: Samples, rate: int, second: int = 0) -> Samples:
    """Late in that second, but short of its end: a resampler's output runs ahead of its input."""
    return samples[second * rate + rate // 2 : second * rate + rate * 9 // 10]


def tone_faults(
    samples: Samples, rate: int, kept: Tones, stopped: Tones, within: float, unjudged: Sequence[float] = ()
) -> Iterator[str]:
    """Each tone is looked for where it would alias to, so no two may alias to the same place."""
    pitches, is_real = [*kept, *stopped, *unjudged], np.isrealobj(samples)
    mirrored = [0, *(-each for each in pitches)] if is_real else []
    waves = np.exp(2j * np.pi * np.outer(np.arange(len(samples)) / rate, pitches + mirrored))
    fit = np.linalg.lstsq(waves, samples)[0]
    found = dict(zip(pitches, np.abs(fit) * (1 + is_real), strict=False))
    for hertz, size in kept.items():
        if abs(found[hertz] / size - 1) > within:
            yield f"a tone at {hertz:g} Hz comes out at {found[hertz] / size:.3g} times its right size"
    for hertz, size in stopped.items():
        if found[hertz] > size * STOPPED:
            yield f"a tone at {hertz:g} Hz is only {20 * np.log10(size / found[hertz]):.0f} dB down"
    if np.std(samples - waves @ fit) > STOPPED * max(kept.values()):
        yield "noise or distortion that is not in the test signal"


def value_faults(samples: Samples, right: float, within: float, unit: str) -> Iterator[str]:
    worst = samples[np.argmax(np.abs(samples - right))]
    if abs(worst - right) > within:
        yield f"{worst:.5g} where the test signal gives {right:.5g} {unit}"


def smear_faults(powers: Samples, full: float) -> Iterator[str]:
    """Of ten averages a second, across a step up to `full`. Only one can hold the step."""
    if np.count_nonzero((powers > 0.1 * full) & (powers < 0.85 * full)) > 1:
        yield "values that are taken over more than a tenth of a second"


def rate_faults(samples: Samples, rate: int, early: float, late: float) -> Iterator[str]:
    """Counts the samples between steps at those two seconds. A file's length is too loose a measure."""
    count = _step_place(samples, rate, late) - _step_place(samples, rate, early)
    if not np.isclose(count, (late - early) * rate, rtol=0.01):
        yield f"samples that do not come {rate} times a second"


def _step_place(samples: Samples, rate: int, second: float) -> float:
    """To a fraction of a sample, by the area under it. NaN if there is no step near that second."""
    start = round((second - 0.4) * rate)
    around = samples[start : start + rate + 1]
    before, after = around[0], around[-1]
    if abs(after - before) <= max(before, after) / 4:
        return np.nan
    return start + float(np.sum(after - around) / (after - before))
