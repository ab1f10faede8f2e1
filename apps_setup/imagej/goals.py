"""Goals for images, regions and tables of results, which ImageJ's workflows share."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any

import numpy as np

from wgym_desktop.apps_setup.imagej.gestures import REGIONS
from wgym_desktop.apps_setup.imagej.scans import XS, YS, Array
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal, Match, faultless, like, near, one_of

_SUMMARY = ("Mean", "SD", "Min", "Max")
"""The labels of the rows that Analyze > Summarize appends."""


def planes(image: Facts) -> list[Array]:
    return [plane.values for plane in image.get("Images", {}).values()]


def showing(expected: str, values: Array, within: float = 0, where: Any = ...) -> Match:
    """An image that has these values, in the part that `where` indexes."""

    def faults(plane: Any) -> Iterable[str]:
        if plane.values.shape != values.shape:
            yield "an image of another size"
        elif off := np.count_nonzero(~(abs(plane.values - values)[where] <= within)):
            yield f"{off:,} pixels that differ"

    return faultless(expected, faults)


def derived(images: Sequence[Match], **scale: Any) -> dict[str, Any]:
    """A new TIFF of these images alone. Of its notes only `scale` counts, such as `pixel_width`."""
    notes = (
        "size", "unit", "pixel width", "pixel height", "slice spacing", "value unit", "lookup table",
        "header", "Labels", "Tags",
    )  # fmt: skip
    named = {name.replace("_", " "): goal for name, goal in scale.items()}
    axes = Match("no time frames or channels", {"frames", "channels"}.isdisjoint, optional=True)
    return dict.fromkeys(notes, ANY) | named | {"Notes": axes, "Images": dict(enumerate(images, 1))}


def scaled(pixel_mm: float) -> dict[str, Any]:
    side = near(pixel_mm, pixel_mm * 0.005)
    return {"unit": "mm", "pixel_width": side, "pixel_height": side}


def covered(outline: Sequence[Sequence[Sequence[float]]]) -> Array:
    """The pixels whose centres are inside or, as ImageJ has it, on a right or bottom edge."""
    import shapely

    inside = np.zeros(XS.shape, bool)
    for path in outline:
        if len(path) > 2:
            inside ^= shapely.contains_xy(shapely.Polygon(path), XS - 1e-4, YS - 1e-7)
    return inside


def regions_saved(wanted: Mapping[str, tuple[str, Callable[[Array], Iterable[str]]]]) -> Claim:
    """Each by name: what is expected, and a function that yields the faults of the pixels that it covers."""

    def region(expected: str, faults: Callable[[Array], Iterable[str]]) -> Goal:
        return {"kind": "area", "outline": faultless(expected, lambda outline: faults(covered(outline)))}

    return Claim(REGIONS, {"Regions": {like(name): region(*each) for name, each in wanted.items()}})


def pixels_by_region(saved: Facts) -> dict[str, Array]:
    masks = {name: covered(region.get("outline", ())) for name, region in saved.get("Regions", {}).items()}
    return {name: mask for name, mask in masks.items() if mask.any()}


def statistic(value: float, pixels: Array) -> Match:
    """To any number of decimals. A region that has since moved differs by hardly more than its noise."""
    return one_of(near(round(float(value), 3), round(0.05 + float(pixels.std()) / 200, 3)), round(value))


def measurements(table: Facts) -> Facts:
    return {name: row for name, row in table.get("Rows", {}).items() if row.get("Label") not in _SUMMARY}


def table_of(table: Facts, rows: Mapping[str, Mapping[Any, Any]]) -> Goal:
    """These cells, by the name of their row. The caller counts the rows. Other cells may hold anything."""
    unjudged = dict.fromkeys(table.get("order of columns", ()), ANY)

    def cells(goals: Mapping[Any, Any]) -> Goal:
        keys = [key for key in goals if isinstance(key, Match)]
        return {name: ANY for name in unjudged if not any(key.test(name) for key in keys)} | dict(goals)

    layout = dict.fromkeys(("Columns", "order of rows", "order of columns", "separator"), ANY)
    return layout | {"Rows": {name: cells(rows.get(name, {})) for name in table.get("Rows", ())}}


def miscounted(expected: str, rows: Sized) -> Fault:
    return Fault(expected, f"{len(rows)} row" + "s" * (len(rows) != 1))


def areas_listed(table: Facts, areas: Sequence[float], of: str) -> Goal:
    """A row for each area, in any order. A table may have rows for empty slices too."""
    column = "Total Area" if "Total Area" in table.get("Columns", ()) else "Area"
    listed = [row.get(column) for row in measurements(table).values()]
    listed = sorted(
        (each for each in listed if each != 0), key=lambda each: each if isinstance(each, int | float) else 0
    )
    if len(listed) != len(areas):
        return miscounted(f"a row for each of {len(areas)} {of}", listed)
    for found, area in zip(listed, sorted(areas), strict=True):
        if not near(area, area / 100 + 0.5).holds(found):
            return Fault(f"an Area of {area:.2f}", "none" if found is None else str(found))
    return dict.fromkeys(table, ANY)
