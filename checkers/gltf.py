"""Checks of a binary glTF 2.0 file. Its JSON chunk has all that they need, bounds and counts included."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from wgym_desktop.checkers.blend_asset import BOX_TOLERANCE, Prop
from wgym_desktop.checkers.reading import parsed_json, parsing, read_bytes, read_json
from wgym_desktop.checkers.scene_facts import Fact, hex_colour, judged, shown
from wgym_desktop.model.results import Result, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

_HEADER = struct.Struct("<4sIII4s")
_PLACEMENT = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


@dataclass(frozen=True)
class Node:
    placement: list[list[float]]
    bounds: list[list[float]]
    triangles: int
    surfaces: list[tuple[str, str, float, float]]


def read_glb(snapshot: Snapshot, file: str) -> dict[str, Node]:
    with parsing(file, "a glTF 2.0 file"):
        document = (
            read_json(snapshot, file)
            if file.lower().endswith(".gltf")
            else _chunk(read_bytes(snapshot, file))
        )
        nodes = enumerate(document.get("nodes", []))
        return {node.get("name", str(number)): _node(document, node) for number, node in nodes}


def _chunk(data: bytes) -> Any:
    magic, version, length, json_length, kind = _HEADER.unpack_from(data)
    if (magic, version, length, kind) != (b"glTF", 2, len(data), b"JSON"):
        raise ValueError("another format, or a part of a file")
    return parsed_json(data[_HEADER.size : _HEADER.size + json_length])


def _node(document: Mapping[str, Any], node: Mapping[str, Any]) -> Node:
    parts = document["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
    positions = [document["accessors"][part["attributes"]["POSITION"]] for part in parts]
    return Node(
        [node.get(key, default) for key, default in _PLACEMENT.items()],
        [
            [min(axis) for axis in zip(*(each["min"] for each in positions), strict=True)],
            [max(axis) for axis in zip(*(each["max"] for each in positions), strict=True)],
        ],
        sum(
            document["accessors"][part.get("indices", part["attributes"]["POSITION"])]["count"] // 3
            for part in parts
        ),
        [_surface(document["materials"][part["material"]]) for part in parts if "material" in part],
    )


def _surface(material: Mapping[str, Any]) -> tuple[str, str, float, float]:
    """The format leaves out a factor that is 1."""
    factors = material.get("pbrMetallicRoughness", {})
    colour = hex_colour(factors.get("baseColorFactor", [1, 1, 1]))
    return (
        material.get("name", ""),
        colour,
        factors.get("metallicFactor", 1),
        factors.get("roughnessFactor", 1),
    )


def prop_exported(file: str, prop: Prop) -> Check:
    """The prop, bevelled, and its collider, with Y up."""
    bounds = [(-prop.radius, 0, -prop.radius), (prop.radius, prop.height, prop.radius)]
    triangles = {prop.name: prop.triangles(prop.bevel_segments), prop.collider: 12}
    surface = (prop.surface.name, prop.surface.colour, prop.surface.metallic, prop.surface.roughness)

    def facts(nodes: Mapping[str, Node]) -> Iterator[Fact]:
        for name, count in triangles.items():
            node = nodes[name]
            yield Fact(f"the exported transform of {name}", list(_PLACEMENT.values()), node.placement)
            yield Fact(f"the exported bounds of {name}", bounds, node.bounds, within=BOX_TOLERANCE)
            yield Fact(f"the exported triangles of {name}", count, node.triangles)
        yield Fact(f"the exported material of {prop.name}", [surface], nodes[prop.name].surfaces)

    def check(now: Snapshot, start: Snapshot) -> Result:
        nodes = read_glb(now, file)
        if nodes.keys() != triangles.keys():
            return wrong(f"the objects in {file}", expected=shown([*triangles]), found=shown([*nodes]))
        return judged(facts(nodes))

    return check
