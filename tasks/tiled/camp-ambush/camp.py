"""A bandits' camp that is painted and stocked, and has no trigger or patrol yet."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.tiled.art import TILE
from wgym_desktop.apps_setup.tiled.overworld import Cell, Overworld, block, ring
from wgym_desktop.sdk import company_for

GAMEPLAY, ACTORS, HERO_AT = "Gameplay", "Actors", (1, 1)


class Camp:
    def __init__(self, seed: int) -> None:
        chance = Random(f"camp {seed}")
        self.company, self.world = company_for(seed), Overworld(chance)
        left, top, right, bottom = (chance.randint(low, low + 1) for low in (11, 4, 18, 10))
        self.floor = (left + 1, top + 1), (right - 1, bottom - 1)
        row = chance.randint(top + 2, bottom - 2)
        self.stand: Cell = (chance.randint(2, 5), row)
        self.posts = [
            (chance.randint(left + 2, right - 2), 1),
            (right + 2, top - chance.randint(1, 2)),
            (22, bottom + chance.randint(1, 2)),
            (chance.randint(left + 3, right - 2), 14),
            (left - chance.randint(2, 3), bottom + 2),
            (left - chance.randint(2, 3), top - 1),
        ]
        """Clockwise, from the northernmost."""
        self.waves, self.music = (
            chance.randint(2, 6),
            chance.choice(["drums", "horns", "skirmish", "pursuit"]),
        )
        self.speed = chance.choice([0.75, 1.25, 1.5, 1.75, 2.5])

        inside = chance.sample(sorted(block(*self.floor)), 6)
        outside = [(left - 1, top + 1), (chance.randint(2, 5), 13)]
        self.gateway, self.crates = (left, row), inside[4:]
        self.chests = {cell: 5 * chance.randint(7, 48) for cell in inside[:4]}
        """The gold in those within the walls."""
        self.strays = {cell: 5 * chance.randint(7, 48) for cell in outside}
        loot = chance.sample(sorted((self.chests | self.strays).items()), 6)
        actors = [
            self.world.sprite(number, "chest", cell, gold=gold) for number, (cell, gold) in enumerate(loot, 2)
        ]

        road, sign = block((0, row), (left, row)), (self.stand[0], row - 1)
        self.ground = self.world.meadow() | self.world.painted(
            sand=block((left, top), (right, bottom)), road=road
        )
        woods = block((0, 0), (6, 15)) - road - {sign, HERO_AT, *outside}
        self.props = self.world.scattered(woods, {"": 14, "tree": 3, "bush": 1}) | self.world.painted(
            wall=ring((left, top), (right, bottom)) - road, barrel=self.posts, crate=self.crates, sign=[sign]
        )
        self.actors = [self.world.sprite(1, "hero", HERO_AT, lives=3), *actors]

    @property
    def memo(self) -> Memo:
        return Memo(
            "encounter.pdf",
            "Encounter design: the bandits' camp",
            {
                "Layer": f"New objects go on a new object layer named {GAMEPLAY}. The game minds the "
                f"case of names, and the types of custom properties. A cell is {TILE} pixels square.",
                "Ambush": "One rectangle, with the Name ambush and the Class trigger. It "
                "covers all the floor inside the camp's walls, and neither the walls nor the gateway.",
                "Patrol": "One polygon, with the Name sentry and the Class route. It has a "
                "point in the middle of each barrel's cell, and no others. The sentry walks them in the "
                "order in which they were drawn, so begin at the northernmost barrel and go clockwise "
                "round the camp.",
                "Custom properties": f"On ambush: the int waves is {self.waves}, and the string "
                f"music is {self.music}. On sentry: the float speed is {self.speed}.",
                "Start": "The hero, who is parked in the north-west corner, starts on the road cell just "
                "south of the signpost.",
                "Reward": "Each chest holds the amount in its custom property gold.",
            },
        )

    def write(self, folder: Path) -> None:
        self.world.write(folder, {"Ground": self.ground, "Props": self.props, ACTORS: self.actors})
        self.memo.write(folder, self.company)
