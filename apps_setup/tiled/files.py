"""Writing maps and tilesets as Tiled does."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

from wgym_desktop.apps_setup.tiled import art

TILE_SIZE = {"tilewidth": art.TILE, "tileheight": art.TILE}


def element(tag: str, *children: Element, **attributes: object) -> Element:
    made = Element(tag, {key: str(value) for key, value in attributes.items()})
    made.extend(children)
    return made


def properties(**values: float) -> Element:
    listed = (
        element("property", name=name, type=type(each).__name__, value=each) for name, each in values.items()
    )
    return element("properties", *listed)


def save(root: Element, path: Path) -> None:
    indent(root, " ")
    path.write_bytes(b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root) + b"\n")


def write_tileset(
    path: Path,
    names: Sequence[str],
    details: Mapping[str, Sequence[Element]],
    margin: int = 0,
    spacing: int = 0,
) -> None:
    """With its image, which shows the tiles named. Only the image has the margin and the spacing."""
    image, source = art.sheet(names, margin, spacing), path.with_suffix(".png")
    image.save(source)
    tiles = [
        element("tile", *details.get(name, ()), id=number, type=name, probability=1)
        for number, name in enumerate(names)
    ]
    picture = element("image", source=source.name, width=image.width, height=image.height)
    slicing = TILE_SIZE | {"margin": 0, "spacing": 0, "tilecount": len(names), "columns": art.COLUMNS}
    save(element("tileset", picture, *tiles, version="1.10", name=path.stem, **slicing), path)
