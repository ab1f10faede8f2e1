"""A two-layer board as data, and as KiCad 9's files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from uuid import UUID

from wgym_desktop.apps_setup.kicad.packages import Package
from wgym_desktop.checkers.kicad_pcb.geometry import Point, placed, rectangle

CLEARANCE, TRACK_WIDTH = 0.2, 0.25
"""Of the default net class."""
NECK_WIDTH = 0.2
"""The project's one predefined track width."""

_PREAMBLE = """(kicad_pcb (version 20241229) (generator "pcbnew") (generator_version "9.0")
(general (thickness 1.6)) (paper "A4")
(layers (0 "F.Cu" signal) (2 "B.Cu" signal) (13 "F.Paste" user) (15 "B.Paste" user)
  (5 "F.SilkS" user "F.Silkscreen") (7 "B.SilkS" user "B.Silkscreen") (1 "F.Mask" user) (3 "B.Mask" user)
  (17 "Dwgs.User" user "User.Drawings") (25 "Edge.Cuts" user) (27 "Margin" user)
  (31 "F.CrtYd" user "F.Courtyard") (29 "B.CrtYd" user "B.Courtyard") (35 "F.Fab" user) (33 "B.Fab" user))"""


@dataclass(frozen=True)
class Part:
    reference: str
    value: str
    package: Package
    at: Point
    angle: float = 0
    nets: Sequence[str] = ()
    """By pad. An empty name leaves the pad unconnected."""
    label: Point = (0, -2)
    """Where its reference is printed, from `at`. Its value is drawn just beyond."""

    @property
    def value_at(self) -> Point:
        x, y = self.label
        return self.at[0] + x, self.at[1] + y + (1.3 if y > 0 else -1.3)

    def pad(self, number: int) -> Point:
        return placed(self.package.pads[number - 1], self.at, self.angle)


@dataclass(frozen=True)
class Route:
    net: str
    points: Sequence[Point]
    width: float = TRACK_WIDTH
    layer: str = "F.Cu"
    via: bool = False
    """At its last point."""


@dataclass(frozen=True)
class Text:
    text: str
    at: Point
    layer: str = "F.SilkS"


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    layer: str = "Edge.Cuts"


@dataclass(frozen=True)
class Layout:
    name: str
    parts: Sequence[Part]
    routes: Sequence[Route]
    drawings: Sequence[Text | Line]
    grid_origin: Point = (0, 0)

    def write(self, folder: Path) -> None:
        """The board and its project."""
        nets = ["", *sorted({net for part in self.parts for net in part.nets if net})]
        items = [
            _PREAMBLE,
            f"(setup (pad_to_mask_clearance 0) (grid_origin {_xy(self.grid_origin)}))",
            *(f'(net {number} "{net}")' for number, net in enumerate(nets)),
            *(line for part in self.parts for line in _footprint(part, nets)),
            *(line for each in self.drawings for line in _drawing(each)),
            *(line for route in self.routes for line in _copper(route, nets.index(route.net))),
            ")\n",
        ]
        ids = (UUID(int=number << 96, version=4) for number in count(1))
        *heads, tail = "\n".join(items).split("(uuid)")
        text = "".join(f'{head}(uuid "{next(ids)}")' for head in heads) + tail
        (folder / f"{self.name}.kicad_pcb").write_text(text, encoding="utf-8")
        (folder / f"{self.name}.kicad_pro").write_text(json.dumps(_PROJECT, indent=2))


_DEFAULT_CLASS = {
    "name": "Default",
    "priority": 2**31 - 1,
    "clearance": CLEARANCE,
    "track_width": TRACK_WIDTH,
}
_PROJECT = {
    "meta": {"version": 3},
    "board": {
        "design_settings": {
            "meta": {"version": 2},
            "track_widths": [0, NECK_WIDTH],
            "rule_severities": {"lib_footprint_issues": "ignore"},
        }
    },
    "net_settings": {
        "meta": {"version": 4},
        "classes": [_DEFAULT_CLASS | {"via_diameter": 0.8, "via_drill": 0.4}],
    },
}


def _xy(point: Point) -> str:
    return f"{point[0]:.4f} {point[1]:.4f}"


def _font(size: float) -> str:
    return f"(effects (font (size {size} {size}) (thickness 0.15)))"


def _lines(kind: str, points: Sequence[Point], layer: str) -> Iterator[str]:
    for start, end in pairwise(points):
        stroke = "(stroke (width 0.1) (type solid))"
        yield f'({kind} (start {_xy(start)}) (end {_xy(end)}) {stroke} (layer "{layer}") (uuid))'


def _drawing(item: Text | Line) -> Iterator[str]:
    if isinstance(item, Line):
        yield from _lines("gr_line", item.points, item.layer)
    else:
        yield f'(gr_text "{item.text}" (at {_xy(item.at)} 0) (layer "{item.layer}") (uuid) {_font(1.2)})'


def _copper(route: Route, net: int) -> Iterator[str]:
    for start, end in pairwise(route.points):
        ends = f"(start {_xy(start)}) (end {_xy(end)})"
        yield f'(segment {ends} (width {route.width}) (layer "{route.layer}") (net {net}) (uuid))'
    if route.via:
        hole = f"(at {_xy(route.points[-1])}) (size 0.8) (drill 0.4)"
        yield f'(via {hole} (layers "F.Cu" "B.Cu") (net {net}) (uuid))'


def _footprint(part: Part, nets: Sequence[str]) -> Iterator[str]:
    package, (x, y) = part.package, part.at
    yield f'(footprint "House:{package.name}" (layer "F.Cu") (uuid) (at {_xy(part.at)} {part.angle})'
    for name, text, layer, offset in (
        ("Reference", part.reference, "F.SilkS", part.label),
        ("Value", part.value, "F.Fab", (part.value_at[0] - x, part.value_at[1] - y)),
    ):
        at = _xy(placed(offset, (0, 0), -part.angle))
        hidden = "(hide yes)" * (name == "Value" and not package.electrical)
        yield f'(property "{name}" "{text}" (at {at} 0) (layer "{layer}") {hidden} (uuid) {_font(0.9)})'
    kind = "through_hole" if package.drill else "smd"
    yield f"(attr {kind if package.electrical else 'exclude_from_pos_files exclude_from_bom'})"
    yield from _lines("fp_line", rectangle(*package.body), "F.CrtYd")
    for centre, _ in package.pads if package.entry else ():
        yield from _lines("fp_line", [(centre - 1, 3.5), (centre, 2), (centre + 1, 3.5)], "F.SilkS")
    for number, (at_pad, net) in enumerate(zip(package.pads, part.nets or [""], strict=True), start=1):
        place = f"(at {_xy(at_pad)} {part.angle}) (size {_xy(package.pad_size)})"
        joined = f'(net {nets.index(net)} "{net}")' * bool(net)
        yield f"(pad {_pad(package, number, place)} {joined} (uuid))"
    yield ")"


def _pad(package: Package, number: int, place: str) -> str:
    drilled = f'(drill {package.drill}) (layers "*.Cu" "*.Mask")'
    if not package.electrical:
        bare = '(layers "F.Cu" "F.Mask") (solder_mask_margin 0.5) (clearance 0.6)'
        return (
            f'"" np_thru_hole circle {place} {drilled}' if package.drill else f'"" smd circle {place} {bare}'
        )
    if package.drill:
        return f'"{number}" thru_hole {"rect" if number == 1 else "circle"} {place} {drilled}'
    return f'"{number}" smd rect {place} (layers "F.Cu" "F.Mask" "F.Paste")'
