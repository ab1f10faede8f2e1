"""Checks of the Gerber, drill and position files that KiCad writes for a board."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from wgym_desktop.checkers.comparing import gravest
from wgym_desktop.checkers.csv_file import rows_exported
from wgym_desktop.checkers.kicad_board import COPPER, Board, Footprint, Point, read_board, spot
from wgym_desktop.checkers.kicad_copper import unjoined
from wgym_desktop.checkers.kicad_parts import part
from wgym_desktop.checkers.reading import read_text
from wgym_desktop.checkers.spreadsheet import Value
from wgym_desktop.model.results import Conclusive, Result, missing, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

_ROUNDING = 0.002


def _exported(now: Snapshot, names: Sequence[str], mistaken: str) -> str:
    """The first of the names to exist. Failing that, a file whose name fits `mistaken` is wrong."""
    for name in names:
        if (now.folder / name).exists() or name in now.refused:
            return name
    path = PurePosixPath(names[0])
    if others := sorted(each.name for each in (now.folder / path.parent).glob(mistaken)):
        raise Conclusive(wrong(str(path.parent), expected=path.name, found=others[0]))
    raise Conclusive(missing(names[0], expected="a file"))


def positions_listed(file: str, stem: str, references: Sequence[str]) -> Check:
    """These parts alone, as the board has them, from its origin and with y upward."""

    def row(each: Footprint, origin: Point) -> dict[str, Value]:
        x, y = round(each.at[0] - origin[0], 6), round(origin[1] - each.at[1], 6)
        return {"Val": each.value, "PosX": x, "PosY": y, "Rot": each.angle - 360 * (each.angle > 180)}

    def check(now: Snapshot, start: Snapshot) -> Result:
        name = _exported(now, [f"{stem}-top-pos.csv", f"{stem}-all-pos.csv"], "*.pos")
        board = read_board(now, file)
        rows = {reference: row(part(board, reference), board.origin) for reference in references}
        return rows_exported(name, "Ref", rows, delimiter=",")(now, start)

    return check


def _absent(wanted: Sequence[Point], written: Sequence[Point], origin: Point) -> list[Point]:
    """Files count y upward, from the page's corner or from the board's own origin."""
    import shapely

    def lacking(x0: float, y0: float) -> list[Point]:
        points = shapely.MultiPoint([(x + x0, y0 - y) for x, y in written])
        shapely.prepare(points)
        return [each for each in wanted if not points.dwithin(shapely.Point(each), _ROUNDING)]

    return min(lacking(0, 0), lacking(*origin), key=len)


def _unfinished(name: str, board: Board) -> Iterator[Result]:
    nets = sorted({pad.net for each in board.footprints for pad in each.pads} - {""})
    for gap in unjoined(board, nets):
        yield wrong(name, expected="a fully routed board", found=f"{gap.subject} open")


def _gerber_faults(name: str, text: str, layer: str, board: Board) -> Iterator[Result]:
    if not (digits := re.search(r"%FSLAX\d(\d)", text)) or not text.rstrip().endswith("M02*"):
        yield wrong(name, expected="a whole Gerber file", found="something else")
        return
    tracks = [each for each in board.tracks if layer in each.layers]
    wanted = [
        *(end for each in tracks for end in (each.points[0], each.points[-1])),
        *(pad.at for each in board.footprints for pad in each.pads if layer in pad.layers and pad.net),
        *(point for zone in board.zones for on, fill in zone.fills if on == layer for point in fill),
        *(edge[0] for edge in board.edges if layer == "Edge.Cuts"),
    ]
    unit = 10 ** int(digits[1])
    written = [(int(x) / unit, int(y) / unit) for x, y in re.findall(r"X(-?\d{1,12})Y(-?\d{1,12})[DI]", text)]
    if absent := _absent(wanted, written, board.origin):
        yield wrong(name, expected=f"{layer} as it is on the board", found=f"nothing at {spot(absent[0])}")
    pens = {round(float(each), 3) for each in re.findall(r"%ADD\d+C,(\d+\.\d+)", text)}
    if lacking := {round(each.width, 3) for each in tracks} - pens:
        yield wrong(name, expected=f"tracks of {min(lacking):g} mm, as on the board", found="none")


def gerbers_plotted(file: str, layers: Mapping[str, str]) -> Check:
    """`layers` names each one's file. Those of the copper and the outline must be up to date."""

    def faults(now: Snapshot) -> Iterator[Result]:
        for layer, name in layers.items():
            text = read_text(now, _exported(now, [name], f"{PurePosixPath(name).stem}.*"))
            yield from _gerber_faults(name, text, layer, read_board(now, file))
        yield from _unfinished(layers[COPPER[0]], read_board(now, file))

    return lambda now, start: gravest(faults(now))


def holes_listed(file: str, name: str) -> Check:
    """In one Excellon file, in decimal millimetres."""

    def faults(now: Snapshot) -> Iterator[Result]:
        text, board = read_text(now, _exported(now, [name], "*.drl")), read_board(now, file)
        if not re.fullmatch(r"M48\n.*?^METRIC$.*^M30\s*", text, re.DOTALL | re.MULTILINE):
            yield wrong(name, expected="Excellon in decimal millimetres", found="another format")
        holes = [each.points[0] for each in board.tracks if each.is_via]
        holes += [pad.at for each in board.footprints for pad in each.pads if pad.drilled]
        number = r"(-?\d+(?:\.\d*)?)"
        written = [(float(x), float(y)) for x, y in re.findall(rf"^X{number}Y{number}$", text, re.MULTILINE)]
        if absent := _absent(holes, written, board.origin):
            yield wrong(name, expected=f"a hole at {spot(absent[0])}", found="none")
        if len(written) != len(holes):
            yield wrong(name, expected=f"{len(holes)} holes", found=len(written))

    return lambda now, start: gravest(faults(now))
