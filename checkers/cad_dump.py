"""Runs in freecadcmd, and describes an .FCStd or STEP file.

A document is never opened, as that could run Python stored in it. Its saved shapes are read from the zip.
"""

import zipfile
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import Part  # type: ignore[import-not-found]


def along(direction: Any) -> int | None:
    return next((axis for axis in range(3) if abs(direction[axis]) > 1 - 1e-9), None)


def described_face(face: Any) -> dict[str, Any]:
    box = face.optimalBoundingBox(False)
    facts = {"low": [box.XMin, box.YMin, box.ZMin], "high": [box.XMax, box.YMax, box.ZMax]}
    u0, u1, v0, v1 = face.ParameterRange
    middle = (u0 + u1) / 2, (v0 + v1) / 2
    surface, normal = face.Surface, face.normalAt(*middle)
    if surface.isPlanar() and (axis := along(normal)) is not None:
        return facts | {"axis": axis, "facing": round(normal[axis])}
    if isinstance(surface, Part.Cylinder) and (axis := along(surface.Axis)) is not None:
        return facts | {
            "axis": axis,
            "facing": 1 if normal.dot(face.valueAt(*middle) - surface.Center) > 0 else -1,
            "diameter": 2 * surface.Radius,
            "centre": [surface.Center[other] for other in range(3) if other != axis],
        }
    return facts


def described_solids(shape: Any) -> list[dict[str, Any]]:
    return [
        {"valid": solid.isValid(), "volume": solid.Volume, "faces": list(map(described_face, solid.Faces))}
        for solid in shape.Solids
    ]


def described_document(path: str) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        objects = ElementTree.fromstring(archive.read("Document.xml")).findall("ObjectData/Object")
        files = {each: file for each in objects if (file := value(each, "Shape", "Part", "file"))}
        # A body's shape stands for those of its features.
        members = {link.get("value") for each in files for link in each.iterfind(child("Group", "*/Link"))}
        solids = []
        for each, file in files.items():
            if each.get("name") not in members and value(each, "Visibility", "Bool", "value") == "true":
                solids += described_solids(stored_shape(file, archive.read(file)))
    return {
        "solids": solids,
        "sheets": {
            each.get("name"): {
                cell.get("address"): cell.get("content", "").removeprefix("'") for cell in cells
            }
            for each in objects
            if (cells := each.findall(child("cells", "Cells/Cell")))
        },
        "expressions": {
            f"{each.get('name')}.{bound.get('path', '').lstrip('.')}": bound.get("expression")
            for each in objects
            for bound in each.iterfind(child("ExpressionEngine", "*/Expression"))
        },
    }


def child(name: str, path: str) -> str:
    return f"Properties/Property[@name='{name}']/{path}"


def value(owner: ElementTree.Element, name: str, tag: str, attribute: str) -> str | None:
    element = owner.find(child(name, tag))
    return None if element is None else element.get(attribute)


def stored_shape(name: str, content: bytes) -> Any:
    shape = Part.Shape()
    if content:
        Path("shape").write_bytes(content)
        (shape.importBinary if name.endswith(".bin") else shape.importBrep)("shape")
    return shape


def read(path: str) -> dict[str, Any]:
    try:
        if path.lower().endswith(".fcstd"):
            return described_document(path)
        return {"solids": described_solids(Part.read(path))}
    except (OSError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError) as error:
        return {"unreadable": str(error)}
