"""Circuits are judged by what they do in Logisim's simulator, and by the kinds of part that they use."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wgym_desktop.apps_setup.logisim.schematic import Schematic
from wgym_desktop.checkers.logisim.simulation import Connections, Simulation, Step, simulate
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal, Guard, Snapshot

Rule = Callable[[Sequence[Facts], Sequence[Connections]], Iterable[Fault]]
"""Given a circuit's working parts with their settings, and all of its parts with their connections."""

PLAIN_GATES = tuple(f"{name} Gate" for name in ("NOT", "AND", "OR", "NAND", "NOR"))
_FREE_OF_COST = ("Tunnel", "Probe", "Text", "Constant", "Power", "Ground")
"""Tying an input high or low takes no part on a board."""


def truth_table(circuit: Schematic, function: Callable[..., Sequence[int | None]]) -> list[Step]:
    """`function` takes the inputs and gives the outputs, both in the order of the pins."""
    rows = itertools.product(*(range(2**bits) for bits in circuit.inputs.values()))
    return [step(circuit, row, function(*row)) for row in rows]


def step(circuit: Schematic, inputs: Iterable[int | None], outputs: Iterable[int | None]) -> Step:
    numbers = (None if each is None else int(each) for each in outputs)
    return Step(
        dict(zip(circuit.inputs, inputs, strict=True)), dict(zip(circuit.outputs, numbers, strict=True))
    )


def made_of(kinds: Sequence[str], most: int | None = None) -> Rule:
    def faults(parts: Sequence[Facts], _: object) -> Iterator[Fault]:
        yield from (
            Fault(f"only {', '.join(kinds)}", each["kind"]) for each in parts if each["kind"] not in kinds
        )
        if most is not None and len(parts) > most:
            yield Fault(f"at most {most} gates", str(len(parts)))

    return faults


@dataclass(frozen=True)
class Bench:
    file: str
    circuit: str
    steps: Callable[[Facts], Sequence[Step]]
    """Given the circuit's facts. It is not called until a check needs it."""
    rules: Sequence[Rule] = ()
    is_last: bool = True
    """Where stages share a circuit, only the last minds an unused part: it may be a later one's draft."""

    def works(self, after: Sequence[str] = ()) -> Claim:
        """For a circuit that is to be drawn or mended. Its parts and label may change, but no pin.

        A fault is no mistake while a circuit that it relies on, among `after`, is still as it was.
        """

        def goal(now: Facts, start: Facts, snapshot: Snapshot) -> Goal:
            if _drawing(now, self.circuit) == _drawing(start, self.circuit):
                fault: Fault | None = Fault("a circuit that works", "it as it was", undone=True)
            else:
                fault = next(self._faults(now, start, snapshot), None)
            if fault and any(_drawing(now, name) == _drawing(start, name) for name in after):
                fault = Fault(fault.expected, fault.show(None), undone=True)
            return self._goal(fault, Parts=ANY, label=ANY)

        return Claim(self.file, goal, [_itself])

    def still_works(self, name: str) -> Guard:
        """For a circuit that uses no other and is to be left alone. The closed world sees to its parts."""

        def goal(now: Facts, start: Facts, snapshot: Snapshot) -> Goal:
            if _drawing(now, self.circuit)[1:] == _drawing(start, self.circuit)[1:]:
                return {}
            fault = next(self._faults(now, start, snapshot), None)
            return self._goal(fault and Fault(fault.expected, fault.show(None)))

        return Guard(
            name, f"The circuit {self.circuit} still works as it did.", Claim(self.file, goal, [_itself])
        )

    def _goal(self, fault: Fault | None, **more: Any) -> Goal:
        return {"Circuits": {self.circuit: {"in simulation": fault, **more}}}

    def _faults(self, now: Facts, start: Facts, snapshot: Snapshot) -> Iterator[Fault]:
        circuit = now.get("Circuits", {}).get(self.circuit, {})
        pins, due = circuit.get("Pins", {}), start["Circuits"][self.circuit]["Pins"]
        if lost := [label for label in due if pins.get(label) != due[label]]:
            yield Fault(f"the pin {lost[0]} as it was", "that it is changed or gone")
            return
        steps = self.steps(circuit)
        simulation = simulate(snapshot, self.file, self.circuit, steps)
        parts = [each for each in circuit.get("Parts", {}).values() if each["kind"] not in _FREE_OF_COST]
        yield from (fault for rule in self.rules for fault in rule(parts, simulation.parts))
        yield from _misbehaviour(simulation, steps)
        if self.is_last:
            yield from _litter(simulation, parts)


def has_parts(file: str, circuit: Schematic, rules: Sequence[Rule]) -> Claim:
    """For a stage that leaves the outputs to a later one."""
    idle = step(circuit, [0] * len(circuit.inputs), [None] * len(circuit.outputs))
    return Bench(file, circuit.name, lambda _: [idle], rules, is_last=False).works()


def _litter(simulation: Simulation, parts: Sequence[Facts]) -> Iterator[Fault]:
    """What a simulation forgives, and a board does not."""
    for each in simulation.unused():
        # A tunnel on a spare output still names it.
        if each.kind != "Text" and not (each.kind == "Tunnel" and each.drives):
            yield Fault("no unused part", f"a part that no output depends on: {each.kind}")
    # Other parts, and a gate whose setting "out" is changed, can let go of a wire that they share.
    gates = [each for each in simulation.parts if each.kind in (*PLAIN_GATES, "XOR Gate", "XNOR Gate")]
    if Simulation(gates, None).has_short() and not any("out" in each for each in parts):
        yield Fault("one output on each wire", "the outputs of two gates joined")


def _misbehaviour(simulation: Simulation, steps: Sequence[Step]) -> Iterator[Fault]:
    if simulation.failure:
        number, output, found = simulation.failure
        inputs, outputs = steps[number]
        given = ", ".join(f"{name} {'changing' if each is None else each}" for name, each in inputs.items())
        expected = f"{output} {outputs[output]} at step {number + 1} of the test, with {given}"
        if found == "undefined" and simulation.has_short():
            found = "undefined, with two outputs joined"
        yield Fault(expected, found, undone=found == "undefined")


def _drawing(project: Facts, name: str) -> list[object]:
    circuit = project.get("Circuits", {}).get(name, {})
    layout = circuit.get("Layout", {})
    return [circuit.get("Parts"), layout.get("Places"), layout.get("wires")]


def _itself(snapshot: Snapshot) -> Snapshot:
    """The simulator reads the file, and only if the circuit has changed."""
    return snapshot
