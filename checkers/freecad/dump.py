"""Runs in freecadcmd, and gives the shapes that show in an .FCStd or STEP file, and its cells' values.

A document is never opened, as that could run Python stored in it. Its saved shapes are read from the zip.
"""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import FreeCAD  # type: ignore[import-not-found]
import Part  # type: ignore[import-not-found]

_DAMAGE = (OSError, KeyError, ValueError, RuntimeError, SyntaxError, zipfile.BadZipFile, zlib.error)
_GUIDES = ("Sketcher::", "PartDesign::")
"""A face of theirs is a sketch's, a datum or a binder."""
_NOT_SHAPES = {"Mesh": "a mesh", "Points": "points", "LabelText": "a text", "Text": "a text"}
"""By the property that holds it."""
_AS_POINTS = "3"
"""Among a shape's display modes."""
_SHARES = [step / 11 for step in range(12)]
_POINTS_ON_AN_EDGE = 1000
_ROUND_WITHIN = 0.002
"""In millimetres."""


def along(direction: Any) -> int | None:
    return next((axis for axis in range(3) if abs(direction[axis]) > 1 - 1e-9), None)


def section(face: Any) -> Any:
    """The circle that it is when seen along an axis, if any. A loft stores a cylinder as a spline."""
    u0, u1, v0, v1 = face.ParameterRange
    grid = [face.valueAt(u0 + (u1 - u0) * u, v0 + (v1 - v0) * v) for u in _SHARES for v in _SHARES]
    for axis in range(3):
        seen = [FreeCAD.Vector(*(each[at] * (at != axis) for at in range(3))) for each in grid]
        first = seen[0]
        second = max(seen, key=first.distanceToPoint)
        bulge, third = max(((second - first).cross(each - first).Length, at) for at, each in enumerate(seen))
        if bulge > _ROUND_WITHIN * first.distanceToPoint(second):
            circle = Part.Circle(first, second, seen[third])
            if all(abs(circle.Center.distanceToPoint(each) - circle.Radius) < _ROUND_WITHIN for each in seen):
                return circle
    return None


def described_face(face: Any) -> dict[str, Any]:
    """`facing` is 1 for a plane that looks along its axis and for the outside of a cylinder, or else -1."""
    box = face.optimalBoundingBox(False)
    facts = {"low": [box.XMin, box.YMin, box.ZMin], "high": [box.XMax, box.YMax, box.ZMax]}
    facts |= {"axis": None, "facing": 0, "diameter": None, "centre": []}  # type: ignore[dict-item]
    u0, u1, v0, v1 = face.ParameterRange
    middle = (u0 + u1) / 2, (v0 + v1) / 2
    surface, normal = face.Surface, face.normalAt(*middle)
    if surface.isPlanar() and (axis := along(normal)) is not None:
        return facts | {"axis": axis, "facing": round(normal[axis])}
    circle = surface if isinstance(surface, Part.Cylinder) else section(face)
    if circle is not None and (axis := along(circle.Axis)) is not None:
        return facts | {
            "axis": axis,
            "facing": 1 if normal.dot(face.valueAt(*middle) - circle.Center) > 0 else -1,
            "diameter": round(2 * circle.Radius, 5),
            "centre": [round(circle.Center[other], 5) for other in range(3) if other != axis],
        }
    return facts


def volume(solid: Any, axes: list[int | None]) -> float:
    """FreeCAD's own is up to 1% off for a cylinder that is stored as a spline. `axes` are those of the faces.

    By Gauss's and Stokes's theorems, a flat's or a cylinder's share follows from its edges alone.
    """
    if None in axes or not any(isinstance(face.Surface, Part.BSplineSurface) for face in solid.Faces):
        return float(solid.Volume)
    total = 0.0
    for face, axis in zip(solid.Faces, axes, strict=True):
        for edge in (each for each in face.Edges if not each.Degenerated):
            points = edge.discretize(_POINTS_ON_AN_EDGE)[:: -1 if edge.Orientation == "Reversed" else 1]
            swept = sum((one[axis] + other[axis]) * one.cross(other)[axis] for one, other in pairwise(points))
            total += swept / 12 if face.Surface.isPlanar() else -swept / 6
    return total


def described(shapes: list[tuple[str | None, Any]]) -> dict[str, Any]:
    """Each shape comes with the name of its object, if it has one."""
    solids, others = [], {}
    for name, shape in shapes:
        for solid in shape.Solids:
            faces = list(map(described_face, solid.Faces))
            size = volume(solid, [face["axis"] for face in faces])
            solids.append({"object": name, "valid": solid.isValid(), "volume": size, "faces": faces})
        if shape.getChildShapes("Face", "Solid"):
            others[name or "loose faces"] = "a surface"
    return {"solids": solids, "others": others}


def found(owner: ElementTree.Element, name: str, attribute: str = "value", path: str = "*") -> list[str]:
    """That attribute, of the elements within one of an object's properties."""
    elements = owner.iterfind(f"Properties/Property[@name='{name}']/{path}")
    return [text for each in elements if (text := each.get(attribute))]


def matrix(numbers: Any) -> Any:
    """From a position and a quaternion."""
    return FreeCAD.Placement(FreeCAD.Vector(*numbers[:3]), FreeCAD.Rotation(*numbers[3:])).toMatrix()


def placement(owner: ElementTree.Element) -> Any:
    keys = ("Px", "Py", "Pz", "Q0", "Q1", "Q2", "Q3")
    numbers = [float(each) for key in keys for each in found(owner, "Placement", key)]
    return matrix(numbers) if numbers else FreeCAD.Matrix()


class Scene:
    """What the 3D view shows: the visible objects, where their parts, bodies and links put them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        root = ElementTree.fromstring(archive.read("Document.xml"))
        self.archive = archive
        self.types = {each.attrib["name"]: each.attrib["type"] for each in root.iterfind("Objects/Object")}
        self.objects = {each.attrib["name"]: each for each in root.iterfind("ObjectData/Object")}
        self.others: dict[str, str] = {}
        self.tips_only, self.dotted = set(), set()
        if "GuiDocument.xml" in archive.namelist():
            views = list(ElementTree.fromstring(archive.read("GuiDocument.xml")).iter("ViewProvider"))
            self.tips_only = {each.get("name") for each in views if found(each, "DisplayModeBody") == ["1"]}
            self.dotted = {each.get("name") for each in views if found(each, "DisplayMode") == [_AS_POINTS]}

    def shapes(self) -> Iterator[tuple[str, Any]]:
        inner = {member for name in self.objects for member in self.members(name)}
        for name in filter(self.is_visible, self.objects):
            if name not in inner:
                yield from self.drawn(name, placement(self.objects[name]))

    def is_visible(self, name: str) -> bool:
        return found(self.objects[name], "Visibility") == ["true"]

    def members(self, name: str) -> list[str]:
        """A folder has no placement, and what is in it shows as if it were not."""
        owner = self.objects[name]
        names = found(owner, "Group", path="*/Link") + found(owner, "ElementList", path="*/Link")
        return names if found(owner, "Placement", "Px") else []

    def drawn(self, name: str, frame: Any) -> Iterator[tuple[str, Any]]:
        """`frame` has the object's own placement in it, unless a link to it overrides that."""
        owner, members = self.objects[name], self.members(name)
        if scale := [float(each) for axis in "XYZ" for each in found(owner, "ScaleVector", f"value{axis}")]:
            frame = frame * FreeCAD.Matrix(scale[0], 0, 0, 0, 0, scale[1], 0, 0, 0, 0, scale[2], 0)
        # A body shows whichever of its features is visible, and that need not be the last.
        tip = found(owner, "Tip")
        is_open = self.types[name] == "PartDesign::Body" and not any(map(self.is_visible, tip))
        if (files := found(owner, "Shape", "file", "Part")) and (not is_open or name in self.tips_only):
            shape = self.stored(files[0], frame)
            if shape.Solids and name in self.dotted:
                self.others[name] = "a solid that is drawn only as its corners"
            if shape.Solids or not self.types[name].startswith(_GUIDES):
                yield name, shape
        elif members:
            # A group of links keeps its own list of which show, with the first one last.
            hidden = "".join(found(owner, "VisibilityList"))[::-1].ljust(len(members), "1")
            is_group = bool(found(owner, "Group", path="*/Link"))
            for member, flag in zip(members, hidden, strict=False):
                if self.is_visible(member) if is_group else flag == "1":
                    yield from self.drawn(member, frame * placement(self.objects[member]))
        elif targets := found(owner, "LinkedObject", "name"):
            yield from self.linked(owner, targets[0], frame)
        elif self.types[name].startswith("Measure::"):
            self.others[name] = "a measurement's text"
        elif kinds := [kind for key, kind in _NOT_SHAPES.items() if owner.findall(f"*/*[@name='{key}']")]:
            self.others[name] = kinds[0]

    def linked(self, link: ElementTree.Element, target: str, frame: Any) -> Iterator[tuple[str, Any]]:
        if found(link, "LinkedObject", "file"):
            self.others[link.attrib["name"]] = "a link to another file"
            return
        path = [target, *"".join(found(link, "LinkedObject", "sub")).split(".")[:-1]]
        copies = b"".join(self.archive.read(file)[4:] for file in found(link, "PlacementList", "file"))
        for copy in list(map(matrix, struct.iter_unpack("<7d", copies))) or [FreeCAD.Matrix()]:
            for name in path if found(link, "LinkTransform") == ["true"] else path[1:]:
                copy *= placement(self.objects[name])
            yield from self.drawn(path[-1], frame * copy)

    def stored(self, file: str, frame: Any) -> Any:
        shape = Part.Shape()
        if content := self.archive.read(file):
            Path("shape").write_bytes(content)
            (shape.importBinary if file.endswith(".bin") else shape.importBrep)("shape")
            shape.Placement = FreeCAD.Placement()
            shape.transformShape(frame, False, True)
        return shape


def cell_values(objects: dict[str, ElementTree.Element]) -> dict[str, Any]:
    """A document does not store them, so its spreadsheets are entered afresh. A length is in millimetres."""
    sheets = {name: cells for name, each in objects.items() if (cells := each.findall("*/*/Cells/Cell"))}
    document = FreeCAD.newDocument()
    for name, cells in sheets.items():
        sheet = document.addObject("Spreadsheet::Sheet", name)
        for cell in cells:
            sheet.set(cell.get("address"), cell.get("content", ""))
            if alias := cell.get("alias"):
                sheet.setAlias(cell.get("address"), alias)
    document.recompute()

    def value(sheet: str, address: str) -> Any:
        held = getattr(document.getObject(sheet), address, None)
        held = getattr(held, "Value", held)
        return held if isinstance(held, str | int | float | None) else str(held)

    return {
        name: {cell.get("address"): value(name, cell.attrib["address"]) for cell in cells}
        for name, cells in sheets.items()
    }


def read(path: str) -> dict[str, Any]:
    try:
        if not path.lower().endswith(".fcstd"):
            return described([(None, Part.read(path))])
        scene = Scene(zipfile.ZipFile(path))
        content = described(list(scene.shapes()))
        return content | {"others": content["others"] | scene.others, "values": cell_values(scene.objects)}
    except _DAMAGE as error:
        return {"unreadable": str(error)}
