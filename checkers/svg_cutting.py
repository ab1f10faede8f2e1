"""Checks of a sheet for a laser cutter. A part is known by its outline, however it is turned."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wgym_desktop.checkers.comparing import Tolerance
from wgym_desktop.checkers.svg_checks import HAIR, paint_differences
from wgym_desktop.checkers.svg_drawing import Drawing, Mark, Spot, spelled
from wgym_desktop.model.results import Result, missing, wrong

if TYPE_CHECKING:
    from shapely import Polygon


@dataclass(frozen=True)
class Job:
    stock: str
    """The layer that pictures the sheet, which is the page. All else is cut."""
    flaw: str
    """The shape there that no part may touch."""
    counts: Mapping[str, int]
    """By the label that each has at the start, when it is one path whose first subpath is its outline."""

    def counted(self, now: Drawing, start: Drawing) -> Iterator[Result]:
        for name, parts in self._parts(now, start).items():
            if len(parts) != self.counts[name]:
                kind = missing if 0 < len(parts) < self.counts[name] else wrong
                yield kind(f"the number of {name!r}", expected=self.counts[name], found=len(parts))

    def intact(self, now: Drawing, start: Drawing) -> Iterator[Result]:
        cuts = self._cuts(now)
        for name, parts in self._parts(now, start).items():
            if not parts:
                yield wrong(repr(name), expected="a part of its size and shape", found="none")
            outline, *holes = _loops(start.within(name)[0])
            for part, hole in itertools.product(parts, holes):
                offset = outline.centroid.distance(hole.centroid)
                alike = [cut for cut in cuts if _congruent(cut, hole) and part.contains(cut)]
                found = sum(abs(part.centroid.distance(cut.centroid) - offset) <= HAIR for cut in alike)
                if found < sum(abs(outline.centroid.distance(h.centroid) - offset) <= HAIR for h in holes):
                    yield wrong(f"the holes in {name!r}", expected=len(holes), found="one changed or gone")

    def opened(
        self, now: Drawing, start: Drawing, *, name: str, size: Spot, within: float
    ) -> Iterator[Result]:
        """The one new cut is a rectangle in the middle of the part, and lies the same way."""
        known = self._cuts(start)
        new = [cut for cut in self._cuts(now) if not any(_congruent(cut, old) for old in known)]
        subject, wanted = f"the opening in {name!r}", f"{size[0]:g} x {size[1]:g} ± {within:g} mm"
        if len(new) != 1:
            yield (wrong if new else missing)(subject, expected=wanted, found=f"{len(new)} new cuts")
            return
        [cut] = new
        for part in self._parts(now, start)[name][:1]:
            along, across = _extent(cut, along=part)
            if not Tolerance(within).same((along, across), size):
                yield wrong(subject, expected=wanted, found=f"{along:.2f} x {across:.2f} mm")
            elif cut.area < 0.995 * along * across:
                yield wrong(subject, expected="a rectangle", found="another shape")
            elif (off := part.centroid.distance(cut.centroid)) > 5 * HAIR:
                yield wrong(subject, expected="it centred, ± 0.5 mm", found=f"it {off:.1f} mm off")

    def nested(self, now: Drawing, start: Drawing, *, margin: float, gap: float) -> Iterator[Result]:
        import shapely

        sheet = shapely.box(0, 0, *start.size)
        [flaw] = _loops(start.within(self.flaw)[0])
        laid = []
        for name, parts in self._parts(now, start).items():
            on_sheet = [(name, part) for part in parts if part.intersects(sheet)]
            laid += on_sheet
            if len(on_sheet) < (wanted := max(len(parts), self.counts[name])):
                yield missing(f"{name!r} on the sheet", expected=wanted, found=len(on_sheet))
        for number, (name, part) in enumerate(laid):
            clearances = [
                ("the sheet's edge", part.distance(sheet.exterior), margin),
                (repr(self.flaw), part.distance(flaw), gap),
                *((repr(other), part.distance(shape), gap) for other, shape in laid[:number]),
            ]
            for other, found, least in clearances:
                if found < least - HAIR:
                    subject = f"from {name!r} at {spelled((part.centroid.x, part.centroid.y))} to {other}"
                    yield wrong(subject, expected=f"at least {least:g} mm", found=f"{found:.1f} mm")

    def styled(self, now: Drawing, start: Drawing, *, colour: str, width: float) -> Iterator[Result]:
        goal: dict[str, str | float] = {"fill": "none", "stroke": colour, "width": width}
        before = [{part: getattr(mark, part) for part in goal} for mark in self._marks(start)]
        if not self._marks(now):
            yield wrong("the cut lines", expected="some", found="nothing")
        for mark in self._marks(now):
            yield from paint_differences(mark.title, mark, goal, before)

    def alone(self, now: Drawing, start: Drawing) -> Iterator[Result]:
        """A cutter would burn whatever else shows."""
        for mark in now.visible:
            if self.stock in mark.names or not _loops(mark):
                yield wrong("what shows", expected="only cut lines", found=mark.title)

    def _marks(self, drawing: Drawing) -> list[Mark]:
        return [mark for mark in drawing.visible if self.stock not in mark.names and _loops(mark)]

    def _cuts(self, drawing: Drawing) -> list["Polygon"]:
        return [loop for mark in self._marks(drawing) for loop in _loops(mark)]

    def _parts(self, now: Drawing, start: Drawing) -> dict[str, list["Polygon"]]:
        cuts = self._cuts(now)
        outlines = {name: _loops(start.within(name)[0])[0] for name in self.counts}
        return {name: [cut for cut in cuts if _congruent(cut, shape)] for name, shape in outlines.items()}


def _loops(mark: Mark) -> list["Polygon"]:
    from shapely import Polygon

    closed = [Polygon(line) for line in mark.lines if len(line) > 3 and math.dist(line[0], line[-1]) <= HAIR]
    return [loop for loop in closed if loop.area > 0]


def _congruent(one: "Polygon", other: "Polygon") -> bool:
    return (
        abs(one.length - other.length) <= 3 * HAIR and abs(one.area - other.area) <= HAIR * other.length / 2
    )


def _extent(shape: "Polygon", *, along: "Polygon") -> Spot:
    """Measured along the other's longest edge, and across it."""
    from shapely import affinity

    (x0, y0), (x1, y1) = max(itertools.pairwise(along.exterior.coords), key=lambda edge: math.dist(*edge))
    left, top, right, bottom = affinity.rotate(shape, -math.atan2(y1 - y0, x1 - x0), use_radians=True).bounds
    return right - left, bottom - top
