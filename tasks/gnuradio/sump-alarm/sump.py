"""A sump's level transmitter on a current loop, and what its alarms should make of a test signal."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.gnuradio.files import block, file_sink, file_source, write_flowgraph
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.gnuradio.running import Samples
from wgym_desktop.sdk import company_for

FLOWGRAPH, RECORDING = "input/sump.grc", "input/loop.f32"
LEVEL, HIGH, FAULT = "output/level.f32", "output/high.f32", "output/fault.f32"
SOURCE_AT, SINKS_AT = (8, 250), {LEVEL: (920, 130), HIGH: (920, 290), FAULT: (920, 450)}
FAULT_BELOW, HEALTHY_ABOVE, SECONDS, RECORDED_SECONDS = 3.6, 3.8, 140, 120

_METRES, _MILLIAMPS = 0.005, 0.02


class Sump:
    def __init__(self, seed: int) -> None:
        chance, self.company = Random(seed), company_for(seed)
        self.rate, self.window = chance.choice((20, 25, 50)), chance.choice((2, 3, 4))
        self.ohms, self.span = chance.choice((100, 120, 150)), chance.choice((4, 5, 6))
        self.height = chance.choice((0.25, 0.3, 0.45))
        self.trip, deadband = chance.randrange(26, 36) / 10, chance.choice((15, 25, 35))
        self.reset = round(self.trip - deadband / 100, 2)
        self.memo = Memo(
            "alarms.pdf",
            "Sump level alarms",
            {
                "The loop": f"The transmitter hangs {self.height * 100:.0f} cm above the floor. It gives "
                f"4 mA with no water over it, and 20 mA under {self.span} m. The logger records the volts "
                f"across a shunt in the loop, {self.rate} times a second.",
                "Maintenance log": f"The 250 ohm shunt was replaced with one of {self.ohms} ohms before this "
                "recording was made. The flowgraph has not been opened since.",
                LEVEL: "The depth of water over the floor, in metres, as the mean of the latest "
                f"{self.window} seconds of readings. It is right to within 5 mm, and is not clipped.",
                HIGH: f"It goes to 1 when that mean depth rises above {self.trip:g} m, and back to 0 only "
                f"when it has fallen {deadband} cm below that mark. Both marks are right to within 5 mm.",
                FAULT: f"It goes to 1 as soon as a single reading is below {FAULT_BELOW} mA, and back to 0 "
                f"only when one is above {HEALTHY_ABOVE} mA. Both marks are right to within {_MILLIAMPS} mA.",
                "All three": f"Each has one float for each reading. The first {self.window} seconds of each "
                "are not used.",
            },
        )

    def volts(self, milliamps: float) -> float:
        return round(milliamps * self.ohms / 1000, 6)

    def test_signal(self) -> bytes:
        return np.asarray(self._currents() * self.ohms / 1000, "<f4").tobytes()

    def level_faults(self, samples: Samples) -> Iterator[str]:
        depths = self._depths()
        return self._outside(samples, depths - _METRES, depths + _METRES)

    def high_faults(self, samples: Samples) -> Iterator[str]:
        bounds = (_latched(self._depths() + error, self.reset, self.trip) for error in (-_METRES, _METRES))
        return self._outside(samples, *bounds)

    def fault_faults(self, samples: Samples) -> Iterator[str]:
        lows = (error - self._currents() for error in (-_MILLIAMPS, _MILLIAMPS))
        return self._outside(samples, *(_latched(each, -HEALTHY_ABOVE, -FAULT_BELOW) for each in lows))

    def write(self, folder: Path) -> None:
        times = np.arange(RECORDED_SECONDS * self.rate) / self.rate
        depths = self.trip - 0.6 - 0.9 * np.cos(times / 14) + 0.12 * np.sin(times * 5.3)
        currents = np.where((times > 101) & (times < 103), 0.1, self._current(depths))
        (folder / Path(RECORDING).name).write_bytes((currents * self.ohms / 1000).astype("<f4").tobytes())
        blocks = {
            "samp_rate": block("variable", (200, 12), value=self.rate),
            "shunt_ohms": block("variable", (310, 12), value=250),
            "blocks_file_source_0": file_source(RECORDING, "float", SOURCE_AT),
            **{
                f"blocks_file_sink_{number}": file_sink(*each) for number, each in enumerate(SINKS_AT.items())
            },
        }
        write_flowgraph(folder / Path(FLOWGRAPH).name, "Sump alarms", blocks)
        self.memo.write(folder, self.company)

    def _current(self, depths: Samples) -> Samples:
        return 4 + 16 * (depths - self.height) / self.span

    def _currents(self) -> Samples:
        """Slowly through each mark and back, and then a splash, a dropout, a flood and an open loop."""
        times = np.arange(SECONDS * self.rate) / self.rate
        low, high = self._current(np.array([self.reset - 0.1, self.trip + 0.1]))
        course = {0: 6, 8: 6, 12: low, 36: high, 42: high, 66: low, 70: 4, 80: 3.4, 90: 4, 94: low}
        currents: Samples = np.interp(times, list(course), list(course.values()))
        currents[100 * self.rate], currents[104 * self.rate] = 20, 1
        currents[108 * self.rate : 113 * self.rate] = 23
        currents[125 * self.rate : 130 * self.rate] = 0
        return currents

    def _depths(self) -> Samples:
        readings, count = self.height + (self._currents() - 4) / 16 * self.span, self.window * self.rate
        return np.convolve(readings, np.ones(count) / count)[: len(readings)]

    def _outside(self, samples: Samples, least: Samples, most: Samples) -> Iterator[str]:
        for index in range(self.window * self.rate, (SECONDS - 1) * self.rate):
            if not least[index] - 1e-4 <= samples[index] <= most[index] + 1e-4:
                right = (least[index] + most[index]) / 2
                yield f"{samples[index]:.4g} in place of {right:.4g}, after {index / self.rate:g} s"


def _latched(values: Samples, off_below: float, on_above: float) -> Samples:
    is_decisive = (values < off_below) | (values > on_above)
    latest = np.maximum.accumulate(np.arange(len(values)) * is_decisive)
    return np.asarray(values[latest] > on_above, float)
