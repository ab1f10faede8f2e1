"""A meadow with a river and a ruin, where a road, a bridge and a walled yard are to be built."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.tiled.overworld import SIZE, Cell, Overworld, block, ring
from wgym_desktop.sdk import company_for

GROUND, PROPS, COLLISION = "Ground", "Props", "Collision"


class Crossing:
    def __init__(self, seed: int) -> None:
        chance = Random(f"crossing {seed}")
        self.company, self.world = company_for(seed), Overworld(chance)
        row, bank, width = chance.randint(2, 4), chance.randint(7, 9), chance.randint(2, 3)
        bends = chance.randint(6, 8), chance.randint(11, 13)
        self.water = {
            (bank + x + (y >= bends[0]) - 2 * (y >= bends[1]), y)
            for y in range(SIZE[1])
            for x in range(width + (y in (bends[1] - 1, bends[1])))
        }
        self.yard = (
            (chance.randint(15, 16), chance.randint(7, 9)),
            (chance.randint(21, 22), chance.randint(13, 14)),
        )
        self.gate: Cell = (chance.randint(17, 19), self.yard[0][1])
        self.start, self.bend = (3, row), (self.gate[0], row)
        course = block(self.start, self.bend) | block(self.bend, self.gate)
        self.road, self.bridge = course - self.water, course & self.water
        self.walls = ring(*self.yard) - {self.gate}

        top = chance.randint(8, 10)
        self.ruin = block((1, top), (4, top)) | block((1, top), (1, top + chance.randint(2, 4)))
        stub = block((0, row), (2, row))
        ground = self.world.meadow() | self.world.painted(water=self.water, road=stub)
        bare = ground.keys() - self.water - course - stub - self.ruin - block(*self.yard)
        plants = self.world.scattered(bare, {"": 40, "tree": 3, "bush": 2})
        self.layers = {GROUND: ground, PROPS: plants | self.world.painted(wall=self.ruin)}

    @property
    def blocked(self) -> set[Cell]:
        return (self.water - self.bridge) | self.walls | self.ruin

    @property
    def memo(self) -> Memo:
        return Memo(
            "level-notes.pdf",
            "Level notes: the river crossing",
            {
                "Cells and tiles": "A cell is given as (column, row), counted from (0, 0) at the top left, "
                "as in Tiled's status bar. Select a tile in the tileset, and its Class in the Properties "
                "panel names it.",
                "Road": f"On the layer {GROUND}, continue the road due east to {self.bend}, and from there "
                f"due south to {self.gate}, that cell included. It is one tile wide. Water stays water.",
                "Bridge": f"On the layer {PROPS}, put a bridge tile on each water cell in the road's way.",
                "Yard": f"On the layer {PROPS}, build a rectangle of wall, one tile thick, whose corner "
                f"tiles include {self.yard[0]} and {self.yard[1]}. Leave a gap in it at the road's last "
                "cell.",
                "Collision": f"The game reads a tile layer named {COLLISION}, which must be hidden. Any "
                "tile on it blocks its cell; we use the red cross. Block every wall on the map, and all "
                "water that has no bridge. Block nothing else: the player walks through trees and bushes.",
            },
        )

    def write(self, folder: Path) -> None:
        self.world.write(folder, self.layers)
        self.memo.write(folder, self.company)
