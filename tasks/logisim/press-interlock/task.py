"""The gates suffice only if the outputs share them, so the way that the first is drawn decides the last."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wgym_desktop.apps_setup.logisim import gestures
from wgym_desktop.apps_setup.logisim.goals import Bench, has_parts, made_of, truth_table
from wgym_desktop.apps_setup.logisim.shapes import Part
from wgym_desktop.checkers.logisim.simulation import Connections
from wgym_desktop.sdk import Facts, Fault, Oracle, Say, Stage, Workflow, company_for, nothing_else_changed

from .interlock import BUDGET, OUTPUTS, Interlock

REQUEST = """\
Our hydraulic press is getting a hard-wired interlock. input/press.circ, which is open in Logisim, has only \
its pins so far. What it must do, and the parts that the board has room for, are in \
input/design-brief.pdf, which the Documents button on the taskbar shows.

Draw the logic in the circuit "interlock", so that all three outputs are right for every combination of the \
inputs. Leave no unused gate behind. Keep the pins, add no pin or circuit, and change nothing else. Save the \
project in place."""

FEWEST = 10
"""The gates in the smallest drawing of MOTOR_N that is known, on any seed."""
_STAGES = {"MOTOR_N": "motor", "HORN": "horn", "READY_N": "lamp"}


def plain_gates(parts: Sequence[Facts], wired: Sequence[Connections]) -> Iterator[Fault]:
    """Logisim ignores an open input, so only those that are wired count."""
    for each in wired:
        if each.kind == "NAND Gate" and len(each.reads) > 2:
            yield Fault("two inputs to a gate", str(len(each.reads)))
    for setting in (key for each in parts for key in each if key not in ("kind", "label", "inputs")):
        yield Fault("plain one-bit gates", f"a gate whose setting {setting} is changed")


def enough_gates(parts: Sequence[Facts], _: object) -> Iterator[Fault]:
    if len(parts) < FEWEST:
        yield Fault(f"at least {FEWEST} gates", str(len(parts)), undone=True)


def build(seed: int) -> Workflow:
    press, company = Interlock(seed), company_for(seed)
    project, circuit, memo = press.project, press.circuit, press.memo
    rules = [made_of(["NAND Gate"], BUDGET), plain_gates, enough_gates]

    def bench(output: str) -> Bench:
        def alone(*levels: int) -> list[int | None]:
            return [level if name == output else None for name, level in press.outputs(*levels).items()]

        is_last = output == OUTPUTS[-1]
        return Bench(project.file, circuit.name, lambda _: truth_table(circuit, alone), is_last=is_last)

    def place(output: str, last: str = "NAND Gate") -> Oracle:
        *others, final = gates = press.groups[output]
        chosen = zip([*others, replace(final, kind=last)], gates, strict=True)
        return [
            Say(f"Place {len(gates)} NAND gates for {output}. One with its inputs joined is an inverter."),
            *(step for each, due in chosen for step in gestures.place(project, each, circuit.places[due])),
        ]

    def wire(output: str, drawn: list[Part], source: str) -> Oracle:
        pin = circuit.pins[output]
        return [
            Say("Run each signal down the sheet, and wire the inputs to it."),
            *gestures.connect(circuit, press.groups[output], drawn),
            *gestures.draw([circuit.rail(output), circuit.tap(circuit.lead(pin, 0), source)]),
        ]

    inverted = " and ".join(sorted(press.pins[name] for name in press.awkward))
    reading = gestures.look_up(memo, f"The outputs must share gates, and {inverted} need inverting.")
    stages = [
        Stage(
            "gates",
            f"Place the gates for MOTOR_N, at least {FEWEST}, from the parts that input/{memo.file} allows.",
            has_parts(project.file, circuit, rules),
            [*reading, *place("MOTOR_N")],
            [*reading, *place("MOTOR_N", "NOR Gate")],
        )
    ]
    drawn: list[Part] = []
    for output, mistaken in zip(OUTPUTS, ("move", "refused_n", "safe"), strict=True):
        placing, answers = (place(output), []) if drawn else ((), [inverted])
        needs = [stages[-1].name]  # The lamp, being last, also answers for a short in the horn's gates.
        wording = f"Draw the logic of {output}, from the parts that input/design-brief.pdf allows."
        oracle, slip = ([*placing, *wire(output, drawn, source)] for source in (output, mistaken))
        stages.append(Stage(_STAGES[output], wording, bench(output).works(), oracle, slip, needs, answers))
        drawn = [*drawn, *press.groups[output], circuit.pins[output]]
    guards = [nothing_else_changed(stages)]
    return Workflow(company.ticket(REQUEST), stages, guards, gestures.SAVE, project.inputs(company, memo))
