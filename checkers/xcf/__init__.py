"""GIMP's own files."""

SUFFIXES = (".xcf",)
