"""A seeded angle bracket, and two engineering change orders for it, of which one is approved."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import pi
from pathlib import Path
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.freecad.clearances import CLEARANCES, print_clearances
from wgym_desktop.apps_setup.freecad.design import Design, Feature
from wgym_desktop.apps_setup.freecad.document import write_document
from wgym_desktop.apps_setup.freecad.drafting import Sheets
from wgym_desktop.checkers.freecad.surfaces import X, Y, Z, flat, hole
from wgym_desktop.sdk import Company

_PEOPLE = ("R. Okafor", "M. Lindqvist", "T. Nakamura", "S. Varga", "D. Whitlock", "P. Anand")
_RATINGS = {3: 150, 4: 270, 5: 420, 6: 600, 8: 1070}
"""The newtons that an angle of each thickness may carry."""

COLUMNS = ("Order", "Approved on", "Approved by")
"""Of the revisions, after the letter."""
_MEANINGS = {
    "width": "Overall width",
    "thickness": "Thickness of the foot and of the wall",
    "wall_height": "Overall height",
    "foot_length": "Overall length",
    "foot_hole": "Diameter of the holes in the foot",
    "foot_edge": "From the foot's free edge to the centres of its holes",
    "foot_pitch": "Between the centres of the holes in the foot",
    "wall_hole": "Diameter of the holes in the wall, which carry the sensor",
    "wall_pitch": "Between the centres of the holes in the wall",
    "wall_edge": "From the wall's top edge to the centres of its holes",
}


@dataclass(frozen=True)
class Bracket:
    """The foot lies along x and the wall rises along z. The fields are its parameters, in their order."""

    width: float
    thickness: float
    wall_height: float
    foot_length: float
    foot_hole: float
    foot_edge: float
    foot_pitch: float
    wall_hole: float
    wall_pitch: float
    wall_edge: float

    @property
    def design(self) -> Design:
        thickness, sides = self.thickness, (-1, 1)
        limits = {X: self.foot_length, Y: self.width, Z: self.wall_height}
        flats = [face for axis, end in limits.items() for face in (flat(axis, 0, -1), flat(axis, end, 1))]
        flats += [flat(X, thickness, 1), flat(Z, thickness, 1)]
        x, z = self.foot_length - self.foot_edge, self.wall_height - self.wall_edge
        foot = [(x, (self.width + side * self.foot_pitch) / 2) for side in sides]
        wall = [((self.width + side * self.wall_pitch) / 2, z) for side in sides]
        holes = [hole(Z, centre, self.foot_hole, 0, thickness) for centre in foot]
        holes += [hole(X, centre, self.wall_hole, 0, thickness) for centre in wall]
        return [
            Feature(flats, self.width * thickness * (limits[X] + limits[Z] - thickness)),
            Feature(holes, -pi / 2 * (self.foot_hole**2 + self.wall_hole**2) * thickness),
        ]


class Sensor(NamedTuple):
    name: str
    pitch: int
    screw: int


class Revision(NamedTuple):
    letter: str
    order: str
    date: str
    approver: str


@dataclass(frozen=True)
class Order:
    number: str
    decided: date
    by: str
    wider: int
    taller: int
    load: int
    sensor: Sensor
    bolt: int

    def applied_to(self, bracket: Bracket) -> Bracket:
        return replace(
            bracket,
            width=bracket.width + self.wider,
            thickness=min(thickness for thickness, load in _RATINGS.items() if load >= self.load),
            wall_height=bracket.wall_height + self.taller,
            foot_hole=CLEARANCES[self.bolt].normal,
            foot_edge=2 * self.bolt,
            wall_hole=CLEARANCES[self.sensor.screw].close,
            wall_pitch=self.sensor.pitch,
        )

    def lines(self, decision: str) -> list[str]:
        return [
            f"{decision} on {self.decided} by {self.by}.",
            f"1. Make the bracket {self.wider} mm wider and {self.taller} mm taller.",
            f"2. The load rises to {self.load} N. Use the thinnest angle that is rated for it.",
            f"3. The sensor becomes the {self.sensor.name}. Give the wall's holes its pitch, and a close fit"
            " for its screws.",
            f"4. The foot is now held by M{self.bolt} screws, in normal-fit holes. Put their centres twice",
            "    the nominal screw diameter from the foot's free edge.",
        ]


@dataclass(frozen=True)
class Change:
    part: str
    old: Bracket
    history: list[Revision]
    sensors: list[Sensor]
    approved: Order
    rejected: Order

    @property
    def new(self) -> Bracket:
        return self.approved.applied_to(self.old)

    @property
    def revision(self) -> Revision:
        letter, order = chr(ord(self.history[-1].letter) + 1), self.approved
        return Revision(letter, order.number, str(order.decided), order.by)

    def write_model(self, path: Path) -> None:
        old = self.old
        sizes = [(name, f"{size:g}", _MEANINGS[name]) for name, size in vars(old).items()]
        write_document(
            path,
            view_centre=(old.foot_length / 2, old.width / 2, old.wall_height / 2),
            view_height=170,
            bracket={
                "parameters": [("Parameter", "mm", "Meaning"), *sizes],
                "revisions": [("Rev", *COLUMNS), *self.history],
            },
        )

    def write_orders(self, path: Path, company: Company) -> None:
        sheets = Sheets(company)
        sheets.page(f"Change orders for {self.part}, sensor bracket")
        for order in sorted((self.approved, self.rejected), key=lambda order: order.number):
            sheets.notes(order.number, order.lines("Approved" if order is self.approved else "Rejected"))
        sheets.table("Angle stock", ("Thickness, mm", "Rated load, N"), list(_RATINGS.items()))
        sheets.page("Design tables, in millimetres")
        sensors = [(sensor.name, sensor.pitch, f"M{sensor.screw}") for sensor in sorted(self.sensors)]
        sheets.table("Sensors", ("Model", "Hole pitch", "Screws"), sensors)
        print_clearances(sheets)
        sheets.save(path)


def seeded_change(seed: int) -> Change:
    random = Random(seed)
    old = Bracket(
        width=random.randrange(60, 72, 2),
        thickness=3,
        wall_height=random.randint(58, 74),
        foot_length=random.randint(48, 58),
        foot_hole=5.5,
        foot_edge=10,
        foot_pitch=random.randrange(32, 42, 2),
        wall_hole=3.2,
        wall_pitch=24,
        wall_edge=random.randint(11, 15),
    )
    numbers = [f"ECO-{number}" for number in sorted(random.sample(range(1100, 4900), 6))]
    days = [date(2023, 2, 1) + timedelta(130 * count + random.randrange(100)) for count in range(6)]
    history = [
        Revision(letter, number, str(day), random.choice(_PEOPLE))
        for letter, number, day in zip("ABCD"[: random.randint(1, 4)], numbers, days, strict=False)
    ]
    models, pitches = random.sample(range(110, 990), 5), random.sample(range(28, 50), 5)
    sensors = [
        Sensor(f"LX-{model}", pitch, random.choice((4, 5, 6)))
        for model, pitch in zip(models, pitches, strict=True)
    ]
    people, thicknesses = random.sample(_PEOPLE, 2), random.sample(list(_RATINGS)[1:], 2)
    wider, taller, bolts = (random.sample(each, 2) for each in (range(6, 20), range(5, 24), (6, 8, 10)))
    orders = [
        Order(
            number=numbers[-1 - each],
            decided=days[-1 - each],
            by=people[each],
            wider=wider[each],
            taller=taller[each],
            load=_RATINGS[thicknesses[each]] - random.randrange(20, 110, 10),
            sensor=sensors[each],
            bolt=bolts[each],
        )
        for each in random.sample(range(2), 2)
    ]
    return Change(f"BR-{random.randint(5100, 8900)}", old, history, sensors, *orders)
