"""One reset must wait for the clock and the other must not, and Logisim's counter offers only the second."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wgym_desktop.apps_setup.logisim import gestures
from wgym_desktop.apps_setup.logisim.goals import PLAIN_GATES, Bench, has_parts, made_of
from wgym_desktop.apps_setup.logisim.schematic import Schematic
from wgym_desktop.apps_setup.logisim.shapes import Part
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
)

from .benches import Benches
from .packer import Packer

REQUEST = """\
Our jam line is getting a carton packer, and its controller is only begun. In input/packer.circ, which is \
open in Logisim, the circuit "detector" is finished, and "tally", "control" and "packer" have only their \
pins. Draw those three as input/design-brief.pdf describes. The Documents button on the taskbar shows it.

Any of Logisim's built-in parts may go into tally and control. Leave no unused part or probe behind. Keep \
the pins, add no pin or circuit, and change nothing else. Save the project in place."""

_BLOCKS = ("detector", "tally", "control")


def one_of_each(parts: Sequence[Facts], _: object) -> Iterator[Fault]:
    for name in _BLOCKS:
        if (count := sum(each["kind"] == name for each in parts)) != 1:
            yield Fault(f"one {name}", str(count), undone=not count)


def build(seed: int) -> Workflow:
    packer, company = Packer(seed), company_for(seed)
    project, memo, benches = packer.project, packer.memo, Benches(packer)

    def place(circuit: Schematic, plan: str, settings: Oracle = (), *, doubled: bool = False) -> Oracle:
        """`settings` are those of the last memory. With `doubled`, a second detector stands for the tally."""

        def chosen(part: Part) -> Part:
            return replace(part, kind="detector") if doubled and part.kind == "tally" else part

        memories = [each for each in circuit.parts if each.shape.library == "Memory"]
        others = (each for each in circuit.parts if each not in memories)
        return [
            *gestures.open_circuit(project, circuit),
            Say(plan),
            *gestures.place_memories(project, circuit, memories, settings),
            *(
                step
                for each in others
                for step in gestures.place(project, chosen(each), circuit.places[each])
            ),
        ]

    def wire(circuit: Schematic, *, crossed: bool = False) -> Oracle:
        """With `crossed`, FEED and PUSH change places."""
        swapped = {"FEED": "PUSH", "PUSH": "FEED"} if crossed else {}
        taps = (
            circuit.tap(circuit.lead(circuit.pins[net], 0), swapped.get(net, net)) for net in circuit.outputs
        )
        read = {net for each in circuit.parts for net in each.inputs}
        return [
            Say("Run each signal down the sheet, and wire the inputs and the output pins to it."),
            *gestures.connect(circuit, circuit.parts),
            *gestures.draw([*(circuit.rail(net) for net in circuit.outputs if net not in read), *taps]),
        ]

    def tally(last: int) -> Oracle:
        plan = (
            "Place a counter and give it 4 bits. CLEAR loads 0 and stops it counting; its carry gives FULL."
        )
        return [
            *gestures.look_up(memo, f"A carton holds {packer.size} jars, and CLEAR waits for the clock."),
            *place(packer.tally, plan, [press("alt+4"), *gestures.set_maximum(last)]),
            *wire(packer.tally),
        ]

    states = "Place a J-K flip-flop for Filling and one for Ejecting, with the gates that set and clear them."
    blocks = "Place the three circuits, and an inverter from FEED to the tally's CLEAR."
    rules = [made_of([*_BLOCKS, *PLAIN_GATES, "XOR Gate", "XNOR Gate", "Buffer", "Splitter"]), one_of_each]
    stages = [
        Stage(
            "tally",
            'Draw the circuit "tally".',
            Bench(project.file, "tally", benches.tally).works(),
            tally(packer.size - 1),
            tally(packer.size),
            answers=[str(packer.size)],
        ),
        Stage(
            "control",
            'Draw the circuit "control".',
            Bench(project.file, "control", benches.control).works(),
            [*place(packer.control, states), *wire(packer.control)],
            [*place(packer.control, states), *wire(packer.control, crossed=True)],
        ),
        Stage(
            "blocks",
            'Place the three circuits in "packer", with any gates that they need.',
            has_parts(project.file, packer.top, rules),
            place(packer.top, blocks),
            place(packer.top, blocks, doubled=True),
            needs=["tally", "control"],
        ),
        Stage(
            "packer",
            'Wire the circuit "packer".',
            Bench(project.file, "packer", benches.packer).works(after=["tally", "control"]),
            wire(packer.top),
            wire(packer.top, crossed=True),
            needs=["blocks"],
        ),
    ]
    guards = [
        Bench(project.file, "detector", benches.detector).still_works("detector"),
        nothing_else_changed(stages),
    ]
    return Workflow(company.ticket(REQUEST), stages, guards, gestures.SAVE, project.inputs(company, memo))
