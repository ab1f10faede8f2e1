"""A board's facts as Shapely's shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from wgym_desktop.checkers.kicad_pcb.geometry import COPPER, Point, placed, rectangle
from wgym_desktop.sdk import Facts


@dataclass(frozen=True, eq=False)
class Copper:
    name: str
    net: str | None
    layers: Sequence[str]
    shape: BaseGeometry

    def is_near(self, other: "Copper", distance: float) -> bool:
        return any(each in other.layers for each in self.layers) and self.shape.dwithin(other.shape, distance)


def enclosed(rings: Sequence[Sequence[Point]]) -> BaseGeometry:
    """By the outline of a zone or a rule area, whose further rings are cut out of the first."""
    first, *cuts = (shapely.make_valid(shapely.Polygon(each)) for each in rings)
    return first.difference(shapely.union_all(cuts))


def filled(rings: Sequence[Sequence[Point]]) -> BaseGeometry:
    """KiCad stores holes as slits in one ring, which a buffer closes."""
    return shapely.union_all([shapely.Polygon(each).buffer(0) for each in rings])


def pads(board: Facts) -> Iterator[Copper]:
    """One that is not round is taken as its rectangle."""
    for reference, part in board.get("Parts", {}).items():
        for number, pad in part.get("Pads", {}).items():
            at, angle = pad_centre(part, pad), part["angle"] + pad.get("angle", 0)
            x, y = (each / 2 for each in pad["size"])
            box = shapely.Polygon([placed(corner, at, angle) for corner in rectangle((-x, -y), (x, y))])
            shape = shapely.Point(at).buffer(x) if pad["shape"] == "circle" else box
            layers = [each for each in COPPER if each in pad["layers"] or "*.Cu" in pad["layers"]]
            yield Copper(f"{reference} pad {number}", pad.get("net"), layers, shape)


def courtyards(board: Facts, side: str) -> Iterator[BaseGeometry]:
    for part in board.get("Parts", {}).values():
        edges = part.get("Drawings", {}).get(f"{side}.CrtYd", {}).values()
        corners = [placed(at, part["at"], part["angle"]) for edge in edges for at in edge.get("points", ())]
        yield shapely.MultiPoint(corners).convex_hull


def lettering(text: Facts) -> BaseGeometry:
    """About the box that a text fills. KiCad's letters are on average 0.95 of their size apart."""
    (high, wide), justify = text["size"], text.get("justify", ())
    x, y = 0.95 * wide * len(text["text"]) / 2, high / 2
    right = x * (("left" in justify) - ("right" in justify))
    down = y * (("top" in justify) - ("bottom" in justify))
    corners = rectangle((right - x, down - y), (right + x, down + y))
    return shapely.Polygon([placed(each, text["at"], text.get("angle", 0)) for each in corners])


def texts_on(board: Facts, layer: str) -> Iterator[tuple[tuple[str, str] | None, BaseGeometry]]:
    """The lettering that shows there, each with its part and field if it is a label."""
    for text in board.get("Drawings", {}).get(layer, {}).values():
        if "text" in text:
            yield None, lettering(text)
    for reference, part in board.get("Parts", {}).items():
        words = {"Reference": reference, "Value": part.get("value"), **part.get("Fields", {})}
        for name, label in part.get("Labels", {}).items():
            if label.get("layer") == layer and "at" in label and not label.get("hide"):
                at, angle = placed(label["at"], part["at"], part["angle"]), label.get("angle", 0)
                text = {"text": words.get(name) or "", "at": at, "angle": part["angle"] + angle}
                yield (reference, name), lettering(label | text)


def pad_centre(part: Facts, pad: Facts) -> Point:
    return placed(pad["at"], part["at"], part["angle"])


def tracks(net: str, layer: str, width: str, paths: Sequence[Sequence[Point]]) -> Iterator[Copper]:
    for path in paths:
        shape = shapely.LineString(path).buffer(millimetres(width) / 2)
        yield Copper(f"a track of {net}", net, [layer], shape)


def via(net: str, facts: Facts) -> Copper:
    return Copper(f"a via of {net}", net, COPPER, shapely.Point(facts["at"]).buffer(facts["size"] / 2))


def wiring(board: Facts) -> Iterator[Copper]:
    """Its tracks and vias."""
    for name, net in board.get("Nets", {}).items():
        yield from (via(name, each) for each in net.get("Vias", {}).values())
        for layer, widths in net.get("Tracks", {}).items():
            for width, paths in widths.items():
                yield from tracks(name, layer, width, paths)


def millimetres(width: str) -> float:
    return float(width.removesuffix(" mm"))
