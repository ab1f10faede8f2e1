"""A project as facts. An element goes by its label and symbol, and a conductor by the terminals it joins."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import Any

from shapely import LineString, MultiPoint, Point

from wgym_desktop.checkers.qelectrotech.routes import WAYS, Terminal, route
from wgym_desktop.checkers.reading import digest, parsing, xml_digest
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

Node = Any

NOISE = {
    "version, uuid, z, prefix, height, and the properties that a save stamps": "QElectroTech keeps them up.",
    "freezeLabel, sequences, formula, auto_page_num": "They are how a label or a number was made.",
    "a text's font and place, while it is legible and by its symbol or conductor": "It reads the same.",
    "dash-size": "It shows only on a conductor of two colours, and the dialog changes it unasked.",
    "the defaults for folios and conductors, conductorAutonum": "They only apply to what is drawn next.",
}
FREE = (Free(("Symbols", "*"), "A symbol that was tried stays in the project's collection.", new=True),)

_FRAME_MARGIN, _LEEWAY, _TIP = 20, 5, 3
_REACH, _TO_MIDDLE, _LEGIBLE = 60, 10 + 10j, range(5, 13)
"""How far a short text's middle may be from what it names, where that middle is, and its sizes in points."""
_REFERENCES = {
    "label": "%f-%l%c", "master_label": "%f-%l%c", "slave_label": "(%f-%l%c)", "showpowerctc": "true",
    "displayhas": "cross",
}  # fmt: skip
_SKIPPED = {
    "version", "uuid", "z", "prefix", "height", "freezeLabel", "freezeNewElement", "freezeNewConductor",
    "conductorAutonum", "formula", "x", "y", "userx", "usery", "rotation", "numsize", "vertirotatetext",
    "horizrotatetext", "horizontal-alignment", "vertical-alignment", "element1", "element2", "terminal1",
    "terminal2", "dash-size", "auto_page_num",
}  # fmt: skip
_DEFAULTS = {
    "type": "multi", "num": "_", "bicolor": "false", "color2": "#000000", "text_color": "#000000",
    "condsize": "1", "displaytext": "1", "onetextperfolio": "0",
}  # fmt: skip
_PLAIN_NAMES = {
    "num": "number", "conductor_section": "section", "conductor_color": "wire colour", "indexrev": "revision",
    "designation": "article number",
}  # fmt: skip
_MODELLED = (
    "diagram",
    "collection",
    "newdiagrams",
    "properties",
    "elements",
    "conductors",
    "defaultconductor",
)


def read(snapshot: Snapshot, file: str) -> Facts:
    return _read(snapshot, file, {})[0]


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    """An element keeps its name when its label or its master changes."""
    before, names = _read(start, file, {})
    return _read(now, file, names)[0], before


def _read(snapshot: Snapshot, file: str, known: Mapping[str, str]) -> tuple[Facts, dict[str, str]]:
    root = read_xml(snapshot, file)
    with parsing(file, "a QElectroTech project"):
        if root.tag != "project":
            raise ValueError("another kind of document")
        folios = numbered((each.get("title") or "untitled", each) for each in root.iterfind("diagram"))
        project = _Project(root, known)
        stamps = {each.get("name", ""): each.text for each in root.iterfind("properties/property")}
        return _attributes(root) | _other_parts(root) | {
            "Properties": {key: text for key, text in stamps.items() if not key.startswith("saved")},
            "References": _reference_formats(root),
            "Folios": {name: _folio(each) for name, each in folios.items()},
            "Symbols": {name: xml_digest(each) for name, each in project.symbols.values()},
            "Elements": {name: facts for each in folios.items() for name, facts in project.elements(*each)},
            "Conductors": numbered(pair for each in folios.values() for pair in project.conductors(each)),
        }, project.names  # fmt: skip


class _Project:
    def __init__(self, root: Node, known: Mapping[str, str]) -> None:
        stored = sorted(root.iterfind("collection//element/definition"), key=lambda each: len(_folders(each)))
        titled = numbered((each.findtext("names/name[@lang='en']") or "unnamed", each) for each in stored)
        self.symbols = {"embed://" + "/".join(_folders(each)): (name, each) for name, each in titled.items()}
        self._nodes = {each.get("uuid"): each for each in root.iterfind("diagram/elements/element")}
        # Namesakes are numbered by folio, and then from the left.
        ordered = sorted(self._nodes.values(), key=lambda each: (root.index(_folio_of(each)), _place(each)))
        ids = sorted((each.get("uuid") for each in ordered), key=lambda each: each not in known)
        named = numbered((known.get(each) or self._title(self._nodes[each]), each) for each in ids)
        self.names = {each: name for name, each in named.items()}

    def elements(self, folio_name: str, folio: Node) -> Iterator[tuple[str, Facts]]:
        boxes = {each: self._box(each) for each in folio.iterfind("elements/element")}
        covers = {one: other for one, other in permutations(boxes, 2) if (boxes[one] & boxes[other]).area}
        width, height = (
            _FRAME_MARGIN + float(folio.get(f"{each}s")) * float(folio.get(f"{each}size"))
            for each in ("col", "row")
        )
        for node, box in boxes.items():
            texts, (left, top, right, bottom) = node.findall("dynamic_texts/*"), box.bounds
            is_outside = min(left, top) < _FRAME_MARGIN or right > width or bottom > height
            yield self.names[node.get("uuid")], _details(node) | {
                "symbol": self.symbols[node.get("type")][0],
                "label": self._label(node),
                "folio": folio_name,
                "at": _place(node),
                "quarter turns": int(node.get("orientation", 0)) or None,
                "linked to": None if (link := self._link(node)) is None else self.names[link.get("uuid")],
                "shows": sorted(filter(None, map(_shown, texts))) or None,
                "a text astray": any(map(_is_astray, texts)) or None,
                "a text out of scale": any(_font_size(each) not in _LEGIBLE for each in texts) or None,
                "overlaps": self.names[covers[node].get("uuid")] if node in covers else None,
                "outside the frame": is_outside or None,
                "terminal type": _digest(node.findall("properties")),
            }  # fmt: skip

    def conductors(self, folio: Node) -> Iterator[tuple[str, Facts]]:
        by_id = {each.get("id"): each for each in folio.iterfind("elements/element/terminals/terminal")}
        bodies = {
            self.names[each.get("uuid")]: self._body(each) for each in folio.iterfind("elements/element")
        }

        def end(conductor: Node, side: str) -> tuple[str, Terminal]:
            """A symbol from before version 0.8 has terminals with a number and no ID."""
            key = conductor.get(f"terminal{side}")
            if owner := conductor.get(f"element{side}"):
                terminals = self._symbol(self._nodes[owner]).iter("terminal")
                terminal = next(each for each in terminals if each.get("uuid") == key)
            else:
                terminal, owner = by_id[key], by_id[key].getparent().getparent().get("uuid")
            name = terminal.get("name") or f"{terminal.get('x')},{terminal.get('y')}"
            node, facing = self._nodes[owner], terminal.get("orientation")
            way = WAYS[facing] if facing in WAYS else WAYS["n"] * 1j ** int(facing)
            return f"{self.names[owner]}:{name}", Terminal(_placed(node, _point(terminal)), way * _turn(node))

        for each in folio.iterfind("conductors/conductor"):
            (first, one), (second, other) = (end(each, side) for side in "12")
            path = LineString([(at.real, at.imag) for at in route(one, other, _legs(each))])
            crossed = sorted(name for name, body in bodies.items() if path.intersects(body))
            ends = sorted([first, second])
            facts = _attributes(each) | _layout(each, path) | {"ends": ends, "runs across": crossed or None}
            yield " to ".join(ends), facts

    def _symbol(self, node: Node) -> Node:
        return self.symbols[node.get("type")][1]

    def _link(self, node: Node) -> Node | None:
        """A contact's coil, or an arrow's other half. A master's links are facts of its slaves."""
        links = (self._nodes.get(each.get("uuid")) for each in node.iterfind("links_uuids/link_uuid"))
        return None if self._role(node) == "master" else next(links, None)

    def _role(self, node: Node) -> str:
        return str(self._symbol(node).get("link_type"))

    def _label(self, node: Node) -> str | None:
        master = self._link(node) if self._role(node) == "slave" else None
        return _details(node if master is None else master).get("label")

    def _title(self, node: Node) -> str:
        return " ".join(filter(None, (self._label(node), self.symbols[node.get("type")][0])))

    def _box(self, node: Node) -> Any:
        symbol = self._symbol(node)
        corner, size = -_point(symbol, "hotspot_x", "hotspot_y"), _point(symbol, "width", "height")
        inset = complex(_LEEWAY, _LEEWAY)
        return _points(node, [corner + inset, corner + size - inset]).envelope

    def _body(self, node: Node) -> Any:
        """What its lines and circles enclose, but for the tips at which conductors meet it."""
        symbol = self._symbol(node)
        drawn = [
            _point(each, key, f"y{key[1:]}")
            for each in symbol.iter("polygon", "line")
            for key in each.attrib
            if key.startswith("x")
        ]
        for each in symbol.iter("ellipse"):
            half = _point(each, "width", "height") / 2
            drawn += [_point(each) + half + min(half.real, half.imag) * way for way in WAYS.values()]
        tips = _points(node, map(_point, symbol.iter("terminal")))
        return _points(node, drawn).convex_hull - tips.buffer(_TIP)


def _point(node: Node, x: str = "x", y: str = "y") -> complex:
    return complex(float(node.get(x)), float(node.get(y)))


def _turn(element: Node) -> complex:
    return 1j ** int(element.get("orientation", 0))


def _placed(element: Node, point: complex) -> complex:
    return _point(element) + point * _turn(element)


def _points(element: Node, points: Iterable[complex]) -> MultiPoint:
    """Those of its symbol, on the folio."""
    return MultiPoint([(at.real, at.imag) for at in (_placed(element, each) for each in points)])


def _folders(definition: Node) -> list[str]:
    return [each.get("name") for each in definition.iterancestors("element", "category")][::-1]


def _folio_of(node: Node) -> Node:
    return node.getparent().getparent()


def _place(node: Node) -> list[float]:
    return [float(node.get(axis)) for axis in "xy"]


def _details(node: Node) -> dict[str, str]:
    found = ((each.get("name"), (each.text or "").strip()) for each in node.iterfind("elementInformations/*"))
    return {_PLAIN_NAMES.get(key, key): text for key, text in found if text and key != "formula"}


def _shown(text: Node) -> str:
    """The detail that a text stands for, or its own words."""
    source = {"ElementInfo": "info_name", "CompositeText": "composite_text"}.get(
        text.get("text_from"), "text"
    )
    return " in ".join(filter(None, (text.findtext(source), text.findtext("color"))))


def _is_astray(text: Node) -> bool:
    """Any other text than a label may be long, and so start further off."""
    return abs(_point(text) + _TO_MIDDLE) > _REACH * (1 if text.findtext("info_name") == "label" else 2)


def _font_size(text: Node) -> int:
    """A project from before version 0.7 stores the size alone."""
    return round(float(text.get("font").split(",")[1] if text.get("font") else text.get("font_size", 9)))


def _legs(conductor: Node) -> list[complex]:
    ways = {"horizontal": WAYS["e"], "vertical": WAYS["s"]}
    return [
        float(each.get("length")) * ways[each.get("orientation")] for each in conductor.iterfind("segment")
    ]


def _layout(conductor: Node, path: LineString) -> Facts:
    """Only what was dragged by hand is stored. A conductor that is straight again has no route."""
    legs = [[each.real, each.imag] for each in _legs(conductor)]
    is_bent = any(across for across, _ in legs) and any(down for _, down in legs)
    at = _point(conductor, "userx", "usery") + _TO_MIDDLE if conductor.get("userx") else None
    return {
        "route": legs if is_bent else None,
        "number at": None if at is None else [at.real, at.imag],
        "number astray": (at and path.distance(Point(at.real, at.imag)) > _REACH) or None,
        "number out of scale": int(conductor.get("numsize", 9)) not in _LEGIBLE or None,
    }


def _reference_formats(root: Node) -> Facts:
    """They are kept with the defaults for new folios, but rewrite every reference."""
    return {
        f"{each.get('type', 'folio')} {key}": text or "blank"
        for each in root.xpath("newdiagrams/report | newdiagrams/xrefs/xref")
        for key, text in each.items()
        if text != _REFERENCES.get(key, text)
    }


def _folio(folio: Node) -> Facts:
    fields = {each.get("name"): each.text for each in folio.iterfind("properties/property")}
    hides = folio.find("defaultconductor[@onetextperfolio='1']") is not None
    return (
        _attributes(folio) | _other_parts(folio) | {"Fields": fields, "hides repeated numbers": hides or None}
    )


def _attributes(node: Node) -> Facts:
    return {
        _PLAIN_NAMES.get(key, key): text.strip()
        for key, text in sorted(node.attrib.items())  # Qt writes them in a new order each time.
        if key not in _SKIPPED and text.strip() not in ("", _DEFAULTS.get(key))
    }


def _other_parts(node: Node) -> Facts:
    """Free texts, shapes, pictures, tables and templates. Their order in the file means nothing."""
    others = (each for each in node if each.tag not in _MODELLED and "autonum" not in each.tag)
    return {"texts" if each.tag == "inputs" else each.tag: _digest(each) for each in others}


def _digest(nodes: Node | list[Node]) -> str | None:
    """In any order."""
    return digest(sorted(filter(None, map(xml_digest, nodes)))) if len(nodes) else None
