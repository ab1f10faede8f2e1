"""A DXF drawing as facts. Blocks and polylines are taken apart, and lines and arcs that meet are joined.

Layers › WALLS › colour
Geometry › WALLS › line from 0,0 to 10,0       (x and y twice; for an arc x, y, radius, start and sweep)
Geometry › WALLS › drawn twice                 (the length of what overlaps)
Texts › NOTES › OFFICE › height
Dimensions › DIMENSIONS › 10 from 0,0 › measures
Dimensions › DIMENSIONS › 10 from 0,0 › crowded   (its line runs along another's, with no room for text)

What has a pen of its own is listed apart from its layer, as under `WALLS with colour 1`.
"""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Any

from wgym_desktop.checkers.dxf.strokes import Arc, Line, Stroke, angle_of, merged, polar, stroke_of, written
from wgym_desktop.checkers.reading import MAX_TEXT_BYTES, digest, parsing, read_bytes
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "header": "The view, the grid, the paper and the dimensions' style, but for what Settings lists.",
    "tables and objects": "The app writes its own styles, line patterns and layouts at each save.",
    "handles and order": "Ids, and the order in which things were drawn.",
    "blocks": "A block counts where it is inserted. Those of dimensions are drawn afresh.",
    "empty lines": "A line of no length shows nothing.",
}
FREE = [
    Free(("Layers", "*", "locked"), "A lock changes nothing that is drawn."),
    Free(("Layers", "*"), "A new layer shows nothing. What is on it is a fact too.", new=True),
    Free(("Dimensions", "*", "*", "placed at"), "A dimension reads the same wherever its line is."),
    Free(
        ("Settings", "dimension decimals"), "More lose nothing.", lambda now, was, _: (now or 0) > (was or 0)
    ),
]

_UNITS = {0: None, 1: "inches", 2: "feet", 4: "millimetres", 5: "centimetres", 6: "metres"}
_FORMATS = {1: "scientific", 2: None, 3: "engineering", 4: "architectural", 5: "fractional"}
_BY_BLOCK = {"color": 0, "linetype": "byblock", "lineweight": -2}
_UNSEEN = ("hidden", "not printed", "construction")
_MAX_ENTITIES, _MAX_DEPTH, _MAX_DIMENSIONS = 200_000, 20, 2000
_LINEAR, _ALIGNED = 0, 1


def read(snapshot: Snapshot, file: str) -> Facts:
    from ezdxf.filemanagement import read as read_drawing

    data = read_bytes(snapshot, file, MAX_TEXT_BYTES)
    with parsing(file, "a DXF drawing"):
        drawing = read_drawing(io.StringIO(data.decode(errors="replace"), newline=None))
        layers = {each.dxf.name: _layer(each) for each in drawing.layers if each.dxf.name != "Defpoints"}
        entities = (each for layout in drawing.layouts for each in layout)
        facts = {"Settings": _settings(drawing.header), "Layers": layers} | _contents(entities, layers)
        for group in facts.get("Dimensions", {}).values():
            _mark_crowded(list(group.values()), facts["Settings"]["dimension text height"])
        return facts


def _settings(header: Any) -> Facts:
    scale, text = header.get("$DIMSCALE", 1), header.get("$DIMTXT", 2.5)
    gap = max(abs(header.get(f"$DIM{name}", 0)) for name in ("GAP", "EXO", "EXE"))
    pens = {name: header.get(f"$DIM{name}", 0) for name in ("CLRD", "CLRE", "CLRT", "LWD", "LWE")}
    return {
        "units": _UNITS.get(code := header.get("$INSUNITS", 0), f"unit {code}"),
        "dimension factor": header.get("$DIMLFAC", 1),
        "dimension decimals": header.get("$DIMDEC", 4),
        "dimension format": _FORMATS.get(code := header.get("$DIMLUNIT", 2), f"format {code}"),
        "dimension text height": round(text * scale, 6),
        "dimension arrow size": round(header.get("$DIMASZ", 2.5) * scale, 6),
        "dimension ticks for arrows": header.get("$DIMTSZ", 0) > 0 or None,
        "dimension gaps out of scale": gap > 3 * text or None,
        "dimension pens": {name: value for name, value in pens.items() if 0 < value < 256} or None,
    }


def _pen(attributes: Any) -> Facts:
    """Outside a block, By Block draws in solid black or white."""
    colour, weight = abs(attributes.get("color", 256)) or 7, attributes.get("lineweight", -1)
    line_type = attributes.get("linetype", "bylayer").lower()
    return {
        "colour": f"#{attributes.true_color:06x}"
        if attributes.hasattr("true_color")
        else colour % 256 or None,
        "line type": {"bylayer": None, "byblock": "continuous"}.get(line_type, line_type),
        "line weight": weight / 100 if weight > 0 else None,
    }


def _layer(layer: Any) -> Facts:
    return _pen(layer.dxf) | {
        "hidden": layer.is_frozen() or layer.is_off() or None,
        "locked": layer.is_locked() or None,
        "not printed": not layer.dxf.plot or None,
        "construction": layer.has_xdata("LibreCad") or None,
    }


def _parts(entities: Iterable[Any], layers: Facts, depth: int = 0) -> Iterator[Any]:
    """What a block has on layer 0 goes on the layer of its insert, and By Block is the insert's pen.

    A layer that is not shown or not printed takes the whole block, since none of it is then seen.
    """
    if depth > _MAX_DEPTH:
        raise ValueError("blocks that insert themselves")
    for entity in entities:
        if entity.dxftype() == "INSERT" and entity.mcount > 1:
            yield from _parts(entity.multi_insert(), layers, depth + 1)
        elif entity.dxftype() in ("INSERT", "LWPOLYLINE", "POLYLINE"):
            is_unseen = any(map(layers.get(entity.dxf.layer, {}).get, _UNSEEN))
            for part in _parts(entity.virtual_entities(), layers, depth + 1):
                part.dxf.layer = entity.dxf.layer if is_unseen or part.dxf.layer == "0" else part.dxf.layer
                for name, by_block in _BY_BLOCK.items():
                    if str(getattr(part.dxf, name)).lower() == str(by_block):
                        part.dxf.set(name, getattr(entity.dxf, name))
                yield part
        else:
            yield entity


def _contents(entities: Iterable[Any], layers: Facts) -> Facts:
    strokes = defaultdict[str, list[Stroke]](list)
    things: dict[str, dict[str, list[tuple[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for count, entity in enumerate(_parts(entities, layers)):
        if count > _MAX_ENTITIES:
            raise ValueError(f"more than {_MAX_ENTITIES:,} entities")
        pen = _pen(entity.dxf) | {"hidden": entity.dxf.invisible, "paper space": entity.dxf.paperspace}
        inherited = layers.get(entity.dxf.layer, {})
        own = [f"{key} {value}" for key, value in pen.items() if value and value != inherited.get(key)]
        group = " with ".join([entity.dxf.layer, *own])
        if entity.dxftype() in ("LINE", "ARC", "CIRCLE"):
            strokes[group].append(_stroke(entity))
        else:
            heading, name, facts = _thing(entity)
            things[heading][group].append((name, facts))
    return {"Geometry": {group: _geometry(each) for group, each in strokes.items()}} | {
        heading: {group: numbered(sorted(pairs, key=str)) for group, pairs in groups.items()}
        for heading, groups in things.items()
    }


def _stroke(entity: Any) -> Stroke:
    if entity.dxftype() == "LINE":
        return Line(_point(entity.dxf.start), _point(entity.dxf.end))
    centre = _point(entity.ocs().to_wcs(entity.dxf.center))
    if entity.dxftype() == "CIRCLE":
        return Arc(centre, entity.dxf.radius)
    start, end = entity.dxf.start_angle, entity.dxf.end_angle
    is_mirrored = entity.dxf.extrusion.z < 0
    return Arc(centre, entity.dxf.radius, 180 - end if is_mirrored else start, (end - start) % 360 or 360)


def _geometry(strokes: list[Stroke]) -> Facts:
    whole = merged(strokes)
    twice = sum(each.length for each in strokes) - sum(each.length for each in whole)
    named = ((str(each), [round(number, 5) for number in each.numbers()]) for each in whole)
    return numbered(sorted(named)) | {"drawn twice": round(twice, 2) or None}


def _thing(entity: Any) -> tuple[str, str, Any]:
    kind, attributes = entity.dxftype(), entity.dxf
    if kind in ("TEXT", "MTEXT"):
        is_line = kind == "TEXT"
        facts = {
            "at": _pair(entity.get_placement()[1] if is_line else attributes.insert),
            "height": round(attributes.height if is_line else attributes.char_height, 5),
            "angle": round(attributes.rotation if is_line else entity.get_rotation(), 3) % 360 or None,
        }
        return "Texts", entity.plain_text(), facts
    if kind == "DIMENSION" and entity.dimtype in (_LINEAR, _ALIGNED):
        ends = sorted([_pair(attributes.defpoint2), _pair(attributes.defpoint3)])
        span = complex(*ends[1]) - complex(*ends[0])
        along = polar(1, angle_of(span) if entity.dimtype == _ALIGNED else attributes.angle)
        length, at = abs((span / along).real), _point(attributes.defpoint)
        start, end = (at + along * ((complex(*each) - at) / along).real for each in ends)
        facts = {
            "ends": ends,
            "measures": round(length, 5),
            "text": None if attributes.text in ("", "<>") else attributes.text,
            "placed at": [round(number, 5) for number in Line(start, end).numbers()],
        }
        return "Dimensions", f"{length:.6g} from {written(complex(*ends[0]))}", facts
    return "Other", kind.lower(), _digest(entity)


def _mark_crowded(dimensions: list[Facts], room: float) -> None:
    if len(dimensions) > _MAX_DIMENSIONS:
        raise ValueError(f"more than {_MAX_DIMENSIONS:,} dimensions on a layer")
    for one, other in permutations(dimensions, 2):
        line, beside = stroke_of(one["placed at"]), stroke_of(other["placed at"])
        along = polar(1, angle_of(line.at(1) - line.at(0)))
        seen = [(beside.at(share) - line.at(0)) / along for share in (0, 1)]
        low, high = sorted(each.real for each in seen)
        if all(abs(each.imag) < room for each in seen) and min(high, line.length) - max(low, 0) > room:
            one["crowded"] = True


def _digest(entity: Any) -> str:
    from ezdxf.lldxf.tagwriter import TagCollector

    handles = (5, 330, 340, 360, 2) if entity.dxftype() == "DIMENSION" else (5, 330, 340, 360)
    values = [
        (code, round(value, 5) if isinstance(value, float) else value)
        for code, value in TagCollector.dxftags(entity)
        if code not in handles
    ]
    return digest(values)


def _point(vector: Any) -> complex:
    return complex(vector.x, vector.y)


def _pair(vector: Any) -> list[float]:
    return [round(vector.x, 5), round(vector.y, 5)]
