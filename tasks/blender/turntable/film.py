"""A product on a platter, and the shot list for a looping film of it."""

import itertools
from dataclasses import dataclass
from random import Random

from wgym_desktop.apps_setup.blender import scene
from wgym_desktop.apps_setup.blender.scene import Camera, Light, Mesh, cylinder, turned
from wgym_desktop.sdk import company_for

PRODUCT, PLATTER = "Speaker", "Platter"

_SPEAKER = [(0.3, 0), (0.33, 0.05), (0.33, 0.8), (0.26, 0.88)]
_CAMERAS = [
    Camera("Cam A", (0.2, -3.2, 0.9), PLATTER, lens=35),
    Camera("Cam B", (-1.7, -2.2, 0.6), PLATTER, lens=50),
    Camera("Cam C", (2.0, -1.9, 1.2), PLATTER, lens=40),
    Camera("Cam D", (0.6, -1.3, 2.6), PLATTER, lens=45),
]
_OUTLETS = ("shop window", "web store", "trade stand", "social feed")
_TITLES = ("Opening", "Grille", "Controls", "Sign-off")


@dataclass(frozen=True)
class Shot:
    title: str
    camera: str
    seconds: float
    approved: bool


class Film:
    def __init__(self, seed: int) -> None:
        random, self.company = Random(seed), company_for(seed)
        dropped = random.randint(1, 3)
        # Fifths of a second are whole frames at every rate. Three never come to Blender's default of 250.
        fifths = random.sample(range(8, 17), 4)
        self.shots = [
            Shot(_TITLES[index], camera.name, fifths[index] / 5, approved=index != dropped)
            for index, camera in enumerate(random.sample(_CAMERAS, 4))
        ]
        x, y = random.choice((-1, 1)) * random.randint(15, 60) / 100, random.randint(10, 50) / 100
        self.rates = dict(zip(_OUTLETS, random.sample((25, 30, 50, 60), 4), strict=True))
        self.outlet = random.choice(_OUTLETS)
        self.axis, self.fps = (x, y), self.rates[self.outlet]
        lengths = {shot.camera: round(shot.seconds * self.fps) for shot in self.shots if shot.approved}
        self.frames = sum(lengths.values())
        self.cuts = list(zip(itertools.accumulate(lengths.values(), initial=1), lengths, strict=False))
        """The first frame and the camera of each approved shot."""
        self.things: list[scene.Thing] = [
            Mesh(PRODUCT, (x + 0.06, y, 0.1), turned(_SPEAKER, sides=3), scene.brand_colour(self.company)),
            Mesh(PLATTER, (x, y, 0.05), cylinder(0.6, 0.1), (0.1, 0.1, 0.1)),
            scene.backdrop(),
            Light("Key", (-2, -1.2, 2.3), PLATTER, power=400),
            *_CAMERAS,
        ]

    @property
    def sheet(self) -> str:
        shots = "".join(
            f"{number:<4}{shot.title:<16}{shot.camera:<9}{f'{shot.seconds:.1f} s':<9}"
            + ("approved\n" if shot.approved else "dropped by the client\n")
            for number, shot in enumerate(self.shots, start=1)
        )
        rates = "".join(f"{outlet.capitalize():<14}{rate} fps\n" for outlet, rate in self.rates.items())
        return (
            f"{self.company.name}: shot list for the speaker loop\n\n"
            f"No. Shot            Camera   Length   Status\n{shots}\n"
            f"Frame rate by outlet\n{rates}"
        )
