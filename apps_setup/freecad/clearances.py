"""The diameters of clearance holes, in millimetres."""

from typing import NamedTuple

from wgym_desktop.apps_setup.freecad.drafting import Sheets


class Clearance(NamedTuple):
    close: float
    normal: float
    loose: float


CLEARANCES = {
    3: Clearance(3.2, 3.4, 3.6),
    4: Clearance(4.3, 4.5, 4.8),
    5: Clearance(5.3, 5.5, 5.8),
    6: Clearance(6.4, 6.6, 7),
    8: Clearance(8.4, 9, 10),
    10: Clearance(10.5, 11, 12),
}
"""By metric screw size."""


def print_clearances(sheets: Sheets) -> None:
    rows = [(f"M{size}", *holes) for size, holes in CLEARANCES.items()]
    sheets.table("Clearance holes: diameters", ("Screw", "Close fit", "Normal fit", "Loose fit"), rows)
