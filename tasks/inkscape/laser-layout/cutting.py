"""Goals for a sheet for a laser cutter. A part is known by its outline and holes, however it is turned."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from wgym_desktop.checkers.svg.goals import Goals, painted, retired
from wgym_desktop.checkers.svg.objects import (
    HAIR,
    Spot,
    is_closed,
    lines,
    looks_like,
    same_lines,
    shows,
    touches,
)
from wgym_desktop.sdk import ANY, Facts, Fault, near

from .stand import FLAW, FRONT, GAP, MARGIN, PAGE, STOCK, Stand

if TYPE_CHECKING:
    from shapely import Polygon

_NO_LINES: Goals = {"the parts": Fault("cut lines", "none", undone=True)}


class Cut(NamedTuple):
    name: str
    """Of the object that it is a subpath of."""
    loop: "Polygon"


class Sheet(NamedTuple):
    parts: dict[str, list[Cut]]
    """The outlines of the whole copies of each part."""
    windows: list[Cut]
    """Whatever else is cut in the Front."""
    objects: dict[str, Facts]
    """Those that have nothing but these, and the parts' holes."""


@dataclass(frozen=True)
class Job:
    """At the start, each part is one path whose first subpath is its outline."""

    stand: Stand

    def opened(self, now: Facts, start: Facts) -> Goals:
        """The window is a rectangle in the middle of the Front, and lies the same way."""
        sheet, size = self._sheet(now, start), self.stand.window
        wanted = f"one centred window of {size[0]:g} x {size[1]:g} ± 0.05 mm"
        if not (sheet.parts[FRONT] and sheet.windows):
            name = sheet.parts[FRONT][0].name if sheet.parts[FRONT] else FRONT
            return {name: {"outline": Fault(wanted, "no window", undone=True)}}
        goals = {}
        for front in sheet.parts[FRONT]:
            windows = [cut for cut in sheet.windows if front.loop.intersects(cut.loop)]
            for name, window in windows:
                level = _levelled(window, along=front.loop)
                left, top, right, bottom = level.bounds
                along, across = right - left, bottom - top
                if len(windows) > 1:
                    found = f"{len(windows)} cuts"
                elif not near(size, 0.05).holds([along, across]):
                    found = f"one of {along:.2f} x {across:.2f} mm"
                elif level.exterior.hausdorff_distance(level.envelope.boundary) > HAIR:
                    found = "one that is no square-cornered rectangle"
                elif (off := front.loop.centroid.distance(window.centroid)) > 0.5:
                    found = f"one {off:.1f} mm off centre"
                else:
                    continue
                goals[name] = {"outline": Fault(wanted, found)}
        return goals

    def counted(self, now: Facts, start: Facts) -> Goals:
        sheet = self._sheet(now, start)
        goals = retired(now, self.stand.counts)
        goals |= {name: {"outline": thing["outline"]} for name, thing in sheet.objects.items()}
        for part, count in self.stand.counts.items():
            if len(copies := sheet.parts[part]) != count:
                wanted, found = f"{count} x {part}, unaltered", f"{len(copies)}"
                name = copies[-1].name if copies else part
                goals[name] = {"outline": Fault(wanted, found, undone=0 < len(copies) < count)}
        return goals

    def nested(self, now: Facts, start: Facts) -> Goals:
        sheet, [page] = self._sheet(now, start), _loops(start["Objects"]["Plywood"])
        goals: Goals = {name: {"at": thing["at"]} for name, thing in sheet.objects.items()}
        [knot] = _loops(start["Objects"][FLAW])
        taken = [("the edge", page.exterior, MARGIN), ("the knot", knot, GAP)]
        for part, copies in sheet.parts.items():
            if len(copies) < self.stand.counts[part]:
                goals[f"another {part}"] = Fault("one on the offcut", "nothing", undone=True)
            for name, loop in copies:
                if not loop.intersects(page):
                    goals[name] = {"at": Fault("a place on the offcut", "one beside it", undone=True)}
                    continue
                for other, shape, least in taken:
                    if (found := loop.distance(shape)) < least - HAIR:
                        goals[name] = {"at": Fault(f"at least {least} mm from {other}", f"{found:.1f} mm")}
                taken.append((name, loop, GAP))
        return goals

    def styled(self, now: Facts, start: Facts) -> Goals:
        goal = painted(self._paint, start["Objects"][FRONT]) | {"fill-rule": ANY}
        return dict.fromkeys(self._sheet(now, start).objects, goal) or _NO_LINES

    def copied(self, copy: Facts, _: Facts, source: Facts) -> Facts:
        """The copy shows each closed line of the saved drawing's, as a cut line, and nothing else."""
        left = [
            Cut(name, loop)
            for name, thing in _drawn(source).items()
            if thing.get("stroke") == self.stand.colour
            for loop in _loops(thing)
        ]
        goals: Goals = {}
        for name, thing in _drawn(copy).items():
            is_cut = is_closed(thing)
            for loop in _loops(thing):
                alike = (cut for cut in left if same_lines([_ring(cut.loop)], [_ring(loop)]))
                if twin := next(alike, None):
                    left.remove(twin)
                is_cut &= twin is not None
            cut = {
                "at": thing["at"],
                "outline": thing.get("outline"),
                "stroke-dasharray": None,
                **self._paint,
            }
            goals[name] = cut if is_cut else Fault("only the saved drawing's cut lines", "this too")
        on_page = (cut.name for cut in left if touches(source["Objects"][cut.name], PAGE))
        goals |= {f"a copy of {name}": Fault("all of its lines", "nothing") for name in on_page}
        return {"Page": {"size": near(source["Page"]["size"], HAIR)}, "Objects": goals or _NO_LINES}

    @property
    def _paint(self) -> Goals:
        width = self.stand.width
        return {"fill": None, "stroke": self.stand.colour, "stroke-width": near(width, width / 20)}

    def _sheet(self, now: Facts, start: Facts) -> Sheet:
        stock = [thing for thing in start["Objects"].values() if thing["layer"] == STOCK]
        objects = {
            name: thing
            for name, thing in _drawn(now).items()
            if is_closed(thing) and not any(looks_like(thing, each, but=["covered"]) for each in stock)
        }
        cuts = [Cut(name, loop) for name, thing in objects.items() for loop in _loops(thing)]
        parts = {part: list(_take_copies(start["Objects"][part], cuts)) for part in self.stand.counts}
        windows = [cut for cut in cuts if any(front.loop.contains(cut.loop) for front in parts[FRONT])]
        strays = {cut.name for cut in cuts if cut not in windows}
        return Sheet(parts, windows, {name: thing for name, thing in objects.items() if name not in strays})


def _drawn(drawing: Facts) -> dict[str, Facts]:
    """One that lies under another counts too, as a fresh duplicate's original does."""
    return {name: each for name, each in drawing.get("Objects", {}).items() if shows(each | {"covered": 0})}


def _take_copies(part: Facts, cuts: list[Cut]) -> Iterator[Cut]:
    """Removes each whole copy's outline and holes from `cuts`, and gives the outline."""
    outline, *holes = _loops(part)
    for copy in [cut for cut in cuts if _alike(cut.loop, cut.loop, outline, outline)]:
        own = [copy]
        for hole in holes:
            own += [cut for cut in cuts if cut not in own and _alike(cut.loop, copy.loop, hole, outline)][:1]
        if len(own) > len(holes):
            for cut in own:
                cuts.remove(cut)
            yield copy


def _alike(loop: "Polygon", part: "Polygon", model: "Polygon", model_part: "Polygon") -> bool:
    """Whether the loop has the model's size, and lies as far from each corner of its part."""

    def reach(loop: "Polygon", part: "Polygon") -> list[float]:
        corners = part.exterior.simplify(HAIR / 2).coords[:-1]
        return sorted(math.dist(corner, loop.centroid.coords[0]) for corner in corners)

    return (
        abs(loop.length - model.length) <= 3 * HAIR
        and abs(loop.area - model.area) <= HAIR * model.length / 2
        and near(reach(model, model_part), HAIR).holds(reach(loop, part))
    )


def _loops(thing: Facts) -> list["Polygon"]:
    from shapely import Polygon

    return [Polygon(line) for line in lines(thing)] if is_closed(thing) else []


def _ring(loop: "Polygon") -> list[Spot]:
    return [(x, y) for x, y in loop.exterior.coords]


def _levelled(shape: "Polygon", *, along: "Polygon") -> "Polygon":
    """Turned by as much as makes the other's longest edge level."""
    from shapely import affinity

    (x0, y0), (x1, y1) = max(itertools.pairwise(_ring(along)), key=lambda edge: math.dist(*edge))
    return affinity.rotate(shape, -math.atan2(y1 - y0, x1 - x0), use_radians=True)
