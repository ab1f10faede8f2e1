"""An adjustable regulator on a 60 × 40 mm board. The seed numbers its parts, so their nets must be read."""

from collections.abc import Collection
from random import Random

from wgym_desktop.apps_setup.kicad import packages
from wgym_desktop.apps_setup.kicad.gestures import Canvas
from wgym_desktop.apps_setup.kicad.layout import Layout, Line, Part, Route, Text
from wgym_desktop.checkers.kicad_pcb.geometry import rectangle
from wgym_desktop.sdk import Free

NAME = "regulator"
BOARD, PROJECT = f"input/{NAME}.kicad_pcb", f"input/{NAME}.kicad_pro"
LEFT, TOP, RIGHT, BOTTOM = 100, 80, 160, 120
OUTLINE = rectangle((LEFT, TOP), (RIGHT, BOTTOM))
CANVAS = Canvas((130, 100), 15.735)
POWER_NETS = ("VIN", "VFUSED", "VOUT")
LEGEND_AT = (146, 112)
WITHIN = 0.05
"""How far a position may be off."""
ANY_ORIGIN = Free(("Setup", "drill and place origin"), "It helps to measure, and moves nothing.")

_GROUND_BUS = 101
_GROUND_STUBS = (
    [(121, 98), (121, 99.5)],
    [(127.5, 99.81), (127.5, 102)],
    [(137, 98), (137, 99.5)],
    [(141, 98), (141, 99.5)],
    [(145, 103), (145, 105)],
    [(120, 104), (118, 104)],
    [(141, 86), (141, 84)],
)


class Regulator:
    def __init__(self, random: Random) -> None:
        resistors = (f"R{number}" for number in random.sample(range(1, 5), 4))
        capacitors = (f"C{number}" for number in random.sample(range(1, 5), 4))
        resistor, capacitor, terminal = packages.RESISTOR, packages.CAPACITOR, packages.TERMINAL
        self.lower_kilohms = lower = random.choice([2.2, 2.4, 2.7, 3.3, 3.9])
        self.amps = random.choice([1.25, 1.6, 2, 2.5, 3])
        self.number = f"PS-{random.randrange(200, 900)}"
        self.revision = random.choice("ABCDEF")

        def upright(reference: str, value: str, x: float, *nets: str) -> Part:
            package = resistor if reference.startswith("R") else capacitor
            return Part(reference, value, package, (x, 97), -90, nets, (0, -2.8))

        self.upper = upright(next(resistors), f"{lower:g}k", 145, "VOUT", "FB")
        self.feed_forward = upright(next(capacitors), "1n", 148.5, "VOUT", "FB")
        self.ballast = Part(next(resistors), "100", resistor, (141, 92), 90, ["VOUT", "LED"], (2.8, -0.5))
        self.fiducial = Part("FID3", "Fiducial", packages.FIDUCIAL, (124, 86))
        self.inlet = Part("J1", "IN", terminal, (106, 96), -90, ["VIN", "GND"], (0, -3.5))
        self.outlet = Part("J2", "OUT", terminal, (155, 101), 90, ["GND", "VOUT"], (0, -8.5))
        self.fuse = Part("F1", f"{self.amps:g}A", packages.FUSE, (115, 96), 0, ["VIN", "VFUSED"], (0, -3))
        pins = ["VFUSED", "EN", "", "GND", "PG", "FB", "", "VOUT"]
        self.chip = Part("U1", "LDO-ADJ", packages.SOIC, (130, 97.905), 0, pins, (0, -3.6))
        self.header = Part(
            "J3", "CTRL", packages.HEADER, (127.5, 114), 0, ["PG", "EN", "", "GND"], (3.8, 2.4)
        )
        self.parts = [
            *(self.upper, self.feed_forward, self.ballast, self.fiducial),
            *(self.inlet, self.outlet, self.fuse, self.chip, self.header),
            upright(next(capacitors), "10u", 121, "VFUSED", "GND"),
            upright(next(capacitors), "22u", 137, "VOUT", "GND"),
            Part(next(capacitors), "100n", capacitor, (141, 97), -90, ["VOUT", "GND"], (0, 5.2)),
            Part(next(resistors), f"{lower:g}k", resistor, (145, 102), -90, ["FB", "GND"], (2.8, 0.5)),
            Part(next(resistors), "100k", resistor, (121, 104), 0, ["GND", "EN"], (0, 2)),
            Part("D1", "Green", packages.LED, (141, 87), -90, ["GND", "LED"], (3.4, -0.5)),
            Part("FID1", "Fiducial", packages.FIDUCIAL, (105, 115)),
            Part("FID2", "Fiducial", packages.FIDUCIAL, (105, 85)),
        ]

    def legend(self, revision: str) -> str:
        return f"{self.number} REV {revision}"

    def layout(self, *, unrouted: Collection[str] = ()) -> Layout:
        """With ground unrouted, each surface pad still has its via to the back."""
        routes = [
            Route("VIN", [(106, 96), (113, 96)], 1),
            Route("VFUSED", [(117, 96), (121, 96), (127.5, 96)], 1),
            Route("VOUT", [(132.5, 96), (137, 96), (141, 96), (145, 96), (148.5, 96), (155, 96)], 1),
            Route("VOUT", [(141, 96), (141, 93)], 1),
            Route("LED", [(141, 91), (141, 88)]),
            Route("FB", [(132.5, 98.54), (134, 98.54), (135, 99.54), (135, 100), (136, 101), (145, 101)]),
            Route("FB", [(145, 101), (145, 98), (148.5, 98)]),
            Route(
                "EN",
                [(127.5, 97.27), (125, 97.27), (124, 98.27), (124, 104), (130.04, 110.04), (130.04, 114)],
            ),
            Route("EN", [(122, 104), (124, 104)]),
            Route("PG", [(132.5, 99.81), (132.5, 105)], via=True),
            Route("PG", [(132.5, 105), (127.5, 110), (127.5, 114)], layer="B.Cu"),
            Route("GND", [(106, _GROUND_BUS), (155, _GROUND_BUS)], 1, "B.Cu"),
            *(
                Route("GND", [(x, y), (x, _GROUND_BUS)], 0.5, "B.Cu")
                for x, y in [*(stub[-1] for stub in _GROUND_STUBS), (135.12, 114)]
            ),
        ]
        stubs = [Route("GND", stub, 0.5, via=True) for stub in _GROUND_STUBS]
        drawings = (Line(OUTLINE), Text(self.legend(self.revision), LEGEND_AT))
        return Layout(
            NAME, self.parts, [each for each in routes if each.net not in unrouted] + stubs, drawings
        )
