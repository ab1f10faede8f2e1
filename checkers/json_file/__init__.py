"""JSON files."""

SUFFIXES = (".json", ".ipynb")
CHECK_TYPE = "json"
