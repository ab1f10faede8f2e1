"""Blender's files, which Blender itself reads."""

SUFFIXES = (".blend",)
CHECK_TYPE = "blender"
LITTER = ("*.blend[0-9]*", "*.blend@")
