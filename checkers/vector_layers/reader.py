"""Layers as facts, such as `Layers › parcels › Features › P-1001 › owner`. A geometry is well-known text."""

from shapely import to_wkt

from wgym_desktop.checkers.keyed import row_names
from wgym_desktop.checkers.reading import digest, parsing
from wgym_desktop.checkers.sqlite import database, select
from wgym_desktop.checkers.sqlite.definitions import quoted
from wgym_desktop.checkers.vector_layers.layers import Layer, read_layers
from wgym_desktop.sdk import Facts, Free, Snapshot

NOISE = {
    "the order and row numbers of features, and the order and case of fields": "Each tool writes its own.",
    "the tables named gpkg_, rtree_ and sqlite_": "They hold extents, counts, dates, metadata and indexes.",
    "the members of GeoJSON other than features and crs": "They are a name, bounds and precision.",
    "a coordinate's decimals after the eighth": "That is a millimetre, even in degrees.",
}
FREE = (Free(("Other tables", "layer_styles"), "A style that is stored with a layer changes no data."),)


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "layers that can be read"):
        layers = {name: _facts(layer) for name, layer in read_layers(snapshot, file).items()}
        others = _tables(snapshot, file, but=layers) if file.lower().endswith(".gpkg") else None
    return {"Layers": layers, "Other tables": others}


def _facts(layer: Layer) -> Facts:
    """A feature goes by its first attributes."""
    features = [{field: each[field] for field in layer.types or each} for each in layer.features]
    attributes = ([value for field, value in each.items() if field != "geometry"] for each in features)
    names = row_names(dict(enumerate(attributes))).values()
    return {
        "crs": layer.epsg and f"EPSG:{layer.epsg}",
        "Fields": layer.types,
        "Features": {
            name: each | {"geometry": to_wkt(each.get("geometry"), 8) or "none"}
            for name, each in zip(names, features, strict=True)
        },
    }


def _tables(snapshot: Snapshot, file: str, but: Facts) -> Facts:
    """Such as rasters and stored projects, each as a digest."""
    with database(snapshot, file) as connection:
        names = (
            str(name) for (name,) in select(connection, "select name from sqlite_master where type = 'table'")
        )
        others = [
            name for name in names if name not in but and not name.startswith(("gpkg_", "rtree_", "sqlite_"))
        ]
        rows = {name: select(connection, f"select * from {quoted(name)}") for name in others}
    return {name: digest(each) for name, each in rows.items()}
