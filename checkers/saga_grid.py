"""SAGA's compressed grids (.sg-grd-z), and checks of their cells, whichever tools made them."""

import math
import sys
from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.comparing import gravest
from wgym_desktop.checkers.reading import MAX_CELLS, opened_zip, parsing, read_bytes
from wgym_desktop.model.results import Result, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Cells = Sequence[float | None]
"""Row by row from the south-west corner. None is no data."""

_TYPE_CODES = {
    "BYTE_UNSIGNED": "B",
    "BYTE": "b",
    "SHORTINT_UNSIGNED": "H",
    "SHORTINT": "h",
    "INTEGER_UNSIGNED": "I",
    "INTEGER": "i",
    "LONGINT_UNSIGNED": "Q",
    "LONGINT": "q",
    "FLOAT": "f",
    "DOUBLE": "d",
}


@dataclass(frozen=True)
class GridSystem:
    columns: int
    rows: int
    cell: float
    west: float
    south: float
    """Both are of the first cell's centre."""

    def centre(self, index: int) -> str:
        row, column = divmod(index, self.columns)
        return f"{self.west + column * self.cell:.10g} E, {self.south + row * self.cell:.10g} N"

    def __str__(self) -> str:
        return f"{self.columns} by {self.rows} cells of {self.cell:g} m from {self.centre(0)}"


@dataclass(frozen=True)
class Grid:
    system: GridSystem
    cells: Cells
    blanks_zero: bool = False
    """Its zeros read as no data, which is SAGA's default for a grid of bits or bytes."""


def read_grid(snapshot: Snapshot, file: str) -> Grid:
    package = read_bytes(snapshot, file)
    with parsing(file, "a compressed SAGA grid"), opened_zip(package) as archive:
        names = {name.rpartition(".")[2].lower(): name for name in archive.namelist()}
        if not {"sgrd", "sdat"} <= names.keys():
            raise ValueError("an archive that lacks the header or the cells")
        lines = (line.partition("=") for line in archive.read(names["sgrd"]).decode("latin-1").splitlines())
        return _grid({key.strip(): value.strip() for key, _, value in lines}, archive.read(names["sdat"]))


def _grid(header: dict[str, str], data: bytes) -> Grid:
    columns, rows = int(header["CELLCOUNT_X"]), int(header["CELLCOUNT_Y"])
    if min(columns, rows) < 1 or columns * rows > MAX_CELLS:
        raise ValueError(f"{columns:,} by {rows:,} cells, where 1 to {MAX_CELLS:,} are read")
    cell, west, south = (
        round(float(header[key]), 3) for key in ("CELLSIZE", "POSITION_XMIN", "POSITION_YMIN")
    )
    data = data[int(header.get("DATAFILE_OFFSET", 0)) :]
    if header["DATAFORMAT"] == "BIT":
        stride = columns // 8 + 1
        stored = array(
            "B", (data[y * stride + x // 8] >> x % 8 & 1 for y in range(rows) for x in range(columns))
        )
    else:
        stored = array(_TYPE_CODES[header["DATAFORMAT"]], data)
    if len(stored) != columns * rows:
        raise ValueError(f"{len(stored):,} values for {columns * rows:,} cells")
    if (header.get("BYTEORDER_BIG") == "TRUE") != (sys.byteorder == "big"):
        stored.byteswap()
    order = range(rows)[:: -1 if header.get("TOPTOBOTTOM") == "TRUE" else 1]
    factor, offset = float(header.get("Z_FACTOR", 1)), float(header.get("Z_OFFSET", 0))
    no_data = [float(limit) for limit in header["NODATA_VALUE"].split(";")]
    cells = [
        None if math.isnan(value) or no_data[0] <= value <= no_data[-1] else value * factor + offset
        for row in order
        for value in stored[row * columns : (row + 1) * columns]
    ]
    return Grid(GridSystem(columns, rows, cell, west, south), cells, blanks_zero=not any((*no_data, offset)))


def grid_holds(
    file: str, wanted: Grid, *, within: float = 0, period: float | None = None, either: Collection[int] = ()
) -> Check:
    """Values repeat after `period`, as bearings do. The cells in `either` are too close to call."""

    def agree(expected: float | None, found: float | None) -> bool:
        if expected is None or found is None:
            return expected is found
        gap = abs(found - expected)
        return (min(gap % period, -gap % period) if period else gap) <= within

    def check(now: Snapshot, start: Snapshot) -> Result:
        grid = read_grid(now, file)
        if grid.system != wanted.system:
            return wrong(f"the grid system of {file}", expected=wanted.system, found=grid.system)
        faults = [
            index
            for index, pair in enumerate(zip(wanted.cells, grid.cells, strict=True))
            if not (agree(*pair) or index in either or (grid.blanks_zero and pair == (0, None)))
        ]
        if not faults:
            return passed()
        first, share = faults[0], f"{len(faults):,} of {len(grid.cells):,} cells"
        return wrong(
            f"{file} differs in {share}, as at {grid.system.centre(first)}",
            expected=_shown(wanted.cells[first]) + f" ± {within:g}" * bool(within),
            found=_shown(grid.cells[first]),
        )

    return check


def grids_unchanged(files: Sequence[str]) -> Check:
    """Saving one again, or with other colours, changes nothing."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        return gravest(grid_holds(file, read_grid(start, file))(now, start) for file in files)

    return check


def _shown(value: float | None) -> str:
    return "no data" if value is None else f"{value:.6g}"
