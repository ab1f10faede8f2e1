"""The document that a declared `qgis` check queries."""

from typing import Any

from lxml.etree import _Element as Element

from wgym_desktop.checkers.qgis_project.markup import field_in, file_of, label_styles, read_root, ticked
from wgym_desktop.sdk import Snapshot


def read(snapshot: Snapshot, project: str) -> dict[str, Any]:
    root = read_root(snapshot, project)
    shown = ticked(root.find("layer-tree-group"))
    layers = [
        {
            "name": layer.findtext("layername"),
            "file": file_of(project, layer),
            "crs": layer.findtext("srs/spatialrefsys/authid"),
            "visible": layer.findtext("id") in shown,
            "filter": layer.findtext("datasource", "").partition("|subset=")[2],
            "style": _style(layer.find("renderer-v2")),
            "labels": [field_in(style.get("fieldName", "")) for style in label_styles(layer)],
        }
        for layer in root.findall("projectlayers/maplayer")
    ]
    return {
        "title": root.findtext("title"),
        "crs": root.findtext("projectCrs/spatialrefsys/authid"),
        "layers": sorted(layers, key=repr),
        "layouts": [layout.get("name") for layout in root.findall("Layouts/Layout")],
    }


def _style(renderer: Element | None) -> dict[str, Any] | None:
    if renderer is None:
        return None
    fills = renderer.findall("symbols/symbol/layer/Option/Option[@name='color']")
    fills = fills or renderer.findall("symbols/symbol/layer/Option/Option[@name='line_color']")
    return {
        "type": renderer.get("type"),
        "field": field_in(renderer.get("attr", "")),
        "limits": sorted(float(each.get("upper", "nan")) for each in renderer.findall("ranges/range")),
        "categories": [each.get("value") for each in renderer.findall("categories/category")],
        "colours": ["#" + bytes(map(int, each.get("value", "").split(",")[:3])).hex() for each in fills],
    }
