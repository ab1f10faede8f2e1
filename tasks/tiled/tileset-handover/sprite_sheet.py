"""A tileset whose image has been packed again with padding, and whose new tiles do nothing yet."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.tiled.art import COIN, TILE, extent
from wgym_desktop.apps_setup.tiled.files import element, properties, write_tileset
from wgym_desktop.sdk import company_for

TILESET = "input/props.tsx"
SPIN = (*COIN, COIN[2], COIN[1])

_GROUNDS = ("grass", "sand", "water", "lava", "mud", "road")
_SOLIDS = ("rock", "crate", "chest", "mushroom")


class SpriteSheet:
    def __init__(self, seed: int) -> None:
        chance, props = Random(f"sprite sheet {seed}"), [*COIN, *_SOLIDS, "barrel", "spikes", "slime", "bush"]
        self.company = company_for(seed)
        self.names = [*chance.sample(_GROUNDS, len(_GROUNDS)), *chance.sample(props, len(props))]
        # Any more, and the unsliced image would have room for another column.
        self.margin, self.spacing = chance.choice([(1, 2), (1, 3), (2, 3), (2, 4), (3, 2), (3, 4)])
        self.milliseconds = chance.choice([110, 120, 130, 140, 150, 160])
        self.solids = chance.sample(_SOLIDS, 2)
        self.damage = {"lava": 5 * chance.randint(5, 9), "spikes": chance.randint(8, 19)}

    def number(self, name: str) -> int:
        return self.names.index(name)

    @property
    def memo(self) -> Memo:
        return Memo(
            "art-handover.pdf",
            "Art handover: props.png",
            {
                "Names": "Select a tile, and its Class in the Properties panel names it.",
                "Packing": f"Tiles are still {TILE} pixels square, but the sheet now has {self.spacing} px "
                f"between neighbouring tiles, and a border of {self.margin} px all round.",
                "Coin": f"Animate the tile {COIN[0]}, which is face on. It turns through {COIN[1]} and "
                f"{COIN[2]} to {COIN[3]}, which is edge on, and comes back through {COIN[2]} and {COIN[1]}. "
                f"That is six frames, the first of them {COIN[0]} itself, and each lasts "
                f"{self.milliseconds} ms.",
                "Collision": f"The {self.solids[0]} and the {self.solids[1]} each need one collision "
                "rectangle: the smallest that holds the whole sprite, with its dark outline. The barrel "
                "already has one.",
                "Hazards": "The game reads a custom property of type int, named damage. It is "
                f"{self.damage['lava']} for lava and {self.damage['spikes']} for spikes.",
            },
        )

    def write(self, folder: Path) -> None:
        (left, top), (right, bottom) = extent("barrel")
        box = element("object", id=1, x=left, y=top, width=right - left, height=bottom - top, rotation=0)
        details = {"barrel": [element("objectgroup", box, draworder="index")], "mud": [properties(speed=0.5)]}
        write_tileset(folder / Path(TILESET).name, self.names, details, self.margin, self.spacing)
        self.memo.write(folder, self.company)
