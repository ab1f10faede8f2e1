"""Kdenlive projects, which are XML for the MLT framework."""

SUFFIXES = (".kdenlive",)
