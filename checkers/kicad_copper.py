"""Checks of a KiCad board's copper: what is joined, how wide it is, and how far from other nets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wgym_desktop.checkers.kicad_board import Board, Point, Track, board_check, placed, spot
from wgym_desktop.model.results import Result, missing, wrong
from wgym_desktop.model.task import Check

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

_SLACK = 0.01
"""KiCad and Shapely each turn arcs into chords."""
_RIM = 2
"""How far a plane may stop short of the board's edge, in millimetres."""


@dataclass(frozen=True)
class _Copper:
    name: str
    net: str
    layers: Sequence[str]
    shape: "BaseGeometry"

    def near(self, other: "_Copper", distance: float) -> bool:
        return bool({*self.layers} & {*other.layers}) and self.shape.dwithin(other.shape, distance)


def _pads(board: Board) -> Iterator[_Copper]:
    import shapely

    for part in board.footprints:
        for pad in part.pads:
            x, y = pad.size[0] / 2, pad.size[1] / 2
            corners = [placed(corner, pad.at, pad.angle) for corner in ((-x, -y), (x, -y), (x, y), (-x, y))]
            shape = shapely.Point(pad.at).buffer(x) if pad.round else shapely.Polygon(corners)
            yield _Copper(f"{part.reference} pad {pad.number}".strip(), pad.net, pad.layers, shape)


def _centre_line(track: Track) -> "BaseGeometry":
    import shapely

    return shapely.Point(track.points[0]) if track.is_via else shapely.LineString(track.points)


def _track(track: Track) -> _Copper:
    name = f"the {track.net} {'via' if track.is_via else 'track'} at {spot(track.points[0])}"
    return _Copper(name, track.net, track.layers, _centre_line(track).buffer(track.width / 2))


def _fills(board: Board) -> Iterator[_Copper]:
    import shapely

    for zone in board.zones:
        for layer, corners in zone.fills:
            # KiCad stores holes as slits in one ring, which a buffer closes.
            yield _Copper(f"the {zone.net} zone", zone.net, [layer], shapely.Polygon(corners).buffer(0))


def unjoined(board: Board, nets: Iterable[str]) -> Iterator[Result]:
    """A `missing` result for each net with a pad that its first cannot reach."""
    pads, others = list(_pads(board)), [*map(_track, board.tracks), *_fills(board)]
    for net in nets:
        first, *apart = (each for each in pads + others if each.net == net)
        reached = [first]
        for each in reached:
            reached += (touching := [other for other in apart if each.near(other, 0)])
            apart = [other for other in apart if all(other is not met for met in touching)]
        if cut_off := sorted(each.name for each in apart if " pad " in each.name):
            yield missing(
                f"net {net}",
                expected="every pad joined",
                found=f"{', '.join(cut_off)} apart from {first.name}",
            )


def _crowded(own: Iterable[_Copper], board: Board, clearance: float) -> Iterator[Result]:
    """Zones are left out of what is crowded. It is for them to give way."""
    others = [*_pads(board), *map(_track, board.tracks)]
    for each in own:
        for other in others:
            if other.net != each.net and each.near(other, clearance - _SLACK):
                found = f"{each.shape.distance(other.shape):.2f} mm"
                yield wrong(
                    f"from {each.name} to {other.name}", expected=f"{clearance:g} mm or more", found=found
                )


def routed(
    file: str, nets: Sequence[str], outline: Sequence[Point], *, width: float, clearance: float
) -> Check:
    """By any path on the board."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        import shapely

        tracks = [each for each in board.tracks if each.net in nets]
        for track, copper in zip(tracks, map(_track, tracks), strict=True):
            if not track.is_via and track.width < width - 1e-6:
                yield wrong(
                    f"the width of {track.net}", expected=f"{width:g} mm or more", found=f"{track.width:g} mm"
                )
            if not shapely.Polygon(outline).covers(copper.shape):
                yield wrong(copper.name, expected="to be on the board", found="it over the edge")
        fills = (each for each in _fills(board) if each.net in nets)
        yield from _crowded([*map(_track, tracks), *fills], board, clearance)
        yield from unjoined(board, nets)

    return board_check(file, faults)


def poured(file: str, net: str, layer: str, outline: Sequence[Point], *, clearance: float) -> Check:
    """A filled plane over the whole of one layer, with thermal reliefs. Other layers may have one too."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        import shapely

        subject = f"the zone on {layer}"
        zones = [each for each in board.zones if each.forbids is None]
        planes = [each for each in zones if each.net == net and layer in each.layers]
        if not planes:
            found = "; ".join(f"{each.net or 'no net'} on {', '.join(each.layers)}" for each in zones)
            kind = (
                wrong
                if any(not each.net or each.net == net or layer in each.layers for each in zones)
                else missing
            )
            yield kind("zones", expected=f"{net} on {layer}", found=found or "nothing")
        for plane in planes:
            if abs(plane.clearance - clearance) > 1e-3:
                yield wrong(
                    f"the clearance of {subject}",
                    expected=f"{clearance:g} mm",
                    found=f"{plane.clearance:g} mm",
                )
            if plane.pad_connection not in ("thermal", "thru_hole_only"):
                yield wrong(
                    f"the pad connections of {subject}", expected="thermal reliefs", found="another kind"
                )
        needed = shapely.Polygon(outline).buffer(-_RIM - _SLACK)
        drawn = shapely.union_all([shapely.make_valid(shapely.Polygon(each.outline)) for each in planes])
        if planes and not drawn.covers(needed):
            share = drawn.intersection(needed).area / needed.area
            yield missing(subject, expected="the whole board", found=f"{share:.0%} of it")
        if not all(each.fills for each in planes):
            yield missing(subject, expected="to be filled", found="an outline")
        yield from _crowded(
            (each for each in _fills(board) if each.net == net and layer in each.layers), board, clearance
        )
        yield from unjoined(board, [net])

    return board_check(file, faults)


def copper_kept(file: str, *, growing: Sequence[str] = ()) -> Check:
    """A guard. Tracks may be split or merged, and only the `growing` nets may gain any."""

    def beyond(board: Board, other: Board) -> Iterator[Track]:
        import shapely

        for track in set(board.tracks) - set(other.tracks):
            alike = [
                each
                for each in other.tracks
                if (each.net, each.width, each.layers) == (track.net, track.width, track.layers)
            ]
            if not shapely.union_all([*map(_centre_line, alike)]).buffer(_SLACK).covers(_centre_line(track)):
                yield track

    def faults(board: Board, before: Board) -> Iterator[Result]:
        for name in sorted(_track(each).name for each in beyond(before, board)):
            yield wrong(name, expected="as it was", found="it changed or gone")
        for name in sorted(_track(each).name for each in beyond(board, before) if each.net not in growing):
            yield wrong("copper", expected="nothing new", found=name)

    return board_check(file, faults)
