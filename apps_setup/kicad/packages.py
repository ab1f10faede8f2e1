"""The few footprints that the boards use. Each board embeds them, so KiCad's libraries are not needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.kicad_pcb.geometry import Point


@dataclass(frozen=True)
class Package:
    """In millimetres from its anchor, with y downward. Pads are numbered from 1."""

    name: str
    pads: Sequence[Point]
    pad_size: Point
    body: tuple[Point, Point]
    drill: float = 0
    electrical: bool = True
    entry: bool = False
    """Whether arrows on the silkscreen mark the lower side as the one that wires enter."""


def _chip(name: str) -> Package:
    return Package(name, [(-1, 0), (1, 0)], (1, 1.4), ((-1.7, -0.9), (1.7, 0.9)))


RESISTOR, CAPACITOR, LED = map(_chip, ("R_0805", "C_0805", "LED_0805"))
FUSE = Package("Fuse_1812", [(-2, 0), (2, 0)], (1.2, 3.2), ((-2.9, -1.9), (2.9, 1.9)))
SOIC = Package(
    "SOIC-8",
    [(side * 2.5, -side * y) for side in (-1, 1) for y in (-1.905, -0.635, 0.635, 1.905)],
    (1.9, 0.6),
    ((-3.7, -2.6), (3.7, 2.6)),
)
TERMINAL = Package(
    "Terminal_1x02_P5mm", [(0, 0), (5, 0)], (2.6, 2.6), ((-2.5, -3), (7.5, 4)), 1.3, entry=True
)
HEADER = Package("Header_1x04", [(2.54 * n, 0) for n in range(4)], (1.7, 1.7), ((-1.3, -1.3), (8.9, 1.3)), 1)
HOLE = Package("MountingHole_M3", [(0, 0)], (3.2, 3.2), ((-2.5, -2.5), (2.5, 2.5)), 3.2, electrical=False)
FIDUCIAL = Package("Fiducial_1mm", [(0, 0)], (1, 1), ((-1.2, -1.2), (1.2, 1.2)), electrical=False)
