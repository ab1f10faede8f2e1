"""Structures in PDB and SD files."""

SUFFIXES = (".pdb", ".sdf", ".mol")
CHECK_TYPE = "molecule"
