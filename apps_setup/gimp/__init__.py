"""GIMP: its profile."""
