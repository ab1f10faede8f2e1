"""Writing maps and tilesets as Tiled does."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wgym_desktop.apps_setup.tiled import art
from wgym_desktop.checkers.tmx import Layer, Level, Properties, Thing, Tileset


def write_tileset(
    folder: Path, tileset: Tileset, names: Sequence[str], *, margin: int = 0, spacing: int = 0
) -> None:
    """With its image, which shows the tiles named, and is padded as given here."""
    image = art.sheet(names, margin, spacing)
    image.save(folder / tileset.image)
    (folder / f"{tileset.name}.tsx").write_bytes(tsx(tileset, len(names), image.size))


def tsx(tileset: Tileset, count: int, image_size: tuple[int, int]) -> bytes:
    width, height = tileset.tile_size
    root = _element(
        None,
        "tileset",
        version="1.10",
        name=tileset.name,
        tilewidth=width,
        tileheight=height,
        margin=tileset.margin,
        spacing=tileset.spacing,
        tilecount=count,
        columns=art.COLUMNS,
    )
    _element(root, "image", source=tileset.image, width=image_size[0], height=image_size[1])
    for number, tile in sorted(tileset.tiles.items()):
        element = _element(root, "tile", id=number, type=tile.kind, probability=tile.probability)
        _add_properties(element, tile.properties)
        if tile.shapes:
            _add_things(_element(element, "objectgroup", draworder="index"), tile.shapes)
        if tile.frames:
            animation = _element(element, "animation")
            for shown, duration in tile.frames:
                _element(animation, "frame", tileid=shown, duration=duration)
    return _document(root)


def tmx(level: Level) -> bytes:
    (width, height), (tile_width, tile_height) = level.size, level.tile_size
    root = _element(
        None,
        "map",
        version="1.10",
        orientation="orthogonal",
        width=width,
        height=height,
        tilewidth=tile_width,
        tileheight=tile_height,
        nextlayerid=len(level.layers) + 1,
        nextobjectid=max((thing.id for layer in level.layers for thing in layer.things), default=0) + 1,
    )
    for first, name in level.tilesets.items():
        _element(root, "tileset", firstgid=first, source=f"{name}.tsx")
    for number, layer in enumerate(level.layers, 1):
        _add_layer(root, number, layer, width, height)
    return _document(root)


def _add_layer(root: Element, number: int, layer: Layer, width: int, height: int) -> None:
    (x, y), tag = layer.offset, "layer" if layer.kind == "tile" else "objectgroup"
    element = _element(
        root, tag, id=number, name=layer.name, offsetx=x, offsety=y, visible=int(layer.visible)
    )
    _add_things(element, layer.things)
    if layer.kind == "tile":
        element.attrib |= {"width": str(width), "height": str(height)}
        rows = (",".join(str(layer.cells.get((x, y), 0)) for x in range(width)) for y in range(height))
        _element(element, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"


def _add_things(parent: Element, things: Sequence[Thing]) -> None:
    for thing in things:
        (x, y), (width, height) = thing.origin, thing.size
        element = _element(
            parent, "object", id=thing.id, name=thing.name, type=thing.kind, gid=thing.gid or ""
        )
        place = {"x": x, "y": y, "width": width, "height": height, "rotation": thing.rotation}
        element.attrib |= {key: f"{value:g}" for key, value in place.items()}
        _add_properties(element, thing.properties)
        if thing.shape != "rectangle":
            _element(element, thing.shape, points=" ".join(f"{x:g},{y:g}" for x, y in thing.points))


def _add_properties(parent: Element, properties: Properties) -> None:
    if properties:
        element = _element(parent, "properties")
        for name, (kind, value) in properties.items():
            _element(element, "property", name=name, type=kind, value=value)


def _element(parent: Element | None, tag: str, **attributes: object) -> Element:
    texts = {key: str(value) for key, value in attributes.items() if value != ""}
    return Element(tag, texts) if parent is None else SubElement(parent, tag, texts)


def _document(root: Element) -> bytes:
    indent(root, " ")
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root) + b"\n"
