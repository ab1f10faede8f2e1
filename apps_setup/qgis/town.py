"""A fictitious town: a grid of streets, turned a little from north, and the parcels between them."""

import cmath
from itertools import pairwise, product
from random import Random

from shapely import LineString, Polygon

from wgym_desktop.apps_setup.qgis.geopackage import Feature, Layer

Place = tuple[float, float]

AVENUES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")
STREETS = ("Quay", "Mill", "Alder", "Chapel", "Market", "Orchard", "Ridge")
LAND_USES = ("residential", "commercial", "industrial", "civic")
_BLOCK, _HALF_STREET, _LOTS = (150, 86), 8, 5
_SURNAMES = (
    "Abara Bellamy Castell Dunmore Eklund Farrow Gallardo Haldane Imura Jessop Kovach Lindqvist Marlowe"
    " Novak Okafor Prescott Quill Rourke Sandoval Thackeray Ueda Varga Whitlock Yardley Zeller"
)


class Town:
    """Places are given in blocks, east and north from the first crossing."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._origin = complex(random.randrange(470_000, 530_000), random.randrange(4_900_000, 5_000_000))
        self._turn = cmath.rect(1, random.uniform(-0.15, 0.15))

    def at(self, east: float, north: float) -> tuple[float, float]:
        point = self._origin + self._turn * complex(east * _BLOCK[0], north * _BLOCK[1])
        return round(point.real, 2), round(point.imag, 2)

    def line(self, *places: Place) -> LineString:
        return LineString([self.at(*place) for place in places])

    def polygon(self, *places: Place) -> Polygon:
        return Polygon([self.at(*place) for place in places])

    def streets(self) -> Layer:
        east, north = len(AVENUES) - 1, len(STREETS) - 1
        features = [
            {"name": f"{name} Avenue", "geometry": self.line((x, 0), (x, north))}
            for x, name in enumerate(AVENUES)
        ]
        features += [
            {"name": f"{name} Street", "geometry": self.line((0, y), (east, y))}
            for y, name in enumerate(STREETS)
        ]
        return Layer("streets", features, "190,190,190,255", width=1.6)

    def parcels(self) -> Layer:
        """Each block has two rows of lots, back to back."""
        kerb_x, kerb_y = (_HALF_STREET / side for side in _BLOCK)
        features: list[Feature] = []
        for x, y, row in product(range(len(AVENUES) - 1), range(len(STREETS) - 1), (0, 1)):
            south, north = (y + 0.5, y + 1 - kerb_y) if row else (y + kerb_y, y + 0.5)
            cuts = [0, *(lot + self._random.uniform(-0.25, 0.25) for lot in range(1, _LOTS)), _LOTS]
            edges = [x + kerb_x + cut / _LOTS * (1 - 2 * kerb_x) for cut in cuts]
            for lot, (west, east) in enumerate(pairwise(edges)):
                shape = self.polygon((west, south), (east, south), (east, north), (west, north))
                address = f"{100 * (x + 1) + 2 * lot + row} {STREETS[y + row]} Street"
                features.append(self._parcel(f"P-{1001 + len(features)}", address, shape))
        return Layer("parcels", features, "243,236,218,255")

    def _parcel(self, number: str, address: str, shape: Polygon) -> Feature:
        random = self._random
        [use] = random.choices(LAND_USES, weights=(11, 4, 3, 2))
        return {
            "parcel_id": number,
            "address": address,
            "owner": f"{random.choice('ABCDEHJKLMNPRST')}. {random.choice(_SURNAMES.split())}",
            "land_use": use,
            "dwellings": random.randint(1, 14) if use == "residential" else 0,
            "lot_m2": round(shape.area, 1),
            "assessed": 1000 * random.randint(180, 950),
            "geometry": shape,
        }
