"""QGIS projects."""

import posixpath
import urllib.parse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.geo_checks import SHARE
from wgym_desktop.checkers.reading import opened_zip, parsed_xml, parsing, read_bytes
from wgym_desktop.model.results import Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


@dataclass(frozen=True)
class Choropleth:
    """A file's layer, shaded in classes of equal width and labelled."""

    file: str
    field: str
    values: Sequence[float]
    classes: int
    label: str

    @property
    def limits(self) -> list[float]:
        """The upper one of each class."""
        low, high = min(self.values), max(self.values)
        return [low + (high - low) * number / self.classes for number in range(1, self.classes + 1)]


def layers_kept(project: str) -> Check:
    """The project keeps its coordinate system and its layers. Their style, order and filters may change."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        before, after = _read(start, project), _read(now, project)
        old, new = (each.findtext("projectCrs/spatialrefsys/authid") for each in (before, after))
        if old != new:
            return wrong(f"the coordinate system of {project}", expected=old, found=new or "none")
        sources = [_source(project, layer) for layer in _layers(after)]
        for layer in _layers(before):
            if _source(project, layer) not in sources:
                return wrong(project, expected=f"the layer {layer.findtext('layername')}", found="it gone")
        return passed()

    return check


def choropleth_saved(project: str, wanted: Choropleth) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        root = _read(now, project)
        shown = _shown(root.find("layer-tree-group"))
        results = [
            _shading(layer, wanted) or _labelling(layer, wanted) or passed()
            for layer in _layers(root)
            if _source(project, layer)[0] == wanted.file and layer.findtext("id") in shown
        ]
        # The file may have been added more than once.
        return min(
            results,
            key=lambda result: ("pass", "wrong", "missing").index(result.status),
            default=missing(project, expected=f"a visible layer from {wanted.file}", found="none"),
        )

    return check


def described(snapshot: Snapshot, project: str) -> dict[str, Any]:
    root = _read(snapshot, project)
    shown = _shown(root.find("layer-tree-group"))
    layers = [
        {
            "name": layer.findtext("layername"),
            "file": _source(project, layer)[0],
            "crs": layer.findtext("srs/spatialrefsys/authid"),
            "visible": layer.findtext("id") in shown,
            "filter": layer.findtext("datasource", "").partition("|subset=")[2],
            "style": _style(layer.find("renderer-v2")),
            "labels": _labels(layer),
        }
        for layer in _layers(root)
    ]
    return {
        "title": root.findtext("title"),
        "crs": root.findtext("projectCrs/spatialrefsys/authid"),
        "layers": sorted(layers, key=repr),
        "layouts": [layout.get("name") for layout in root.findall("Layouts/Layout")],
    }


def _style(renderer: "Element | None") -> dict[str, Any] | None:
    if renderer is None:
        return None
    fills = renderer.findall("symbols/symbol/layer/Option/Option[@name='color']")
    fills = fills or renderer.findall("symbols/symbol/layer/Option/Option[@name='line_color']")
    return {
        "type": renderer.get("type"),
        "field": _field(renderer.get("attr", "")),
        "limits": sorted(float(each.get("upper", "nan")) for each in renderer.findall("ranges/range")),
        "categories": [each.get("value") for each in renderer.findall("categories/category")],
        "colours": ["#" + bytes(map(int, each.get("value", "").split(",")[:3])).hex() for each in fills],
    }


def _labels(layer: "Element") -> list[str]:
    styles = layer.findall("labeling//text-style") if layer.get("labelsEnabled") == "1" else []
    return [_field(style.get("fieldName", "")) for style in styles]


def _read(snapshot: Snapshot, project: str) -> "Element":
    with parsing(project, "a QGIS project"):
        data = read_bytes(snapshot, project)
        if project.lower().endswith(".qgz"):
            archive = opened_zip(data)
            data = archive.read(min(archive.namelist(), key=lambda name: not name.endswith(".qgs")))
        return parsed_xml(data)


def _layers(root: "Element") -> list["Element"]:
    return root.findall("projectlayers/maplayer")


def _source(project: str, layer: "Element") -> tuple[str, list[str]]:
    """Its file under ~/Desktop, and the option that picks a layer from that, if there is one."""
    path, *options = layer.findtext("datasource", "").split("|")
    if path.startswith("file:"):  # Delimited text, with its options as a query.
        path = urllib.parse.unquote(urllib.parse.urlsplit(path).path)
    file = posixpath.normpath(posixpath.join(posixpath.dirname(project), path)).rpartition("/Desktop/")[2]
    return file, [option for option in options if option.startswith("layername=")]


def _shown(group: "Element | None") -> set[str]:
    ticked = [] if group is None else group.findall("*[@checked='Qt::Checked']")
    return {layer for node in ticked for layer in (node.get("id", ""), *_shown(node))}


def _shading(layer: "Element", wanted: Choropleth) -> Result | None:
    subject, renderer = f"the shading of {wanted.file}", layer.find("renderer-v2")
    kind = "singleSymbol" if renderer is None else renderer.get("type")
    if renderer is None or kind != "graduatedSymbol":
        return (missing if kind == "singleSymbol" else wrong)(subject, expected="graduated", found=kind)
    if (field := _field(renderer.get("attr", ""))) != wanted.field:
        return wrong(subject, expected=f"classes of {wanted.field}", found=field or "no field")
    ranges = [each for each in renderer.findall("ranges/range") if each.get("render") != "false"]
    limits = sorted(float(each.get("upper", "nan")) for each in ranges)
    if len(limits) != wanted.classes or not all(
        abs(found - limit) <= SHARE * limit for found, limit in zip(limits, wanted.limits, strict=True)
    ):
        expected = f"{wanted.classes} classes, up to {_listed(wanted.limits)}"
        return (wrong if limits else missing)(subject, expected=expected, found=_listed(limits) or "none")
    fills = renderer.findall("symbols/symbol/layer/Option/Option[@name='color']")
    if (colours := len({fill.get("value") for fill in fills})) < wanted.classes:
        return wrong(subject, expected=f"{wanted.classes} colours", found=colours)
    return None


def _labelling(layer: "Element", wanted: Choropleth) -> Result | None:
    subject = f"the labels of {wanted.file}"
    if not (fields := _labels(layer)):
        return missing(subject, expected=wanted.label)
    return None if wanted.label in fields else wrong(subject, expected=wanted.label, found=", ".join(fields))


def _field(expression: str) -> str:
    return expression.strip().strip('"').lower()


def _listed(limits: Sequence[float]) -> str:
    return ", ".join(f"{limit:.2f}" for limit in limits)
