"""Opening a model, and the document that `wgym show` prints and that declared checks query."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wgym_desktop.checkers.reading import opened_zip, parsed_xml, parsing, read_bytes
from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.sdk import Facts, Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

_SCRIPT = Path(__file__).with_name("dump.py")


def opened(snapshot: Snapshot, file: str) -> tuple["_Element | None", Facts]:
    """Its XML, of which a STEP file has none, and what dump.py makes of it."""
    root = None
    if file.lower().endswith(".fcstd"):
        with parsing(file, "a file that opens"):
            root = parsed_xml(opened_zip(read_bytes(snapshot, file)).read("Document.xml"))
    return root, read_with("freecad", ["freecadcmd"], _SCRIPT, snapshot, file)


def objects(root: "_Element") -> dict[str, "_Element"]:
    return {each.get("name", ""): each for each in root.iterfind("ObjectData/Object")}


def driven(owner: "_Element") -> Iterator[tuple[str, str]]:
    """Each of an object's properties that has an expression, and that expression."""
    for each in owner.iterfind("Properties/Property/ExpressionEngine/Expression"):
        yield each.get("path", "").lstrip("."), each.get("expression", "")


def cells(sheet: "_Element") -> dict[str, "_Element"]:
    return {each.get("address", ""): each for each in sheet.iterfind("Properties/Property/Cells/Cell")}


def read(snapshot: Snapshot, file: str) -> Facts:
    root, shapes = opened(snapshot, file)
    owners = {} if root is None else objects(root)
    return {
        "solids": list(map(_measured, shapes["solids"])),
        "sheets": {
            name: {at: cell.get("content", "").removeprefix("'") for at, cell in cells(each).items()}
            for name, each in owners.items()
            if cells(each)
        },
        "expressions": {
            f"{name}.{path}": text for name, each in owners.items() for path, text in driven(each)
        },
    }


def _measured(solid: Facts) -> Facts:
    low = [min(face["low"][axis] for face in solid["faces"]) for axis in range(3)]
    high = [max(face["high"][axis] for face in solid["faces"]) for axis in range(3)]
    size = [end - start for start, end in zip(low, high, strict=True)]
    rest = {key: each for key, each in solid.items() if key != "object"}
    return {"size": size, "low": low, "high": high} | rest
