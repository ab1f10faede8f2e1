"""Structures in PDB and SD files."""

SUFFIXES = (".pdb", ".sdf", ".mol")
CHECK_TYPE = "molecule"
LIMITED_AS = dict.fromkeys(SUFFIXES, "text")
