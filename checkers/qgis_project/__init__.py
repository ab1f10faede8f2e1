"""QGIS projects."""

SUFFIXES = (".qgs", ".qgz")
CHECK_TYPE = "qgis"
LIMITED_AS = dict.fromkeys(SUFFIXES, "archive")
LITTER = ("*.qgs~", "*.qgd", "*_attachments.zip")
