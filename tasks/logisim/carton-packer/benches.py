"""What each of the packer's circuits must do, clock edge by clock edge."""

import itertools
import random
from collections.abc import Callable, Container, Iterable, Sequence
from typing import TypeVar

from wgym_desktop.apps_setup.logisim.goals import step
from wgym_desktop.apps_setup.logisim.schematic import Schematic
from wgym_desktop.checkers.logisim.simulation import Step

from .packer import Packer

State = TypeVar("State")
Model = Callable[..., tuple[State, Sequence[int]]]
"""Given the state, whether the clock has just risen, and the other inputs: the new state and the outputs."""

_WARM_UP = 3


def _clocked(
    circuit: Schematic,
    model: Model[State],
    state: State,
    cycles: Sequence[Sequence[int]],
    pulses: Container[int] = (),
) -> list[Step]:
    """The first cycle is repeated, unjudged, since a circuit may wake in any state.

    While the clock is high the inputs flip, which a gated clock, a latch or the wrong edge would take up.
    RESET flips only in the cycles numbered in `pulses`.
    """
    names, steps = list(circuit.inputs)[1:], []
    for number, levels in enumerate([*[cycles[0]] * _WARM_UP, *cycles], -_WARM_UP):
        flips = (name != "RESET" or number in pulses for name in names)
        flipped = [level ^ flip for level, flip in zip(levels, flips, strict=True)]
        for clock, rises, inputs in (
            (0, False, levels),
            (1, True, levels),
            (1, False, flipped),
            (0, False, flipped),
        ):
            state, outputs = model(state, rises, *inputs)
            steps.append(step(circuit, [clock, *inputs], (each if number >= 0 else None for each in outputs)))
    return steps


def _random(count: int, *chances: float) -> list[list[int]]:
    chance = random.Random(0)
    return [[int(chance.random() < each) for each in chances] for _ in range(count)]


def _detect(seen: tuple[int, int], rises: bool, beam: int) -> tuple[tuple[int, int], list[int]]:
    seen = (seen[1], beam) if rises else seen
    return seen, [seen == (1, 0)]


class Benches:
    def __init__(self, packer: Packer) -> None:
        self._packer, self._in_place = packer, int(packer.box == "BOX")

    def _count(self, count: int, rises: bool, clear: int, enable: int) -> tuple[int, list[int]]:
        if rises:
            count = 0 if clear else (count + enable) % self._packer.size
        return count, [count, count == self._packer.size - 1 and enable and not clear]

    def _move(self, state: str, rises: bool, reset: int, box: int, full: int) -> tuple[str, list[int]]:
        leaves, following = {
            "waiting": (box == self._in_place, "filling"),
            "filling": (bool(full), "ejecting"),
            "ejecting": (box != self._in_place, "waiting"),
        }[state]
        state = "waiting" if reset else following if rises and leaves else state
        return state, [state == "filling", state == "ejecting"]

    def detector(self, _: object) -> list[Step]:
        return _clocked(self._packer.detector, _detect, (1, 1), [[1], *_random(16, 0.5)])

    def tally(self, _: object) -> list[Step]:
        """Every pair of inputs at the last count and near the first, and a pause at each count."""
        cycles = [(1, 0), *[(0, 0), (0, 1)] * (self._packer.size + 1)]
        for counts, inputs in itertools.product((3, self._packer.size - 1), ((1, 0), (1, 1))):
            cycles += [(1, 0), *[(0, 1)] * counts, inputs, (0, 1)]
        return _clocked(self._packer.tally, self._count, 0, cycles)

    def control(self, _: object) -> list[Step]:
        """Every combination of the inputs in every state, and then long enough to show a hidden one."""
        way = [(1, 0, 0), (0, self._in_place, 0), (0, self._in_place, 1)]
        # RESET comes and goes between two edges, in Filling and in Ejecting. Masking the outputs fails that.
        cycles, pulses = list[Sequence[int]]([*way[:2], *way[1:], way[1]]), (1, 3)
        for moves, inputs in itertools.product((1, 2, 3), itertools.product((0, 1), repeat=3)):
            cycles += [*way[:moves], inputs]
        cycles += _random(30, 0, 0.5, 0.5)
        return _clocked(self._packer.control, self._move, "waiting", cycles, pulses)

    def packer(self, _: object) -> list[Step]:
        def model(
            state: tuple[tuple[int, int], int, str], rises: bool, reset: int, box: int, beam: int
        ) -> tuple[tuple[tuple[int, int], int, str], list[int]]:
            seen, count, phase = state
            phase, (feed, _) = self._move(phase, False, reset, box, 0)
            [jar] = _detect(seen, False, beam)[1]
            full = self._count(count, False, not feed, jar)[1][1]
            phase, outputs = self._move(phase, rises, reset, box, full)
            count = self._count(count, rises, not feed, jar)[0]
            return (_detect(seen, rises, beam)[0], count, phase), [*outputs, count]

        def jars(count: int, box: int) -> Iterable[tuple[int, int, int]]:
            return [(0, box, 0), (0, box, 1)] * count

        there, gone, size = self._in_place, 1 - self._in_place, self._packer.size
        cycles = [
            (1, gone, 1), *jars(2, gone), *jars(size + 2, there), *jars(1, gone), *jars(2, there),
            *[(0, there, 0)] * 3, *jars(2, gone), (1, there, 1), *jars(size + 1, there), (1, there, 1),
        ]  # fmt: skip
        return _clocked(self._packer.top, model, ((1, 1), 0, "waiting"), cycles)
