"""A solid against its drawing. Only its surfaces and volume count, so any way of modelling it passes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import PurePosixPath

from wgym_desktop.checkers.cad import TOLERANCE, Face, Model, near, read_model
from wgym_desktop.model.results import Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Zone = tuple[Sequence[float], Sequence[float]]
"""Opposite corners of a box."""

_EVERYWHERE: Zone = (-inf, -inf, -inf), (inf, inf, inf)
_VOLUME_SHARE = 2e-4


@dataclass(frozen=True)
class Feature:
    name: str
    surfaces: Sequence[Face]
    """A model may split each one into any number of faces."""
    volume: float
    """What it adds, so negative for a cut."""
    zones: Sequence[Zone] = (_EVERYWHERE,)
    """While the feature is incomplete, a stray face in one of these is a mistaken attempt at it."""


Design = Sequence[Feature]


def flat(axis: int, place: float, facing: int) -> Face:
    return Face((place,) * 3, (place,) * 3, axis, facing)


def cylinder(axis: int, centre: Sequence[float], diameter: float, start: float, end: float) -> Face:
    return Face((start,) * 3, (end,) * 3, axis, 1, diameter, centre)


def hole(axis: int, centre: Sequence[float], diameter: float, start: float, end: float) -> Face:
    return Face((start,) * 3, (end,) * 3, axis, -1, diameter, centre)


def feature_modelled(file: str, design: Design, feature: Feature) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        model = read_model(now, file)
        if not (absent := _absent(model, [feature])):
            return passed()
        # Smaller solids may be the tools of a cut that is still to come.
        part = Model(sorted(model.solids, key=lambda solid: solid.volume)[-1:])
        attempts = [face for face in _strays(part, design) if any(_in(face, each) for each in feature.zones)]
        if attempts:
            return wrong(feature.name, expected=_listed(absent), found=_listed(attempts))
        return missing(feature.name, expected=_listed(absent))

    return check


def nothing_else_modelled(file: str, design: Design) -> Check:
    return lambda now, start: excess(read_model(now, file), design) or passed()


def exported(file: str, design: Design) -> Check:
    """A STEP file that holds the finished part alone, anywhere: FreeCAD drops a lone part's placement."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        folder = PurePosixPath(file).parent
        names = sorted(f"{folder}/{path.name}" for path in (now.folder / folder).glob("*"))
        if names and file not in names:
            return wrong("the export", expected=file, found=", ".join(names))
        return mismatch(_moved_onto(read_model(now, file), design), design, file) or passed()

    return check


def mismatch(model: Model, design: Design, subject: str) -> Result | None:
    """Why the model is not exactly the design."""
    if absent := _absent(model, design):
        return wrong(subject, expected=_listed(absent), found=_listed(_strays(model, design)) or "none")
    return excess(model, design, subject)


def excess(model: Model, design: Design, subject: str = "the part") -> Result | None:
    """What the model has that the design does not. Unfinished work has no excess."""
    if len(model.solids) > 1:
        return wrong(subject, expected="one solid", found=f"{len(model.solids)} solids")
    if not all(solid.valid for solid in model.solids):
        return wrong(subject, expected="a valid solid", found="one with geometry errors")
    if strays := _strays(model, design):
        return wrong(subject, expected="only the faces that were asked for", found=_listed(strays))
    expected, found = (sum(each.volume for each in parts) for parts in (design, model.solids))
    if not _absent(model, design) and abs(found - expected) > _VOLUME_SHARE * expected:
        return wrong(f"the volume of {subject}", expected=f"{expected:,.0f} mm³", found=f"{found:,.0f} mm³")
    return None


def _moved_onto(model: Model, design: Design) -> Model:
    def lowest_flat(faces: Sequence[Face], axis: int) -> float:
        return min((face.low[axis] for face in faces if face.axis == axis and not face.diameter), default=0)

    by = [lowest_flat(_surfaces(design), axis) - lowest_flat(model.faces, axis) for axis in range(3)]
    return Model([replace(solid, faces=[face.moved(by) for face in solid.faces]) for solid in model.solids])


def _surfaces(features: Design) -> list[Face]:
    return [surface for feature in features for surface in feature.surfaces]


def _absent(model: Model, features: Design) -> list[Face]:
    return [surface for surface in _surfaces(features) if not _spanned(surface, model.faces)]


def _strays(model: Model, design: Design) -> list[Face]:
    surfaces = _surfaces(design)
    return [face for face in model.faces if not any(_lies_on(face, surface) for surface in surfaces)]


def _spanned(surface: Face, faces: Sequence[Face]) -> bool:
    axis, pieces = surface.axis, [face for face in faces if _lies_on(face, surface)]
    assert axis is not None
    starts = any(near(piece.low[axis], surface.low[axis]) for piece in pieces)
    return starts and any(near(piece.high[axis], surface.high[axis]) for piece in pieces)


def _lies_on(face: Face, surface: Face) -> bool:
    return (
        face.axis is not None
        and (face.axis, face.facing) == (surface.axis, surface.facing)
        and near(face.diameter or 0, surface.diameter or 0)
        and all(map(near, face.centre, surface.centre))
        and surface.low[face.axis] - TOLERANCE <= face.low[face.axis]
        and face.high[face.axis] <= surface.high[face.axis] + TOLERANCE
    )


def _in(face: Face, zone: Zone) -> bool:
    low, high = zone
    return all(low[axis] <= face.low[axis] and face.high[axis] <= high[axis] for axis in range(3))


def _listed(faces: Sequence[Face]) -> str:
    texts = list(dict.fromkeys(map(str, faces)))
    return "; ".join(texts[:3] + [f"and {len(texts) - 3} more"] * (len(texts) > 3))
