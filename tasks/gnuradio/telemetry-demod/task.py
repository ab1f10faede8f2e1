"""The receiver is off frequency, and each decimation changes the rate that the next block must be given."""

import functools
import math

from wgym_desktop.apps_setup.gnuradio.gestures import SAMPLE_RATE, SAVE, Block, Steps, chain, look_up
from wgym_desktop.apps_setup.gnuradio.goals import RULES, Bench
from wgym_desktop.sdk import Say, Stage, Workflow

from .well import (
    CHANNEL,
    CHANNEL_RATE,
    FLOWGRAPH,
    PRESSURE,
    PRESSURE_RATE,
    RECORDING,
    SOURCE_AT,
    STRENGTH,
    Well,
)

REQUEST = f"""\
We have recorded the radio band of a wellhead's pressure transmitter, and need a decoder for it. \
{FLOWGRAPH}, which is open in GNU Radio Companion, so far only reads the recording. Finish it so that it \
writes {CHANNEL}, {PRESSURE} and {STRENGTH} as input/link.pdf specifies. The Documents button on the taskbar \
shows that file, and both folders are in /home/user/Desktop.

{RULES} Keep the Options and the File Source as they are."""

SOURCE, TO_COMPLEX = Block("File Source", SOURCE_AT), Block("IShort To Complex", (220, 174))
TUNER, CHANNEL_SINK = Block("Frequency Xlating FIR Filter", (430, 174)), Block("File Sink", (920, 60))
DEMODULATOR, SMOOTHER = Block("Quadrature Demod", (260, 360)), Block("Low Pass Filter", (500, 320))
ZERO, PRESSURE_SINK = Block("Add Const", (720, 360)), Block("File Sink", (920, 344))
POWER, SUM = Block("Complex to Mag^2", (260, 520)), Block("Integrate", (500, 516))
DECIBELS, STRENGTH_SINK = Block("Log10", (720, 516)), Block("File Sink", (920, 500))


def build(seed: int) -> Workflow:
    well = Well(seed)
    bench = Bench(FLOWGRAPH, RECORDING, (CHANNEL, PRESSURE, STRENGTH), functools.cache(well.test_signal), 6)
    tenth = CHANNEL_RATE // 10

    def tune(offset: int) -> Steps:
        taps = "firdes.low_pass(1, samp_rate, 5500, 2000)"
        return [
            *look_up(well.memo, f"With the crystal's error, the transmitter is at {well.offset} Hz."),
            Say("Set the sample rate. Convert the pairs, then shift, filter and decimate them."),
            *SAMPLE_RATE.set("Value", well.rate),
            *chain(SOURCE, TO_COMPLEX, TUNER, CHANNEL_SINK),
            *TO_COMPLEX.set("Scale Factor", 32768),
            *TUNER.set("Decimation", well.rate // CHANNEL_RATE, taps, offset),
            *CHANNEL_SINK.write_to(CHANNEL),
        ]

    def demodulate(rate: int) -> Steps:
        low_pass = (CHANNEL_RATE // PRESSURE_RATE, 1, CHANNEL_RATE, 200, 100)
        return [
            Say("Demodulate at the channel's rate, filter out the pilot, and add half of the range."),
            *chain(TUNER, DEMODULATOR, SMOOTHER, ZERO, PRESSURE_SINK),
            *DEMODULATOR.set("Gain", f"{well.span // 2}*{rate}/(2*math.pi*{well.deviation})"),
            *SMOOTHER.set("Decimation", *low_pass, kind="Float->Float (Decimating)"),
            *ZERO.set("Constant", well.span // 2, kind="float"),
            *PRESSURE_SINK.write_to(PRESSURE),
        ]

    def meter(factor: int) -> Steps:
        return [
            Say("Sum the power over each tenth of a second, and take the mean in decibels."),
            *chain(TUNER, POWER, SUM, DECIBELS, STRENGTH_SINK),
            *SUM.set("Decimation", tenth, kind="float"),
            *DECIBELS.set("n", factor, f"{-factor * math.log10(tenth):.2f}"),
            *STRENGTH_SINK.write_to(STRENGTH),
        ]

    stages = [
        Stage(
            "channel",
            f"Make the flowgraph write {CHANNEL} as input/link.pdf specifies.",
            bench.check(CHANNEL, CHANNEL_RATE, well.channel_faults),
            oracle=tune(well.offset),
            slip=tune(well.uncorrected),
            answers=[str(well.offset)],
        ),
        Stage(
            "pressure",
            f"Make the flowgraph write {PRESSURE} as input/link.pdf specifies.",
            bench.check(PRESSURE, PRESSURE_RATE, well.pressure_faults),
            oracle=demodulate(CHANNEL_RATE),
            slip=demodulate(well.rate),
            needs=["channel"],
        ),
        Stage(
            "strength",
            f"Make the flowgraph write {STRENGTH} as input/link.pdf specifies.",
            bench.check(STRENGTH, 10, well.strength_faults),
            oracle=meter(10),
            slip=meter(20),
            needs=["channel"],
        ),
        bench.run_stage(["pressure", "strength"], detour=ZERO.set("Constant", 0)),
    ]
    guards = [bench.guard(stages, ["samp_rate"])]
    return Workflow(well.company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=well.write)
