"""Checks of a game prop in a Blender file."""

import cmath
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.blend import Values, facts, read_blend
from wgym_desktop.checkers.scene_facts import CLOSE, Fact, hex_colour, judged, same, shown
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check, Guard

BOX_TOLERANCE = 0.01
_CLEAN = {"location": (0, 0, 0), "rotation": (0, 0, 0), "scale": (1, 1, 1), "parent": None}
_NEW_CUBE = list(itertools.product((-1, 1), repeat=3))


@dataclass(frozen=True)
class Surface:
    name: str
    colour: str
    metallic: float
    roughness: float


@dataclass(frozen=True)
class Prop:
    """A turned shape with a sharp rim at every ring, as it should be delivered."""

    file: str
    imported_as: str
    name: str
    rings: Sequence[tuple[float, float]]
    """Each one's radius and height."""
    sides: int
    bevel_width: float
    bevel_segments: int
    surface: Surface

    @property
    def collider(self) -> str:
        return f"UCX_{self.name}"

    @property
    def radius(self) -> float:
        return max(radius for radius, _ in self.rings)

    @property
    def height(self) -> float:
        return self.rings[-1][1]

    def triangles(self, segments: int) -> int:
        """A bevel adds a ring for each of its segments, at every rim."""
        bands = len(self.rings) * (1 + segments) - 1
        return 2 * self.sides * bands + 2 * (self.sides - 2)


def prop_posed(prop: Prop) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        (name, found), (_, before) = _find(prop, now), _find(prop, start)
        naming = Fact("the prop's name", prop.name, name, [prop.imported_as])
        if found["vertices"] == before["vertices"]:
            # Until they are applied, any transforms may be a step on the way.
            heights = [z for _, _, z in _placed(found)]
            span = max(heights) - min(heights)
            height = Fact(f"the height of {name}", prop.height, span, [span])
            applied = Fact(f"the transforms of {name}", "applied", None)
            return judged([height, *facts(name, _CLEAN, found, found), applied, naming])
        return judged([*facts(name, _CLEAN, found, before), *_shape(prop, name, found["vertices"]), naming])

    return check


def prop_bevelled(prop: Prop) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        name, found = _find(prop, now)
        width, segments, triangles = found["bevel width"], found["bevel segments"], found["triangles"]
        plain = [prop.triangles(0), prop.triangles(1)]
        return judged(
            [
                Fact(f"the modifiers of {name}", ["Bevel"], found["modifiers"], [[]]),
                Fact("the bevel's width in mm", prop.bevel_width * 1000, width and width * 1000, [100]),
                Fact("the bevel's segments", prop.bevel_segments, segments, [1]),
                Fact("the triangles once bevelled", prop.triangles(prop.bevel_segments), triangles, plain),
            ]
        )

    return check


def prop_surfaced(prop: Prop) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        name, found = _find(prop, now)
        wanted, surface = prop.surface, found["surface"] or {}
        colour = hex_colour(surface["base colour"]) if surface else None
        return judged(
            [
                Fact(f"the materials of {name}", [wanted.name], found["materials"], [[], ["Material"]]),
                Fact("the material's shader", "Principled", surface.get("shader")),
                Fact("the material's base colour", wanted.colour, colour, ["#E7E7E7"]),
                Fact("the material's metallic", wanted.metallic, surface.get("metallic"), [0]),
                Fact("the material's roughness", wanted.roughness, surface.get("roughness"), [0.5]),
            ]
        )

    return check


def collider_fitted(prop: Prop) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        name, sides = prop.collider, (-prop.radius, prop.radius)
        corners, blend = list(itertools.product(sides, sides, (0, prop.height))), read_blend(now, prop.file)
        for draft in sorted(blend.objects.keys() - read_blend(start, prop.file).objects.keys()):
            if name not in blend.objects and len(blend.objects[draft].get("vertices") or ()) == len(corners):
                found = sorted(_placed(blend.objects[draft]), key=_corner_order)
                if not same(corners, found, BOX_TOLERANCE):
                    subject = f"the corners of {draft}, which is not yet named {name}"
                    return missing(subject, expected=shown(corners), found=shown(found))
        box = blend.named(name)
        if box["type"] != "mesh":
            return wrong(name, expected="a mesh", found=box["type"])
        found = sorted(box["vertices"], key=_corner_order)
        unapplied = box if same(found, _NEW_CUBE) else {}
        return judged(
            [
                *facts(name, _CLEAN | {"triangles": 12}, box, unapplied),
                Fact(f"the corners of {name}", corners, found, [_NEW_CUBE], within=BOX_TOLERANCE),
            ]
        )

    return check


def topology_kept(prop: Prop) -> Guard:
    def check(now: Snapshot, start: Snapshot) -> Result:
        found, before = (_find(prop, each)[1] for each in (now, start))
        for key in ("vertex count", "face count", "visibility in renders"):
            if found[key] != before[key]:
                return wrong(f"the prop's {key}", expected=f"it to stay {before[key]}", found=found[key])
        return passed()

    return Guard("topology", "The prop keeps its vertices and faces", check)


def _find(prop: Prop, snapshot: Snapshot) -> tuple[str, Values]:
    """By either name, or else by its size, so that a misspelt name fails one stage and not all."""
    objects = read_blend(snapshot, prop.file).objects
    meshes = {name: each for name, each in objects.items() if each["type"] == "mesh"}
    alike = (name for name, each in meshes.items() if each["vertex count"] == len(prop.rings) * prop.sides)
    for name in (prop.name, prop.imported_as, *alike):
        if name in meshes:
            return name, meshes[name]
    raise Conclusive(wrong("the prop", expected="it to be in the scene", found=shown(sorted(objects))))


def _corner_order(at: Sequence[float]) -> tuple[bool, bool, float]:
    return at[0] > 0, at[1] > 0, at[2]


def _placed(mesh: Values) -> list[list[float]]:
    """Its vertices as they will be once its transforms are applied."""
    placed = []
    for vertex in mesh["vertices"]:
        point = [value * scale for value, scale in zip(vertex, mesh["scale"], strict=True)]
        for axis, degrees in enumerate(mesh["rotation"]):
            one, other = (axis + 1) % 3, (axis + 2) % 3
            turned = complex(point[one], point[other]) * cmath.rect(1, math.radians(degrees))
            point[one], point[other] = turned.real, turned.imag
        placed.append([value + shift for value, shift in zip(point, mesh["location"], strict=True)])
    return placed


def _shape(prop: Prop, name: str, vertices: Sequence[Sequence[float]]) -> Iterator[Fact]:
    """Any turn about Z will do."""
    points = [(math.hypot(x, y), z) for x, y, z in vertices]
    heights = [z for _, z in points] or [0]
    yield Fact(f"the height of {name}", prop.height, max(heights) - min(heights))
    yield Fact(f"the height of the base of {name} over its origin", 0, min(heights))
    astray = sum(min(math.dist(point, ring) for ring in prop.rings) > 2 * CLOSE for point in points)
    yield Fact(f"the vertices of {name} that are off its upright, centred, undistorted shape", 0, astray)
