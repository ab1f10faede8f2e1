"""JSON files."""

SUFFIXES = (".json",)
