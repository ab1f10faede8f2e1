"""A project as facts, such as `Layers › wards › style › field`. QGIS's defaults are left out."""

import re
from collections.abc import Collection

from lxml.etree import _Element as Element

from wgym_desktop.checkers.qgis_project.markup import field_in, file_of, label_styles, read_root, ticked
from wgym_desktop.checkers.reading import parsing, xml_digest
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "the view, docks, the legend's layout and groups, selections, extents and ids": "They draw nothing.",
    "snapping, units, decorations, forms, aliases, constraints, actions, metadata and default symbols": (
        "They change neither the data nor how a layer is drawn, and QGIS writes its defaults on any save."
    ),
    "the settings for elevation, time, GPS and QGIS Server": "So too, until a view or a server uses them.",
    "a label's font and placement": "Its text, size and colour and whatever hides it are facts.",
}
FREE = (
    Free(("Bookmarks",), "A bookmark shows nowhere.", new=True),
    Free(("visibility-presets",), "A map theme shows nowhere.", new=True),
)

# Any other element that has something in it is a fact, by its digest.
_READ_OR_NOISE = re.compile(
    r"""(?ix) project(Crs|layers|Metadata|.*Settings) | layer(-tree-group|order|name|Opacity) | Layouts
    | main-annotation-layer | mapcanvas | mapViewDocks.* | legend.* | snapping.* | .*properties | verticalCrs
    | labelEngineSettings | .*extent | srs | renderer-v2 | labeling | vectorjoins | expressionfields
    | keywordList | .*metadata.* | map-layer-style-manager | flags | temporal | elevation | selection
    | geometryOptions | fieldConfiguration | aliases | .*Policies | defaults | constraint.* | attribute.*
    | conditionalstyles | editable | labelOnTop | reuseLastValue | .*Diagram.* | widgets | storedexpressions
    | .*Dependencies"""
)
_DEFAULTS = {"", "0", "0,0", "3x:0,0,0,0,0,0", "5;2", "MM", "bevel", "solid", "square"}
"""Those of a symbol's options. No two options differ in which of them is the default."""
_LABEL_COLOURS = {
    "Text": "textColor",
    "Buffer": "bufferColor",
    "Shape": "shapeFillColor",
    "Shadow": "shadowColor",
}
_UNUSED = {"SimpleFill": ("line_",), "SimpleMarker": ("line_",), "SimpleLine": ("color", "outline_")}


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a QGIS project"):
        return _project(read_root(snapshot, file), file, ())


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    """A layer keeps its name when a namesake is added."""
    with parsing(file, "a QGIS project"):
        before = read_root(start, file)
        old = [each.text for each in before.iterfind("projectlayers/maplayer/id")]
        return _project(read_root(now, file), file, old), _project(before, file, old)


def _project(root: Element, file: str, first: Collection[str | None]) -> Facts:
    found = sorted(root.findall("projectlayers/maplayer"), key=lambda each: each.findtext("id") not in first)
    layers = numbered((each.findtext("layername", ""), each) for each in found)
    names = {each.findtext("id"): name for name, each in layers.items()}
    custom = root.findall("layer-tree-group/custom-order[@enabled='1']/item")
    order = [each.text for each in custom] or [each.get("id") for each in root.iter("layer-tree-layer")]
    shown = ticked(root.find("layer-tree-group"))
    notes = root.iterfind("main-annotation-layer/items/item")
    return {
        "title": root.findtext("title") or None,
        "crs": root.findtext("projectCrs/spatialrefsys/authid") or None,
        "Layers": {name: _layer(each, file, each.findtext("id") in shown) for name, each in layers.items()},
        "order from the top": list(dict.fromkeys(names[each] for each in order if each in names)),
        "Drawn on the map": numbered((each.get("type", ""), _digest(each)) for each in notes),
        "Layouts": {each.get("name"): _digest(each) for each in root.iterfind("Layouts/Layout")},
    } | _unread(root)


def _layer(layer: Element, project: str, is_shown: bool) -> Facts:
    source, _, condition = layer.findtext("datasource", "").partition("|subset=")
    is_scaled = layer.get("hasScaleBasedVisibilityFlag") == "1"
    rasters = layer.findall("pipe/rasterrenderer")
    return {
        "file": None if layer.findtext("provider") == "memory" else file_of(project, layer),
        "table": "".join(re.split(r"\|layername=|[|?]", source, maxsplit=1)[1:]) or None,
        "filter": condition or None,
        "crs": layer.findtext("srs/spatialrefsys/authid") or None,
        "hidden": not is_shown or None,
        "scales": [layer.get("minScale"), layer.get("maxScale")] if is_scaled else None,
        "raster": bool(rasters) or None,
        "opacity": _opacity(rasters[0].get("opacity") if rasters else layer.findtext("layerOpacity")),
        "blending": {
            tag: mode for tag in ("blendMode", "featureBlendMode") if (mode := int(layer.findtext(tag, "0")))
        },
        "style": next(map(_style, layer.iterfind("renderer-v2")), None),
        "Labels": numbered(
            (field_in(each.get("fieldName", "")), _label(each)) for each in label_styles(layer)
        ),
        "diagrams": next(map(_digest, layer.iterfind("*/DiagramCategory[@enabled='1']")), None),
        "Joins": numbered((each.get("joinFieldName", ""), _digest(each)) for each in layer.iter("join")),
        "Virtual fields": {
            each.get("name"): each.get("expression") for each in layer.iterfind("expressionfields/*")
        },
    } | _unread(layer)


def _style(renderer: Element) -> Facts:
    symbols = {each.get("name"): _symbol(each) for each in renderer.iterfind("symbols/symbol")}
    classes = renderer.xpath("ranges/range | categories/category | rules//rule")
    assert isinstance(classes, list)
    return {
        "kind": renderer.get("type"),
        "field": field_in(renderer.get("attr", "")) or None,
        "Classes": numbered((each.get("label", ""), _class(each, symbols)) for each in classes),
        "symbol": None if classes else symbols.get("0"),
        "settings": None if symbols else _digest(renderer),
        "inner style": next(map(_style, renderer.iterfind("renderer-v2")), None),
        "effect": next(map(_digest, renderer.iterfind("effect[@enabled='1']")), None),
    }


def _class(node: Element, symbols: dict[str | None, Facts]) -> Facts:
    return {
        "range": [float(node.get(end, "nan")) for end in ("lower", "upper")] if node.tag == "range" else None,
        "value": node.get("value") or node.get("filter"),
        "hidden": node.get("render") == "false" or node.get("checkstate") == "0" or None,
        "symbol": symbols.get(node.get("symbol")),
    }


def _symbol(symbol: Element) -> Facts:
    layers = []
    for layer in symbol.iterfind("layer[@enabled='1']"):
        options = {each.get("name", ""): each.get("value", "") for each in layer.iterfind("Option/Option")}
        facts: Facts = {
            name: _colour(value) if name.endswith("color") else value
            for name, value in options.items()
            if value not in _DEFAULTS and not name.startswith(_UNUSED.get(layer.get("class", ""), ()))
        }
        facts["symbol"] = next(map(_symbol, layer.iterfind("symbol")), None)
        layers.append((layer.get("class", ""), facts))
    overrides = symbol.xpath(".//Option[Option[@name='active' and @value='true']]")
    assert isinstance(overrides, list)
    return {
        "opacity": _opacity(symbol.get("alpha")),
        "Layers": numbered(layers),
        "Overrides": numbered((each.get("name", ""), _digest(each)) for each in overrides),
    }


def _label(style: Element) -> Facts:
    rules = [each.attrib for each in style.iterancestors("rule")]
    is_off = style.find("../rendering[@drawLabels='0']") is not None or any(
        each.get("active") == "0" for each in rules
    )
    scaled = style.find("../rendering[@scaleVisibility='1']")
    limits = [] if scaled is None else [scaled.get("scaleMax"), scaled.get("scaleMin")]
    limits += [each[end] for each in rules for end in ("scalemaxdenom", "scalemindenom") if end in each]
    options = {name: value for each in (style, *style) for name, value in each.items()}
    colours = {part: _colour(options.get(name, "0,0,0,255")) for part, name in _LABEL_COLOURS.items()}
    for part, colour in colours.items():
        colour[3] = round(colour[3] * float(options.get(f"{part.lower()}Opacity", 1)))
    overrides = {
        each.get("name"): {option.get("name"): option.get("value") for option in each}
        for each in style.iterfind("../dd_properties/Option/Option[@name='properties']/Option")
    }
    return {
        "text": style.get("fieldName"),
        "size": float(style.get("fontSize", 10)),
        "unit": style.get("fontSizeUnit"),
        "colours": colours,
        "backed by": [part for part in colours if options.get(f"{part.lower()}Draw") == "1"] or None,
        "Overrides": {
            name: each.get("expression") or f'"{each.get("field")}"'
            for name, each in overrides.items()
            if each.get("active") == "true"
        },
        "hidden": is_off or None,
        "filter": " and ".join(filter(None, (each.get("filter") for each in rules))) or None,
        "scales": limits or None,
    }


def _colour(text: str) -> list[int]:
    """Red, green, blue and opacity."""
    return [int(part) for part in text.split(",")[:4]]


def _opacity(text: str | None) -> float | None:
    return None if float(text or 1) == 1 else float(text or 1)


def _unread(parent: Element) -> Facts:
    return {
        str(each.tag): _digest(each)
        for each in parent
        if len(each) and not _READ_OR_NOISE.fullmatch(str(each.tag))
    }


def _digest(element: Element) -> str | None:
    """QGIS makes up ids."""
    return xml_digest(element, is_noise=lambda name: name.lower().endswith("id"))
