"""QGIS projects."""

SUFFIXES = (".qgs", ".qgz")
CHECK_TYPE = "qgis"
LITTER = ("*.qgs~", "*.qgd", "*_attachments.zip")
