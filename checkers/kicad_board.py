"""Reads a KiCad board, in millimetres with y downward. Angles are degrees, anticlockwise on the screen."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import atan2, cos, dist, radians, sin, tau
from typing import Any

from wgym_desktop.checkers.comparing import as_status, gravest
from wgym_desktop.checkers.reading import parsing, read_text
from wgym_desktop.model.results import Conclusive, Result
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Point = tuple[float, float]

COPPER = ("F.Cu", "B.Cu")
WITHIN = 0.05
"""How far a position may be off."""
_CHORDS = 24
"""That stand for an arc."""


def placed(point: Point, at: Point, angle: float) -> Point:
    """Where a point of a footprint lies on the board."""
    (x, y), turn = point, radians(angle)
    return round(at[0] + x * cos(turn) + y * sin(turn), 6), round(at[1] - x * sin(turn) + y * cos(turn), 6)


def spot(point: Point) -> str:
    return f"({round(point[0], 3):g}, {round(point[1], 3):g})"


@dataclass(frozen=True)
class Pad:
    number: str
    net: str
    at: Point
    angle: float
    size: Point
    round: bool
    layers: tuple[str, ...]
    """Of copper."""
    drilled: bool


@dataclass(frozen=True)
class Footprint:
    reference: str
    value: str
    package: str
    layer: str
    at: Point
    angle: float
    attributes: frozenset[str]
    pads: tuple[Pad, ...]


@dataclass(frozen=True)
class Track:
    """A via is a track of one point, on both layers."""

    net: str
    points: tuple[Point, ...]
    width: float
    layers: tuple[str, ...]

    @property
    def is_via(self) -> bool:
        return len(self.points) == 1


@dataclass(frozen=True)
class Zone:
    net: str
    layers: tuple[str, ...]
    outline: tuple[Point, ...]
    clearance: float
    pad_connection: str
    fills: Sequence[tuple[str, tuple[Point, ...]]]
    forbids: frozenset[str] | None
    """What a rule area keeps out. None for a copper zone."""


@dataclass(frozen=True)
class Board:
    footprints: Sequence[Footprint]
    tracks: Sequence[Track]
    zones: Sequence[Zone]
    edges: Sequence[tuple[Point, ...]]
    texts: Sequence[tuple[str, str]]
    """Each with its layer first."""
    origin: Point
    """Of drill and position files."""


def read_board(snapshot: Snapshot, name: str) -> Board:
    text = read_text(snapshot, name)
    with parsing(name, "a KiCad board"):
        return _board(text)


def board_check(file: str, faults: Callable[[Board, Board], Iterable[Result]]) -> Check:
    """`faults` is given the board now and at the start."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        try:
            return gravest(faults(read_board(now, file), read_board(start, file)))
        except Conclusive as conclusion:
            return as_status(conclusion.result, "wrong")

    return check


class _Node:
    """A list, less its first word."""

    def __init__(self, items: Sequence[Any]) -> None:
        self.words = [str(item) for item in items[1:] if not isinstance(item, list)]
        self.lists = [item for item in items if isinstance(item, list)]

    def all(self, *names: str) -> Iterator["_Node"]:
        return (_Node(each) for each in self.lists if str(each[0]) in names)

    def __getitem__(self, name: str) -> "_Node":
        """An empty one if there is none."""
        return next(self.all(name), _Node([]))

    @property
    def point(self) -> Point:
        return float(self.words[0]), float(self.words[1])

    def number(self, place: int = 0) -> float:
        """KiCad leaves out a zero."""
        return float(self.words[place]) if place < len(self.words) else 0

    @property
    def copper(self) -> tuple[str, ...]:
        named = {*self["layer"].words, *self["layers"].words}
        return tuple(layer for layer in COPPER if named & {layer, "*.Cu", "F&B.Cu"})


@lru_cache(maxsize=4)  # Every check reads the same two boards.
def _board(text: str) -> Board:
    import sexpdata

    tree = sexpdata.loads(text, nil=None, true=None)
    if str(tree[0]) != "kicad_pcb":
        raise ValueError("another kind of file")
    root = _Node(tree)
    nets = {net.words[0]: net.words[1] for net in root.all("net")}
    tracks = [
        Track(nets[each["net"].words[0]], _path(each), each["width"].number(), each.copper)
        for each in root.all("segment", "arc")
    ]
    vias = [
        Track(nets[each["net"].words[0]], (each["at"].point,), each["size"].number(), COPPER)
        for each in root.all("via")
    ]
    origin = root["setup"]["aux_axis_origin"]
    return Board(
        [_footprint(each) for each in root.all("footprint")],
        tracks + vias,
        [_zone(each) for each in root.all("zone")],
        list(_edges(root)),
        [(each["layer"].words[0], each.words[0]) for each in root.all("gr_text", "gr_text_box")],
        (origin.number(0), origin.number(1)),
    )


def _footprint(node: _Node) -> Footprint:
    fields: Mapping[str, str] = {each.words[0]: each.words[-1] for each in node.all("property")}
    at, angle = node["at"].point, node["at"].number(2) % 360
    pads = tuple(
        Pad(
            pad.words[0],
            "".join(pad["net"].words[1:]),
            placed(pad["at"].point, at, angle),
            pad["at"].number(2),
            pad["size"].point,
            pad.words[2] == "circle",
            pad.copper,
            bool(pad["drill"].words),
        )
        for pad in node.all("pad")
    )
    layer, attributes = node["layer"].words[0], frozenset(node["attr"].words)
    return Footprint(fields["Reference"], fields["Value"], node.words[0], layer, at, angle, attributes, pads)


def _zone(node: _Node) -> Zone:
    rules, pads = node["keepout"], node["connect_pads"]
    forbids = frozenset(str(kind) for kind, rule in rules.lists if str(rule) == "not_allowed")
    return Zone(
        "".join(node["net_name"].words),
        node.copper,
        _corners(node["polygon"]),
        pads["clearance"].number(),
        "".join(pads.words) or "thermal",
        [(each["layer"].words[0], _corners(each)) for each in node.all("filled_polygon")],
        forbids if rules.lists else None,
    )


def _edges(root: _Node) -> Iterator[tuple[Point, ...]]:
    for kind in ("gr_line", "gr_arc", "gr_rect", "gr_circle", "gr_poly", "gr_curve"):
        for each in (each for each in root.all(kind) if each["layer"].words == ["Edge.Cuts"]):
            match kind:
                case "gr_rect":
                    (left, top), (right, bottom) = each["start"].point, each["end"].point
                    yield (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
                case "gr_circle":
                    yield _swept(each["center"].point, each["end"].point, tau)
                case "gr_poly":
                    yield *_corners(each), _corners(each)[0]
                case "gr_curve":
                    yield _corners(each)
                case _:
                    yield _path(each)


def _corners(node: _Node) -> tuple[Point, ...]:
    parts = node["pts"].all("xy", "arc")
    return tuple(point for each in parts for point in ([each.point] if each.words else _path(each)))


def _path(node: _Node) -> tuple[Point, ...]:
    """Of a line or an arc."""
    start, end = node["start"].point, node["end"].point
    if not node["mid"].words:
        return start, end
    a, b, c = (complex(*point) for point in (start, node["mid"].point, end))
    if abs((ratio := (c - a) / (b - a)).imag) < 1e-9:
        return start, end
    centre = a + (b - a) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag)
    turn = (c - centre) / (a - centre)
    sweep = atan2(turn.imag, turn.real) % tau
    return *_swept((centre.real, centre.imag), start, sweep - tau * (ratio.imag < 0))[:-1], end


def _swept(centre: Point, start: Point, sweep: float) -> tuple[Point, ...]:
    radius, first = dist(centre, start), atan2(start[1] - centre[1], start[0] - centre[0])
    angles = (first + sweep * step / _CHORDS for step in range(1, _CHORDS + 1))
    return start, *((centre[0] + radius * cos(each), centre[1] + radius * sin(each)) for each in angles)
