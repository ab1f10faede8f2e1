"""A solid against its drawing. Only its surfaces and volume count, so any way of modelling it passes."""

from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.apps_setup.freecad import gestures
from wgym_desktop.checkers.freecad.surfaces import Surface, closest, named, poses
from wgym_desktop.sdk import ANY, Claim, Facts, Goal, Match, Work, near, only

TIDY = "no other solid, surface, mesh or text showing, and nothing in the tree marked as failed"
"""For a ticket, since the closed world fails these."""

_VOLUME_SHARE = 2e-4


@dataclass(frozen=True)
class Feature:
    surfaces: Sequence[Surface]
    volume: float
    """What it adds, so negative for a cut."""


Design = Sequence[Feature]


def surfaces(design: Design) -> list[Surface]:
    return [surface for feature in design for surface in feature.surfaces]


def volume(design: Design) -> Match:
    whole = sum(feature.volume for feature in design)
    return near(round(whole, 1), round(_VOLUME_SHARE * whole, 1))


def modelled(file: str, design: Design, feature: Feature) -> Claim:
    """Until the feature is whole, a stray face that is closest to one of its own is a mistaken attempt."""
    own, drawn = named(feature.surfaces), named(surfaces(design))

    def goal(now: Facts, start: Facts) -> Goal:
        faces = now.get("Solid", {}).get("Faces", {})
        strays = faces.keys() - drawn.keys() if own.keys() - faces.keys() else ()
        attempts = dict.fromkeys(sorted(each for each in strays if closest(each, drawn) in own))
        size = volume(design) if faces == drawn else ANY
        return {"Solid": {"Faces": attempts | own, "volume": size, "object": ANY}}

    return Claim(file, goal)


def exported(file: str, design: Design, *, tree_row: int, misnamed: str) -> Work:
    """The finished part alone. It may face any way, since FreeCAD drops a lone part's placement."""

    def goal(now: Facts, start: Facts) -> Goal:
        faces = now.get("Solid", {}).get("Faces", {})
        likeliest = max(map(named, poses(surfaces(design))), key=lambda pose: len(pose.keys() & faces.keys()))
        return only({"Solid": {"Faces": likeliest, "volume": volume(design)}})

    oracle, slip = (gestures.export_step(tree_row, name) for name in (file, misnamed))
    return Work(Claim(file, goal, misnamed="*"), oracle, slip)
