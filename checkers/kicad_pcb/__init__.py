"""KiCad's boards."""

SUFFIXES = (".kicad_pcb",)
