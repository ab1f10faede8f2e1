"""The flowgraph's shunt is out of date, the loop has a live zero, and one alarm trips on a falling value."""

from wgym_desktop.apps_setup.gnuradio.gestures import SAVE, Block, Steps, chain, look_up
from wgym_desktop.apps_setup.gnuradio.goals import RULES, Bench
from wgym_desktop.sdk import Say, Stage, Workflow

from .sump import (
    FAULT,
    FAULT_BELOW,
    FLOWGRAPH,
    HEALTHY_ABOVE,
    HIGH,
    LEVEL,
    RECORDED_SECONDS,
    RECORDING,
    SECONDS,
    SINKS_AT,
    SOURCE_AT,
    Sump,
)

REQUEST = f"""\
We want to try new alarms on the logged readings of our sump before they go into the controller. \
{FLOWGRAPH}, which is open in GNU Radio Companion, has the source and three sinks, with nothing between \
them. Build the depth, the high alarm and the loop fault that input/alarms.pdf specifies. The Documents \
button on the taskbar shows that file. Some blocks drop the last few samples, so a result may end up to a \
second early.

{RULES} Keep the Options, the File Source and the File Sinks as they are."""

SOURCE = Block("File Source", SOURCE_AT)
LEVEL_SINK, HIGH_SINK, FAULT_SINK = (Block("File Sink", at) for at in SINKS_AT.values())
SHUNT, ZERO = Block("Variable", (310, 12)), Block("Add Const", (260, 146))
MEAN, HIGH_SWITCH = Block("Moving Average", (480, 122)), Block("Threshold", (720, 290))
INVERTER, FAULT_SWITCH = Block("Multiply Const", (300, 466)), Block("Threshold", (560, 450))


def build(seed: int) -> Workflow:
    sump = Sump(seed)
    bench = Bench(
        FLOWGRAPH, RECORDING, (LEVEL, HIGH, FAULT), sump.test_signal, SECONDS, may_lack=1 / RECORDED_SECONDS
    )
    count = sump.window * sump.rate

    def gauge(height: float) -> Steps:
        return [
            *look_up(sump.memo, f"The shunt is now {sump.ohms} ohms, and the transmitter is off the floor."),
            Say("Correct the shunt. Shift the volts so that the floor is 0, and scale their sum to metres."),
            *SHUNT.set("Value", sump.ohms),
            *chain(SOURCE, ZERO, MEAN, into=LEVEL_SINK),
            *ZERO.set("Constant", f"({height}/{sump.span}*16-4)*shunt_ohms/1000", kind="float"),
            *MEAN.set("Length", count, f"{sump.span}/(0.016*shunt_ohms)/{count}", kind="float"),
        ]

    def warn(reset: float) -> Steps:
        return [
            Say("Give the mean depth to a Threshold, whose two marks make the hysteresis."),
            *chain(MEAN, HIGH_SWITCH, into=HIGH_SINK),
            *HIGH_SWITCH.set("Low", reset, sump.trip),
        ]

    def watch(healthy_above: float) -> Steps:
        return [
            Say("A Threshold trips on a rising value, so give it the raw volts with their sign reversed."),
            *chain(SOURCE, INVERTER, FAULT_SWITCH, into=FAULT_SINK),
            *INVERTER.set("Constant", -1, kind="float"),
            *FAULT_SWITCH.set("Low", -sump.volts(healthy_above), -sump.volts(FAULT_BELOW)),
        ]

    stages = [
        Stage(
            "level",
            f"Make the flowgraph write {LEVEL} as input/alarms.pdf specifies.",
            bench.check(LEVEL, sump.rate, sump.level_faults),
            oracle=gauge(sump.height),
            slip=gauge(0),
        ),
        Stage(
            "high",
            f"Make the flowgraph write {HIGH} as input/alarms.pdf specifies.",
            bench.check(HIGH, sump.rate, sump.high_faults),
            oracle=warn(sump.reset),
            slip=warn(sump.trip),
            needs=["level"],
            answers=[f"{sump.reset:g}"],
        ),
        Stage(
            "fault",
            f"Make the flowgraph write {FAULT} as input/alarms.pdf specifies.",
            bench.check(FAULT, sump.rate, sump.fault_faults),
            oracle=watch(HEALTHY_ABOVE),
            slip=watch(FAULT_BELOW),
        ),
        bench.run_stage(["high", "fault"], detour=HIGH_SWITCH.set("Low", 1), outdated="shunt_ohms"),
    ]
    guards = [bench.guard(stages, ["samp_rate", "shunt_ohms"])]
    return Workflow(sump.company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=sump.write)
