"""A SAGA project of generated grids, which all share one grid system."""

import math
import struct
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.saga_grid import GridSystem
from wgym_desktop.sdk import Company

Cells = Sequence[float | None]
"""Row by row from the south-west corner. None is no data."""

SUFFIX = ".sg-grd-z"
COLUMNS, ROWS = 50, 40
_NO_DATA = -99999


def grid_system(chance: Random, cell: float) -> GridSystem:
    west, south = chance.randrange(470, 530) * 1000, chance.randrange(4900, 4990) * 1000
    return GridSystem(COLUMNS, ROWS, cell, west + cell / 2, south + cell / 2)


def undulating(chance: Random, mean: float, relief: float) -> list[float]:
    """A smooth surface, with the first swell half of `relief` above and below the mean."""
    cells = [mean] * (COLUMNS * ROWS)
    for height, length in ((relief / 2, 7), (relief / 6, 4), (relief / 25, 2)):
        east, north = (
            [math.sin(phase + step / stretch) for step in range(count)]
            for count in (COLUMNS, ROWS)
            for phase, stretch in [(chance.uniform(0, math.tau), length * chance.uniform(0.85, 1.2))]
        )
        swell = (height * y * x for y in north for x in east)
        cells = [cell + rise for cell, rise in zip(cells, swell, strict=True)]
    return cells


def as_stored(values: Sequence[float]) -> list[float]:
    """Rounded to the four bytes that a file gives each."""
    layout = f"<{len(values)}f"
    return list(struct.unpack(layout, struct.pack(layout, *values)))


def write_grid(path: Path, system: GridSystem, cells: Cells, description: str) -> None:
    name = path.name.removesuffix(SUFFIX)
    header = {
        "NAME": name,
        "DESCRIPTION": description,
        "DATAFORMAT": "FLOAT",
        "DATAFILE_OFFSET": 0,
        "BYTEORDER_BIG": "FALSE",
        "TOPTOBOTTOM": "FALSE",
        "POSITION_XMIN": system.west,
        "POSITION_YMIN": system.south,
        "CELLCOUNT_X": system.columns,
        "CELLCOUNT_Y": system.rows,
        "CELLSIZE": system.cell,
        "Z_FACTOR": 1,
        "NODATA_VALUE": _NO_DATA,
    }
    values = [_NO_DATA if cell is None else cell for cell in cells]
    with zipfile.ZipFile(path, "w") as archive:
        # A ZipInfo has a fixed date, so the same grid gives the same bytes.
        text = "".join(f"{key}\t= {value}\n" for key, value in header.items())
        archive.writestr(zipfile.ZipInfo(f"{name}.sgrd"), text)
        archive.writestr(zipfile.ZipInfo(f"{name}.sdat"), struct.pack(f"<{len(values)}f", *values))


@dataclass(frozen=True)
class Source:
    name: str
    description: str
    cells: Cells


@dataclass(frozen=True)
class Project:
    company: Company
    system: GridSystem
    sources: Sequence[Source]
    """The map shows the first."""
    memo: Memo

    def write(self, folder: Path) -> None:
        self.memo.write(folder, self.company)
        for source in self.sources:
            write_grid(folder / f"{source.name}{SUFFIX}", self.system, source.cells, source.description)
        files = [f"<FILE>{source.name}{SUFFIX}</FILE>" for source in self.sources]
        data = "".join(f'<DATASET type="GRID">{file}</DATASET>' for file in files)
        west, south, cell = self.system.west, self.system.south, self.system.cell
        extent = (
            f"<XMIN>{west - cell}</XMIN><XMAX>{west + COLUMNS * cell}</XMAX>"
            f"<YMIN>{south - cell}</YMIN><YMAX>{south + ROWS * cell}</YMAX>"
        )
        # The Documents viewer opens the first file by name, which must be the memo.
        (folder / "work.sprj").write_text(
            f'<?xml version="1.0" encoding="UTF-8"?>\n<SAGA_PROJECT VERSION="9.8.0"><DATA>{data}</DATA>'
            f"<MAPS><MAP>{extent}<LAYERS>{files[0]}</LAYERS></MAP></MAPS></SAGA_PROJECT>\n"
        )
