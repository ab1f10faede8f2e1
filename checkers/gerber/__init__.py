"""Gerber files, each of which is one layer of a circuit board."""

SUFFIXES = (".gbr", ".gtl", ".gbl", ".gts", ".gbs", ".gto", ".gbo", ".gtp", ".gbp", ".gm1")
