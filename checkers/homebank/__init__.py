"""HomeBank's files."""

SUFFIXES = (".xhb",)
