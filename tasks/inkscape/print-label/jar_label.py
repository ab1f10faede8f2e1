"""A label for a jar of preserve, as the designer left it, and what the printer asks of it."""

import random

from wgym_desktop.apps_setup.inkscape.artwork import Artwork, View, around, box, element, layer, paint, text
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.svg.objects import Bounds, Spot
from wgym_desktop.sdk import company_for

BARCODE = (24, 14)
WEIGHT = (14.0, 53.0)
"""A spot on the text that gives the net weight."""

_GRAMS_PER_OUNCE = 28.349523125
_FLAVOURS = ("Apricot", "Blackberry", "Damson", "Gooseberry", "Quince", "Raspberry")


class JarLabel:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"label {seed}")
        self.company = company_for(seed)
        self.width, self.height = chance.randrange(100, 117, 4), chance.randrange(66, 75, 2)
        self.artwork = Artwork("input/label.svg", (self.width, self.height), View(6, (160, 230)), "Label")
        self.bleed, self.safe = chance.choice([2, 3, 4]), chance.choice([4, 5, 6])
        self.dpi = chance.choice([300, 350, 400, 450])
        self.flavour = chance.choice(_FLAVOURS)
        self.colours = {
            name: f"#{bytes(chance.randrange(20, 150) for _ in 'rgb').hex()}" for name in _FLAVOURS
        }
        self.ounces = chance.choice([7, 8, 9, 11, 13, 14, 15, 17, 18])
        self.grams = round(self.ounces * _GRAMS_PER_OUNCE)
        self.barcode_start: Spot = (self.width - 11, 12)
        self.barcode_goal: Spot = (
            self.width - self.safe - BARCODE[0] / 2,
            self.height - self.safe - BARCODE[1] / 2,
        )
        self._bars = [chance.choice([0.3, 0.5, 0.8]) for _ in range(17)]

    def with_bleed(self, bleed: float) -> Bounds:
        return -bleed, -bleed, self.width + bleed, self.height + bleed

    def net_weight(self, grams: int) -> str:
        return f"Net wt {self.ounces} oz ({grams} g)"

    @property
    def memo(self) -> Memo:
        sections = {
            "Bleed": (
                f"The page is the trim size. The background must run at least {self.bleed} mm past it on"
                " every side."
            ),
            "Barcode": (
                f"The safe area ends {self.safe} mm inside the trim. The barcode's white box goes in the"
                " bottom right corner of the safe area, against both edges, and must not be scaled."
            ),
            "Flavour panel": ", ".join(f"{name} {colour}" for name, colour in self.colours.items()) + ".",
            "Net weight": "In brackets, the ounces are converted to the nearest whole gram.",
            "Print file": f"A PNG at {self.dpi} dpi, of the trim and exactly {self.bleed} mm around it.",
        }
        return Memo("artwork-spec.pdf", "Specification for jar labels", sections)

    @property
    def layers(self) -> list[str]:
        x, y = self.barcode_start
        bars = [
            box(around((x - 9.6 + 1.2 * number, y), width, 10), paint("#000000"))
            for number, width in enumerate(self._bars)
        ]
        plate = box(around((x, y), *BARCODE), paint("#ffffff"), "Barcode")
        content = [
            box(self.with_bleed(0), paint("#f6ecd4"), "Background"),
            text(self.company.name, (8, 13), 4.5, self.company.dark),
            box((8, 20, 70, 40), paint("#9e9e9e"), "Flavour panel"),
            text(self.flavour, (39, 30), 7.5, "#ffffff", anchor="middle"),
            text("EXTRA JAM", (39, 36), 3, "#ffffff", anchor="middle"),
            text("Fruit, cane sugar, lemon juice. Refrigerate once open.", (8, 45), 2.4),
            text(self.net_weight(0), (8, 54), 4, label="Net weight"),
            text(f"{self.company.street}, {self.company.town}", (8, 59), 2),
            element("g", plate, *bars, label="Barcode"),
        ]
        return [layer("Label", content)]
