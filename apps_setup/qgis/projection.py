"""The town's two coordinate systems. The projection is our own, so that goals owe nothing to the app."""

import cmath
import math

WGS84, UTM = 4326, 32610
"""UTM zone 10N shares its datum with GPS, so QGIS never asks for a transformation."""


def degrees(east: float, north: float) -> tuple[float, float]:
    """The longitude and latitude of a point in UTM, by Krüger's series, to a millimetre."""
    n = 1 / (2 * 298.257223563 - 1)
    radius = 0.9996 * 6378137 / (1 + n) * (1 + n**2 / 4 + n**4 / 64)
    to_sphere = (n / 2 - 2 * n**2 / 3 + 37 * n**3 / 96, n**2 / 48 + n**3 / 15, 17 * n**3 / 480)
    to_ellipsoid = (2 * n - 2 * n**2 / 3 - 2 * n**3, 7 * n**2 / 3 - 8 * n**3 / 5, 56 * n**3 / 15)
    grid = complex(north, east - 500_000) / radius
    sphere = grid - sum(term * cmath.sin(2 * order * grid) for order, term in enumerate(to_sphere, 1))
    conformal = math.asin(math.sin(sphere.real) / math.cosh(sphere.imag))
    latitude = conformal + sum(
        term * math.sin(2 * order * conformal) for order, term in enumerate(to_ellipsoid, 1)
    )
    longitude = math.atan2(math.sinh(sphere.imag), math.cos(sphere.real))
    return round(math.degrees(longitude) - 123, 8), round(math.degrees(latitude), 8)
