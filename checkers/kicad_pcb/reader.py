"""A board as Parts, Nets with their copper, the Outline, Rule areas, Drawings and Setup."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import hypot

import sexpdata
import shapely

from wgym_desktop.checkers.kicad_pcb.geometry import COPPER, Point, placed, spot
from wgym_desktop.checkers.kicad_pcb.nodes import Node
from wgym_desktop.checkers.kicad_pcb.shapes import courtyards, pads, texts_on
from wgym_desktop.checkers.reading import parsing, read_text
from wgym_desktop.sdk import FactPath, Facts, Free, Snapshot, numbered

NOISE = {
    "version, generator, uuid and the numbers of nets": "KiCad writes them as it saves.",
    "render_cache": "It is the outline of a text, which is read.",
    "pcbplotparams": "They are the Plot dialog's last choices. The plotted files are read.",
    "group, and locked": "They only affect what a click selects.",
    "hatch": "It is how the editor shows a zone's border.",
    "empty fields": "KiCad gives each footprint an empty Datasheet and Description.",
    "how tracks and the outline are split into segments": "The copper and the cut are the same.",
    "the outline's width and fill": "A board is cut along the middle of the line.",
}


def _is_legible(path: FactPath, board: Facts, before: Facts) -> bool:
    """Silkscreen is lost on a pad, under a part and on other text. A label's middle is what counts."""
    part = board.get("Parts", {}).get(path[1], {})
    label = part.get("Labels", {}).get(path[3], {})
    if "at" not in label or not label.get("layer", "").endswith(".SilkS"):
        return True
    middle, side = shapely.Point(placed(label["at"], part["at"], part["angle"])), label["layer"][0]
    reach = (min(label.get("size", [0])) + label.get("thickness", 0)) / 2
    taken = [pad.shape for pad in pads(board) if f"{side}.Cu" in pad.layers]
    taken += [box for owner, box in texts_on(board, label["layer"]) if owner != (path[1], path[3])]
    is_under_part = any(each.buffer(-reach).contains(middle) for each in courtyards(board, side))
    return not is_under_part and not any(each.dwithin(middle, reach) for each in taken)


FREE = [
    Free(("Setup", "grid origin"), "It only helps to draw."),
    Free(("Setup", "Layers", "*User*"), "A user layer is not manufactured.", new=True),
    Free(("Setup", "title block"), "It is on the drawing sheet, and not on the board."),
    Free(("Parts", "*", "Labels", "*", "angle"), "A label may be turned, to be read."),
    Free(
        ("Parts", "*", "Labels", "*", "at"),
        "A label may be moved, as long as it stays by its part and can be read.",
        lambda now, before, board: bool(now and before) and hypot(*now) <= hypot(*before) + 5,
        where=_is_legible,
    ),
    Free(("Drawings", "*User*", "*"), "Notes and guides on a user layer are not manufactured.", new=True),
]

_SHAPES = {"line": "line", "arc": "arc", "rect": "rectangle", "circle": "circle", "poly": "polygon"}
_DRAWINGS = [
    *(f"{owner}_{kind}" for owner in ("gr", "fp") for kind in (*_SHAPES, "curve", "text", "text_box")),
    *("dimension", "image", "table", "target"),
]
_GEOMETRY = ("start", "mid", "end", "center", "pts")
_USUAL_STACK_UP = (0.01, 0.035, "FR4", 4.5, 0.02)
"""Mask and copper thickness, then the core's material, permittivity and loss."""
_ATTRIBUTES = {"dnp": "do not populate"}


def read(snapshot: Snapshot, file: str) -> Facts:
    text = read_text(snapshot, file)
    with parsing(file, "a KiCad board"):
        return _board(text)


@lru_cache(maxsize=4)  # Every check reads the same two boards.
def _board(text: str) -> Facts:
    root = Node(sexpdata.loads(text, nil=None, true=None))
    if root.name != "kicad_pcb":
        raise ValueError("another kind of file")
    parts = numbered(map(_part, root.all("footprint")))
    edges = list(filter(_is_edge, root.all(*_DRAWINGS)))
    setup = root["setup"].rest("pcbplotparams", "aux_axis_origin", "stackup") | root["general"].rest()
    modelled = ("footprint", "zone", "net", "segment", "arc", "via", "setup", "general", "layers", *_DRAWINGS)
    return {
        "Parts": parts,
        "Nets": _nets(root, parts),
        "Outline": _joined(shapely.MultiLineString(list(map(_points, edges)))) or None,
        "Rule areas": numbered(map(_rule_area, filter(_is_rule_area, root.all("zone")))),
        "Drawings": _drawings(each for each in root.all(*_DRAWINGS) if not _is_edge(each)),
        "Setup": setup
        | root.rest(*modelled, "version", "generator", "generator_version", "group")
        | {
            "drill and place origin": root["setup"]["aux_axis_origin"].words or None,
            "Stack-up": _stack_up(root["setup"]["stackup"]),
            "Layers": {each.word: each.words[1:] for each in root["layers"].nodes},
        },
    }


def _stack_up(node: Node) -> Facts:
    """KiCad writes out its usual one once Board Setup has shown it. The core fills the board's thickness."""
    layers = {
        layer.word: layer.rest("type", *["thickness"] * (layer["type"].word == "core"))
        for layer in node.all("layer")
    }
    unusual = {
        name: {key: each for key, each in facts.items() if each not in _USUAL_STACK_UP}
        for name, facts in layers.items()
    }
    return unusual | node.rest("layer")


def _part(node: Node) -> tuple[str, Facts]:
    angle, fields = node.angle(), {each.word: each for each in node.all("property") if each.words[-1] != ""}
    texts = {name: each.words[-1] for name, each in fields.items()}
    return texts.pop("Reference", "no reference"), {
        "value": texts.pop("Value", None),
        "footprint": node.word,
        "at": node["at"].point,
        "angle": angle,
        **{_ATTRIBUTES.get(each, each.replace("_", " ")): True for each in node["attr"].words},
        **node.rest("at", "attr", "property", "pad", "locked", *_DRAWINGS),
        "Fields": texts,
        "Labels": {name: _place(each, angle) | each.rest("at", "unlocked") for name, each in fields.items()},
        "Pads": numbered(_pad(each, angle) for each in node.all("pad")),
        "Drawings": _drawings(node.all(*_DRAWINGS), angle),
    }


def _pad(node: Node, within: float) -> tuple[str, Facts]:
    number, kind, shape = node.words[:3]
    facts = {"kind": kind, "shape": shape, "net": "".join(node["net"].words[1:]) or None}
    return number or "unnumbered", facts | _place(node, within) | node.rest("at", "net", "locked")


def _place(node: Node, within: float) -> Facts:
    return {"at": node["at"].point, "angle": node.angle(within) or None} if node["at"].words else {}


def _nets(root: Node, parts: Facts) -> Facts:
    names = {net.word: net.words[1] or "no net" for net in root.all("net")}
    nets: Facts = defaultdict(lambda: defaultdict(dict))
    for reference, part in sorted(parts.items()):
        for number, pad in part["Pads"].items():
            if pad["net"]:
                nets[pad["net"]].setdefault("pads", []).append(f"{reference} pad {number}")
    tracks, things = defaultdict(list), defaultdict(list)
    for node in root.all("segment", "arc"):
        tracks[names[node["net"].word], node["layer"].word, node["width"].word].append(node.path)
        if more := node.rest(*_GEOMETRY, "net", "layer", "width", "locked"):
            things[names[node["net"].word], "Unusual tracks"].append((f"track at {spot(node.path[0])}", more))
    for (net, layer, width), paths in tracks.items():
        lines = _joined(shapely.union_all(shapely.MultiLineString(paths)))
        nets[net]["Tracks"].setdefault(layer, {})[f"{width:g} mm"] = lines
    for node in root.all("via"):
        via = node.rest("net", "locked", "free") | dict.fromkeys(node.words, True)
        things[names[node["net"].word], "Vias"].append((f"via at {spot(node['at'].point)}", via))
    for node in root.all("zone"):
        for layer in () if _is_rule_area(node) else _layers(node):
            things[node["net_name"].word or "no net", "Zones"].append((layer, _zone(node, layer)))
    for (net, kind), own in things.items():
        nets[net][kind] = numbered(own)
    return nets


def _joined(lines: shapely.Geometry) -> list[list[Point]]:
    """The fewest paths that draw them, in an order that does not depend on how they were drawn."""
    merged = shapely.normalize(shapely.simplify(shapely.normalize(shapely.line_merge(lines)), 1e-6))
    return [list(each.coords) for each in shapely.get_parts(merged)]


def _is_rule_area(zone: Node) -> bool:
    return bool(zone["keepout"].nodes)


def _layers(zone: Node) -> list[str]:
    named: Sequence[str] = zone["layer"].words + zone["layers"].words
    return sorted({layer for each in named for layer in (COPPER if each in ("*.Cu", "F&B.Cu") else [each])})


def _zone(node: Node, layer: str) -> Facts:
    known = ("net", "net_name", "layer", "layers", "polygon", "filled_polygon", "connect_pads", "fill")
    return {
        "layer": layer,
        "clearance": node["connect_pads"]["clearance"].word,
        "pad connections": {None: "thermal reliefs", "yes": "solid", "no": "none"}.get(
            node["connect_pads"].word, "thermal reliefs"
        ),
        "outline": [each.path for each in node.all("polygon")],
        "fill": [each.path for each in node.all("filled_polygon") if each["layer"].word == layer] or None,
        "pattern": node["fill"]["mode"].word,
        "Options": node["fill"].rest("mode") | node.rest(*known, "hatch", "locked"),
    }


def _rule_area(node: Node) -> tuple[str, Facts]:
    """KiCad also gives it a zone's settings, which it does not use."""
    return f"area at {spot(min(node['polygon'].path))}", {
        "name": node["name"].word,
        "layers": _layers(node),
        "outline": [each.path for each in node.all("polygon")],
        "Keeps out": {each.name: each.word == "not_allowed" or None for each in node["keepout"].nodes},
        "places parts": node["placement"]["enabled"].word == "yes" or None,
    }


def _kind(drawing: Node) -> str:
    return drawing.name.removeprefix("gr_").removeprefix("fp_")


def _is_edge(drawing: Node) -> bool:
    return drawing["layer"].word == "Edge.Cuts" and _kind(drawing) in _SHAPES


def _points(shape: Node) -> list[Point]:
    return shape.path + shape.path[:1] * (_kind(shape) == "poly")


def _drawings(nodes: Iterable[Node], within: float = 0) -> Facts:
    layers = defaultdict(list)
    for node in nodes:
        facts, kind = _place(node, within) | node.rest("at", "layer", "locked"), _kind(node)
        if kind in _SHAPES:
            points = min(_points(node), _points(node)[::-1])
            name = f"{_SHAPES[kind]} from {spot(points[0])} to {spot(points[1])}"
            facts = {"points": points} | node.rest(*_GEOMETRY, "layer", "locked")
        else:
            name = str(node.words[-1]) if node.words else kind
            facts = {
                "text": name if node.words else None,
                "knockout": node["layer"].words[1:] or None,
            } | facts
        layers[node["layer"].word].append((name, facts))
    return {layer: numbered(own) for layer, own in layers.items()}
