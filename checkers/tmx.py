"""Tiled's maps (TMX) and tilesets (TSX)."""

import base64
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

Cell = tuple[int, int]
"""Column and row."""
Spot = tuple[float, float]
Properties = dict[str, tuple[str, str]]
"""Each custom property's type and value, by its name."""

SHAPES = ("point", "ellipse", "polygon", "polyline", "text")
"""Those that a file names. An object with none is a rectangle, or a tile."""
MAX_CELLS = 2**18


@dataclass(frozen=True)
class Thing:
    """What Tiled calls an object. One that shows a tile has its origin at the bottom left."""

    id: int
    name: str = ""
    kind: str = ""
    """Its class."""
    origin: Spot = (0, 0)
    size: Spot = (0, 0)
    shape: str = "rectangle"
    points: tuple[Spot, ...] = ()
    """From the origin."""
    gid: int = 0
    rotation: float = 0
    visible: bool = True
    properties: Properties = field(default_factory=dict)


@dataclass(frozen=True)
class Layer:
    name: str
    kind: str = "tile"
    cells: dict[Cell, int] = field(default_factory=dict)
    """Global tile IDs, with their bits for flipping. Empty cells are left out."""
    things: tuple[Thing, ...] = ()
    offset: Spot = (0, 0)
    visible: bool = True


@dataclass(frozen=True)
class Level:
    size: Cell
    tile_size: Cell
    tilesets: dict[int, str]
    """By first global ID: the stem of its file, or its name if it is embedded."""
    layers: tuple[Layer, ...]
    """From the bottom up. A group's layers follow it."""


@dataclass(frozen=True)
class Tile:
    kind: str = ""
    probability: float = 1
    properties: Properties = field(default_factory=dict)
    frames: tuple[tuple[int, int], ...] = ()
    """A tile's ID, and milliseconds."""
    shapes: tuple[Thing, ...] = ()


@dataclass(frozen=True)
class Tileset:
    name: str
    image: str
    tile_size: Cell
    margin: int = 0
    spacing: int = 0
    tiles: dict[int, Tile] = field(default_factory=dict)
    """Only those with something to say."""


def read_level(snapshot: Snapshot, file: str) -> Level:
    root = read_xml(snapshot, file)
    with parsing(file, "a Tiled map"):
        _require(root, "map")
        if root.get("infinite") == "1":
            raise ValueError("one that has been made infinite")
        size, layers = _whole(root, "width", "height"), list(root.iter(*_LAYERS))
        check_size(size, len(layers))
        tilesets = {
            int(each.attrib["firstgid"]): PurePosixPath(each.get("source", each.get("name", ""))).stem
            for each in root.iterfind("tileset")
        }
        own = (each for each in layers if next(each.iterancestors("tileset"), None) is None)
        return Level(
            size, _whole(root, "tilewidth", "tileheight"), tilesets, tuple(_layer(each, size) for each in own)
        )


def read_tileset(snapshot: Snapshot, file: str) -> Tileset:
    root = read_xml(snapshot, file)
    with parsing(file, "a Tiled tileset"):
        _require(root, "tileset")
        return Tileset(
            root.get("name", ""),
            ", ".join(PurePosixPath(each.get("source", "")).name for each in root.iterfind("image")),
            _whole(root, "tilewidth", "tileheight"),
            *_whole(root, "margin", "spacing"),
            {int(each.attrib["id"]): _tile(each) for each in root.iterfind("tile")},
        )


def check_size(size: Cell, layers: int) -> None:
    if min(size) < 1 or size[0] * size[1] * layers > MAX_CELLS:
        raise ValueError(f"{layers:,} layers of {size[0]:,} by {size[1]:,} tiles")


def unpacked(text: str, compression: str, size: Cell) -> list[int]:
    """A layer that is stored as Base64."""
    data, count = base64.b64decode(text), size[0] * size[1]
    if compression in ("gzip", "zlib"):
        data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, 4 * count + 1)
    elif compression:
        raise ValueError(f"layers compressed with {compression}, which are not read")
    return list(struct.unpack(f"<{count}I", data))


def laid_out(gids: list[int], size: Cell) -> dict[Cell, int]:
    width, height = size
    if len(gids) != width * height:
        raise ValueError(f"a layer of {len(gids):,} cells in a map of {width} by {height}")
    return {(place % width, place // width): int(gid) for place, gid in enumerate(gids) if gid}


_LAYERS = {"layer": "tile", "objectgroup": "object", "imagelayer": "image", "group": "group"}


def _require(root: "_Element", tag: str) -> None:
    if root.tag != tag:
        raise ValueError(f"a <{root.tag!s}> document")


def _whole(element: "_Element", first: str, second: str) -> Cell:
    return int(element.get(first, 0)), int(element.get(second, 0))


def _spot(element: "_Element", first: str, second: str) -> Spot:
    return float(element.get(first, 0)), float(element.get(second, 0))


def _layer(element: "_Element", size: Cell) -> Layer:
    data = element.find("data")
    return Layer(
        element.get("name", ""),
        _LAYERS[str(element.tag)],
        {} if data is None else laid_out(_gids(data, size), size),
        tuple(map(_thing, element.iterfind("object"))),
        _spot(element, "offsetx", "offsety"),
        element.get("visible") != "0",
    )


def _gids(data: "_Element", size: Cell) -> list[int]:
    match data.get("encoding"):
        case "csv":
            return list(map(int, (data.text or "").split(",", MAX_CELLS)))
        case "base64":
            return unpacked(data.text or "", data.get("compression", ""), size)
    return [int(each.get("gid", 0)) for each in data]


def _thing(element: "_Element") -> Thing:
    outline = next(element.iterchildren(*SHAPES), None)
    pairs = [] if outline is None else [pair.split(",") for pair in outline.get("points", "").split()]
    return Thing(
        int(element.get("id", 0)),
        element.get("name", ""),
        element.get("type", element.get("class", "")),
        _spot(element, "x", "y"),
        _spot(element, "width", "height"),
        "rectangle" if outline is None else str(outline.tag),
        tuple((float(x), float(y)) for x, y in pairs),
        int(element.get("gid", 0)),
        float(element.get("rotation", 0)),
        element.get("visible") != "0",
        _properties(element),
    )


def _tile(element: "_Element") -> Tile:
    return Tile(
        element.get("type", element.get("class", "")),
        float(element.get("probability", 1)),
        _properties(element),
        tuple(_whole(each, "tileid", "duration") for each in element.iterfind("animation/frame")),
        tuple(map(_thing, element.iterfind("objectgroup/object"))),
    )


def _properties(element: "_Element") -> Properties:
    return {
        each.attrib["name"]: (each.get("type", "string"), each.get("value", each.text or ""))
        for each in element.iterfind("properties/property")
    }
