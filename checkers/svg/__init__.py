"""SVG drawings: their reader, goals for their objects, and a check of an export."""

SUFFIXES = (".svg",)
