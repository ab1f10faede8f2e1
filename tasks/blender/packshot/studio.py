"""A still-life set and its shot sheet."""

from dataclasses import dataclass
from random import Random

from wgym_desktop.apps_setup.blender import scene
from wgym_desktop.apps_setup.blender.scene import Camera, Light, Mesh, cylinder, turned
from wgym_desktop.sdk import company_for

PRODUCT, CAMERA, KEY = "Bottle", "Camera", "Key"
BLEED = 0.125

_BOTTLE = [(0.09, 0), (0.1, 0.02), (0.1, 0.26), (0.035, 0.34), (0.035, 0.4)]


@dataclass(frozen=True)
class Shot:
    id: str
    plinth: Mesh
    lens: int
    f_stop: float
    key_to_fill: int
    trim: tuple[int, int]
    ppi: int

    def pixels(self, bleed: float = BLEED) -> list[int]:
        return [round((side + 2 * bleed) * self.ppi) for side in self.trim]


class Studio:
    def __init__(self, seed: int) -> None:
        random, plinths = Random(seed), []
        self.company = company_for(seed)
        for letter, x, cm in zip("ABC", (-90, 15, 120), random.sample(range(30, 92, 2), 3), strict=True):
            middle = (x + random.randint(-12, 12)) / 100, random.randint(10, 70) / 100, cm / 200
            plinths.append(Mesh(f"Plinth {letter}", middle, cylinder(0.3, cm / 100)))
        numbers = sorted(random.sample(range(110, 990), 5))
        lenses = random.sample((65, 70, 85, 90, 100, 105, 120, 135), 5)
        f_stops = random.sample((1.8, 3.5, 4, 5.6, 8, 11), 5)
        self.shots = []
        for number, lens, f_stop in zip(numbers, lenses, f_stops, strict=True):
            plinth, ratio = random.choice(plinths), random.randint(2, 5)
            trim, ppi = (random.randint(5, 8), random.randint(9, 12)), random.choice((240, 280, 320, 360))
            self.shots.append(Shot(f"PS-{number}", plinth, lens, f_stop, ratio, trim, ppi))
        self.key = Light(
            KEY, (-random.randint(180, 230) / 100, -1.6, 2.1), PRODUCT, 60 * random.randint(4, 14)
        )
        self.shot = random.choice(self.shots)
        self.things: list[scene.Thing] = [
            Mesh(PRODUCT, (1.5, -1.1, 0), turned(_BOTTLE), scene.brand_colour(self.company)),
            scene.backdrop(),
            *plinths,
            Camera(CAMERA, (0, -3, 1.3), PRODUCT, lens=50),
            self.key,
        ]

    @property
    def sheet(self) -> str:
        rows = "".join(
            f"{shot.id:<9}{shot.plinth.name:<11}{f'{shot.lens} mm':<9}{f'f/{shot.f_stop:g}':<10}"
            f"{f'{shot.key_to_fill}:1':<11}{'{} x {} in'.format(*shot.trim):<14}{shot.ppi}\n"
            for shot in self.shots
        )
        return (
            f"{self.company.name}: catalogue shot sheet\n\n"
            f"Shot     Stands on  Lens     Aperture  Key:fill   Trim (w x h)  Pixels per inch\n{rows}\n"
            "Key:fill is the ratio of the two lights' power in watts.\n"
            f"The printer needs {BLEED} in of bleed beyond the trim, on each of the four sides.\n"
        )
