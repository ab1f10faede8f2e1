"""The files for the board house, held against the saved board."""

import io
import json
import tarfile
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from math import dist
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from wgym_desktop.apps_setup.kicad.exports import not_misnamed
from wgym_desktop.apps_setup.kicad.regulator import BOARD, NAME, PROJECT
from wgym_desktop.checkers.kicad_pcb import shapes
from wgym_desktop.checkers.kicad_pcb.geometry import Point, spot
from wgym_desktop.sdk import AllOf, Claim, Facts, Goal, Match, Result, Snapshot, read_facts, wrong
from wgym_desktop.sdk.headless import run_headless

from .copper import faultless

GERBERS = {
    layer: f"output/{NAME}-{name}"
    for layer, name in {
        "F.Cu": "F_Cu.gtl",
        "B.Cu": "B_Cu.gbl",
        "F.Mask": "F_Mask.gts",
        "B.Mask": "B_Mask.gbs",
        "F.SilkS": "F_Silkscreen.gto",
        "F.Fab": "F_Fab.gbr",
        "Edge.Cuts": "Edge_Cuts.gm1",
    }.items()
}
DRILLS = f"output/{NAME}.drl"

_ROUNDING = 0.01
_PLOT = (
    f"kicad-cli pcb export gerbers --layers {','.join(GERBERS)} --output output/ {BOARD}"
    f" && kicad-cli pcb drc --format json --severity-error --output output/drc.json {BOARD}"
    " && tar cf plotted output"
)

_Mark = tuple[str, tuple[Point, ...]]
"""An aperture and its path."""


def gerbers_plotted(now: Snapshot, start: Snapshot) -> Result:
    """Each is as KiCad plots it afresh, and the board passes the design rules check."""
    named = (not_misnamed(file, f"{Path(file).stem}.*") for file in GERBERS.values())
    present = AllOf(*named, *(Claim(file, {}) for file in GERBERS.values()))(now, start)
    if present.status != "pass":
        return present
    board, _ = read_facts(now, BOARD), read_facts(now, PROJECT)  # KiCad is given no damaged file.
    fresh, errors = _plotted(now.file(BOARD).read_bytes(), now.file(PROJECT).read_bytes())
    if errors:
        return wrong("the design rules check", expected="no errors", found=errors[0])
    return AllOf(*(Claim(GERBERS[each], as_plotted(each, fresh, board)) for each in GERBERS))(now, start)


@lru_cache(maxsize=1)
def _plotted(board: bytes, project: bytes) -> tuple[dict[str, Facts], list[str]]:
    archive = run_headless("kicad", ["sh", "-c", _PLOT], {BOARD: board, PROJECT: project}, "plotted")
    with tempfile.TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder := Path(name), filter="data")
        report = json.loads((folder / "output/drc.json").read_bytes())
        layers = {layer: read_facts(Snapshot(folder), file) for layer, file in GERBERS.items()}
    return layers, [
        f"{error['description']}: {' and '.join(item['description'] for item in error['items'])}"
        for error in (*report["violations"], *report["unconnected_items"])
    ]


def as_plotted(layer: str, fresh: dict[str, Facts], board: Facts) -> Match:
    """The Plot dialog may also add the outline to any layer, and mark or clear the pads on lettered ones."""
    wanted, edge = _marks(fresh[layer], "Drawn"), _marks(fresh["Edge.Cuts"], "Drawn")
    pads = [each.shape.buffer(0.6) for each in shapes.pads(board) if layer in ("F.SilkS", "F.Fab")]
    on_pads = shapely.union_all(pads)

    def faults(image: Facts) -> Iterator[str]:
        origin = max(_origins(board), key=lambda each: len(wanted & _marks(image, "Drawn", each)))
        drawn = _marks(image, "Drawn", origin)
        yield from (f"nothing at {at}" for at in _outside(wanted, drawn, shapely.Polygon()))
        yield from (f"something more at {at}" for at in _outside(drawn, wanted | edge, on_pads))
        yield from (f"a gap at {at}" for at in _outside(_marks(image, "Cleared", origin), set(), on_pads))
        yield from image.get("other commands", ())

    return faultless(f"{layer} as it is on the saved board", faults)


def _origins(board: Facts) -> list[Point]:
    """Files count y upward, from the page's corner or from the board's own origin."""
    return sorted({(0, 0), tuple(board["Setup"].get("drill and place origin", (0, 0)))})


def _marks(image: Facts, kind: str, origin: Point = (0, 0)) -> set[_Mark]:
    return {
        (aperture, tuple((round(origin[0] + x, 4), round(origin[1] - y, 4)) for x, y in path))
        for aperture, paths in image.get(kind, {}).items()
        for path in paths
    }


def _outside(marks: set[_Mark], others: set[_Mark], allowed: BaseGeometry) -> Iterator[str]:
    """Where the marks reach beyond the others. Those that are alike need no geometry."""
    if unlike := sorted(marks - others):
        tree = shapely.STRtree([allowed, *map(_shape, others)])
        for shape in map(_shape, unlike):
            beyond = shape.difference(shapely.union_all(tree.geometries[tree.query(shape)]).buffer(_ROUNDING))
            if not beyond.is_empty:
                yield spot(beyond.representative_point().coords[0])


def _shape(mark: _Mark) -> BaseGeometry:
    (kind, *sizes), path = mark[0].split(), mark[1]
    if kind == "region":
        return shapes.filled([path])
    (x, y), radii = path[0], [float(each) / 2 for each in sizes] or [_ROUNDING]
    if kind == "R":
        return shapely.box(x - radii[0], y - radii[1], x + radii[0], y + radii[1])
    return (shapely.LineString(path) if path[1:] else shapely.Point(x, y)).buffer(abs(radii[0]))


def _holes(now: Facts, start: Facts, board: Facts) -> Goal:
    vias = (via for net in board.get("Nets", {}).values() for via in net.get("Vias", {}).values())
    wanted = [(via["drill"], via["at"]) for via in vias]
    for part in board.get("Parts", {}).values():
        drilled = (pad for pad in part.get("Pads", {}).values() if "drill" in pad)
        wanted += [(pad["drill"], shapes.pad_centre(part, pad)) for pad in drilled]

    def faults(holes: Facts, left: float, bottom: float) -> Iterator[str]:
        written = [(size, (left + x, bottom - y)) for size, places in holes.items() for x, y in places]
        for drill, at in wanted:
            if not any(size == f"diameter {drill}" and dist(at, each) < _ROUNDING for size, each in written):
                yield f"none of diameter {drill} at {spot(at)}"
        if len(written) != len(wanted):
            yield f"{len(written)} holes"

    def fewest(holes: Facts) -> list[str]:
        return min((list(faults(holes, *origin)) for origin in _origins(board)), key=len)

    return {"format": "decimal millimetres", "Holes": faultless(f"the saved board's {len(wanted)}", fewest)}


HOLES_LISTED = AllOf(not_misnamed(DRILLS, "*.drl"), Claim(DRILLS, _holes, using=[BOARD]))
