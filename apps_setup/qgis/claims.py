"""The claims that QGIS workflows share, and what they leave free."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from shapely import from_wkt, get_dimensions
from shapely.geometry.base import BaseGeometry

from wgym_desktop.apps_setup.qgis.geopackage import Feature
from wgym_desktop.apps_setup.qgis.project import PROJECT
from wgym_desktop.apps_setup.qgis.projection import UTM, WGS84
from wgym_desktop.sdk import Claim, FactPath, Facts, Free, Goal, Match, shown

SHARE = 0.01
"""How far a value that is worked out may be off. It covers areas taken on the ellipsoid."""

KEEP_SOURCES = f"""\
Each GeoPackage that you make has just one layer, which may have more fields. Do not edit the supplied \
files' data or add to it. In {PROJECT} you may add, join, label, hide and reorder layers, but change nothing \
else: keep its coordinate system and its own layers, with their names and styles, and leave no filter on \
them."""

_AIDS = ("hidden", "Labels", "Joins", "Virtual fields")
_FREE = (
    Free(("Layers", "*"), "QGIS adds each tool's result to the project.", file=PROJECT, new=True),
    Free(("order from the top",), "The ticket lets layers be reordered."),
    *(Free(("Layers", "*", part), "It leaves the data and its style alone.", file=PROJECT) for part in _AIDS),
    *(Free((part,), "It does not show on the map.") for part in ("title", "Layouts", "projectModels")),
    *(
        Free(path, "The rows are judged.", file="output/*")
        for path in (("Layers", "*", "Fields"), ("Columns",))
    ),
    Free(("separator",), "The ticket names none.", file="output/*"),
)

_SAME_PLACE = {UTM: 0.1, WGS84: 1e-6}
"""A decimetre, in each system's unit."""


def free_beside(asked: Mapping[str, Collection[str]]) -> list[Free]:
    """All that may change, given the fields that each result must have."""

    def extra(file: str) -> Free:
        def is_extra(path: FactPath, now: Facts, before: Facts) -> bool:
            return path[-1].lower() not in asked[file]

        rows = ("Rows",) if file.endswith(".csv") else ("Layers", "*", "Features")
        return Free((*rows, "*", "*"), "Tools add fields of their own.", file=file, where=is_extra)

    return [*_FREE, *map(extra, asked)]


def about(value: float, share: float = SHARE) -> Match:
    """It may be stored as text, as it is by a layer that was read from a CSV file."""
    expected = f"{value:.6g} ± {share:.0%}" if share >= SHARE else shown(value)
    return Match(expected, lambda found: abs(float(found) - value) <= share * abs(value))


def numeric(value: float) -> Match:
    """For a field that is worked out. As text, it would not sort or add up."""
    return Match(f"the number {value:.6g} ± {SHARE:.0%}", lambda found: abs(found - value) <= SHARE * value)


def holds(file: str, key: str, features: Sequence[Feature], epsg: int = UTM) -> Claim:
    """The file has these features and no others, whichever tools made it. `key` tells them apart."""

    def goal(now: Facts, start: Facts) -> Goal:
        if file.endswith(".csv"):
            return {"Rows": table(now.get("Rows", {}))}
        layers, stem = now.get("Layers", {}), PurePosixPath(file).stem
        name = stem if stem in layers else next(iter(layers), stem)
        layer = {"crs": f"EPSG:{epsg}", "Features": table(layers.get(name, {}).get("Features", {}))}
        return {"Layers": dict.fromkeys(layers) | {name: layer}}

    def table(found: Facts) -> Facts:
        fields = {field.lower(): field for each in found.values() for field in each}
        names = {str(each.get(fields.get(key))): name for name, each in reversed(found.items())}
        return dict.fromkeys(found) | {
            names.get(each[key], str(each[key])): {
                fields.get(field, field): _match(value, epsg) for field, value in each.items()
            }
            for each in features
        }

    return Claim(file, goal)


def _match(value: Any, epsg: int) -> Any:
    if not isinstance(value, BaseGeometry):
        return about(value, 1e-8) if isinstance(value, int | float) else value

    def is_in_place(text: str) -> bool:
        found = from_wkt(text, on_invalid="ignore")
        return bool(
            get_dimensions(found) == get_dimensions(value)
            and value.hausdorff_distance(found) <= _SAME_PLACE[epsg]
        )

    return Match(shown(value.wkt), is_in_place)
