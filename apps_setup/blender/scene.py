"""Small scenes, as plain data from which Blender makes a task's input. Lengths are in metres."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from wgym_desktop.sdk import Company

Vector = tuple[float, float, float]
Profile = Sequence[tuple[float, float]]
"""A radius and a height for each ring of a turned shape, from the bottom up."""

SIDES = 16
GREY: Vector = (0.55, 0.55, 0.55)
_MAKER = Path(__file__).with_name("make_scene.py")


@dataclass(frozen=True)
class Shape:
    vertices: Sequence[Vector]
    faces: Sequence[Sequence[int]]


@dataclass(frozen=True)
class Mesh:
    name: str
    location: Vector
    shape: Shape
    colour: Vector | None = GREY


@dataclass(frozen=True)
class Camera:
    name: str
    location: Vector
    tracks: str
    lens: float


@dataclass(frozen=True)
class Light:
    name: str
    location: Vector
    tracks: str
    power: float


Thing = Mesh | Camera | Light


def brand_colour(company: Company) -> Vector:
    red, green, blue = (round((part / 255) ** 2.2, 3) for part in bytes.fromhex(company.accent[1:]))
    return red, green, blue


def turned(profile: Profile, sides: int = SIDES) -> Shape:
    """The profile swept round Z, and capped at both ends."""
    angles = [math.tau * side / sides for side in range(sides)]
    vertices = [
        (round(radius * math.cos(angle), 6), round(radius * math.sin(angle), 6), height)
        for radius, height in profile
        for angle in angles
    ]
    top = len(vertices) - sides
    walls = [
        [ring + side, ring + (side + 1) % sides, ring + sides + (side + 1) % sides, ring + sides + side]
        for ring in range(0, top, sides)
        for side in range(sides)
    ]
    return Shape(vertices, [list(range(sides))[::-1], *walls, list(range(top, top + sides))])


def cylinder(radius: float, height: float) -> Shape:
    """With its origin in the middle, like Blender's own."""
    return turned([(radius, -height / 2), (radius, height / 2)])


def backdrop() -> Mesh:
    """A floor that sweeps up into a wall."""
    section = [(-1.5, 0.0), (1.2, 0.0), (1.6, 0.4), (1.6, 2.0)]
    vertices = [(x, y, z) for y, z in section for x in (-2.2, 2.2)]
    return Mesh("Backdrop", (0, 0, 0), Shape(vertices, [[n, n + 1, n + 3, n + 2] for n in (0, 2, 4)]))


def inputs(file: str, things: Sequence[Thing], sheet: str, text: str) -> Callable[[Path], None]:
    """The scene and its sheet. The first thing starts selected. What a thing tracks comes before it."""

    def write(folder: Path) -> None:
        from wgym_desktop.sdk.headless import made_by

        command = ["blender", "-b", "--factory-startup", "--python", _MAKER.name]
        description = json.dumps([asdict(thing) for thing in things]).encode()
        made = made_by("blender", command, {_MAKER.name: _MAKER, "scene.json": description}, "scene.blend")
        (folder / Path(file).name).write_bytes(made)
        (folder / sheet).write_bytes(text.encode())

    return write
