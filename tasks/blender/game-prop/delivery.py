"""A prop as it comes from an outside modeller, and the studio's spec sheet."""

from dataclasses import dataclass
from random import Random

from wgym_desktop.apps_setup.blender.scene import Mesh, Profile, Shape, brand_colour, turned
from wgym_desktop.sdk import company_for

# For a height of 1. Every corner is sharper than the 30° at which a bevel starts.
_PROFILES: dict[str, Profile] = {
    "Bollard": [(0.2, 0), (0.2, 0.1), (0.11, 0.19), (0.11, 0.8), (0.16, 0.85), (0.16, 1)],
    "Churn": [(0.26, 0), (0.26, 0.62), (0.14, 0.74), (0.14, 0.86), (0.2, 0.92), (0.2, 1)],
    "Planter": [(0.2, 0), (0.2, 0.14), (0.32, 0.26), (0.32, 0.8), (0.38, 0.86), (0.38, 1)],
}
_DISTRICTS = ("Dock", "Market", "Depot", "Canal", "Plaza", "Yard")
_FINISHES = {
    "CastIron": ((62, 62, 66), 1),
    "Brass": ((184, 148, 62), 1),
    "Zinc": ((160, 168, 174), 1),
    "Enamel": ((44, 96, 150), 0),
    "Primer": ((150, 66, 48), 0),
}
"""A colour that each seed shades a little, and whether it is metal."""
_FIGURE = [(0.14, 0), (0.2, 0.95), (0.24, 1.45), (0.06, 1.54), (0.11, 1.68), (0.06, 1.8)]


@dataclass(frozen=True)
class Surface:
    name: str
    colour: str
    metallic: float
    roughness: float


@dataclass(frozen=True)
class Tier:
    name: str
    bevel_mm: int
    segments: int


class Prop:
    """A turned shape with a sharp rim at every ring, as it should be delivered."""

    def __init__(self, number: int, district: str, kind: str, height: float, tier: Tier, surface: Surface):
        self.id, self.imported_as, self.name = f"A-{number}", f"import_{number}", f"SM_{district}{kind}"
        self.collider = f"UCX_{self.name}"
        self.rings = [(round(radius * height, 5), round(z * height, 5)) for radius, z in _PROFILES[kind]]
        self.radius, self.height = max(self.rings)[0], height
        self.tier, self.surface = tier, surface


class Delivery:
    def __init__(self, seed: int) -> None:
        random, surfaces = Random(seed), []
        self.company = company_for(seed)
        for finish, (colour, metallic) in _FINISHES.items():
            shade = bytes(part + random.randint(-9, 9) for part in colour).hex().upper()
            roughness = random.choice((0.2, 0.25, 0.3, 0.35, 0.4, 0.6, 0.65, 0.7))
            surfaces.append(Surface(f"M_{finish}", f"#{shade}", metallic, roughness))
        widths = sorted(random.sample(range(4, 13), 3))
        tiers = list(map(Tier, ("background", "standard", "hero"), widths, (2, 3, 4)))
        self.props = []
        for number, district in zip(sorted(random.sample(range(1100, 9900), 6)), _DISTRICTS, strict=True):
            kind, height = random.choice(list(_PROFILES)), random.randrange(70, 132, 2) / 100
            self.props.append(
                Prop(number, district, kind, height, random.choice(tiers), random.choice(surfaces))
            )
        self.prop = random.choice(self.props)
        self.length = random.randint(210, 320) / 100
        """Of the prop as it came, lying along Y."""

    @property
    def things(self) -> list[Mesh]:
        upright, factor = turned(self.prop.rings), self.length / self.prop.height
        lying = [(x * factor, z * factor - self.length / 2, -y * factor) for x, y, z in upright.vertices]
        floor = Shape([(-3, -3, 0), (3, -3, 0), (3, 3, 0), (-3, 3, 0)], [[0, 1, 2, 3]])
        return [
            Mesh(self.prop.imported_as, (1.4, 0.6, 0.9), Shape(lying, upright.faces), colour=None),
            Mesh("Figure", (-1.5, 0.5, 0), turned(_FIGURE, sides=8), brand_colour(self.company)),
            Mesh("Floor", (0, 0, 0), floor, (0.2, 0.2, 0.2)),
        ]

    @property
    def sheet(self) -> str:
        assets = "".join(
            f"{it.id:<9}{it.name:<22}{f'{it.height * 100:.0f} cm':<9}{it.tier.name:<12}{it.surface.name}\n"
            for it in self.props
        )
        tiers = {f"{it.tier.name:<12}{f'{it.tier.bevel_mm} mm':<9}{it.tier.segments}\n" for it in self.props}
        surfaces = {
            f"{it.name:<13}{it.colour:<20}{it.metallic:<10}{it.roughness:.2f}\n"
            for it in (prop.surface for prop in self.props)
        }
        return (
            f"{self.company.name}: spec sheet for street props\n\n"
            f"Asset    Object name           Height   Tier        Material\n{assets}\n"
            f"Tier        Bevel    Segments\n{''.join(sorted(tiers))}\n"
            f"Material     Base colour (sRGB)  Metallic  Roughness\n{''.join(sorted(surfaces))}"
        )
