"""The goals for the prop, its collider and their export."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from wgym_desktop.apps_setup.blender.scene import SIDES
from wgym_desktop.checkers.gltf.document import PLACEMENT
from wgym_desktop.sdk import ANY, Facts, Fault, Goal, Match, New, faultless, near, one_of, only, shown

from .delivery import Prop

Points = list[list[float]]

_CLEAN = {
    "type": "mesh",
    "parent": None,
    "location": near((0, 0, 0), 0.002),
    "rotation": near((0, 0, 0), 0.002),
    "scale": near((1, 1, 1), 0.002),
}


def name_of(prop: Prop, now: Facts) -> str:
    """Or else it is known by its size, so that a misspelt name fails one stage and not all."""
    objects = now.get("Objects", {})
    alike = (
        name for name, each in objects.items() if len(each.get("vertices", ())) == len(prop.rings) * SIDES
    )
    return next(filter(objects.__contains__, (prop.name, prop.imported_as, *alike)), prop.imported_as)


def posed(prop: Prop, now: Facts, start: Facts) -> Goal:
    def faults(vertices: Points) -> Iterator[str]:
        """Any turn about Z will do."""
        low, *_, high = sorted(z for _, _, z in vertices)
        if not near((prop.height, 0), 0.002).test([high - low, low]):
            yield f"that it runs from {low:.3f} to {high:.3f} m up"
        for at, (x, y, z) in enumerate(vertices):
            if math.dist((math.hypot(x, y), z), prop.rings[at // SIDES % len(prop.rings)]) > 0.004:
                yield f"a vertex at {shown([x, y, z])}"

    name, old = name_of(prop, now), start["Objects"][prop.imported_as]
    goal = _CLEAN | {
        "name": Fault(prop.name, name, undone=name == prop.imported_as) if name != prop.name else None,
        "vertices": faultless(f"its own shape, upright, centred and {prop.height:g} m high", faults),
        "edges and faces": old["edges and faces"],
        "faces turned inwards": None,
        "attributes": old["attributes"] | {"material_index": ANY},
    }
    if now.get("Objects", {}).get(name, {}).get("vertices") == old["vertices"]:
        unapplied = Fault("it posed, with its transforms applied", "its vertices as they came", undone=True)
        goal |= {"location": ANY, "rotation": ANY, "scale": ANY, "vertices": unapplied}
    return {"Objects": {prop.imported_as: None} | {name: goal}}


def bevelled(prop: Prop, now: Facts) -> Goal:
    bevel = {"width": near(prop.tier.bevel_mm / 1000, 0.0001), "segments": prop.tier.segments}
    modifiers = {New("Bevel", lambda _: True): only(bevel)}
    return {"Objects": {name_of(prop, now): {"stack": ["Bevel"], "modifiers": modifiers}}}


def surfaced(prop: Prop, now: Facts) -> Goal:
    shader = {
        "node": "Principled BSDF",
        "base color": prop.surface.colour,
        "metallic": one_of(near(prop.surface.metallic, 0.002), prop.surface.metallic or None),
        "roughness": near(prop.surface.roughness, 0.002),
    }
    material = {"slot": 1, "use nodes": True, "node tree": {"Material Output": {"surface": shader}}}
    return {"Objects": {name_of(prop, now): {"materials": {prop.surface.name: material}}}}


def boxed(prop: Prop) -> Goal:
    sides = (-prop.radius, prop.radius)
    corners = near(list(itertools.product(sides, sides, (0, prop.height))), 0.01)

    def fits(vertices: Points) -> bool:
        return corners.test(sorted(vertices, key=lambda at: (at[0] > 0, at[1] > 0, at[2])))

    box = {"vertices": Match(corners.expected, fits), "triangles": 12, "faces turned inwards": None}
    unseen = ("edges and faces", "attributes", "materials", "hidden", "disable in renders")
    return {"Objects": {prop.collider: _CLEAN | box | dict.fromkeys(unseen, ANY)}}


def exported(prop: Prop, source: Facts) -> Any:
    """The shapes and the prop's shading are those of the saved source. A collider is never drawn."""

    def copy_of(name: str, materials: Goal, normals: Goal | str) -> Facts:
        thing = source.get("Objects", {}).get(name, {})
        saved = [[x, z, -y] for x, y, z in thing.get("modified vertices") or thing.get("vertices", ())]

        def faults(found: Points) -> Iterator[str]:
            for these, those, word in ((found, saved, "a"), (saved, found, "no")):
                for point in these:
                    if point not in those and not any(math.dist(point, each) < 0.0002 for each in those):
                        yield f"{word} vertex at {shown(point)}"

        return {fact: near(value, 0.002) for fact, value in PLACEMENT.items()} | {
            "vertices": faultless(f"those of {name} as it is saved, with its modifiers and Y up", faults),
            "triangles": thing.get("triangles"),
            "normals": normals,
            "materials": materials,
            "data": ANY,
        }

    surface = prop.surface
    material = {"colour": surface.colour, "metallic": surface.metallic, "roughness": surface.roughness}
    materials = {surface.name: only(material | {"doubleSided": ANY}, 0.002)}
    is_flat = "sharp_face" in source.get("Objects", {}).get(prop.name, {}).get("attributes", ())
    objects = {
        prop.name: copy_of(prop.name, materials, "flat" if is_flat else "smooth"),
        prop.collider: copy_of(prop.collider, ANY, one_of("flat", "smooth", None)),
    }
    return only({"Objects": objects, "Scenes": [sorted(objects)]})
