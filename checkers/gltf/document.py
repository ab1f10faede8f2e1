"""A glTF model as declared checks query it. Its JSON has all that they need, bounds and counts included."""

import struct
from collections.abc import Sequence
from typing import Any

from wgym_desktop.checkers.reading import parsed_json, parsing, read_bytes, read_json
from wgym_desktop.sdk import Facts, Snapshot

PLACEMENT = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
_HEADER = struct.Struct("<4sIII4s")
_CHUNK_HEADER = 8


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a glTF 2.0 file"):
        is_text = file.lower().endswith(".gltf")
        model = read_json(snapshot, file) if is_text else chunks(read_bytes(snapshot, file))[0]
        nodes = enumerate(model.get("nodes", []))
        return {"nodes": {node.get("name", str(number)): summary(model, node) for number, node in nodes}}


def chunks(data: bytes) -> tuple[Any, bytes]:
    """The JSON and the buffer."""
    magic, version, length, json_length, kind = _HEADER.unpack_from(data)
    if (magic, version, length, kind) != (b"glTF", 2, len(data), b"JSON"):
        raise ValueError("another format, or a part of a file")
    end = _HEADER.size + json_length
    return parsed_json(data[_HEADER.size : end]), data[end + _CHUNK_HEADER :]


def parts_of(model: Facts, node: Facts) -> list[Facts]:
    return model["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []


def summary(model: Facts, node: Facts) -> Facts:
    parts, accessors = parts_of(model, node), model.get("accessors", [])
    positions = [accessors[part["attributes"]["POSITION"]] for part in parts]
    corners = (accessors[part.get("indices", part["attributes"]["POSITION"])] for part in parts)
    return {key: node.get(key, default) for key, default in PLACEMENT.items()} | {
        "bounds": [
            [min(axis) for axis in zip(*(each["min"] for each in positions), strict=True)],
            [max(axis) for axis in zip(*(each["max"] for each in positions), strict=True)],
        ],
        "triangles": sum(each["count"] // 3 for each in corners),
        "materials": [surface(model["materials"][part["material"]]) for part in parts if "material" in part],
    }


def surface(material: Facts) -> Facts:
    """The format leaves out a factor that is 1."""
    factors = material.get("pbrMetallicRoughness", {})
    return {
        "name": material.get("name", ""),
        "colour": _hex_colour(factors.get("baseColorFactor", [1, 1, 1])),
        "metallic": factors.get("metallicFactor", 1),
        "roughness": factors.get("roughnessFactor", 1),
    }


def _hex_colour(linear: Sequence[float]) -> str:
    """The sRGB code that Blender's colour picker shows."""
    encoded = (
        12.92 * part if part <= 0.0031308 else 1.055 * part ** (1 / 2.4) - 0.055 for part in linear[:3]
    )
    return "#" + "".join(f"{round(255 * part):02X}" for part in encoded)
