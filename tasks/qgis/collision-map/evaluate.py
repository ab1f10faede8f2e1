"""Runs inside QGIS's Python: works out the expressions in asked.json for each feature of a layer."""

import json
from pathlib import Path

from qgis import core  # type: ignore[import-not-found]

file, name, expressions = json.loads(Path("asked.json").read_text())
app = core.QgsApplication([], False)
app.initQgis()
project = core.QgsProject.instance()
project.read(file)
layers = (each for each in project.mapLayers().values() if f"/{name}" in each.source())
found: dict[str, dict[str, object]] = {}
for layer in layers:
    view = core.QgsMapSettings()
    view.setDestinationCrs(layer.crs())
    view.setOutputSize(core.QgsLayoutSize(1000, 700).toQSizeF().toSize())
    view.setExtent(layer.extent())
    context = layer.createExpressionContext()
    context.appendScope(core.QgsExpressionContextUtils.mapSettingsScope(view))
    for feature in layer.getFeatures():
        context.setFeature(feature)
        context.setFields(layer.fields())
        row = found.setdefault(str(feature["name"]), {})
        for text in expressions:
            # Only one of the layers that the file was added as may have a joined or virtual field.
            if (value := core.QgsExpression(text).evaluate(context)) not in (None, core.NULL):
                row[text] = value
Path("found.json").write_text(json.dumps(found, default=lambda _: None))
