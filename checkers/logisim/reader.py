"""A Logisim project as facts: each circuit's pins and parts, and apart from them how it is drawn."""

import json
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.reading import digest, parsed_xml, parsing, read_bytes, xml_digest
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

if TYPE_CHECKING:
    from lxml.etree import _Element

NOISE = {
    "the toolbar, the mouse's mappings and each tool's settings": "They are the editor's, and in no circuit.",
    "the order of circuits, parts and wires": "Logisim writes the last two in no fixed order.",
    "whether a pin is three-state": "It only says what the Poke Tool can set the pin to.",
    "the version that saved it": "It is the app's.",
}
FREE = (
    Free(("Circuits", "*", "Layout"), "Only a simulation can tell whether a new drawing works otherwise."),
    Free(("Circuits", "*", "Parts", "Text*"), "A note drives nothing.", new=True),
    Free(("Libraries", "#*"), "A built-in library can be unloaded only if nothing uses it."),
)

_LOOKS = (
    "facing",
    "size",
    "appear",
    "selloc",
    "labelloc",
    "labelfont",
    "labelcolor",
    "clabelup",
    "clabelfont",
)
_OPTIONS = {"gateUndefined": "ignore", "simlimit": "1000", "simrand": "0"}
_SECTIONS = ("lib", "main", "options", "mappings", "toolbar", "circuit")
_MAX_WORDS = 4096


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a Logisim project"):
        project = parsed_xml(read_bytes(snapshot, file))
        if project.tag != "project":
            raise ValueError(f"XML that begins with <{project.tag!s}>")
        options = (pair for each in project.findall("options") for pair in _attributes(each).items())
        return {
            "main circuit": next((each.get("name") for each in project.findall("main")), None),
            "Libraries": {each.attrib["desc"]: True for each in project.findall("lib")},
            "Options": {name: value for name, value in options if _OPTIONS.get(name) != value},
            "Circuits": numbered(
                (each.get("name", ""), _circuit(each)) for each in project.findall("circuit")
            ),
            "other content": xml_digest(*(each for each in project if each.tag not in _SECTIONS)),
        }


def _circuit(circuit: "_Element") -> Facts:
    pins, parts, places = [], [], []
    for element in circuit.findall("comp"):
        kind, settings = str(element.attrib["name"]), _attributes(element)
        name = f"{kind} {settings.get('label', '')}".strip()
        looks = {key: settings.pop(key) for key in _LOOKS if key in settings}
        if kind == "Pin":
            settings.pop("tristate", None)
            label, way = (
                settings.pop("label", "no label"),
                "output" if settings.pop("output", "") == "true" else "input",
            )
            pins.append((label, {"way": way, "bits": int(settings.pop("width", 1)), **settings}))
        else:
            words = {"contents": _words(settings["contents"])} if "contents" in settings else {}
            parts.append((name, {"kind": kind, **settings, **words}))
        places.append((name, {"at": element.attrib["loc"], **looks}))
    own = _attributes(circuit)
    wires = sorted(f"{each.attrib['from']} to {each.attrib['to']}" for each in circuit.findall("wire"))
    return {
        "name": circuit.get("name"),
        "label": own.get("clabel") or None,
        "Pins": _table(pins),
        "Parts": _table(parts),
        "Layout": {
            "Places": _table(places),
            "wires": wires or None,
            "symbol": xml_digest(*circuit.findall("appear")),
            **{key: own[key] for key in _LOOKS if key in own},
        },
        "other content": xml_digest(
            *(each for each in circuit if each.tag not in ("a", "comp", "wire", "appear"))
        ),
    }


def _table(things: list[tuple[str, Any]]) -> Facts:
    """Namesakes are numbered by what they are, since the file has no order."""
    return numbered(sorted(things, key=lambda thing: json.dumps(thing, sort_keys=True)))


def _attributes(element: "_Element") -> dict[str, str]:
    return {str(each.attrib["name"]): each.get("val", each.text or "") for each in element.findall("a")}


def _words(contents: str) -> list[int] | str:
    """A memory is its sizes, and then hexadecimal words. `3*ff` is three of them, and zeros at the end go."""
    _, address_bits, _, *runs = contents.split()
    if (size := 2 ** min(int(address_bits), 32)) > _MAX_WORDS:
        return digest(contents.encode())
    words: list[int] = []
    for times, _, word in (run.rpartition("*") for run in runs):
        words += [int(word, 16)] * min(int(times or 1), size - len(words))
    return words + [0] * (size - len(words))
