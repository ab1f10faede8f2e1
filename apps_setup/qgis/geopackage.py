"""Writes layers as a GeoPackage. The same layers give the same bytes."""

import sqlite3
import struct
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shapely import Geometry, to_wkb

from wgym_desktop.apps_setup.qgis.projection import UTM, WGS84

Feature = dict[str, Any]
"""Its attributes, and last any `geometry`, as Shapely has it."""

_DEGREES = (
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
    'UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]'
)
_METRES = (
    f'PROJCS["WGS 84 / UTM zone 10N",{_DEGREES},PROJECTION["Transverse_Mercator"],'
    'PARAMETER["latitude_of_origin",0],PARAMETER["central_meridian",-123],PARAMETER["scale_factor",0.9996],'
    'PARAMETER["false_easting",500000],PARAMETER["false_northing",0],UNIT["metre",1],'
    'AUTHORITY["EPSG","32610"]]'
)
_SCHEMA = f"""
pragma application_id = {int.from_bytes(b"GPKG")};
pragma user_version = 10200;
pragma synchronous = off;
create table gpkg_spatial_ref_sys (
    srs_name text not null, srs_id integer primary key, organization text not null,
    organization_coordsys_id integer not null, definition text not null, description text);
insert into gpkg_spatial_ref_sys values
    ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', null),
    ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', null),
    ('WGS 84', {WGS84}, 'EPSG', {WGS84}, '{_DEGREES}', null),
    ('WGS 84 / UTM zone 10N', {UTM}, 'EPSG', {UTM}, '{_METRES}', null);
create table gpkg_contents (
    table_name text primary key, data_type text not null, identifier text unique, description text default '',
    last_change datetime not null default '2025-01-01T00:00:00.000Z',
    min_x double, min_y double, max_x double, max_y double, srs_id integer);
create table gpkg_geometry_columns (
    table_name text primary key, column_name text not null, geometry_type_name text not null,
    srs_id integer not null, z tinyint not null, m tinyint not null);
"""
_FIELD_TYPES = {str: "TEXT", int: "MEDIUMINT", float: "REAL"}


@dataclass(frozen=True)
class Layer:
    name: str
    features: Sequence[Feature]
    colour: str = "128,128,128,255"
    """Red, green, blue and opacity."""
    width: float = 0.1
    """Of lines and outlines, in millimetres."""
    epsg: int = UTM

    @property
    def kind(self) -> str | None:
        shape = self.features[0].get("geometry")
        return shape.geom_type.upper() if shape else None


def write_geopackage(path: Path, layers: Sequence[Layer]) -> None:
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(_SCHEMA)
        for layer in layers:
            _add(connection, layer)


def _add(connection: sqlite3.Connection, layer: Layer) -> None:
    columns = [
        f"geom {layer.kind}" if name == "geometry" else f'"{name}" {_FIELD_TYPES[type(value)]}'
        for name, value in layer.features[0].items()
    ]
    if layer.kind:
        connection.execute(
            "insert into gpkg_geometry_columns values (?, 'geom', ?, ?, 0, 0)",
            (layer.name, layer.kind, layer.epsg),
        )
    connection.execute(
        "insert into gpkg_contents (table_name, data_type, identifier, srs_id) values (?, ?, ?, ?)",
        (layer.name, "features" if layer.kind else "attributes", layer.name, layer.epsg if layer.kind else 0),
    )
    connection.execute(
        f'create table "{layer.name}" (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, {", ".join(columns)})'
    )
    header = struct.pack("<2sBBi", b"GP", 0, 1, layer.epsg)  # With no envelope.
    for feature in layer.features:
        row = [
            header + to_wkb(each, byte_order=1) if isinstance(each, Geometry) else each
            for each in feature.values()
        ]
        connection.execute(f'insert into "{layer.name}" values (null{", ?" * len(row)})', row)
