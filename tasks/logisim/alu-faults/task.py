"""Each fault shows for only some inputs, and one circuit that gives wrong sums is itself sound."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wgym_desktop.apps_setup.logisim import gestures
from wgym_desktop.apps_setup.logisim.gestures import tool
from wgym_desktop.apps_setup.logisim.goals import Bench, step, truth_table
from wgym_desktop.apps_setup.logisim.shapes import gate
from wgym_desktop.checkers.logisim.simulation import Step
from wgym_desktop.sdk import (
    Facts,
    Fault,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    press,
    write,
)

from .alu import Alu, Flaw, flags_of, shifted

REQUEST = """\
A colleague's ALU, input/alu.circ, is open in Logisim. It passes a few easy sums and fails others, and we \
think that it has several faults. What each of its circuits must do is in input/alu-data-sheet.pdf, which \
the Documents button on the taskbar shows.

Find the faults, and mend each in the circuit where it lies, so that every circuit meets the data sheet for \
all inputs. Leave no unused part or probe behind. Keep every pin, add no circuit, leave any circuit that has \
no fault of its own as it is, and change nothing else. Save the project in place."""


def rewire(flaw: Flaw, net: str) -> Oracle:
    lead = flaw.circuit.lead(flaw.part, flaw.end)
    return [
        Say(f"An input of {flaw.part.kind} comes from the wrong place. Delete that wire, and draw it anew."),
        gestures.click(lead[-1], -15),
        press("delete"),
        *gestures.draw([flaw.circuit.tap(lead, net)]),
    ]


def keeps_its_blocks(parts: Sequence[Facts], _: object) -> Iterator[Fault]:
    """A built-in adder or shifter would give the same outputs, and cut the colleague's circuit out."""
    for name in sorted({"add_sub", "shifter", "flags"} - {each["kind"] for each in parts}):
        yield Fault(f"the circuit {name} still in use", "that it is taken out")


def build(seed: int) -> Workflow:
    alu, company = Alu(seed), company_for(seed)
    project, memo = alu.project, alu.memo

    def set_shift(kind: str) -> Oracle:
        return [
            Say(f"Select the shifter, and set its Shift Type to {kind}."),
            gestures.select(alu.shift.circuit, alu.shift.part),
            gestures.attribute(1),
            write(f"{kind[0]}\n"),
        ]

    def replace_gate(name: str) -> Oracle:
        circuit, old = alu.overflow.circuit, alu.overflow.part
        return [
            Say(f"Delete the NAND gate, and put an {name} gate in its place."),
            gestures.select(circuit, old),
            press("delete"),
            *gestures.place(project, gate(name, old.inputs, ""), circuit.places[old]),
        ]

    def stage(flaw: Flaw, bench: Bench, mend: Oracle, slip: Oracle, *, needs: tuple[str, ...] = ()) -> Stage:
        circuit, given = flaw.circuit, " and ".join(f"{pin} to {each}" for pin, each in flaw.shown_by.items())
        trial = [
            *(gestures.look_up(memo, "Try the innermost circuits first.") if flaw is alu.carry else ()),
            *gestures.open_circuit(project, circuit),
            Say(f"With the Poke Tool, set {given}. An output disagrees with the data sheet."),
            tool("Poke Tool"),
            *gestures.poke(circuit, flaw.shown_by),
            tool("Edit Tool"),
        ]
        name, wording = circuit.name.replace("_", "-"), f"Mend the circuit {circuit.name}."
        return Stage(
            name,
            wording,
            bench.works([each.replace("-", "_") for each in needs]),
            [*trial, *mend],
            [*trial, *slip],
            needs,
            answers=[given] * (flaw is not alu.shift),  # That one shows in the same way on every seed.
        )

    carry, shift, overflow, top = alu.carry, alu.shift, alu.overflow, alu.top
    tables = {
        "full_adder": lambda _: truth_table(carry.circuit, lambda *bits: divmod(sum(bits), 2)[::-1]),
        "shifter": lambda _: truth_table(shift.circuit, shifted),
        "flags": lambda _: flag_steps(overflow),
        "alu": lambda _: truth_table(top.circuit, alu.outputs),
    }
    benches = {name: Bench(project.file, name, steps) for name, steps in tables.items()}
    stages = [
        stage(carry, benches["full_adder"], rewire(carry, carry.net), rewire(carry, "CI")),
        stage(shift, benches["shifter"], set_shift("Arithmetic Right"), set_shift("Logical Left")),
        stage(overflow, benches["flags"], replace_gate("XOR"), replace_gate("NOR")),
        stage(
            top,
            replace(benches["alu"], rules=[keeps_its_blocks]),
            rewire(top, top.net),
            rewire(replace(top, end=0), top.net),
            needs=("full-adder", "shifter", "flags"),
        ),
    ]
    guards = [nothing_else_changed(stages)]
    return Workflow(company.ticket(REQUEST), stages, guards, gestures.SAVE, project.inputs(company, memo))


def flag_steps(flaw: Flaw) -> list[Step]:
    """Every Y, with the largest and the smallest number of each sign for A and B."""
    ends = (0, 7, 8, 15)
    return [
        step(flaw.circuit, row, flags_of(*row)) for row in itertools.product(ends, ends, range(16), (0, 1))
    ]
