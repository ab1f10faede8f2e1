"""JSON files."""

SUFFIXES = (".json", ".ipynb")
