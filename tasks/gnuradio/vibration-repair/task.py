"""Only the type errors show in red. The rates, the scale, the channels and the missing root do not."""

import functools

from wgym_desktop.apps_setup.gnuradio.gestures import (
    SAMPLE_RATE,
    SAVE,
    Block,
    Steps,
    chain,
    cut_wire,
    look_up,
    wire,
)
from wgym_desktop.apps_setup.gnuradio.goals import RULES, Bench
from wgym_desktop.sdk import Free, Say, Stage, Workflow

from .pump import (
    BLOCKS,
    FLOWGRAPH,
    FRONT_END,
    GRAVITY,
    LEVEL,
    LEVEL_BRANCH,
    RECORDING,
    SECONDS,
    SPEED,
    SPEED_BRANCH,
    WAVEFORM,
    Pump,
)

REQUEST = f"""\
A colleague left {FLOWGRAPH} unfinished, and since then the feed pump has had a new logger and new sensors. \
The flowgraph is open in GNU Radio Companion. Repair it so that it writes its three results as \
input/logger.pdf specifies. The Documents button on the taskbar shows that file. Do not trust a block just \
because it shows no error.

{RULES} Keep the Options, the Note, the disabled Signal Source and the File Sinks as they are. In the File \
Source, only the type and the vector length may change."""


def placed(title: str, name: str) -> Block:
    return Block(title, tuple(BLOCKS[name]["states"]["coordinate"]))


SOURCE = placed("File Source", "blocks_file_source_0")
SPLITTER = placed("Deinterleave", "blocks_deinterleave_0")
SCALE = placed("Multiply Const", "blocks_multiply_const_vxx_0")
RESAMPLER = placed("Rational Resampler", "rational_resampler_xxx_0")
BAND = placed("Band Pass Filter", "band_pass_filter_0")
MEAN = placed("Moving Average", "blocks_moving_average_xx_0")
PICKER = placed("Keep 1 in N", "blocks_keep_one_in_n_0")
LEVEL_SINK = placed("File Sink", "blocks_file_sink_1")
HILBERT, SMOOTHER = placed("Hilbert", "hilbert_fc_0"), placed("Low Pass Filter", "low_pass_filter_0")
DEMODULATOR = placed("Quadrature Demod", "analog_quadrature_demod_cf_0")
ROOT = Block("Transcendental", (740, 366))
FIRST_CHANNEL, SECOND_CHANNEL = SPLITTER.spot(104, 16), SPLITTER.spot(104, 48)


def build(seed: int) -> Workflow:
    pump = Pump(seed)
    bench = Bench(FLOWGRAPH, RECORDING, (WAVEFORM, LEVEL, SPEED), functools.cache(pump.test_signal), SECONDS)

    def calibrate(unit: float) -> Steps:
        return [
            *look_up(
                pump.memo, "The samples are shorts at a new rate, and the channels have changed places."
            ),
            Say("Correct the source's type and the sample rate, and swap the channels."),
            *SOURCE.set(kind="short"),
            *SAMPLE_RATE.set("Value", pump.rate),
            *cut_wire(FIRST_CHANNEL),
            *cut_wire(SECOND_CHANNEL),
            wire(FIRST_CHANNEL, HILBERT.inlet),
            wire(SECOND_CHANNEL, SCALE.inlet),
            Say("Scale full scale to m/s², and resample by the ratio of the rates."),
            *SCALE.set("Constant", f"{pump.volts:g}/{pump.sensitivity / 1000:g}*{unit:g}"),
            *RESAMPLER.set("Interpolation", 4000, "samp_rate"),
        ]

    def average(scale: str) -> Steps:
        return [
            Say("Add the missing square root, and work out the band and the mean from the sample rate."),
            *cut_wire(PICKER.outlet),
            *chain(PICKER, ROOT, into=LEVEL_SINK),
            *ROOT.set("Function Name", "sqrt", kind="Float"),
            *BAND.set("Sample Rate", "samp_rate"),
            *MEAN.set("Length", "samp_rate//10", scale),
            *PICKER.set("N", "samp_rate//10"),
        ]

    def count(teeth: int) -> Steps:
        return [
            Say("Divide the pickup's frequency by the teeth, and give the filter its type and decimation."),
            *DEMODULATOR.set("Gain", f"60*samp_rate/(2*math.pi*{teeth})"),
            *SMOOTHER.set("Decimation", "samp_rate//100", kind="Float->Float (Decimating)"),
        ]

    stages = [
        Stage(
            "waveform",
            f"Repair the flowgraph so that it writes {WAVEFORM} as input/logger.pdf specifies.",
            bench.check(WAVEFORM, 4000, pump.waveform_faults),
            oracle=calibrate(GRAVITY),
            slip=calibrate(1),
            answers=[str(pump.rate), f"{pump.full_scale:g}"],
        ),
        Stage(
            "level",
            f"Repair the flowgraph so that it writes {LEVEL} as input/logger.pdf specifies.",
            bench.check(LEVEL, 10, pump.level_faults, inherited=LEVEL_BRANCH),
            oracle=average("10/samp_rate"),
            slip=average("1"),
            needs=["waveform"],
        ),
        Stage(
            "speed",
            f"Repair the flowgraph so that it writes {SPEED} as input/logger.pdf specifies.",
            bench.check(SPEED, 100, pump.speed_faults, inherited=SPEED_BRANCH),
            oracle=count(pump.teeth),
            slip=count(1),
            needs=["waveform"],
        ),
        bench.run_stage(["level", "speed"], detour=SCALE.set("Constant", 100)),
    ]
    retyped = [
        Free(("Blocks", "blocks_file_source_0", key), "The ticket allows it.") for key in ("type", "vlen")
    ]
    guards = [bench.guard(stages, FRONT_END | LEVEL_BRANCH | SPEED_BRANCH, *retyped)]
    return Workflow(pump.company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=pump.write)
