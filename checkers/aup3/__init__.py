"""Audacity projects: SQLite, holding blocks of samples and an XML document in a binary form."""

SUFFIXES = (".aup3",)
