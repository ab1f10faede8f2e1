"""Leaves wgym a copy of each document with unsaved changes."""

import io
import os
import runpy
import zipfile
from pathlib import Path
from typing import Any

import FreeCAD  # type: ignore[import-not-found]
import FreeCADGui  # type: ignore[import-not-found]
from PySide import QtCore  # type: ignore[import-not-found]


def listen() -> None:
    peeks = runpy.run_path(os.environ["WGYM_PEEK"])["Peeks"]()
    application = QtCore.QCoreApplication.instance()
    notifier = QtCore.QSocketNotifier(peeks.fileno(), QtCore.QSocketNotifier.Read, application)
    notifier.activated.connect(lambda *_: peeks.answer(lambda: take(peeks)))


def take(peeks: Any) -> list[Path] | None:
    documents = FreeCAD.listDocuments().values()
    if FreeCAD.isRestoring() or any(map(in_flux, documents)):
        return None
    copies = []
    for document in documents:
        if FreeCADGui.getDocument(document.Name).Modified and (place := peeks.place_for(document.FileName)):
            content = packed(document)
            if not place.exists() or place.read_bytes() != content:
                place.write_bytes(content)
            copies.append(place)
    return copies


def in_flux(document: Any) -> bool:
    """A progress bar lets events in midway, and a sketch or feature in edit shows only a preview."""
    busy = document.Recomputing or document.Restoring or document.Importing or document.Transacting
    return bool(busy or FreeCADGui.getDocument(document.Name).getInEdit())


def packed(document: Any) -> bytes:
    """An .FCStd without colours or a camera. Unlike saveCopy, a dump tells no observer of a save."""
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(document.dumpContent(0))) as dump, zipfile.ZipFile(content, "w") as copy:
        for name in dump.namelist():
            data = dump.read(name)
            if name == "Persistence.xml":
                name, data = "Document.xml", data.removeprefix(b"<Content>\n").removesuffix(b"</Content>")
            copy.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)  # Undated, so bytes repeat.
    return content.getvalue()
