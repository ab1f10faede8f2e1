"""Which type of declared check suits a file, and the plain data that a JMESPath query is put to."""

import importlib
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.tables import WORKBOOKS
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.readers import format_of, formats

_SUFFIXES = {
    "sqlite": (".db", ".db3", ".sqlite", ".sqlite3"),
    "table": (".csv", ".tsv", *WORKBOOKS),
    "xml": (".xml", ".svg", ".kml", ".gpx", ".drawio"),
    "image": (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"),
    "gltf": (".gltf",),
}


def kind_of(snapshot: Snapshot, file: str) -> str:
    """The type of check that suits it, by its name or else by how it begins."""
    if own := getattr(format_of(file), "CHECK_TYPE", None):
        return str(own)
    for kind, suffixes in _SUFFIXES.items():
        if PurePosixPath(file).suffix.lower() in suffixes:
            return kind
    with snapshot.file(file).open("rb") as content:
        head = content.read(4096)
    if head.startswith(b"SQLite format 3\0"):
        return "sqlite"
    return "xml" if head.startswith(b"<?xml") else "file" if b"\0" in head else "text"


DOCUMENT_KINDS = tuple(sorted({each.CHECK_TYPE for each in formats() if hasattr(each, "CHECK_TYPE")}))


def package_for(file: str, kind: str) -> ModuleType:
    """The format whose `CHECK_TYPE` is that kind. Of several, the file's own."""
    return next(
        each for each in (format_of(file), *formats()) if each and getattr(each, "CHECK_TYPE", "") == kind
    )


def read_document(snapshot: Snapshot, file: str, kind: str) -> Any:
    document = importlib.import_module(f"{package_for(file, kind).__name__}.document")
    with parsing(file, "a file that can be read"):
        return document.read(snapshot, file)
