"""A grid as facts, such as `Rows › 4951010 N`: a list from west to east, with None for no data."""

from typing import Any

import numpy as np

from wgym_desktop.checkers.reading import MAX_CELLS, digest, opened_zip, parsing, read_bytes
from wgym_desktop.checkers.saga_grid import GridSystem
from wgym_desktop.sdk import Facts, Snapshot

MOST_CELLS = 50_000
"""A grid with more has a digest of its cells."""

NOISE = {
    "the data type, byte order, row order, scaling and mark for no data": "They are how values are stored.",
    "the .mgrd part": "It holds the history of tools, which is the route.",
    "the .aux.xml part": "It repeats the coordinate system.",
}

_TYPES = {"BYTE": "i1", "SHORTINT": "i2", "INTEGER": "i4", "LONGINT": "i8", "FLOAT": "f4", "DOUBLE": "f8"}
_TYPES |= {f"{name}_UNSIGNED": code.replace("i", "u") for name, code in _TYPES.items()}


def read(snapshot: Snapshot, file: str) -> Facts:
    package = read_bytes(snapshot, file)
    with parsing(file, "a compressed SAGA grid"), opened_zip(package) as archive:
        parts = {name.rpartition(".")[2].lower(): archive.read(name) for name in archive.namelist()}
        if not {"sgrd", "sdat"} <= parts.keys():
            raise ValueError("an archive that lacks the header or the cells")
        lines = (line.partition("=") for line in parts["sgrd"].decode("latin-1").splitlines())
        header = {key.strip(): value.strip() for key, _, value in lines}
        lengths = (round(float(header[key]), 6) for key in ("CELLSIZE", "POSITION_XMIN", "POSITION_YMIN"))
        system = GridSystem(int(header["CELLCOUNT_X"]), int(header["CELLCOUNT_Y"]), *lengths)
        stored = _stored(header, system, parts["sdat"][int(header.get("DATAFILE_OFFSET", 0)) :])
        marks = [float(limit) for limit in header["NODATA_VALUE"].split(";")]
        factor, offset = float(header.get("Z_FACTOR", 1)), float(header.get("Z_OFFSET", 0))
        values = np.where((marks[0] <= stored) & (stored <= marks[-1]), np.nan, stored * factor + offset)
    is_small = header["DATAFORMAT"] in ("BIT", "BYTE_UNSIGNED")  # For these, SAGA itself makes 0 the mark.
    return {key.lower(): header.get(key) or None for key in ("NAME", "DESCRIPTION", "UNIT")} | {
        "crs": parts.get("prj", b"").decode("latin-1").strip() or None,
        "System": vars(system),
        "zero is no data": (is_small and not any((*marks, offset))) or None,
        "Rows": _rows(system, values),
    }


def _stored(header: dict[str, str], system: GridSystem, data: bytes) -> np.ndarray[Any, Any]:
    """In rows, from the south."""
    columns, rows = system.columns, system.rows
    if min(columns, rows) < 1 or columns * rows > MAX_CELLS:
        raise ValueError(f"{columns:,} by {rows:,} cells, where 1 to {MAX_CELLS:,} are read")
    if header["DATAFORMAT"] == "BIT":
        cells = np.unpackbits(np.frombuffer(data, "u1").reshape(rows, -1), 1, columns, "little")
    else:
        order = ">" if header.get("BYTEORDER_BIG") == "TRUE" else "<"
        cells = np.frombuffer(data, order + _TYPES[header["DATAFORMAT"]])
    if cells.size != columns * rows:
        raise ValueError(f"{cells.size:,} values for {columns * rows:,} cells")
    return cells.reshape(rows, columns)[:: -1 if header.get("TOPTOBOTTOM") == "TRUE" else 1].astype(float)


def _rows(system: GridSystem, values: np.ndarray[Any, Any]) -> Facts:
    if values.size > MOST_CELLS:
        return {"digest": digest(values.tobytes())}
    rows = values.astype(object)
    rows[np.isnan(values)] = None
    return {system.northing(number): row for number, row in enumerate(rows.tolist())}
