"""Each format that a query can be put to, as plain data with none of the app's own ids."""

import importlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.checkers.tables import WORKBOOKS
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.readers import format_of, formats

Document = dict[str, Any]

_SUFFIXES = {
    "sqlite": (".db", ".db3", ".sqlite", ".sqlite3"),
    "table": (".csv", ".tsv", *WORKBOOKS),
    "json": (".json", ".ipynb"),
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


_READERS: dict[str, Callable[[Snapshot, str], Any]] = {
    "json": read_json,
}
DOCUMENT_KINDS = tuple(
    sorted({*_READERS, *(each.CHECK_TYPE for each in formats() if hasattr(each, "CHECK_TYPE"))})
)


def read_document(snapshot: Snapshot, file: str, kind: str) -> Any:
    """By the `document.py` of a format whose `CHECK_TYPE` is that kind: of several, the file's own."""
    packages = [
        each for each in (format_of(file), *formats()) if each and getattr(each, "CHECK_TYPE", "") == kind
    ]
    read = importlib.import_module(f"{packages[0].__name__}.document").read if packages else _READERS[kind]
    with parsing(file, "a file that can be read"):
        return read(snapshot, file)
