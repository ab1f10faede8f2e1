"""What the levels share: a tileset, in an order that varies, and a meadow to build on."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element

from wgym_desktop.apps_setup.tiled.art import TILE
from wgym_desktop.apps_setup.tiled.files import TILE_SIZE, element, properties, save, write_tileset
from wgym_desktop.sdk import Point

Cell = tuple[int, int]
"""Column and row."""

LEVEL, SIZE = "input/level.tmx", (24, 16)
_TERRAIN = ("grass", "flowers", "tufts", "road", "water", "sand")
_STRUCTURES = ("wall", "bridge", "fence")
_PROPS = (*_STRUCTURES, "tree", "bush", "rock", "crate", "barrel", "sign", "chest", "blocked", "hero")


def block(first: Cell, last: Cell) -> set[Cell]:
    """Between two opposite corners, which are included."""
    (left, right), (top, bottom) = map(sorted, zip(first, last, strict=True))
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}


def ring(first: Cell, last: Cell) -> set[Cell]:
    return {(x, y) for x, y in block(first, last) if x in (first[0], last[0]) or y in (first[1], last[1])}


def corner(cell: Cell) -> Point:
    """At its top left, in the map's pixels."""
    return cell[0] * TILE, cell[1] * TILE


def middle(cell: Cell) -> Point:
    return cell[0] * TILE + TILE // 2, cell[1] * TILE + TILE // 2


class Overworld:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self.names = [*chance.sample(_TERRAIN, len(_TERRAIN)), *chance.sample(_PROPS, len(_PROPS))]

    def gid(self, name: str) -> int:
        return self.names.index(name) + 1

    def painted(self, **areas: Iterable[Cell]) -> dict[Cell, int]:
        """Each tile on its cells, the later over the earlier."""
        return {cell: self.gid(name) for name, cells in areas.items() for cell in cells}

    def scattered(self, cells: Iterable[Cell], weights: Mapping[str, int]) -> dict[Cell, int]:
        """The name "" leaves a cell empty."""
        places = sorted(cells)
        names = self._chance.choices(list(weights), list(weights.values()), k=len(places))
        return {cell: self.gid(name) for cell, name in zip(places, names, strict=True) if name}

    def meadow(self) -> dict[Cell, int]:
        return self.scattered(
            block((0, 0), (SIZE[0] - 1, SIZE[1] - 1)), {"grass": 14, "tufts": 2, "flowers": 1}
        )

    def sprite(self, number: int, kind: str, cell: Cell, **amounts: int) -> Element:
        x, y = corner((cell[0], cell[1] + 1))
        place = {"x": x, "y": y, "width": TILE, "height": TILE, "rotation": 0}
        return element("object", properties(**amounts), id=number, type=kind, gid=self.gid(kind), **place)

    def write(self, folder: Path, layers: Mapping[str, Mapping[Cell, int] | Sequence[Element]]) -> None:
        """Each layer has cells or objects. They go from the bottom up."""
        write_tileset(folder / "overworld.tsx", self.names, {})
        parts = [element("tileset", firstgid=1, source="overworld.tsx")]
        (width, height), objects = SIZE, 0
        for number, (name, content) in enumerate(layers.items(), 1):
            common = {"id": number, "name": name, "offsetx": 0, "offsety": 0, "visible": 1}
            if isinstance(content, Mapping):
                rows = (",".join(str(content.get((x, y), 0)) for x in range(width)) for y in range(height))
                data = element("data", encoding="csv")
                data.text = "\n" + ",\n".join(rows) + "\n"
                parts.append(element("layer", data, **common, width=width, height=height))
            else:
                parts.append(element("objectgroup", *content, **common))
                objects += len(content)
        grid = {"orientation": "orthogonal", "width": width, "height": height, **TILE_SIZE}
        root = element(
            "map", *parts, version="1.10", **grid, nextlayerid=len(parts), nextobjectid=objects + 1
        )
        save(root, folder / Path(LEVEL).name)
