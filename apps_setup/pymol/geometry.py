"""Points in space, in ångströms, and placing an atom from its internal coordinates."""

import math

Vector = tuple[float, float, float]


def along(start: Vector, direction: Vector, length: float) -> Vector:
    (x, y, z), (dx, dy, dz) = start, direction
    return x + dx * length, y + dy * length, z + dz * length


def placed(first: Vector, second: Vector, third: Vector, bond: float, angle: float, twist: float) -> Vector:
    """The fourth atom of a chain, from its bond to the third, and its angle and torsion in degrees."""
    forward = _unit(along(third, second, -1))
    normal = _unit(_cross(along(second, first, -1), forward))
    angle, twist = math.radians(angle), math.radians(twist)
    point = along(third, forward, -bond * math.cos(angle))
    point = along(point, _cross(normal, forward), bond * math.sin(angle) * math.cos(twist))
    return along(point, normal, bond * math.sin(angle) * math.sin(twist))


def turned(point: Vector, about_x: float, about_y: float, about_z: float) -> Vector:
    """In degrees, and in that order."""
    x, y, z = point
    y, z = _rotated(y, z, about_x)
    z, x = _rotated(z, x, about_y)
    x, y = _rotated(x, y, about_z)
    return x, y, z


def _rotated(one: float, other: float, degrees: float) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return one * cos - other * sin, one * sin + other * cos


def _cross(one: Vector, other: Vector) -> Vector:
    (a, b, c), (d, e, f) = one, other
    return b * f - c * e, c * d - a * f, a * e - b * d


def _unit(vector: Vector) -> Vector:
    return along((0, 0, 0), vector, 1 / math.hypot(*vector))
