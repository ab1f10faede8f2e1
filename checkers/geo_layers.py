"""Vector layers, read from GeoPackage, GeoJSON and CSV files."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.delimited import read_delimited
from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.checkers.sqlite import database, select
from wgym_desktop.model.results import Conclusive, missing, wrong
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

WGS84 = 4326
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)


@dataclass(frozen=True)
class Record:
    values: Mapping[str, Any]
    """By the field's name in lower case."""
    geometry: "BaseGeometry | None" = None
    numbers: Mapping[str, float | None] = field(default_factory=dict, compare=False)
    """What the fields of a CSV file come to."""


@dataclass(frozen=True)
class Table:
    records: list[Record]
    epsg: int | None = None


def read_layer(snapshot: Snapshot, file: str, layer: str | None = None) -> Table:
    """`layer` picks one from a GeoPackage. Without it the file must hold one, or one named as the file is."""
    with parsing(file, "a layer that can be read"):
        match PurePosixPath(file).suffix.lower():
            case ".gpkg":
                return _geopackage(snapshot, file, layer)
            case ".geojson" | ".json":
                return _geojson(snapshot, file)
            case _:
                return _csv(snapshot, file)


def _geopackage(snapshot: Snapshot, file: str, layer: str | None) -> Table:
    with database(snapshot, file) as connection:
        listing = select(
            connection,
            "select table_name, column_name, organization_coordsys_id from gpkg_contents"
            " left join gpkg_geometry_columns as g using (table_name)"
            " left join gpkg_spatial_ref_sys as s on s.srs_id = g.srs_id"
            " where table_name != 'layer_styles'",
        )
        layers = {str(name): (str(column).lower(), epsg) for name, column, epsg in listing}
        if not layers and not layer:
            raise Conclusive(missing(file, expected="a layer"))
        name = layer or (next(iter(layers)) if len(layers) == 1 else PurePosixPath(file).stem)
        if name not in layers:
            raise Conclusive(wrong(file, expected=f"the layer {name}", found=", ".join(layers) or "none"))
        column, epsg = layers[name]
        fields = [
            str(row[0]).lower() for row in select(connection, "select name from pragma_table_info(?)", name)
        ]
        quoted = name.replace('"', '""')
        rows = [
            dict(zip(fields, row, strict=True)) for row in select(connection, f'select * from "{quoted}"')
        ]
    geometries = [_from_blob(row.pop(column, None)) for row in rows]
    return Table(list(map(Record, rows, geometries)), epsg if isinstance(epsg, int) else None)


def _from_blob(blob: object) -> "BaseGeometry | None":
    """Well-known binary follows a header, whose flags give the size of its envelope."""
    from shapely import from_wkb

    return from_wkb(blob[8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :]) if isinstance(blob, bytes) else None


def _geojson(snapshot: Snapshot, file: str) -> Table:
    from shapely.geometry import shape

    content = read_json(snapshot, file)
    code = re.search(r"EPSG:+(\d+)", json.dumps(content.get("crs")))
    records = [
        Record(_lowered(each["properties"] or {}), shape(each["geometry"]) if each["geometry"] else None)
        for each in content["features"]
    ]
    return Table(records, int(code[1]) if code else WGS84)


def _csv(snapshot: Snapshot, file: str) -> Table:
    sheet = read_delimited(snapshot, file)
    headings, *rows = sheet.grid or [[]]
    columns = {str(heading).lower(): at for at, heading in enumerate(headings) if heading}
    records = []
    for row in rows:
        if any(row[len(headings) :]):
            raise ValueError("a row with more fields than there are headings")
        values = {name: (row[at] if at < len(row) else None) or "" for name, at in columns.items()}
        records.append(
            Record(values, numbers={name: sheet.number(values[name], at) for name, at in columns.items()})
        )
    return Table(records)


def _lowered(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name.lower(): value for name, value in values.items()}
