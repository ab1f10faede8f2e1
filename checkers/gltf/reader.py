"""A binary glTF model, in metres and with Y up. trimesh would round a dark colour to another.

Objects › NAME › translation, rotation, scale, children, triangles
               › vertices    Each place once
               › faces turned inwards    Of a closed mesh
               › normals     flat, smooth or turned inwards, if every part has them
               › materials › NAME › colour, metallic, roughness
               › data        A digest of each list of its mesh, such as NORMAL
Whatever else an object, a material or the model has is a fact under the format's own name.
"""

from collections import Counter
from typing import Any

import numpy as np

from wgym_desktop.checkers.gltf.document import chunks, parts_of, summary, surface
from wgym_desktop.checkers.reading import digest, parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot, numbered

NOISE = {
    "asset": "It names the exporter.",
    "accessors, buffers and their views, and the lists of extensions": "They are how the rest is stored.",
    "the names of meshes and scenes, and meshes and materials that nothing uses": "They show nowhere.",
}
_STORAGE = ("asset", "accessors", "buffers", "bufferViews", "extensionsUsed", "extensionsRequired")
_FACTORS = ("baseColorFactor", "metallicFactor", "roughnessFactor")
_FLOAT = 5126
_FLAT, _SLIVER = 0.99, 1e-6
"""A cosine, and square metres."""
_INDEX_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4"}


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

    def corners(part: Facts, name: str) -> list[list[float]]:
        points = places(part["attributes"][name]) if name in part["attributes"] else []
        if not points or "indices" not in part:
            return points
        own = model["accessors"][part["indices"]]
        kind, offset = _INDEX_TYPES[own["componentType"]], own.get("byteOffset", 0)
        return [points[at] for at in np.frombuffer(stored(part["indices"]), kind, own["count"], offset)]

    parts = parts_of(model, node)
    triangles, normals = (
        [tuple(each) for part in parts if part.get("mode", 4) == 4 for each in corners(part, name)]
        for name in ("POSITION", "NORMAL")
    )
    vertices = {tuple(place) for part in parts for place in places(part["attributes"]["POSITION"])}
    lists = [
        (name, digest(stored(at), 12))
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
        "faces turned inwards": _faces_inwards(triangles) or None,
        "normals": _shading(triangles, normals) if normals and len(normals) == len(triangles) else None,
        "materials": {each.get("name", "unnamed"): _material(each) for each in materials},
        "data": numbered(lists),
        "parts": numbered(("part", _but(part, "attributes", "indices", "material")) for part in parts),
    }


def _faces_inwards(corners: list[tuple[float, ...]]) -> bool:
    """Faces that agree run along the edge between them in opposite ways. An open mesh has no inside."""
    edges = Counter((corner, corners[at - 1 if at % 3 else at + 2]) for at, corner in enumerate(corners))
    if any(count + edges[end, start] != 2 for (start, end), count in edges.items()):
        return False
    return 2 in edges.values() or bool(np.linalg.det(np.reshape(corners, (-1, 3, 3))).sum() < 0)


def _shading(corners: list[tuple[float, ...]], normals: list[tuple[float, ...]]) -> str:
    """By the normal that leans furthest from its face's. A sliver's own is lost in rounding."""
    first, second, third = np.reshape(corners, (-1, 3, 3)).swapaxes(0, 1)
    faces = np.cross(second - first, third - first)
    sizes = np.linalg.norm(faces, axis=1)
    along = np.einsum("fcx,fx->fc", np.reshape(normals, (-1, 3, 3)), faces).min(axis=1)
    least = (along[sizes > _SLIVER] / sizes[sizes > _SLIVER]).min(initial=1)
    return "flat" if least > _FLAT else "smooth" if least > 0 else "turned inwards"


def _material(material: Facts) -> Facts:
    factors = material.get("pbrMetallicRoughness", {})
    alpha = factors.get("baseColorFactor", [1])[-1]
    facts = _but(surface(material) | material | factors, "name", "pbrMetallicRoughness", *_FACTORS)
    return facts | {"alpha": alpha if alpha != 1 else None}


def _but(table: Facts, *names: str) -> Facts:
    return {name: value for name, value in table.items() if name not in names}
