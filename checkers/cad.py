"""Solid models, from a FreeCAD document or a STEP file. Lengths are millimetres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import add
from pathlib import Path

from wgym_desktop.checkers.reading import opened_zip, parsed_xml, parsing, read_bytes
from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.model.snapshot import Snapshot

X, Y, Z = range(3)
TOLERANCE = 0.005

_SCRIPT = Path(__file__).with_name("cad_dump.py")


@dataclass(frozen=True)
class Face:
    low: Sequence[float]
    high: Sequence[float]
    """Opposite corners of its bounds."""
    axis: int | None = None
    """Of a plane's normal or of a cylinder. None for an oblique one, and for any other kind of face."""
    facing: int = 0
    """1 for a plane that looks along its axis and for the outside of a cylinder, or else -1."""
    diameter: float | None = None
    centre: Sequence[float] = ()
    """A cylinder's other two coordinates."""

    def moved(self, by: Sequence[float]) -> "Face":
        across = [step for axis, step in enumerate(by) if axis != self.axis]
        return replace(
            self,
            low=list(map(add, self.low, by)),
            high=list(map(add, self.high, by)),
            centre=list(map(add, self.centre, across)),
        )

    def __str__(self) -> str:
        if self.axis is None:
            middle = (millimetres((low + high) / 2) for low, high in zip(self.low, self.high, strict=True))
            return f"a curved or sloping face around ({', '.join(middle)})"
        name, start = "xyz"[self.axis], millimetres(self.low[self.axis])
        if self.diameter is None:
            return f"a flat at {name} = {start}, facing {'+' if self.facing > 0 else '-'}{name}"
        others = zip("xyz".replace(name, ""), self.centre, strict=True)
        return (
            f"a Ø{millimetres(self.diameter)} {'cylinder' if self.facing > 0 else 'hole'}"
            f" at {', '.join(f'{other} = {millimetres(place)}' for other, place in others)},"
            f" from {name} = {start} to {millimetres(self.high[self.axis])}"
        )


@dataclass(frozen=True)
class Solid:
    valid: bool
    volume: float
    faces: Sequence[Face]


@dataclass(frozen=True)
class Model:
    solids: Sequence[Solid]
    """In a document, those that show."""
    sheets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """What was entered in each cell, by the spreadsheet's internal name and the cell's address."""
    expressions: Mapping[str, str] = field(default_factory=dict)
    """By the property that each one drives."""

    @property
    def faces(self) -> list[Face]:
        return [face for solid in self.solids for face in solid.faces]


def read_model(snapshot: Snapshot, name: str) -> Model:
    if name.lower().endswith(".fcstd"):
        with parsing(name, "a file that opens"):
            parsed_xml(opened_zip(read_bytes(snapshot, name)).read("Document.xml"))
    content = read_with("freecad", ["freecadcmd"], _SCRIPT, snapshot, name)
    solids = [
        Solid(solid["valid"], solid["volume"], [Face(**face) for face in solid["faces"]])
        for solid in content["solids"]
    ]
    return Model(solids, content.get("sheets", {}), content.get("expressions", {}))


def near(one: float, other: float) -> bool:
    return abs(one - other) <= TOLERANCE


def millimetres(length: float) -> str:
    return f"{round(length, 3) + 0.0:g}"
