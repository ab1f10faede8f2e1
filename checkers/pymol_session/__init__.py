"""PyMOL's sessions, as PyMOL itself reads them."""

SUFFIXES = (".pse",)
CHECK_TYPE = "pymol"
