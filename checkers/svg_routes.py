"""Checks of a route that is drawn on a plan."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from wgym_desktop.checkers.svg_checks import added, paint_differences
from wgym_desktop.checkers.svg_drawing import Drawing, Line, Mark, spelled
from wgym_desktop.model.results import Result, missing, wrong

_FRESH_FROM_THE_PEN: dict[str, str | float] = {"fill": "none", "stroke": "#000000", "width": 25.4 / 96}


@dataclass(frozen=True)
class Route:
    """It may be drawn from either end, and in pieces."""

    layer: str
    way: Line
    within: float

    def drawn(self, now: Drawing, start: Drawing) -> Iterator[Result]:
        import shapely

        wanted = f"{spelled(*self.way)} ± {self.within:g} mm"
        marks = _strokes(now, start)
        if not marks:
            yield missing("the route", expected=wanted)
            return
        goal = shapely.LineString(self.way)
        lines = shapely.MultiLineString([line for mark in marks for line in mark.lines])
        found = "; ".join(spelled(*line.simplify(1).coords) for line in lines.geoms)
        if not goal.buffer(self.within, cap_style="square", join_style="mitre").covers(lines):
            yield wrong("the route", expected=wanted, found=found)
        elif not lines.buffer(self.within * math.sqrt(2)).covers(goal):
            yield missing("the route", expected=wanted, found=f"only {found}")
        layers = {name.casefold() for name in now.layers}
        for mark in marks:
            if self.layer.casefold() not in layers.intersection(map(str.casefold, mark.names)):
                around = next((name for name in mark.names if name in now.layers), None)
                yield wrong("the route's layer", expected=repr(self.layer), found=repr(around or "none"))

    def styled(self, now: Drawing, start: Drawing, *, colour: str, width: float) -> Iterator[Result]:
        """With a marker at its last point, and none at its first."""
        marks = _strokes(now, start)
        goal: dict[str, str | float] = {"fill": "none", "stroke": colour, "width": width}
        for mark in marks:
            yield from paint_differences("the route", mark, goal, [_FRESH_FROM_THE_PEN])
        tips = [
            tip
            for mark in marks
            for tip, marked in zip((mark.lines[0][0], mark.lines[-1][-1]), mark.markers, strict=True)
            if marked
        ]
        first, last = (
            [tip for tip in tips if math.dist(tip, self.way[at]) <= 2 * self.within] for at in (0, -1)
        )
        if first or not last:
            kind = wrong if first else missing
            wanted = f"one at {spelled(self.way[-1])}"
            yield kind("the route's arrowhead", expected=wanted, found=spelled(*tips) or "nothing")


def _strokes(now: Drawing, start: Drawing) -> list[Mark]:
    """New paths that are open or unfilled, less those of a group that was there and has only moved."""
    groups = {name for mark in start.marks for name in mark.names} - {"", *start.layers}
    return [
        mark
        for mark in added(now, start)
        if groups.isdisjoint(mark.names) and mark.text is None
        if mark.fill == "none" or any(line[0] != line[-1] for line in mark.lines)
    ]
