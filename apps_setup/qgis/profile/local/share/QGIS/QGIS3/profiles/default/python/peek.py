# mypy: disable-error-code="import-not-found"
"""Copies QGIS's unsaved work: the project, and each file whose layers have pending edits."""

import os
import runpy
import subprocess
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import canonicalize

from qgis.core import Qgis, QgsApplication, QgsFeature, QgsProject, QgsReadWriteContext, QgsVectorLayer
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QSignalBlocker, QSocketNotifier
from qgis.PyQt.QtXml import QDomDocument

peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
copied: dict[Path, object] = {}
"""What each copy was made from."""


def take() -> list[Path] | None:
    project = QgsProject.instance()
    edited = [each for each in project.mapLayers().values() if each.isModified()]
    edited = [each for each in edited if each.providerType() == "ogr"]
    # Long operations handle events as they go, under a busy pointer or inside an edit command.
    if QgsApplication.overrideCursor() or any(each.isEditCommandActive() for each in edited):
        return None
    with QSignalBlocker(QgsApplication.messageLog()):  # A message would light an icon in the status bar.
        copies = copy_project(project) if project.isDirty() else []
        for file in {file_of(each) for each in edited}:
            copies += copy_data(file, [each for each in edited if file_of(each) == file])
    return copies


def copy_project(project: Any) -> list[Path]:
    """The saved file with its parts renewed. QgsProject.write would rename the project, and alter it."""
    file = Path(project.fileName())
    if file.suffix != ".qgs" or not file.is_file() or not (place := peeks.place_for(file)):
        return []
    document, context = QDomDocument(), QgsReadWriteContext()
    context.setPathResolver(project.pathResolver())
    if not document.setContent(file.read_bytes())[0]:
        return []
    root = document.documentElement()
    for tag in ("projectCrs", "layer-tree-group", "projectlayers", "Layouts"):
        root.removeChild(root.firstChildElement(tag))
    project.crs().writeXml(root.appendChild(document.createElement("projectCrs")), document)
    project.layerTreeRoot().writeXml(root, context)
    layers = root.appendChild(document.createElement("projectlayers"))
    for layer in project.mapLayers().values():
        layer.writeLayerXml(
            layers.appendChild(document.createElement("maplayer")).toElement(), document, context
        )
    root.appendChild(project.layoutManager().writeXml(document))
    text = canonicalize(document.toString())  # Qt writes attributes in no fixed order.
    if not place.exists() or place.read_bytes() != text.encode():
        place.write_bytes(text.encode())
    return [place]


def file_of(layer: Any) -> Path:
    return Path(layer.source().partition("|")[0])


def copy_data(file: Path, layers: list[Any]) -> list[Path]:
    if not file.is_file() or not (place := peeks.place_for(file)):
        return []
    sidecars = (".shx", ".dbf", ".prj", ".cpg") if file.suffix == ".shp" else (f"{file.suffix}-wal", ".csvt")
    parts = [part for part in (file, *map(file.with_suffix, sidecars)) if part.is_file()]
    copies = [place.with_name(part.name) for part in parts]
    state = [(part, part.stat().st_mtime_ns) for part in parts], repr(list(map(pending, layers)))
    if copied.get(place) != state or not place.exists():
        copied.pop(place, None)
        # In another process, since closing a database here would drop QGIS's locks on it.
        subprocess.run(["cp", "--remove-destination", *parts, place.parent], check=True)
        for layer in layers:
            commit_to(place, layer)
        for copy in copies:
            copy.touch()  # An empty log hides the saved file's, which does not fit the copy.
        copied[place] = state
    return copies


def pending(layer: Any) -> object:
    edits = layer.editBuffer()
    return (
        layer.source(),
        [(field.name(), field.displayType()) for field in layer.fields()],
        edits.deletedAttributeIds(),
        edits.changedAttributeValues(),
        [(number, shape.asWkt()) for number, shape in edits.changedGeometries().items()],
        [(each.attributes(), each.geometry().asWkt()) for each in edits.addedFeatures().values()],
        sorted(edits.deletedFeatureIds()),
    )


def commit_to(place: Path, layer: Any) -> None:
    """Makes the same edits in a layer of the copy, so that they are stored as saving would store them."""
    edits, fields = layer.editBuffer(), layer.fields()
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    options.skipCrsValidation = True
    twin = QgsVectorLayer(layer.source().replace(str(file_of(layer)), str(place), 1), "", "ogr", options)
    try:
        twin.setProviderEncoding(layer.dataProvider().encoding())
        twin.startEditing()
        twin.deleteAttributes(edits.deletedAttributeIds())
        # Joined and virtual fields come last, so stored ones have the same index in both layers.
        for index, field in enumerate(fields):
            if fields.fieldOrigin(index) == Qgis.FieldOrigin.Edit:
                twin.addAttribute(field)
            elif fields.fieldOrigin(index) == Qgis.FieldOrigin.Provider:
                twin.renameAttribute(index, field.name())
        for number, values in edits.changedAttributeValues().items():
            twin.changeAttributeValues(number, values)
        for number, shape in edits.changedGeometries().items():
            twin.changeGeometry(number, shape)
        twin.deleteFeatures(list(edits.deletedFeatureIds()))
        for _, added in sorted(edits.addedFeatures().items(), reverse=True):  # Their ids count down.
            feature = QgsFeature(added)
            feature.resizeAttributes(twin.fields().count())
            twin.addFeature(feature)
        twin.commitChanges()
    finally:
        sip.delete(twin)


notifier = QSocketNotifier(peeks.fileno(), QSocketNotifier.Read, QgsApplication.instance())
notifier.activated.connect(lambda: peeks.answer(take))
