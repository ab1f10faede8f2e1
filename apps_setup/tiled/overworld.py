"""What the levels share: a tileset, in an order that varies, and a meadow to build on."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.tiled.art import TILE
from wgym_desktop.apps_setup.tiled.files import tmx, write_tileset
from wgym_desktop.checkers.tmx import Cell, Layer, Level, Spot, Thing, Tile, Tileset

LEVEL, SIZE = "input/level.tmx", (24, 16)
_TERRAIN = ("grass", "flowers", "tufts", "road", "water", "sand")
_PROPS = (
    "wall",
    "bridge",
    "fence",
    "tree",
    "bush",
    "rock",
    "crate",
    "barrel",
    "sign",
    "chest",
    "blocked",
    "hero",
)


def block(first: Cell, last: Cell) -> set[Cell]:
    """Between two opposite corners, which are included."""
    (left, right), (top, bottom) = map(sorted, zip(first, last, strict=True))
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}


def ring(first: Cell, last: Cell) -> set[Cell]:
    return {(x, y) for x, y in block(first, last) if x in (first[0], last[0]) or y in (first[1], last[1])}


def corner(cell: Cell) -> Spot:
    """At its top left, in the map's pixels."""
    return cell[0] * TILE, cell[1] * TILE


def middle(cell: Cell) -> Spot:
    return (cell[0] + 0.5) * TILE, (cell[1] + 0.5) * TILE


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

    def sprite(self, number: int, kind: str, cell: Cell, **amounts: int) -> Thing:
        properties = {name: ("int", str(amount)) for name, amount in amounts.items()}
        origin = corner((cell[0], cell[1] + 1))
        return Thing(number, "", kind, origin, (TILE, TILE), gid=self.gid(kind), properties=properties)

    def write(self, folder: Path, level: Level) -> None:
        tiles = {number: Tile(name) for number, name in enumerate(self.names)}
        write_tileset(folder, Tileset("overworld", "overworld.png", (TILE, TILE), tiles=tiles), self.names)
        (folder / Path(LEVEL).name).write_bytes(tmx(level))


def level_of(*layers: Layer) -> Level:
    return Level(SIZE, (TILE, TILE), {1: "overworld"}, layers)
