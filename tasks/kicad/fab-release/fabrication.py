"""The files for the board house, held against the saved board."""

import io
import json
import tarfile
import tempfile
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from wgym_desktop.apps_setup.kicad.regulator import BOARD, NAME, OUTLINE, PROJECT
from wgym_desktop.checkers.kicad_pcb import shapes
from wgym_desktop.checkers.kicad_pcb.geometry import Point, spot
from wgym_desktop.sdk import (
    AllOf,
    Claim,
    Facts,
    Fault,
    Goal,
    Snapshot,
    faultless,
    only,
    read_facts,
    same,
    shown,
)
from wgym_desktop.sdk.headless import run_headless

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

_Plot = tuple[dict[str, Facts], list[str]]
"""Each layer's facts, and the errors that the design rules check finds."""
_Mark = tuple[str, tuple[Point, ...]]
"""An aperture and its path."""


def _afresh(now: Snapshot) -> _Plot:
    read_facts(now, PROJECT)  # KiCad is given no damaged file.
    return _plotted(now.file(BOARD).read_bytes(), now.file(PROJECT).read_bytes())


@lru_cache(maxsize=1)
def _plotted(board: bytes, project: bytes) -> _Plot:
    archive = run_headless("kicad", ["sh", "-c", _PLOT], {BOARD: board, PROJECT: project}, "plotted")
    with tempfile.TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder := Path(name), filter="data")
        report = json.loads((folder / "output/drc.json").read_bytes())
        layers = {layer: read_facts(Snapshot(folder), file) for layer, file in GERBERS.items()}
    return layers, [
        f"{error['description']}: {' and '.join(item['description'] for item in error['items'])}"
        for error in (*report["violations"], *report["unconnected_items"])
    ]


def as_plotted(layer: str, now: Facts, start: Facts, board: Facts, origins: list[Point], plot: _Plot) -> Goal:
    fresh, errors = plot
    if errors:
        return Fault("a board that passes the design rules check", errors[0])
    return faultless(f"{layer} as it is on the saved board", partial(_unlike, layer, fresh, board, origins))


def _unlike(layer: str, fresh: Facts, board: Facts, origins: list[Point], image: Facts) -> Iterator[str]:
    """The Plot dialog may also add the outline to any layer, and mark or clear the pads on lettered ones."""
    if image == fresh[layer] and (0, 0) in origins:
        return
    wanted, edge = _marks(fresh[layer], "Drawn"), _marks(fresh["Edge.Cuts"], "Drawn")
    pads = [each.shape.buffer(0.6) for each in shapes.pads(board) if layer in ("F.SilkS", "F.Fab")]
    origin = max(origins, key=lambda each: len(wanted & _marks(image, "Drawn", each)))
    drawn, on_pads = _marks(image, "Drawn", origin), shapely.union_all(pads)
    yield from (f"nothing at {at}" for at in _outside(wanted, drawn, shapely.Polygon()))
    yield from (f"something more at {at}" for at in _outside(drawn, wanted | edge, on_pads))
    yield from (f"a gap at {at}" for at in _outside(_marks(image, "Cleared", origin), set(), on_pads))
    rest = (name for name in image if name not in ("Drawn", "Cleared"))
    yield from (f"{name}: {shown(image[name])}" for name in rest if image[name] != fresh[layer].get(name))


def _origins(now: Snapshot) -> list[Point]:
    """Files count y upward, from the page's corner or the board's own origin: all as the outline does."""
    either = sorted({(0, 0), tuple(read_facts(now, BOARD)["Setup"].get("drill and place origin", (0, 0)))})
    edge = read_facts(now, file) if (now.folder / (file := GERBERS["Edge.Cuts"])).is_file() else {}
    used = [each for each in either if any(OUTLINE[0] in path for _, path in _marks(edge, "Drawn", each))]
    return used or either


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


def _holes(now: Facts, start: Facts, board: Facts, origins: list[Point]) -> Goal:
    vias = (via for net in board.get("Nets", {}).values() for via in net.get("Vias", {}).values())
    wanted = [(via["drill"], via["at"]) for via in vias]
    for part in board.get("Parts", {}).values():
        drilled = (pad for pad in part.get("Pads", {}).values() if "drill" in pad)
        wanted += [(pad["drill"], shapes.pad_centre(part, pad)) for pad in drilled]

    def holes(left: float, bottom: float) -> Facts:
        written = [(drill, [round(x - left, 3), round(bottom - y, 3)]) for drill, (x, y) in wanted]
        return {
            f"diameter {size}": sorted(at for drill, at in written if drill == size) for size, _ in written
        }

    choices = (holes(*origin) for origin in origins)
    meant = max(choices, key=lambda each: same(each, now.get("Holes"), _ROUNDING))
    return only({"format": "decimal millimetres", "Holes": meant}, within=_ROUNDING)


GERBERS_PLOTTED = AllOf(
    *(
        Claim(
            file,
            partial(as_plotted, layer),
            using=[BOARD, _origins, _afresh],
            misnamed=f"{Path(file).stem}.*",
        )
        for layer, file in GERBERS.items()
    )
)
HOLES_LISTED = Claim(DRILLS, _holes, using=[BOARD, _origins], misnamed="*.drl")
