"""A seeded motor plate, its drawing and a catalogue of motors. The motor's axis is the z axis."""

from dataclasses import dataclass
from math import pi
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.freecad.clearances import CLEARANCES, print_clearances
from wgym_desktop.apps_setup.freecad.design import Design, Feature
from wgym_desktop.apps_setup.freecad.drafting import Point, Sheets
from wgym_desktop.checkers.freecad.surfaces import X, Y, Z, flat, hole
from wgym_desktop.sdk import Company

_PILOT_PLAY = 0.4
_SIDES = (-1, 1)
_FLANGES = ((22, 31, 3), (25, 38.8, 4), (38.1, 47.14, 4), (36, 50, 5), (40, 56.6, 5), (50, 63.6, 6))
"""From small to large: the pilot's diameter, the screws' spacing and their size."""


class Motor(NamedTuple):
    name: str
    torque: float
    kilograms: float
    pilot: float
    spacing: float
    screw: int


@dataclass(frozen=True)
class Plate:
    number: str
    width: float
    below: float
    above: float
    """How far it reaches from the motor's axis, along y."""
    thickness: float
    slot_spacing: float
    slot_start: float
    """How far below the motor's axis the slots' lower centres are."""
    travel: float
    frame_bolt: int
    motor: Motor

    @property
    def circles(self) -> list[tuple[float, float, float]]:
        """The x, y and diameter of the pilot bore, then of each screw hole."""
        half, diameter = self.motor.spacing / 2, CLEARANCES[self.motor.screw].normal
        screws = [(x * half, y * half, diameter) for x in _SIDES for y in _SIDES]
        return [(0, 0, self.motor.pilot + _PILOT_PLAY), *screws]

    @property
    def slot_width(self) -> float:
        return CLEARANCES[self.frame_bolt].loose

    @property
    def slot_places(self) -> list[float]:
        return [side * self.slot_spacing / 2 for side in _SIDES]

    @property
    def outline(self) -> Feature:
        limits = {X: (-self.width / 2, self.width / 2), Y: (-self.below, self.above), Z: (-self.thickness, 0)}
        flats = [flat(axis, ends[side > 0], side) for axis, ends in limits.items() for side in _SIDES]
        return Feature(flats, self.width * (self.below + self.above) * self.thickness)

    @property
    def seat(self) -> Feature:
        return Feature(
            [hole(Z, (x, y), diameter, -self.thickness, 0) for x, y, diameter in self.circles],
            -sum(pi / 4 * diameter**2 for _, _, diameter in self.circles) * self.thickness,
        )

    @property
    def slots(self) -> Feature:
        width, centres = self.slot_width, (-self.slot_start, self.travel - self.slot_start)
        ends = [hole(Z, (x, y), width, -self.thickness, 0) for x in self.slot_places for y in centres]
        walls = [flat(X, x + side * width / 2, -side) for x in self.slot_places for side in _SIDES]
        return Feature(ends + walls, -2 * (pi / 4 * width**2 + width * self.travel) * self.thickness)

    @property
    def design(self) -> Design:
        return [self.outline, self.seat, self.slots]


def seeded_motors(random: Random) -> list[Motor]:
    """Torque and mass both rise with size, except that one motor is heavier than the next one up."""
    torques = [round(0.5 * size + random.uniform(0, 0.15), 2) for size in range(1, len(_FLANGES) + 1)]
    masses = [round(0.35 * size + random.uniform(0, 0.1), 2) for size in range(1, len(_FLANGES) + 1)]
    heavy = random.randrange(1, len(_FLANGES) - 1)
    masses[heavy], masses[heavy + 1] = masses[heavy + 1], masses[heavy]
    names = [f"KS-{number}" for number in random.sample(range(210, 990), len(_FLANGES))]
    rows = zip(names, torques, masses, _FLANGES, strict=True)
    return [Motor(name, torque, mass, *flange) for name, torque, mass, flange in rows]


def seeded_plate(random: Random, motor: Motor) -> Plate:
    slot_spacing = random.randrange(104, 122, 2)
    return Plate(
        number=f"MP-{random.randint(2100, 8900)}",
        width=slot_spacing + random.randrange(24, 34, 2),
        below=random.randint(54, 66),
        above=random.randint(44, 52),
        thickness=random.choice((5, 6, 8, 10)),
        slot_spacing=slot_spacing,
        slot_start=random.randint(30, 40),
        travel=random.randint(46, 60),
        frame_bolt=random.choice((6, 8, 10)),
        motor=motor,
    )


def write_drawing(path: Path, plate: Plate, motors: list[Motor], company: Company) -> None:
    sheets = Sheets(company)
    sheets.page(f"{plate.number}  Motor plate")
    _top_view(sheets, plate)
    sheets.top = 470
    sheets.notes(
        "Notes",
        [
            "1. Dimensions are in millimetres. Edges and corners are sharp. All holes and slots go through.",
            "2. The motor's axis is the Z axis. The plate is symmetric about X = 0.",
            f"3. Thickness {plate.thickness:g}. The top face is at Z = 0, and the plate lies below it.",
            f"4. Central bore: the diameter of the motor's pilot, plus {_PILOT_PLAY} (sheet 2).",
            "5. Four holes on a square about the motor's axis, a normal fit for its screws (sheet 2).",
            "    The motor's holes are not drawn to scale.",
            f"6. Two round-ended slots, as wide as a loose-fit hole for an M{plate.frame_bolt} screw.",
            "    They are dimensioned to the centres of their ends.",
        ],
    )
    sheets.page("Design tables")
    sheets.table(
        "Stepper motors. Screw spacing is the side of the square",
        ("Model", "Torque, N·m", "Mass, kg", "Pilot Ø", "Screw spacing", "Screws"),
        [(*motor[:-1], f"M{motor.screw}") for motor in sorted(motors)],
    )
    print_clearances(sheets)
    sheets.save(path)


def _top_view(sheets: Sheets, plate: Plate) -> None:
    def at(x: float, y: float) -> Point:
        return 306 + 2.5 * x, 260 - 2.5 * y

    half, radius = plate.width / 2, plate.slot_width / 2
    low, high = -plate.slot_start, plate.travel - plate.slot_start
    left, right = plate.slot_places
    sheets.outline(at(-half, -plate.below), at(half, plate.above))
    for x, y, size in [(0.0, 0.0, 16.0), *((21.0 * x, 21.0 * y, 2.5) for x in _SIDES for y in _SIDES)]:
        sheets.outline(at(x - size, y - size), at(x + size, y + size), rounded=True)
    for x in plate.slot_places:
        sheets.outline(at(x - radius, low - radius), at(x + radius, high + radius), rounded=True)
    sheets.line(at(-half, 0), at(half, 0), width=0.25, dash=12)
    sheets.line(at(0, -plate.below - 4), at(0, plate.above + 4), width=0.25, dash=12)
    sheets.dimension(at(-half, plate.above), at(half, plate.above), plate.width, y=100)
    sheets.dimension(at(left, low), at(right, low), plate.slot_spacing, y=455)
    for y in (plate.above, -plate.below):
        sheets.dimension(at(-half, 0), at(-half, y), abs(y), x=80)
    sheets.dimension(at(half, 0), at(right, low), plate.slot_start, x=515)
    sheets.dimension(at(right, high), at(right, low), plate.travel, x=550)
    sheets.axes((45, 465), "X", "Y")
