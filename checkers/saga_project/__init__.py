"""SAGA's projects."""

SUFFIXES = (".sprj",)
