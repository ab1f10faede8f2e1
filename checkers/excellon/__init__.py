"""Excellon drill files."""

SUFFIXES = (".drl",)
