"""A model as each Solid that shows, the largest first. A document also has its Objects and Sheets."""

from typing import Any

from lxml import etree

from wgym_desktop.checkers.freecad import document, sheets
from wgym_desktop.checkers.freecad.surfaces import at_origin, listed, named, surfaces_of
from wgym_desktop.checkers.reading import digest, parsing
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "dates, ids, and the names that FreeCAD gives to faces": "It writes them as it saves.",
    "the camera, colours, and drawing styles other than Points": "They are how the model is viewed.",
    "Visibility, Group and the shapes of hidden objects": "What they cause to show is read.",
    "origins, and whether sketches, datums and lines show": "They are guides.",
    "a property that an expression drives": "The expression is read, and so is the solid.",
    "how a surface is split into faces": "The solid is the same.",
    "where the part in a STEP file lies": "FreeCAD drops the placement of a part that is exported alone.",
    "the sizes and colours of cells": "A cell that they make unreadable is read as hidden.",
}
FREE = [
    Free(("Objects", "*"), "A new object counts only for what it shows.", new=True),
    Free(("Sheets", "*"), "A new spreadsheet may hold the working.", new=True),
    Free(("Sheets", "*", "*", "* style"), "A cell may be bold or italic."),
    Free(("Sheets", "*", "*", "* alignment"), "A cell may be aligned in any way."),
    Free(("Document",), "Its author, comment and display units change nothing in the model."),
]

_UNSAID = {"Visibility", "Group", "ExpressionEngine", "cells", "columnWidths", "rowHeights", "AttacherType"}
_UNSAID |= {"CreationDate", "LastModifiedDate", "Uid"}
_ORIGINS = ("App::Origin", "App::Line", "App::Plane")


def read(snapshot: Snapshot, file: str) -> Facts:
    root, shapes = document.opened(snapshot, file)
    solids = sorted(shapes["solids"], key=lambda solid: -solid["volume"])
    facts = numbered(("Solid", _solid(each, is_export=root is None)) for each in solids)
    facts["Also showing"] = shapes["others"]
    if root is None:
        return facts
    with parsing(file, "a FreeCAD document"):
        listing, objects = root.findall("Objects/Object"), document.objects(root)
        types = {each.attrib["name"]: each.attrib["type"] for each in listing}
        return facts | {
            "Failed": {each.get("name"): each.get("Error", True) for each in listing if each.get("Invalid")},
            "Objects": {
                name: {"type": types[name]} | _properties(each)
                for name, each in objects.items()
                if types[name] not in _ORIGINS
            },
            "Sheets": {name: sheets.rows(objects[name], each) for name, each in shapes["values"].items()},
            "Document": _properties(root),
        }


def _solid(solid: Facts, *, is_export: bool) -> Facts:
    surfaces = surfaces_of(solid["faces"])
    middles = (
        [(low + high) / 2 for low, high in zip(face["low"], face["high"], strict=True)]
        for face in solid["faces"]
        if face["axis"] is None
    )
    others = [f"curved or sloping face around ({listed(*each)})" for each in middles]
    return {
        "object": solid["object"],
        "has geometry errors": not solid["valid"] or None,
        "volume": round(solid["volume"], 1),
        "Faces": named([*(at_origin(surfaces) if is_export else surfaces), *others]),
    }


def _properties(owner: etree._Element) -> Facts:
    """Under FreeCAD's own names. One that is empty, off or zero is left out."""
    facts: Facts = {}
    for each in owner.iterfind("Properties/Property"):
        name = each.attrib["name"]
        if name not in _UNSAID and each.get("type") != "Part::PropertyPartShape" and len(each):
            if each[0].tag == "PropertyPlacement":
                facts |= {f"{name}.{part}": value for part, value in _placement(each[0]).items()}
            else:
                facts[name] = _value(each[0])
    # A sheet may be named by its label, in brackets.
    driven = {path: "=" + text.replace("<<", "").replace(">>", "") for path, text in document.driven(owner)}
    return {name: value for name, value in (facts | driven).items() if value and value != owner.get("name")}


def _placement(element: etree._Element) -> Facts:
    numbers = {key: round(float(text), 6) for key, text in element.items()}
    turn = [numbers[key] for key in ("Q0", "Q1", "Q2", "Q3")]
    return {f"Base.{axis}": numbers[f"P{axis}"] for axis in "xyz"} | {"Rotation": any(turn[:3]) and turn}


def _value(element: etree._Element) -> Any:
    """What is more than one value, such as a sketch's geometry, is a digest."""
    if (text := element.get("value", element.get("name"))) is not None:
        if element.tag in ("Float", "Integer"):
            return round(float(text), 6)
        return text == "true" if element.tag == "Bool" else text
    if element.get("count") == "0":
        return None
    content = [(each.tag, sorted(each.items())) for each in element.iter()]
    return f"digest {digest(content, 8)}"
