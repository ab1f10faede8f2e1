"""FreeCAD's documents, and the STEP files that it exports. Lengths are millimetres."""

SUFFIXES = (".fcstd", ".step", ".stp")
CHECK_TYPE = "freecad"
LIMITED_AS = {".fcstd": "archive"}
LITTER = ("*.FCBak", "*.FCStd[0-9]*")
