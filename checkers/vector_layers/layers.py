"""A file's layers as they are stored."""

import json
import re
import sqlite3
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from shapely import from_wkb
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from wgym_desktop.checkers.delimited import read_delimited
from wgym_desktop.checkers.reading import read_json
from wgym_desktop.checkers.sqlite import database, select
from wgym_desktop.checkers.sqlite.definitions import quoted
from wgym_desktop.sdk import Snapshot

_WGS84 = 4326
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)


@dataclass(frozen=True)
class Layer:
    features: list[dict[str, Any]]
    """Each has its fields by their names in lower case, and its `geometry`."""
    epsg: int | None = None
    types: dict[str, str] | None = None
    """Of a GeoPackage's fields, but for the one that numbers the rows."""


def read_layers(snapshot: Snapshot, file: str) -> dict[str, Layer]:
    path = PurePosixPath(file)
    if path.suffix.lower() != ".gpkg":
        return {path.stem: (_geojson if path.suffix.lower().endswith("json") else _csv)(snapshot, file)}
    with database(snapshot, file) as connection:
        listing = select(
            connection,
            "select table_name, column_name, organization_coordsys_id from gpkg_contents"
            " left join gpkg_geometry_columns as g using (table_name)"
            " left join gpkg_spatial_ref_sys as s on s.srs_id = g.srs_id"
            " where data_type in ('features', 'attributes') and table_name != 'layer_styles'",
        )
        return {str(name): _table(connection, str(name), str(column), epsg) for name, column, epsg in listing}


def _table(connection: sqlite3.Connection, name: str, geometry: str, epsg: object) -> Layer:
    columns = select(connection, "select name, type, pk from pragma_table_info(?)", name)
    fields = ["geometry" if field == geometry else str(field).lower() for field, _, _ in columns]
    rows = (
        dict(zip(fields, row, strict=True)) for row in select(connection, f"select * from {quoted(name)}")
    )
    features = [row | {"geometry": _from_blob(row.pop("geometry", None))} for row in rows]
    types = {field: str(kind) for field, (_, kind, is_key) in zip(fields, columns, strict=True) if not is_key}
    return Layer(features, epsg if isinstance(epsg, int) else None, types)


def _from_blob(blob: object) -> BaseGeometry | None:
    """Well-known binary follows a header, whose flags give the size of its envelope."""
    return from_wkb(blob[8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :]) if isinstance(blob, bytes) else None


def _geojson(snapshot: Snapshot, file: str) -> Layer:
    content = read_json(snapshot, file)
    code = re.search(r"EPSG:+(\d+)", json.dumps(content.get("crs")))
    features = [
        {name.lower(): value for name, value in (each["properties"] or {}).items()}
        | {"geometry": shape(each["geometry"]) if each["geometry"] else None}
        for each in content["features"]
    ]
    return Layer(features, int(code[1]) if code else _WGS84)


def _csv(snapshot: Snapshot, file: str) -> Layer:
    headings, *rows = read_delimited(snapshot, file).grid or [[]]
    if any(any(row[len(headings) :]) for row in rows):
        raise ValueError("a row with more fields than there are headings")
    columns = {str(heading).lower(): at for at, heading in enumerate(headings) if heading}
    cells = (dict(enumerate(row)) for row in rows)
    return Layer(
        [{name: row.get(at) or "" for name, at in columns.items()} | {"geometry": None} for row in cells]
    )
