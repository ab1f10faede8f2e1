"""An office floor with two corridors and four exits, one of them closed. The plan is at 1:200."""

import itertools
import math
import random

from wgym_desktop.apps_setup.inkscape.artwork import Artwork, View, around, box, element, layer, paint, text
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.svg.objects import Line, Spot
from wgym_desktop.sdk import company_for

PLAN = Artwork("input/plan.svg", (240, 170), View(3, (80, 190)), "Signs")
METRES_PER_MM = 0.2
HEADING = (22.0, 21.0)
"""A spot on the text that names the room."""

SIGNS = {
    "You are here": ("#1565c0", "•"),
    "No exit": ("#e65100", "×"),
    "First aid": ("#2e7d32", "+"),
    "Water extinguisher": ("#c62828", "W"),
    "CO2 extinguisher": ("#212121", "C"),
    "Wet chemical extinguisher": ("#f9a825", "F"),
}
"""Each one's colour and symbol."""
TRAY = {name: (248.0, 20.0 + 20 * row) for row, name in enumerate(SIGNS)}

_WEST, _EAST = 15, 225
_COLUMNS = range(30, 211, 30)
_ROWS, _CORRIDORS = (46, 138), (67, 117)
"""The middles of the outer rooms, and of the corridor that each row opens on."""
_ROOMS = (
    "Accounts", "Boardroom", "Design", "Dispatch", "Kitchen", "Legal", "Library", "Marketing", "Payroll",
    "Post room", "Reception", "Sales", "Server room", "Training",
)  # fmt: skip
_WALL, _FLOOR = "#37474f", "#eceff1"


def length(way: Line) -> float:
    return sum(itertools.starmap(math.dist, itertools.pairwise(way)))


class Floor:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"floor {seed}")
        self.company = company_for(seed)
        row, west = chance.randrange(2), chance.random() < 0.5
        # From these, crossing to the other corridor is shorter by 4 m or more than going to the far end.
        door, passage = chance.choice([(30, 46), (30, 52), (30, 58), (30, 64), (30, 70), (60, 44), (60, 76)])
        far = chance.randrange(150, 181, 6)
        door, passage, far, end = (x if west else 240 - x for x in (door, passage, far, _WEST))
        self.passages = sorted((passage, far))
        near, other = _CORRIDORS[row], _CORRIDORS[1 - row]
        self.way: Line = [(door, _ROWS[row]), (door, near), (passage, near), (passage, other), (end, other)]
        self.exits = dict(
            zip(chance.sample("ABCD", 4), itertools.product((_WEST, _EAST), _CORRIDORS), strict=True)
        )
        self.closed = next(name for name, spot in self.exits.items() if spot == (end, near))

        offices = chance.sample([name for name in _ROOMS if name not in ("Kitchen", "Server room")], 12)
        self.room, self.first_aid = offices[:2]
        spots = [(x, y) for y in _ROWS for x in _COLUMNS if (x, y) != self.way[0]]
        names = [*offices[1:], "Kitchen", "Server room"]
        self.rooms: dict[str, Spot] = {self.room: self.way[0]} | dict(
            zip(names, chance.sample(spots, 13), strict=True)
        )
        self.colour = chance.choice(["#00843d", "#009639", "#0b8a4b", "#148f45", "#007a33"])
        self.width = chance.choice([1.2, 1.4, 1.6, 1.8])

    @property
    def sign_places(self) -> dict[str, Spot]:
        return {
            "You are here": self.way[0],
            "No exit": self.exits[self.closed],
            "First aid": self.rooms[self.first_aid],
            "CO2 extinguisher": self.rooms["Server room"],
            "Wet chemical extinguisher": self.rooms["Kitchen"],
        }

    @property
    def memo(self) -> Memo:
        sections = {
            "This plan": f"The next plan to be posted hangs in {self.room}.",
            "Building works": f"Exit {self.closed} is closed until further notice. The other exits are open.",
            "The route": (
                "Show the shortest way to an open exit: from the middle of the room straight through its"
                " door, then along the centre lines of the corridors, to the middle of the exit's doorway."
                f" It is a line {self.width} mm wide in {self.colour}, with no fill, and has an arrowhead"
                " marker at the exit but none in the room."
            ),
            "Signs": (
                "You are here goes in the middle of the room where the plan hangs, and No exit in the"
                f" middle of a closed exit's doorway. First aid goes in the middle of {self.first_aid}. The"
                " Server room and the Kitchen, which has a deep-fat fryer, each show in their middle the"
                " one extinguisher that suits their fire risk. No other signs are shown."
            ),
        }
        return Memo("fire-safety.pdf", "Evacuation plans", sections)

    @property
    def layers(self) -> list[str]:
        heading = [
            box((0, 0, *PLAN.size), paint("#ffffff")),
            box((0, 0, 240, 13), paint(self.company.dark)),
            text("EVACUATION PLAN", (15, 9), 6, "#ffffff"),
            text(self.company.name, (225, 8.5), 4, "#ffffff", anchor="end"),
            text("Ground floor. Scale 1:200", (15, 162), 3.5),
        ]
        captions = [text(name, (x - 3, y + 8), 3) for name, (x, y) in TRAY.items()]
        signs = [_sign(name, spot) for name, spot in TRAY.items()]
        return [
            layer("Floor", [*heading, *self._building(), *captions], locked=True),
            layer("Signs", [text("Room name", (15, 24), 7, label="Heading"), *signs]),
        ]

    def _building(self) -> list[str]:
        walled = paint(_FLOOR, _WALL, 0.6)
        shapes = [box((_WEST, 32, _EAST, 152), paint("#ffffff", _WALL, 1.2))]
        for name, (x, y) in self.rooms.items():
            inward = 1 if y == _ROWS[0] else -1
            shapes += [
                box(around((x, y), 30, 28), walled),
                box(around((x, y + 14 * inward), 7, 1), paint("#ffffff")),
                text(name, (x, y + 1 - 9 * inward), 3.4, anchor="middle"),
            ]
        edges = [_WEST, *(x + side for x in self.passages for side in (-7, 7)), _EAST]
        for name, left, right in zip(("Stores", "Plant", "Archive"), edges[::2], edges[1::2], strict=True):
            shapes += [
                box((left, 74, right, 110), paint("#cfd8dc", _WALL, 0.6)),
                text(name, ((left + right) / 2, 93), 3.4, anchor="middle"),
            ]
        for name, (x, y) in self.exits.items():
            beside = (x - 9 if x == _WEST else x + 9, y + 1)
            shapes += [
                box(around((x, y), 1.6, 9), paint("#ffffff")),
                text(f"Exit {name}", beside, 3.2, anchor="middle"),
            ]
        return shapes


def _sign(name: str, spot: Spot) -> str:
    (colour, symbol), (x, y) = SIGNS[name], spot
    plate = box(around(spot, 6, 6), paint(colour), name)
    return element("g", plate, text(symbol, (x, y + 1.5), 4.2, "#ffffff", anchor="middle"), label=name)
