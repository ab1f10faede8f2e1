"""A wellhead's radio, a recording of its band, and a test signal that stands in for it."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.gnuradio import measuring
from wgym_desktop.apps_setup.gnuradio.files import block, file_source, write_flowgraph
from wgym_desktop.apps_setup.gnuradio.measuring import Tones, chord, settled
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.gnuradio.running import Samples
from wgym_desktop.sdk import company_for

FLOWGRAPH, RECORDING = "input/wellhead.grc", "input/well.cs16"
CHANNEL, PRESSURE, STRENGTH = "output/channel.cf32", "output/pressure.f32", "output/strength.f32"
CHANNEL_RATE, PRESSURE_RATE, SOURCE_AT = 12_000, 500, (8, 150)

# Two of these beat ten times a second. Only a whole tenth has their mean power in both phases of the beat.
_IN_CHANNEL: Tones = {-4000: 0.02, 1010: 0.1, 1020: 0.1, 3980: 0.02}
_SHIFTED: dict[float, complex] = {**_IN_CHANNEL, 1020: 0.1j}
_BESIDE: Tones = {-7000: 0.1, 7100: 0.1, 12_500: 0.2, -19_300: 0.1}
_CARRIER = 0.3


class Well:
    def __init__(self, seed: int) -> None:
        chance, self.company = Random(seed), company_for(seed)
        self.rate = chance.choice((96_000, 120_000, 144_000))
        tuned, error = 458_600_000 + 25_000 * chance.randrange(8), 100 * chance.randrange(11, 24)
        carrier = tuned - 12_500 * chance.choice((1, 2))
        self.offset, self.uncorrected = carrier + error - tuned, carrier - tuned
        self.deviation = chance.choice((2000, 2400, 2500))
        self.span = chance.choice((40, 60, 100, 160))
        self.memo = Memo(
            "link.pdf",
            "Wellhead telemetry link",
            {
                "The recording": f"Signed 16-bit I and Q, interleaved, at {self.rate:,} pairs a second. Full "
                f"scale is 32,768. The receiver was tuned to {tuned / 1e6:.4f} MHz. Its crystal is off, so "
                f"every signal appears {error / 1000:g} kHz above its true frequency.",
                "The transmitter": f"FM, with its centre at {carrier / 1e6:.4f} MHz. The frequency is linear "
                f"in the pressure: {self.deviation / 1000:g} kHz below the centre at 0 bar, and as far above "
                f"it at {self.span} bar. A pilot tone rides on the pressure. The next channel is in use.",
                CHANNEL: f"Complex floats, {CHANNEL_RATE:,} a second, with the transmitter's centre at 0 Hz "
                "and full scale at 1. Up to 4 kHz either side, amplitudes are right to within 5%. From 7 kHz "
                "outwards, everything is at least 25 dB down.",
                PRESSURE: f"Floats in bar, {PRESSURE_RATE} a second. A steady pressure is right to within 1% "
                "of the range, and swings of up to 100 Hz to within 5% of their size. From 400 Hz up, where "
                "the pilot is, everything is at least 25 dB down.",
                STRENGTH: "Floats, 10 a second: the channel's mean power over each tenth of a second, in dB "
                "relative to a full-scale carrier, to within 0.5 dB.",
                "Settling": "Each result may take up to 0.4 s to settle, at the start or after a change.",
            },
        )

    def test_signal(self) -> bytes:
        """A second of tones, one of telemetry, two of 0 bar that come on in mid-tenth, and tones."""
        swings = chord({0: 0.8} | dict.fromkeys((7, 100, 410, 730), 0.05), self.rate).real
        telemetry = self._transmitted(swings) + chord({12_500: 0.2}, self.rate)
        keyed = self._transmitted(np.zeros(2 * self.rate))
        keyed[: round(0.45 * self.rate)] /= 30
        tones = chord({**_IN_CHANNEL, **_BESIDE}, self.rate)
        return self._received(np.hstack([tones, telemetry, keyed, chord(_SHIFTED, self.rate, 2)]))

    def channel_faults(self, samples: Samples) -> Iterator[str]:
        return measuring.tone_faults(settled(samples, CHANNEL_RATE), CHANNEL_RATE, _IN_CHANNEL, _BESIDE, 0.05)

    def pressure_faults(self, samples: Samples) -> Iterator[str]:
        bars, swing = settled(samples, PRESSURE_RATE, 1), 0.05 * self.span
        kept, stopped = {7.0: swing, 100: swing}, {410.0: swing, 730: swing}
        yield from measuring.tone_faults(bars, PRESSURE_RATE, kept, stopped, 0.05)
        for second, share in ((1, 0.8), (2, 0)):
            steady = settled(samples, PRESSURE_RATE, second)[-143:].mean(keepdims=True)  # Whole swings.
            yield from measuring.value_faults(steady, share * self.span, self.span / 100, "bar")

    def strength_faults(self, samples: Samples) -> Iterator[str]:
        of_tones = sum(size**2 for size in _IN_CHANNEL.values())
        for second, power in ((0, of_tones), (1, _CARRIER**2), (4, of_tones)):
            yield from measuring.value_faults(settled(samples, 10, second), 10 * np.log10(power), 0.5, "dB")
        yield from measuring.smear_faults(10 ** (samples[24:30] / 10), _CARRIER**2)
        yield from measuring.rate_faults(10 ** (samples / 10), 10, 1, 4)

    def write(self, folder: Path) -> None:
        shares = chord({0: 0.62, 3: 0.1, 21: 0.02, 420: 0.06}, self.rate).real
        neighbour = 0.45 * np.exp(3j * chord({300: 1}, self.rate).real) * chord({12_500: 1}, self.rate)
        (folder / Path(RECORDING).name).write_bytes(self._received(self._transmitted(shares) + neighbour))
        blocks = {
            "samp_rate": block("variable", (200, 12), value=32000),
            "blocks_file_source_0": file_source(RECORDING, "short", SOURCE_AT),
        }
        write_flowgraph(folder / Path(FLOWGRAPH).name, "Wellhead telemetry", blocks)
        self.memo.write(folder, self.company)

    def _transmitted(self, shares: Samples) -> Samples:
        cycles = np.cumsum((2 * shares - 1) * self.deviation) / self.rate
        return np.asarray(_CARRIER * np.exp(2j * np.pi * cycles))

    def _received(self, signal: Samples) -> bytes:
        shifted = signal * chord({self.offset: 32768}, self.rate, len(signal) / self.rate)
        return np.round(shifted.view(float)).astype("<i2").tobytes()
