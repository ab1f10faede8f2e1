"""The goal for the map: the wards in classes of equal width, labelled, with nothing that hides them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from shapely import Polygon, area, box, from_wkt

from wgym_desktop.apps_setup.qgis.claims import about
from wgym_desktop.apps_setup.qgis.project import PROJECT
from wgym_desktop.apps_setup.qgis.projection import UTM
from wgym_desktop.checkers.qgis_project.markup import read_root
from wgym_desktop.sdk import Facts, Fault, Goal, Match, Snapshot, faultless, same, shown

from . import labels

_GRADUATED = "graduatedSymbol"
_TINT = 1 / 3
"""The opacity up to which a fill only tints what is under it."""
_ALIKE = 8
"""Colours whose red, green and blue are all as close as this cannot be told apart."""


@dataclass(frozen=True)
class Choropleth:
    file: str
    rates: Sequence[float]
    classes: int

    def goal(self, now: Facts, start: Facts, data: Facts, saved: Snapshot) -> Goal:
        layers, order = now.get("Layers", {}), now.get("order from the top", ())
        showing = [name for name in order if name in layers and "hidden" not in layers[name]]
        # The file may have been added more than once.
        ours = [name for name in showing if layers[name].get("file") == self.file]
        if not ours:
            return {"Layers": {self.file: Fault("a layer that is showing", "none", undone=True)}}
        name = next((each for each in ours if "Classes" in layers[each].get("style", ())), ours[0])
        layer, above = layers[name], showing[: showing.index(name)]
        wards = [
            each for table in data.get("Layers", {}).values() for each in table.get("Features", {}).values()
        ]
        wards = [{field.lower(): value for field, value in each.items()} for each in wards]
        stored = [each["rate"] for each in wards if "rate" in each]
        kind = Match(_GRADUATED, lambda found: found == _GRADUATED, lambda found: found == "singleSymbol")
        classes = faultless(f"{self.classes} classes of equal width", lambda _: self._faults(layer, stored))
        shades: Facts = {str(ward.get("name")): _shade(layer, _class_of(layer, ward)) for ward in wards}
        legible = faultless(
            "the wards' names, always legible", lambda found: labels.faults(found, shades, saved, self.file)
        )
        wanted = {
            "crs": f"EPSG:{UTM}",
            "filter": None,
            "scales": None,
            "style": {"kind": kind, "field": "rate", "Classes": classes},
            "Labels": legible,
        }
        goal: Facts = {"Layers": {name: wanted}}
        covers = [each for each in above if _covers(layers[each])]
        if covers and "Classes" in layer.get("style", ()):
            goal["order from the top"] = Fault(f"no fill over {name}", f"that of {covers[0]}")
        view, shapes = _view(saved), from_wkt([ward.get("geometry") for ward in wards], on_invalid="ignore")
        if view and wards and "Classes" in layer.get("style", ()):
            if (seen := view.intersects(shapes).sum()) <= len(wards) / 2:
                goal["view"] = Fault("the wards in view", f"{seen} of {len(wards)}")
            elif area(shapes).sum() < view.area / 100:
                goal["view"] = Fault("the wards in view", "so far out that they fill under 1% of it")
        return goal

    def _faults(self, layer: Facts, stored: Sequence[float]) -> Iterator[str]:
        classes = [each for each in layer["style"]["Classes"].values() if "range" in each]
        low, width = min(self.rates), (max(self.rates) - min(self.rates)) / self.classes
        limits = [about(low + width * (number + 1)) for number in range(self.classes)]
        ranges = [each["range"] for each in classes if "hidden" not in each]
        tops = sorted(end for _, end in ranges)
        if len(tops) != len(limits) or not all(map(Match.holds, limits, tops)):
            yield f"{len(tops)} showing, up to {shown([round(top, 2) for top in tops])}"
        for rate in map(float, stored):
            if not any(start - 1e-9 <= rate <= end + 1e-9 for start, end in ranges):
                yield f"none for the rate {rate:.6g}"
        seen = [_shade(layer, each) for each in classes]
        if any(same(one, other, _ALIKE) for one, other in combinations(seen, 2)):
            yield "two that look alike"
        for legend, each in layer["style"]["Classes"].items():
            if re.match(r"([\d.]+) - \1(?![\d.])", legend):
                yield f"the legend {shown(legend)}, rounded until it has no width"
            for figure, decimals in re.findall(r"(\d+\.(\d+))", legend) if "range" in each else ():
                if all(
                    abs(float(figure) - end) > 1.5 / 10 ** len(decimals) + width / 20 for end in each["range"]
                ):
                    yield f"{figure} in the legend of {shown([round(end, 2) for end in each['range']])}"


def _class_of(layer: Facts, ward: Facts) -> Facts:
    ranged = (each for each in layer.get("style", {}).get("Classes", {}).values() if "range" in each)
    rate = ward.get("rate", "nan")
    return next((it for it in ranged if it["range"][0] - 1e-9 <= float(rate) <= it["range"][1] + 1e-9), {})


def _shade(layer: Facts, entry: Facts) -> list[float]:
    """As it looks on white."""
    *colour, opacity = _fill(layer, entry.get("symbol", {}))
    return [255 + (part - 255) * opacity for part in colour]


def _fill(layer: Facts, symbol: Facts) -> list[float]:
    """The red, green, blue and opacity of its strongest fill."""
    parts = (
        each
        for kind, each in symbol.get("Layers", {}).items()
        if "Fill" in kind and each.get("style") != "no"
    )
    *colour, alpha = max(
        (each["color"] for each in parts if "color" in each), key=lambda each: each[3], default=[0] * 4
    )
    return [*colour, alpha / 255 * symbol.get("opacity", 1) * layer.get("opacity", 1)]


def _covers(layer: Facts) -> bool:
    """A temporary layer has no file, and is empty when the project is next opened."""
    if "raster" in layer:
        return bool(layer.get("opacity", 1) > _TINT)
    style = layer.get("style", {})
    symbols = (
        each.get("symbol", {}) for each in (style, *style.get("Classes", {}).values()) if "hidden" not in each
    )
    return "file" in layer and any(_fill(layer, symbol)[3] > _TINT for symbol in symbols)


def _view(saved: Snapshot) -> Polygon | None:
    """What the project opens on."""
    extent = read_root(saved, PROJECT).find("mapcanvas[@name='theMapCanvas']/extent")
    if extent is None:
        return None
    west, south, east, north = (float(each.text or 0) for each in extent)
    return box(west, south, east, north)
