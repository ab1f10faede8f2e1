"""Tiled's maps and tilesets, in XML or JSON."""

SUFFIXES = (".tmx", ".tmj", ".tsx", ".tsj")
