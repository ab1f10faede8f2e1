"""A Tiled map that was exported as JSON. Only its tile layers' cells are read, and no objects."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.checkers.tmx import Cell, Layer, Level, check_size, laid_out, unpacked
from wgym_desktop.model.snapshot import Snapshot

_KINDS = {"tilelayer": "tile", "objectgroup": "object", "imagelayer": "image", "group": "group"}


def read_export(snapshot: Snapshot, file: str) -> Level:
    document = read_json(snapshot, file)
    with parsing(file, "a Tiled map in JSON"):
        if not isinstance(document, dict) or document.get("type") != "map":
            raise ValueError("some other JSON")
        size, layers = (int(document["width"]), int(document["height"])), list(_flattened(document))
        check_size(size, len(layers))
        tilesets = {
            int(each["firstgid"]): PurePosixPath(each.get("source") or each["name"]).stem
            for each in document["tilesets"]
        }
        tile_size = int(document["tilewidth"]), int(document["tileheight"])
        return Level(size, tile_size, tilesets, tuple(_layer(each, size) for each in layers))


def _flattened(group: Any) -> Iterator[Any]:
    for layer in group.get("layers", ()):
        yield layer
        yield from _flattened(layer)


def _layer(layer: Any, size: Cell) -> Layer:
    data = layer.get("data")
    gids = unpacked(data, layer.get("compression", ""), size) if isinstance(data, str) else data
    return Layer(
        str(layer["name"]),
        _KINDS[layer["type"]],
        {} if gids is None else laid_out(gids, size),
        offset=(float(layer.get("offsetx", 0)), float(layer.get("offsety", 0))),
        visible=bool(layer["visible"]),
    )
