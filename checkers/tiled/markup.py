"""Tiled's XML in the shape of its JSON, so that one reader serves a map and its export.

The two formats: https://doc.mapeditor.org/en/stable/reference/. The pytiled-parser package drops what it does
not model, and cannot read layers that are stored as XML.
"""

import base64
import contextlib
import struct
import sys
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

if TYPE_CHECKING:
    from lxml.etree import _Element

Node = dict[str, Any]

MAX_CELLS = 2**20
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"object": "objects", "tileset": "tilesets", "tile": "tiles", "chunk": "chunks"}
_TEXTS = ("name", "type", "class", "value", "source")


def as_json(element: "_Element") -> Node:
    node: Node = {str(key): _typed(str(key), str(value)) for key, value in element.items()}
    for child in element:
        match tag := str(child.tag):
            case "objectgroup" if element.tag == "tile":
                node[tag] = as_json(child)
            case _ if tag in _LAYERS:
                node.setdefault("layers", []).append(as_json(child) | {"type": _LAYERS[tag]})
            case _ if tag in _LISTS:
                node.setdefault(_LISTS[tag], []).append(as_json(child))
            case "data":
                node |= as_json(child)
            case "properties" | "animation" | "wangsets":
                node[tag] = list(map(as_json, child))
            case "polygon" | "polyline":
                points = (pair.split(",") for pair in child.get("points", "").split())
                node[tag] = [{"x": float(x), "y": float(y)} for x, y in points]
            case "image":
                node[tag] = child.get("source")
                node["transparentcolor"] = child.get("trans")
            case "ellipse" | "point":
                node[tag] = True
            case _:
                node.setdefault(tag, []).append(as_json(child))
    if element.tag in ("data", "chunk") and "tiles" in node:
        node["data"] = [each.get("gid", 0) for each in node.pop("tiles")]
    elif (element.text or "").strip():
        node["data" if element.tag in ("data", "chunk") else "value"] = element.text
    return node


def _typed(key: str, text: str) -> str | float:
    with contextlib.suppress(ValueError):
        if key not in _TEXTS:
            return int(text) if text.lstrip("-").isdigit() else float(text)
    return text


def cells(layer: Node) -> Iterator[tuple[int, int, int]]:
    """The column, row and global tile ID of each that is not empty. An infinite map has them in chunks."""
    chunks = layer.get("chunks", [layer] * ("data" in layer))
    if sum(abs(chunk["width"] * chunk["height"]) for chunk in chunks) > MAX_CELLS:
        raise ValueError(f"a layer of more than {MAX_CELLS:,} cells")
    for chunk in chunks:
        width, count = chunk["width"], chunk["width"] * chunk["height"]
        if len(gids := _gids(chunk["data"], layer, count)) != count:
            raise ValueError(f"a layer of {len(gids):,} cells where there should be {count:,}")
        for at, gid in enumerate(gids):
            if gid:
                yield chunk.get("x", 0) + at % width, chunk.get("y", 0) + at // width, gid


def _gids(data: str | list[int], layer: Node, count: int) -> list[int]:
    if isinstance(data, list):
        return data
    if layer["encoding"] == "csv":
        return list(map(int, data.split(",", count)))
    packed = base64.b64decode(data)
    match layer.get("compression"):
        case "gzip" | "zlib":
            packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, 4 * count + 4)
        case "zstd":
            packed = zstd.ZstdDecompressor().decompress(packed, 4 * count + 4)
    return [gid for (gid,) in struct.iter_unpack("<I", packed)]
