"""A hat bracket as it is formed, and where its features lie once it is flat."""

import math
from random import Random
from typing import NamedTuple

from wgym_desktop.apps_setup.librecad import drawing
from wgym_desktop.apps_setup.librecad.drawing import Drawing, Layer, Text, outline, rectangle
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.dxf.strokes import Arc, Line, Stroke, polar

SHEET, SPECIFICATION = "input/bracket.dxf", "bracket-spec.pdf"
FRAME, TITLE_BLOCK = Line(-50 - 100j, 340 + 170j), Line(180 - 100j, 340 - 64j)
SLOT_WIDTH, TOP_HOLE, CABLE_HOLE = 9, 6.6, 12


class Stock(NamedTuple):
    material: str
    thickness: float
    radius: float
    k_factor: float


STOCKS = (
    Stock("Mild steel", 2, 2.5, 0.42),
    Stock("Mild steel", 3, 3.5, 0.44),
    Stock("Aluminium 5052", 2, 3, 0.38),
    Stock("Aluminium 5052", 3, 4.5, 0.40),
    Stock("Stainless 304", 2.5, 4, 0.35),
)


class Bracket:
    def __init__(self, chance: Random) -> None:
        self.stock = chance.choice(STOCKS)
        self.clear, self.height = chance.randrange(76, 92, 2), chance.randrange(44, 54)
        self.overall, self.depth = self.clear + chance.randrange(78, 92, 2), chance.randrange(80, 102, 2)
        self.corner, self.slot_length = chance.choice([5, 6, 8]), chance.randrange(24, 34, 2)
        self.fixings, self.pitch = self.overall - chance.randrange(28, 36, 2), chance.randrange(48, 60, 2)
        self.cable_height, self.cable_depth = chance.randrange(19, 24), chance.randrange(22, 34)

        _, thickness, radius, k_factor = self.stock
        self.allowance = math.pi / 2 * (radius + k_factor * thickness)
        foot = (self.overall - self.clear) / 2 - thickness - radius
        wall, top = self.height - 2 * (radius + thickness), self.clear - 2 * radius
        self.length = 2 * foot + 2 * wall + top + 4 * self.allowance
        first, second = foot + self.allowance / 2, foot + wall + self.allowance * 1.5
        self.bends = [self.across(x) for x in (first, second, self.length - second, self.length - first)]
        self.cable_x = foot + self.allowance + self.cable_height - radius - thickness

    def across(self, x: float) -> Line:
        return Line(complex(x, 0), complex(x, self.depth))

    def edges(self, length: float) -> list[Line]:
        """Anticlockwise from the origin, before the corners are rounded."""
        return rectangle(0j, complex(length, self.depth))

    def blank(self) -> list[Stroke]:
        inset = complex(self.corner, self.corner)
        strokes: list[Stroke] = []
        for number, (start, end) in enumerate(rectangle(inset, complex(self.length, self.depth) - inset)):
            out = polar(self.corner, 90 * number - 90)
            strokes += [Line(start + out, end + out), Arc(end, self.corner, 90 * number - 90, 90)]
        return strokes

    def holes(self, cable_x: float) -> list[Stroke]:
        middle, half = complex(self.length, self.depth) / 2, SLOT_WIDTH / 2
        slot = complex((self.overall - self.fixings) / 2, middle.imag)
        reach = (self.slot_length / 2 - half) * 1j
        return [
            *(Line(slot + side - reach, slot + side + reach) for side in (half, -half)),
            Arc(slot + reach, half, 0, 180),
            Arc(slot - reach, half, 180, 180),
            Arc(2 * middle - slot, half),
            *(Arc(middle + polar(self.pitch / 2, angle), TOP_HOLE / 2) for angle in range(45, 360, 90)),
            Arc(complex(cable_x, self.cable_depth), CABLE_HOLE / 2),
        ]

    def sheet(self) -> Drawing:
        lines = [
            "HAT BRACKET, FLAT PATTERN",
            f"{self.stock.material.upper()}, {self.stock.thickness:g} MM THICK",
        ]
        title = [Text(line, 186 - 78j - 14j * row, 6) for row, line in enumerate(lines)]
        low, high = TITLE_BLOCK
        block = outline(low, complex(low.real, high.imag), high)[:2]
        layers = {
            "CUT-INNER": Layer(drawing.YELLOW),
            "CUT-OUTER": Layer(drawing.WHITE),
            "DIMENSIONS": Layer(drawing.GREEN),
            "SHEET": Layer(drawing.GREY, [*rectangle(*FRAME), *block, *title]),
        }
        return Drawing(SHEET, drawing.MILLIMETRES, 3.5, layers)

    def specification(self) -> Memo:
        return Memo(
            SPECIFICATION,
            "Hat bracket, as formed. Sizes are in millimetres.",
            {
                "Section": "A flat top, two walls, and two feet that point outward, with four bends of 90°."
                f" It is symmetrical, and {self.depth} deep from front to back, along the bends.\n"
                f"Overall width, across the feet: {self.overall}\n"
                f"Clear width between the walls: {self.clear}\n"
                f"Overall height, from the underside of the feet: {self.height}\n"
                f"The four corners of the blank have a radius of {self.corner}.",
                "Feet": f"The right foot has a hole of diameter {SLOT_WIDTH}. The left has a round-ended"
                f" slot, {SLOT_WIDTH} wide and {self.slot_length} long overall, parallel to the bends."
                f" Their centres are {self.fixings} apart, equally far from the walls, and midway between"
                " front and back.",
                "Top": f"Four holes of diameter {TOP_HOLE}, evenly spaced on a pitch circle of diameter"
                f" {self.pitch} about the middle of the top, at 45° to the bends.",
                "Left wall": f"One hole of diameter {CABLE_HOLE}. Its centre is {self.cable_height} above the"
                f" underside of the feet, and {self.cable_depth} from the front.",
                "Our press brake": "\n".join(
                    f"{material}, {thickness:g} thick: inside radius {radius:g}, K-factor {k_factor:.2f}"
                    for material, thickness, radius, k_factor in STOCKS
                ),
            },
        )
