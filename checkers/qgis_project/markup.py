"""A project's XML."""

import posixpath
import urllib.parse

from lxml.etree import _Element as Element

from wgym_desktop.checkers.reading import opened_zip, parsed_xml, read_bytes
from wgym_desktop.sdk import Snapshot


def read_root(snapshot: Snapshot, project: str) -> Element:
    data = read_bytes(snapshot, project)
    if project.lower().endswith(".qgz"):
        archive = opened_zip(data)
        data = archive.read(min(archive.namelist(), key=lambda name: not name.endswith(".qgs")))
    return parsed_xml(data)


def file_of(project: str, layer: Element) -> str:
    """Under ~/Desktop."""
    path = layer.findtext("datasource", "").partition("|")[0]
    if path.startswith("file:"):  # Delimited text, with its options as a query.
        path = urllib.parse.unquote(urllib.parse.urlsplit(path).path)
    return posixpath.normpath(posixpath.join(posixpath.dirname(project), path)).rpartition("/Desktop/")[2]


def ticked(group: Element | None) -> set[str]:
    """The ids of the layers that are ticked, in groups that are."""
    nodes = [] if group is None else group.findall("*[@checked='Qt::Checked']")
    return {layer for node in nodes for layer in (node.get("id", ""), *ticked(node))}


def field_in(expression: str) -> str:
    return expression.strip().strip('"').lower()


def label_styles(layer: Element) -> list[Element]:
    return layer.findall("labeling//text-style") if layer.get("labelsEnabled") == "1" else []
