"""A mesh or a point cloud, in the file's own units and order. trimesh would drop what it has no use for.

vertices    Each as x, y, z. An STL has each place once
faces       Each as the numbers of its vertices, from 0
vertex data › NAME, face data › NAME    A value for each, such as red, nx or quality, unless all are 0
other › NAME    A digest of anything else: a PLY's edges or textures, and an OBJ's statements of one kind
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from wgym_desktop.checkers.mesh import ply
from wgym_desktop.checkers.reading import digest, parsing, read_bytes
from wgym_desktop.sdk import FactPath, Facts, Free, Snapshot

NOISE = {
    "comments, and an STL's header": "They name the exporter.",
    "text or binary, and the types of numbers": "They are how the rest is stored.",
    "an STL's normals": "The order of a face's corners says the same, and programs go by that.",
    "a PLY's camera": "It is a view.",
}


def _is_unpainted(path: FactPath, now: Facts, before: Facts) -> bool:
    """An export may have any colours. A mesh that was there at the start may only gain plain white."""
    is_colour = path[1] in ("red", "green", "blue")
    return not (before and is_colour) or set(now.get(path[0], {}).get(path[1], ())) <= {255}


FREE = [
    Free(path, "Exporters add these unasked, and the shape is the same.", new=True, where=_is_unpainted)
    for path in (
        ("* data", "*"),
        *(("other", kind) for kind in ("vn", "vt", "corners", "mtllib", "usemtl", "o", "g", "s")),
    )
]
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
_STL_HEADER = 84


def read(snapshot: Snapshot, file: str) -> Facts:
    kind = file[-3:].upper()
    with parsing(file, f"a mesh in the {kind} format"):
        facts = {"PLY": _ply, "STL": _stl, "OBJ": _obj}[kind](read_bytes(snapshot, file))
        vertices, faces = np.asarray(facts["vertices"], float), facts["faces"]
        if not np.isfinite(vertices).all():
            raise ValueError("a coordinate that is not a number")
        if any(len(face) < 3 or min(face) < 0 or max(face) >= len(vertices) for face in faces):
            raise ValueError("a face that lacks a vertex")
        return facts | {"vertices": _numbers(vertices.reshape(len(vertices), 3)), "faces": faces or None}


def _ply(data: bytes) -> Facts:
    elements, textures = ply.parse(data)
    vertex, face = elements.pop("vertex"), elements.pop("face", {})
    elements.pop("camera", None)
    corners = face.pop("vertex_indices", face.pop("vertex_index", []))
    other = {name: [list(each) for each in columns.values()] for name, columns in elements.items()}
    return {
        "vertices": np.column_stack([vertex.pop(axis) for axis in "xyz"]),
        "faces": [list(map(int, each)) for each in corners],
        "vertex data": _data(vertex),
        "face data": _data(face),
        "other": _digests(other | {"textures": textures}),
    }


def _stl(data: bytes) -> Facts:
    """A binary one may begin with `solid` too, so its length decides."""
    count = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    if len(data) == _STL_HEADER + count * _FACET.itemsize:
        facets = np.frombuffer(data, _FACET, offset=_STL_HEADER)
        corners, extra = facets["corners"], {"colour": facets["colour"]}
    else:
        lines = [words for line in data.lower().splitlines() if (words := line.split())]
        if not lines or (lines[0][0], lines[-1][0]) != (b"solid", b"endsolid"):
            raise ValueError("another format, or a part of a file")
        corners, extra = np.array([words[1:] for words in lines if words[0] == b"vertex"], float), {}
    vertices, numbers = np.unique(corners.reshape(-1, 3) + 0, axis=0, return_inverse=True)
    return {"vertices": vertices, "faces": numbers.reshape(-1, 3).tolist(), "face data": _data(extra)}


def _obj(data: bytes) -> Facts:
    vertices: list[list[float]] = []
    faces, other = [], defaultdict[str, list[Any]](list)
    for line in data.decode(errors="replace").replace("\\\n", " ").splitlines():
        match line.partition("#")[0].split():
            case ["v", *numbers]:
                vertices.append(list(map(float, numbers)))
            case ["f", *corners]:
                parts = [corner.partition("/") for corner in corners]
                faces.append([int(at) + (len(vertices) if at[0] == "-" else -1) for at, _, _ in parts])
                other["corners"] += [rest for _, _, rest in parts if rest]
            case [kind, *words]:
                other[kind].append((len(faces) if kind in ("usemtl", "o", "g", "s") else 0, words))
    if not vertices:
        raise ValueError("no vertices")
    places, colours = [each[:3] for each in vertices], {"colour": [each[3:] for each in vertices]}
    return {"vertices": places, "faces": faces, "vertex data": _data(colours), "other": _digests(other)}


def _numbers(values: Any) -> Any:
    """A number that fits 32 bits has only the digits that they give, so text and binary agree."""
    exact = np.asarray(values, float)
    with np.errstate(over="ignore"):
        short = exact.astype("f4")
    return np.where(short == exact, short.astype(str).astype(float), exact).tolist()


def _data(columns: Mapping[str, Any]) -> Facts:
    def listed(values: Any) -> Any:
        if isinstance(values, list):
            return values if any(map(any, values)) else None
        return (_numbers(values) if values.dtype.kind == "f" else values.tolist()) if values.any() else None

    return {name: listed(values) for name, values in columns.items()}


def _digests(kinds: Mapping[str, list[Any]]) -> Facts:
    return {name: digest(each, 12) for name, each in kinds.items() if any(each)}
