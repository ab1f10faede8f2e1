"""A query is put to the file itself."""

from wgym_desktop.checkers.reading import read_json as read

__all__ = ["read"]
