"""A map or a tileset as facts. A tile goes by its class, and whatever is not modelled keeps Tiled's name."""

import cmath
import math
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wgym_desktop.checkers.keyed import free_order
from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.checkers.tiled.markup import Node, as_json, cells
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

_FORMAT = ("version", "tiledversion", "encoding", "compression", "compressionlevel", "startx", "starty")
_IDS = ("id", "firstgid", "nextlayerid", "nextobjectid")
_DERIVED = ("tilecount", "columns", "imagewidth", "imageheight")
_EDITING = ("editorsettings", "locked", "color")
NOISE = {
    ", ".join(_FORMAT): "They are how the same map is stored.",
    ", ".join(_IDS): "Tiled hands them out. A tile's ID is a fact.",
    ", ".join(_DERIVED): "They follow from the image and how it is sliced.",
    ", ".join(_EDITING): "They only aid editing.",
    "the order of a layer's objects": "It decides only which of two sprites at one height is in front.",
}
FREE = (
    free_order("order of layers"),
    Free(("infinite",), "It is how the same cells are stored."),
    Free(("Layers", "*", "groups"), "What a group does to its layers is among their own facts."),
    Free(
        ("Layers", "*"),
        "An empty layer holds nothing. One with another's name could be taken for it.",
        lambda now, *_: is_empty(now or {}) and "namesake of" not in (now or {}),
        new=True,
    ),
)

_DEFAULTS = {
    "orientation": "orthogonal",
    "renderorder": "right-down",
    "draworder": "topdown",
    "probability": 1,
}
_DESKTOP = "/home/user/Desktop"
_PLACING = ("x", "y", "width", "height")
_INHERITED = ("visible", "offsetx", "offsety", "opacity", "parallaxx", "parallaxy", "tintcolor")
_SHAPES = ("point", "ellipse", "polygon", "polyline", "text")
_FLIPS = {2**31: "left to right", 2**30: "top to bottom", 2**29: "diagonally", 2**28: "by 120°"}


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a Tiled map or tileset"):
        document = _document(snapshot, file)
        is_tileset = document["type"] == "tileset"
        return _tileset(document) if is_tileset else map_facts(snapshot, file, document)


def map_facts(snapshot: Snapshot, file: str, document: Node) -> Facts:
    if document["type"] != "map":
        raise ValueError("another kind of document")
    tilesets = []
    names: dict[int, str] = {}
    for each in document.get("tilesets", ()):
        source = "source" in each and posixpath.normpath(posixpath.join(file, "..", each["source"]))
        is_ours = source and not source.startswith(("/", "..")) and (snapshot.folder / source).is_file()
        tileset = _document(snapshot, str(source)) if is_ours else each
        names |= {each["firstgid"] + number: name for number, name in _tile_names(tileset).items()}
        tilesets.append((tileset.get("name", source), source or _tileset(each)))
    reader, layers = _Map(names), list(_flattened(document, ()))
    table = numbered((nest[-1]["name"], reader.layer(nest)) for nest in layers)
    for nest, (name, layer) in zip(layers, table.items(), strict=True):
        if name != nest[-1]["name"]:
            layer["namesake of"] = nest[-1]["name"]
    objects = [
        reader.object(each, layer.get("offset") or (0, 0)) | {"layer": name}
        for nest, (name, layer) in zip(layers, table.items(), strict=True)
        for each in nest[-1].get("objects", ())
    ]
    return _rest(document, "type", "tilesets", "layers") | {
        "infinite": bool(document.get("infinite")) or None,
        "Tilesets": numbered(tilesets),
        "Layers": table,
        "order of layers": list(table),
        "Objects": _named(objects),
    }


@dataclass(frozen=True)
class _Map:
    tile_names: dict[int, str]

    def tile(self, gid: int) -> str:
        number = gid % min(_FLIPS)
        flips = (f", flipped {way}" for bit, way in _FLIPS.items() if gid & bit)
        return self.tile_names.get(number, f"tile {number}") + "".join(flips)

    def layer(self, nest: tuple[Node, ...]) -> Facts:
        """`nest` is its groups from the outside in, and then the layer itself."""
        *groups, layer = nest
        offset = [sum(each.get(key, 0) for each in nest) for key in ("offsetx", "offsety")]
        factors = {
            key: [each[key] for each in nest if each.get(key, 1) != 1] or None
            for key in ("opacity", "parallaxx", "parallaxy", "tintcolor")
        }
        return {
            **_rest(layer, "name", "layers", "objects", "data", "chunks", *_PLACING, *_INHERITED),
            **factors,
            "groups": [each["name"] for each in groups] or None,
            "hidden": not all(each.get("visible", True) for each in nest) or None,
            "offset": offset if any(offset) else None,
            "Cells": {f"{x}, {y}": self.tile(gid) for x, y, gid in cells(layer)},
        }

    def object(self, thing: Node, offset: tuple[float, float] = (0, 0)) -> Facts:
        x, y, width, height = (thing.get(key, 0) for key in _PLACING)
        x, y = x + offset[0], y + offset[1]
        shape = next((each for each in _SHAPES if each in thing), "tile" if "gid" in thing else "rectangle")
        facts: Facts = {"class": thing.get("type") or None, "shape": shape}
        if shape == "tile":  # It stands on its origin.
            facts |= {"tile": self.tile(thing["gid"]), "points": [[x, y - height], [x + width, y]]}
        elif shape.startswith("poly"):
            facts["points"] = [[x + each["x"], y + each["y"]] for each in thing[shape]]
        else:
            facts["points"] = [[x, y], [x + width, y + height]]
        if (turn := thing.get("rotation")) and (points := _turned(shape, facts["points"], (x, y), turn)):
            facts["points"], thing = points, thing | {"rotation": 0}
        hidden = {"hidden": not thing.get("visible", True) or None}
        return facts | hidden | _rest(thing, "type", "gid", "visible", *_PLACING, *_SHAPES[:-1])


def _turned(
    shape: str, points: list[list[float]], origin: tuple[float, float], degrees: float
) -> list[list[float]] | None:
    """The points of the same outline with no rotation, if there is one."""
    pivot, turn = complex(*origin), cmath.rect(1, math.radians(degrees))
    moved = [pivot + (complex(*each) - pivot) * turn for each in points]
    points = [[round(each.real, 6), round(each.imag, 6)] for each in moved]
    if shape in ("rectangle", "ellipse") and degrees % 90 == 0:
        return [list(map(end, *points)) for end in (min, max)]
    return points if shape.startswith("poly") else None


def _document(snapshot: Snapshot, file: str) -> Any:
    folder = posixpath.join(_DESKTOP, posixpath.dirname(file))
    if not file.lower().endswith("x"):
        return _shortened(read_json(snapshot, file), folder)
    root = read_xml(snapshot, file)
    return _shortened(as_json(root) | {"type": root.tag}, folder)


def _shortened(node: Any, folder: str) -> Any:
    """With each path to another file as short as it can be. A copy of unsaved work goes a long way round."""
    if isinstance(node, list) and node and isinstance(node[0], dict):
        return [_shortened(each, folder) for each in node]
    if not isinstance(node, dict):
        return node
    return {
        key: posixpath.relpath(posixpath.join(folder, each), folder)
        if key in ("source", "image", "template") and each and isinstance(each, str)
        else _shortened(each, folder)
        for key, each in node.items()
    }


def _flattened(group: Node, around: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    for layer in group.get("layers", ()):
        yield (*around, layer)
        yield from _flattened(layer, (*around, layer))


def _named(objects: list[Facts]) -> Facts:
    """Namesakes are numbered from the left."""
    ordered = sorted(objects, key=lambda each: each["points"])
    return numbered((each.get("name") or each["class"] or each["shape"], each) for each in ordered)


def _tile_names(tileset: Node) -> dict[int, str]:
    tiles = tileset.get("tiles", ())
    names = numbered((each.get("type") or f"tile {each['id']}", each["id"]) for each in tiles)
    return {number: name for name, number in names.items()}


def _tileset(tileset: Node) -> Facts:
    names, tiles = _tile_names(tileset), {}
    for tile in tileset.get("tiles", ()):
        frames, shapes = tile.get("animation", ()), tile.get("objectgroup", {})
        tiles[names[tile["id"]]] = _rest(tile, "type", "animation", "objectgroup") | {
            "id": tile["id"],
            "frames": [names.get(each["tileid"], f"tile {each['tileid']}") for each in frames] or None,
            "durations": [each["duration"] for each in frames] or None,
            "Collision": _named(list(map(_Map({}).object, shapes.get("objects", ())))),
            "collision layer": _rest(shapes, "type", "objects", "draworder", "visible", "opacity"),
        }
    return _rest(tileset, "type", "tiles") | {"Tiles": tiles}


def _rest(node: Node, *modelled: str) -> Facts:
    """Without what is zero, empty or otherwise the default."""
    skipped = (*_FORMAT, *_IDS, *_DERIVED, *_EDITING, *modelled, "properties")
    facts = {
        key: each
        for key, each in node.items()
        if key not in skipped and (each != _DEFAULTS[key] if key in _DEFAULTS else each)
    }
    return facts | {"Properties": {each["name"]: _property(each) for each in node.get("properties", ())}}


def _property(written: Node) -> str:
    """Its type and its value, as in `int 3`."""
    kind = written.get("type", "string")
    value: Any = written.get("value", written.get("properties", ""))
    text = f"{float(value):.12g}" if kind == "float" else str(value).lower() if kind == "bool" else value
    return f"{written.get('propertytype', kind)} {text}"


def is_empty(layer: Facts) -> bool:
    return not any(map(layer.get, ("Cells", "image", "Properties")))
