"""The document that a declared `layers` check queries."""

from typing import Any

from shapely.geometry.base import BaseGeometry

from wgym_desktop.checkers.vector_layers.layers import read_layers
from wgym_desktop.sdk import Snapshot


def read(snapshot: Snapshot, file: str) -> dict[str, Any]:
    layers = []
    for name, layer in read_layers(snapshot, file).items():
        features = [
            {field: str(value) if isinstance(value, bytes) else value for field, value in each.items()}
            | {"geometry": _measured(each["geometry"])}
            for each in layer.features
        ]
        layers.append({"name": name, "epsg": layer.epsg, "features": features})
    return {"layers": layers}


def _measured(shape: BaseGeometry | None) -> dict[str, Any] | None:
    if shape is None or shape.is_empty:
        return None
    return {
        "type": shape.geom_type.removeprefix("Multi"),
        "area": shape.area,
        "length": shape.length,
        "centre": [shape.centroid.x, shape.centroid.y],
        "bounds": list(shape.bounds),
    }
