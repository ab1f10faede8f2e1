"""A binary glTF model, in metres and with Y up. trimesh would round a dark colour to another.

Objects › NAME › translation, rotation, scale, children, triangles
               › vertices    Each place once
               › materials › NAME › colour, metallic, roughness
               › data        A digest of each list of its mesh, such as NORMAL
Whatever else an object, a material or the model has is a fact under the format's own name.
"""

import hashlib
from typing import Any

import numpy as np

from wgym_desktop.checkers.gltf.document import chunks, parts_of, summary, surface
from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot, numbered

NOISE = {
    "asset": "It names the exporter.",
    "accessors, buffers and their views, and the lists of extensions": "They are how the rest is stored.",
    "the names of meshes and scenes, and meshes and materials that nothing uses": "They show nowhere.",
}
_STORAGE = ("asset", "accessors", "buffers", "bufferViews", "extensionsUsed", "extensionsRequired")
_FACTORS = ("baseColorFactor", "metallicFactor", "roughnessFactor")
_FLOAT = 5126


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a glTF 2.0 file"):
        model, buffer = chunks(read_bytes(snapshot, file))
        nodes = model.get("nodes", [])
        names = [node.get("name", "unnamed") for node in nodes]
        objects = (_object(model, buffer, node, names) for node in nodes)
        scenes = [sorted(names[at] for at in each.get("nodes", [])) for each in model.get("scenes", [])]
        rest = _but(model, *_STORAGE, "nodes", "meshes", "materials", "scene", "scenes")
        return {"Objects": numbered(zip(names, objects, strict=True)), "Scenes": scenes, "Other": rest}


def _object(model: Facts, buffer: bytes, node: Facts, names: list[str]) -> Facts:
    def view(accessor: int) -> Any:
        """One that is compressed or sparse has no view."""
        return model["bufferViews"][model["accessors"][accessor]["bufferView"]]

    def stored(accessor: int) -> bytes:
        if "bufferView" not in model["accessors"][accessor]:
            return buffer
        return buffer[view(accessor).get("byteOffset", 0) :][: view(accessor)["byteLength"]]

    def places(accessor: int) -> list[list[float]]:
        own = model["accessors"][accessor]
        if "bufferView" not in own or own["componentType"] != _FLOAT:
            return []
        strides = (view(accessor).get("byteStride", 12), 4)
        found = np.ndarray((own["count"], 3), "<f4", stored(accessor), own.get("byteOffset", 0), strides)
        return list((found.astype(float).round(5) + 0).tolist())

    parts = parts_of(model, node)
    vertices = {tuple(place) for part in parts for place in places(part["attributes"]["POSITION"])}
    lists = [
        (name, hashlib.sha256(stored(at)).hexdigest()[:12])
        for part in parts
        for name, at in (part["attributes"] | {"indices": part.get("indices")}).items()
        if at is not None
    ]
    materials = (model["materials"][part["material"]] for part in parts if "material" in part)
    return {
        **_but(node, "name", "mesh"),
        **_but(summary(model, node), "bounds"),
        "children": sorted(names[at] for at in node.get("children", [])) or None,
        "vertices": sorted(vertices) or None,
        "materials": {each.get("name", "unnamed"): _material(each) for each in materials},
        "data": numbered(lists),
        "parts": numbered(("part", _but(part, "attributes", "indices", "material")) for part in parts),
    }


def _material(material: Facts) -> Facts:
    factors = material.get("pbrMetallicRoughness", {})
    alpha = factors.get("baseColorFactor", [1])[-1]
    facts = _but(surface(material) | material | factors, "name", "pbrMetallicRoughness", *_FACTORS)
    return facts | {"alpha": alpha if alpha != 1 else None}


def _but(table: Facts, *names: str) -> Facts:
    return {name: value for name, value in table.items() if name not in names}
