"""A feed pump, its new logger, and the flowgraph that was written for the old one."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.gnuradio import measuring
from wgym_desktop.apps_setup.gnuradio.files import block, file_sink, file_source, write_flowgraph
from wgym_desktop.apps_setup.gnuradio.measuring import Tones, chord, settled
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.gnuradio.running import Samples
from wgym_desktop.sdk import company_for

FLOWGRAPH, RECORDING = "input/pump_monitor.grc", "input/pump.s16"
WAVEFORM, LEVEL, SPEED = "output/waveform.f32", "output/level.f32", "output/speed.f32"
GRAVITY = 9.81

# Two of these beat ten times a second. Only a whole tenth has their mean power in both phases of the beat.
_IN_BAND: Tones = {500: 10, 1190: 10, 1200: 10, 1990: 10}
_BELOW: Tones = {30: 10, 350: 10}
_ABOVE: Tones = {2850: 10, 4700: 10}
# A second of each. An edge of the band is heard alone, as its error would be lost among other tones.
# The band is never silent: a running sum would round to below zero, and have no root.
_STEADY: list[dict[float, complex]] = [
    {**_IN_BAND, **_BELOW, **_ABOVE},
    {1190: 10, 1200: 10j},
    {500: 10},
    {1995: 10},
    {1000: 0.7, 350: 10},
    {1000: 0.7, 2200: 10},
    {1000: 0.7, 30: 10, **_ABOVE},
]
SECONDS = len(_STEADY) + 2

FRONT_END = {
    "samp_rate": block("variable", (200, 12), value=48000),
    "blocks_short_to_float_0": block("blocks_short_to_float", (40, 310), scale=32768),
    "blocks_deinterleave_0": block("blocks_deinterleave", (210, 302), type="float"),
    "blocks_multiply_const_vxx_0": block("blocks_multiply_const_vxx", (300, 150), type="float", const=100),
    "rational_resampler_xxx_0": block("rational_resampler_xxx", (560, 30), type="fff", interp=1, decim=12),
}
LEVEL_BRANCH = {
    "band_pass_filter_0": block(
        "band_pass_filter", (480, 170), type="fir_filter_fff", samp_rate=48000,
        low_cutoff_freq=450, high_cutoff_freq=2050, width=60,
    ),
    "blocks_multiply_xx_0": block("blocks_multiply_xx", (690, 216), type="float"),
    "blocks_moving_average_xx_0": block("blocks_moving_average_xx", (820, 200), type="float", length=4800),
    "blocks_keep_one_in_n_0": block("blocks_keep_one_in_n", (1000, 224), type="float", n=4800),
}  # fmt: skip
SPEED_BRANCH = {
    "hilbert_fc_0": block("hilbert_fc", (250, 480), num_taps=401),
    "analog_quadrature_demod_cf_0": block(
        "analog_quadrature_demod_cf", (430, 504), gain="60*samp_rate/(2*math.pi)"
    ),
    "low_pass_filter_0": block(
        "low_pass_filter", (640, 450), type="fir_filter_ccf", decim=480, cutoff_freq=20, width=20
    ),
}
_FIXED = {
    "note_0": block("note", (310, 12), note="Written for the old logger"),
    "analog_sig_source_x_0": block("analog_sig_source_x", (8, 460), "disabled", type="float", freq=1000,
        amp=1, phase=0, samp_rate="samp_rate", waveform="analog.GR_COS_WAVE", showports=False),
    "blocks_file_source_0": file_source(RECORDING, "float", (8, 150)),
    "blocks_file_sink_0": file_sink(WAVEFORM, (920, 38)),
    "blocks_file_sink_1": file_sink(LEVEL, (950, 350)),
    "blocks_file_sink_2": file_sink(SPEED, (920, 486)),
}  # fmt: skip
BLOCKS = FRONT_END | LEVEL_BRANCH | SPEED_BRANCH | _FIXED
_CHAINS = (
    "blocks_file_source_0 blocks_short_to_float_0 blocks_deinterleave_0 blocks_multiply_const_vxx_0",
    "blocks_multiply_const_vxx_0 rational_resampler_xxx_0 blocks_file_sink_0",
    " ".join(["blocks_multiply_const_vxx_0", *LEVEL_BRANCH, "blocks_file_sink_1"]),
    "band_pass_filter_0 blocks_multiply_xx_0:1",
    " ".join(["blocks_deinterleave_0:1", *SPEED_BRANCH, "blocks_file_sink_2"]),
)


class Pump:
    def __init__(self, seed: int) -> None:
        chance, self.company = Random(seed), company_for(seed)
        self.rate = chance.choice((10_000, 12_800, 14_400, 25_600))
        self.volts = chance.choice((2.5, 5))
        self.sensitivity = chance.choice((50, 80, 125, 250))
        self.teeth = chance.choice((12, 18, 24, 30))
        self.rpm = chance.randrange(1440, 1490)
        self.full_scale = self.volts / (self.sensitivity / 1000) * GRAVITY
        """In m/s²."""
        self.memo = Memo(
            "logger.pdf",
            "Feed pump: the new logger",
            {
                "The recording": f"Two channels of signed 16-bit samples, interleaved, each at {self.rate:,} "
                f"samples a second. 32,768 counts are {self.volts:g} V. The speed pickup comes first, and "
                "the accelerometer second.",
                "The sensors": f"The accelerometer gives {self.sensitivity} mV per g, where g is {GRAVITY} "
                f"m/s². The pickup gives a sine wave, with one cycle for each of the {self.teeth} teeth of a "
                "wheel on the shaft. The shaft turns at 1,200 to 1,800 rpm.",
                WAVEFORM: "The acceleration in m/s², at 4,000 samples a second. Up to 1,200 Hz it is right "
                "to within 2%. Whatever lies above 2,800 Hz is at least 25 dB down.",
                LEVEL: "The RMS acceleration from 500 to 2,000 Hz, in m/s², to within 2%. There is one value "
                "for each tenth of a second, taken over that tenth. Whatever lies below 350 Hz or above "
                "2,200 Hz is at least 25 dB down.",
                SPEED: "The shaft's speed in rpm, to within 0.5%, at 100 values a second.",
                "Settling": "Each result may take up to 0.4 s to settle, at the start or after a change.",
            },
        )

    def test_signal(self) -> bytes:
        """The steady tones, and then one that swells in mid-tenth."""
        biased = chord({0: 0.5, 1000: 10}, self.rate, 2)
        keyed = biased * np.where(np.arange(2 * self.rate) < 0.45 * self.rate, 0.1, 1)
        shaking = np.hstack([*(chord(tones, self.rate) for tones in _STEADY), keyed])
        return self._logged(np.repeat(np.resize([1200, 1800], SECONDS), self.rate), shaking.real)

    def waveform_faults(self, samples: Samples) -> Iterator[str]:
        kept = {hertz: size for hertz, size in {**_BELOW, **_IN_BAND}.items() if hertz <= 1200}
        yield from measuring.tone_faults(settled(samples, 4000), 4000, kept, _ABOVE, 0.02, [1990])
        yield from measuring.value_faults(settled(samples, 4000).mean(keepdims=True), 0, 0.2, "m/s²")
        if settled(samples, 4000, len(_STEADY)).mean() < -0.2:
            yield "the acceleration with its sign reversed"

    def level_faults(self, samples: Samples) -> Iterator[str]:
        for second, tones in enumerate(_STEADY):
            inside = sum(abs(size) ** 2 / 2 for hertz, size in tones.items() if 500 <= hertz <= 2000)
            leak = (sum(abs(size) ** 2 / 2 for size in tones.values()) - inside) * measuring.STOPPED**2
            # The 0.005 is for the test signal's rounding to 16 bits.
            least, most = 0.98 * inside**0.5 - 0.005, (1.02**2 * inside + leak) ** 0.5 + 0.005
            found = settled(samples, 10, second)
            yield from measuring.value_faults(found, (least + most) / 2, (most - least) / 2, "m/s²")
        yield from measuring.smear_faults(samples[10 * len(_STEADY) :][4:10] ** 2, 50)
        yield from measuring.rate_faults(samples**2, 10, 4, len(_STEADY) + 0.45)

    def speed_faults(self, samples: Samples) -> Iterator[str]:
        for second, rpm in enumerate((1200, 1800)):
            yield from measuring.value_faults(settled(samples, 100, second), rpm, rpm / 200, "rpm")
        yield from measuring.rate_faults(samples, 100, 1, 7)

    def _logged(self, rpm: Samples, acceleration: Samples) -> bytes:
        pickup = 0.4 * np.sin(2 * np.pi * np.cumsum(rpm / 60 * self.teeth) / self.rate)
        channels = np.column_stack([pickup, acceleration / self.full_scale])
        return np.round(channels * 32768).astype("<i2").tobytes()

    def write(self, folder: Path) -> None:
        turns = 2 * np.pi * self.rpm / 60 * np.arange(2 * self.rate) / self.rate
        shaking = 3 * np.sin(turns) + 1.2 * np.sin(7 * turns) + 4 * np.sin(43.6 * turns) * np.cos(turns)
        (folder / Path(RECORDING).name).write_bytes(self._logged(self.rpm + 4 * np.sin(turns / 30), shaking))
        write_flowgraph(folder / Path(FLOWGRAPH).name, "Pump monitor", BLOCKS, _CHAINS)
        self.memo.write(folder, self.company)
