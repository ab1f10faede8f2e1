"""KiCad's projects, which hold a board's net classes and design rules."""

SUFFIXES = (".kicad_pro",)
