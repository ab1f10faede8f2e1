"""Checks of a KiCad board's outline and rule areas."""

from collections.abc import Collection, Iterator, Sequence

from wgym_desktop.checkers.kicad_board import WITHIN, Board, Point, board_check, spot
from wgym_desktop.model.results import Result, missing, wrong
from wgym_desktop.model.task import Check

_JOINT = 0.01
"""KiCad joins the ends of edges that are this close."""


def outline_follows(file: str, corners: Sequence[Point]) -> Check:
    """Edge.Cuts holds this one closed shape, in any number of lines or polygons."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        import shapely

        goal, drawn = shapely.LinearRing(corners), shapely.MultiLineString(board.edges)
        for edge in board.edges:
            if not goal.buffer(WITHIN).covers(shapely.LineString(edge)):
                yield wrong(
                    "the outline", expected=_listed(corners), found=f"an edge through {_listed(edge)}"
                )
        if drawn.length > goal.length + 2 * WITHIN * len(corners):
            yield wrong("the outline's length", expected=f"{goal.length:g} mm", found=f"{drawn.length:g} mm")
        if not any(each.interiors for each in shapely.get_parts(drawn.buffer(_JOINT / 2))):
            yield missing("the outline", expected="a closed shape", found=f"{drawn.length:g} mm of edge")

    return board_check(file, faults)


def kept_out(file: str, corners: Sequence[Point], layer: str, forbids: Collection[str]) -> Check:
    """The board's rule areas together have this shape. They may forbid more."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        import shapely

        goal, areas = shapely.Polygon(corners), [each for each in board.zones if each.forbids is not None]
        shapes = [shapely.make_valid(shapely.Polygon(each.outline)) for each in areas]
        for area, shape in zip(areas, shapes, strict=True):
            if not goal.buffer(WITHIN, join_style="mitre").covers(shape):
                yield wrong("the rule area", expected=_listed(corners), found=_listed(area.outline))
            if area.layers != (layer,):
                yield wrong(
                    "the rule area's layers", expected=layer, found=", ".join(area.layers) or "no copper"
                )
            if allowed := set(forbids).difference(area.forbids or ()):
                yield wrong(
                    "the rule area", expected=f"no {', '.join(forbids)}", found=f"{min(allowed)} allowed"
                )
        if not shapely.union_all(shapes).covers(goal.buffer(-WITHIN)):
            found = "; ".join(_listed(each.outline) for each in areas)
            yield missing("the rule area", expected=_listed(corners), found=found or "nothing")

    return board_check(file, faults)


def outline_kept(file: str) -> Check:
    def faults(board: Board, before: Board) -> Iterator[Result]:
        if changed := set(board.edges) ^ set(before.edges):
            yield wrong("the outline", expected="no change", found=f"one at {_listed(min(changed))}")

    return board_check(file, faults)


def _listed(points: Sequence[Point]) -> str:
    return " ".join(map(spot, points))
