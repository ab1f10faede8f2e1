"""Each format that a query can be put to, as plain data with none of the app's own ids."""

import dataclasses
import importlib
from collections.abc import Callable, Mapping
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Any

from wgym_desktop.checkers import molecules, pymol_session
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
    "pymol": (".pse",),
    "molecule": (".pdb", ".sdf", ".mol"),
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


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if dataclasses.is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, Decimal):
        return float(value)
    return value if isinstance(value, str | int | float | None) else str(value)


def _session(snapshot: Snapshot, file: str) -> Document:
    session = pymol_session.read_session(snapshot, file)
    objects = {}
    for name, drawn in session.molecules.items():
        looks = [{key: value for key, value in vars(each).items() if key != "atom"} for each in drawn]
        objects[name] = _molecule([each.atom for each in drawn], looks)
    return _plain(vars(session) | {"molecules": objects})  # type: ignore[no-any-return]


def _molecule(atoms: list[molecules.Atom], looks: list[Document] | None = None) -> Document:
    return {
        "chains": sorted({atom.chain for atom in atoms} - {""}),
        "residues": list(dict.fromkeys(atom.site for atom in atoms if atom.residue)),
        "heavy_atoms": (heavy := len(molecules.heavy(atoms))),
        "hydrogens": len(atoms) - heavy,
        "atoms": [_plain(atom) | (looks[at] if looks else {}) for at, atom in enumerate(atoms)],
    }


_READERS: dict[str, Callable[[Snapshot, str], Any]] = {
    "json": read_json,
    "pymol": _session,
    "molecule": lambda snapshot, file: _molecule(molecules.read_atoms(snapshot, file)),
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
