"""The plywood parts of a stand for a display, and the offcut that they are to be cut from."""

import random
from dataclasses import dataclass

from wgym_desktop.apps_setup.inkscape.artwork import Artwork, View, box, element, layer, paint, text
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.svg.objects import Line, Spot
from wgym_desktop.sdk import company_for

STOCK, FLAW, FRONT = "Offcut", "Knot", "Front"
MARGIN, GAP = 5, 3
SHEET = Artwork("input/stand.svg", (200, 130), View(3, (70, 170)), "Parts")
PAGE = (0, 0, *SHEET.size)


@dataclass(frozen=True)
class Part:
    """Its outline and holes are measured from its middle."""

    name: str
    middle: Spot
    outline: Line
    holes: Line
    grip: Spot = (0, 0)
    """Where it is solid."""

    @property
    def markup(self) -> str:
        x, y = self.middle
        outline = " ".join(f"{x + dx:g},{y + dy:g}" for dx, dy in self.outline)
        holes = (f"M {x + dx - 2:g},{y + dy:g} a 2,2 0 1 0 4,0 a 2,2 0 1 0 -4,0 Z" for dx, dy in self.holes)
        style = paint("#90a4ae", "#263238", 0.4)
        return element("path", label=self.name, d=" ".join([f"M {outline} Z", *holes]), style=style)

    def held_at(self, middle: Spot) -> Spot:
        return middle[0] + self.grip[0], middle[1] + self.grip[1]


def _corners(x: float, y: float) -> Line:
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


class Stand:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"stand {seed}")
        self.company = company_for(seed)
        half, reach = chance.randrange(41, 46), chance.randrange(70, 77)
        hexagon = [(-12, 0), (-6, -10), (6, -10), (12, 0), (6, 10), (-6, 10)]
        self.front = Part(FRONT, (60, 164), _corners(half, 27), _corners(half - 6, 21), (0, -21))
        self.side = Part(
            "Side", (232, 36), [(-19, -27), (3, -27), (19, 27), (-19, 27)], [(-11, -19), (9, 19)]
        )
        self.foot = Part("Foot", (232, 112), hexagon, [(0, 5)], (-3, -3))
        self.rail = Part("Rail", (278, 80), _corners(8, reach), [(0, 8 - reach), (0, reach - 8)])
        self.parts = [self.front, self.side, self.foot, self.rail]
        self.counts = {"Front": 1, "Side": 2, "Foot": chance.choice([3, 4]), "Rail": 1}

        self.display = (chance.randrange(44, 57), chance.randrange(21, 28))
        self.kerf = chance.choice([0.15, 0.2, 0.25, 0.3, 0.35])
        self.colour = chance.choice(["#ff0000", "#0000ff", "#ff00ff"])
        self.width = chance.choice([0.08, 0.12, 0.14])

        # One layout that fits: three rows in any order, with the knot among the feet.
        rows, top = {}, 3
        for name, height in chance.sample([("panels", 54), ("feet", 22), ("rail", 16)], 3):
            rows[name], top = top + 8 + height // 2, top + 8 + height
        self.knot, *feet = [(x, rows["feet"]) for x in chance.sample(range(24, 177, 38), 5)]
        self.layout: dict[str, Line] = {
            "Front": [(54, rows["panels"])],
            "Side": [(125, rows["panels"]), (171, rows["panels"])],
            "Foot": feet[: self.counts["Foot"]],
            "Rail": [(100, rows["rail"])],
        }

    @property
    def window(self) -> Spot:
        """As drawn. The beam takes half its width from each side."""
        return round(self.display[0] - self.kerf, 2), round(self.display[1] - self.kerf, 2)

    @property
    def memo(self) -> Memo:
        counts = ", ".join(f"{count} x {name}" for name, count in self.counts.items())
        sections = {
            "Cut list": f"{counts}. The drawing has one of each, and their outlines and holes are final.",
            "Window": (
                "The Front still needs a rectangular window in its centre, long side along long side. The"
                f" display is a press fit, so once cut the window must measure {self.display[0]} x"
                f" {self.display[1]} mm."
            ),
            "The laser": (
                f"The beam follows the drawn line and burns a kerf {self.kerf} mm wide. The cutter makes no"
                f" allowance for that. It cuts lines that are {self.colour} and {self.width} mm wide, on"
                " shapes with no fill, and engraves anything else that shows."
            ),
            "The offcut": (
                f"Keep parts at least {MARGIN} mm from its edges, and at least {GAP} mm from each other and"
                " from the knot. Parts may be turned any way, but none may lie inside another."
            ),
        }
        return Memo("job-card.pdf", "Laser job card: display stand", sections)

    @property
    def layers(self) -> list[str]:
        x, y = self.knot
        knot = element("ellipse", label=FLAW, cx=x, cy=y, rx=13, ry=10, style=paint("#8d6e4b"))
        spots = [(108, 165), (213, 70), (220, 129), (270, 163)]
        captions = [text(part.name, spot, 4) for part, spot in zip(self.parts, spots, strict=True)]
        plywood = box(PAGE, paint("#f3e3c3"), "Plywood")
        return [
            layer(STOCK, [plywood, knot, *captions], locked=True),
            layer("Parts", [part.markup for part in self.parts]),
        ]
