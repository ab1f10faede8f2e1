"""The goal for the map: the wards in classes of equal width, labelled, with nothing that hides them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from wgym_desktop.apps_setup.qgis.claims import about
from wgym_desktop.apps_setup.qgis.projection import UTM
from wgym_desktop.sdk import Facts, Fault, Goal, Match, faultless, leaves, same, shown

_GRADUATED = "graduatedSymbol"
_TINT = 1 / 3
"""The opacity up to which a fill only tints what is under it."""
_ALIKE = 8
"""Colours whose red, green and blue are all as close as this cannot be told apart."""
_FAINT = 24
"""So too for a label and the shade under it, as thin strokes need more contrast."""
_NUMBERS = {"rate", "collisions", "ward_no", "round"}
_SMALLEST = {"Point": 4, "Pixel": 5, "MM": 1.4}
"""The least size of a label that can be read, by its unit."""


@dataclass(frozen=True)
class Choropleth:
    file: str
    rates: Sequence[float]
    classes: int

    def goal(self, now: Facts, start: Facts, data: Facts) -> Goal:
        layers, order = now.get("Layers", {}), now.get("order from the top", ())
        showing = [name for name in order if name in layers and "hidden" not in layers[name]]
        # The file may have been added more than once.
        ours = [name for name in showing if layers[name].get("file") == self.file]
        if not ours:
            return {"Layers": {self.file: Fault("a layer that is showing", "none", undone=True)}}
        name = next((each for each in ours if "Classes" in layers[each].get("style", ())), ours[0])
        layer, above = layers[name], showing[: showing.index(name)]
        stored = [value for path, value in leaves(data) if path[2::2] == ("Features", "rate")]
        kind = Match(_GRADUATED, lambda found: found == _GRADUATED, lambda found: found == "singleSymbol")
        classes = faultless(f"{self.classes} classes of equal width", lambda _: self._faults(layer, stored))
        shades = [
            _shade(layer, each)
            for each in layer.get("style", {}).get("Classes", {}).values()
            if "range" in each and any(each["range"][0] <= float(rate) <= each["range"][1] for rate in stored)
        ]
        wanted = {
            "crs": f"EPSG:{UTM}",
            "filter": None,
            "scales": None,
            "style": {"kind": kind, "field": "rate", "Classes": classes},
            "Labels": Match("the wards' names, always legible", lambda found: _names_wards(found, shades)),
        }
        goal: Facts = {"Layers": {name: wanted}}
        covers = [each for each in above if _covers(layers[each])]
        if covers and "Classes" in layer.get("style", ()):
            goal["order from the top"] = Fault(f"no fill over {name}", f"that of {covers[0]}")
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
            for figure, decimals in re.findall(r"(\d+\.(\d+))", legend) if "range" in each else ():
                if all(
                    abs(float(figure) - end) > 1.5 / 10 ** len(decimals) + width / 20 for end in each["range"]
                ):
                    yield f"{figure} in the legend of {shown([round(end, 2) for end in each['range']])}"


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


def _is_broken(expression: str) -> bool:
    """QGIS draws nothing for a stray bracket, comma or operator, or for a number that is added to a name."""
    outline, count = re.sub(r"'[^']*'", "text", expression).replace('"', ""), 1
    while count:
        outline, count = re.subn(r"\([^()]*\)", "", outline)
    terms = {term.strip() for term in outline.split("+")}
    return bool(re.search(r"[(',)]|[|+]\s*$", outline) or terms & _NUMBERS)


def _names_wards(labels: Facts, shades: Sequence[list[float]]) -> bool:
    return any(
        re.search(r"\bname\b", re.sub(r"'[^']*'", "", text))
        and not _is_broken(text)
        and ("backed" in label or not any(same(label["colour"], each, _FAINT) for each in shades))
        and label["size"] >= _SMALLEST.get(label.get("unit"), 0)
        and not label.keys() & {"hidden", "filter", "scales"}
        for text, label in labels.items()
    )
