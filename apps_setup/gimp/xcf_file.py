"""Writes the XCF file that a task starts from."""

import struct
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from wgym_desktop.checkers.xcf import EIGHT_BIT, MODES, Document, Layer, Property, tiles

if TYPE_CHECKING:
    from PIL.Image import Image

_POINTER = struct.Struct(">Q")
_ZLIB = b"\2"
_LAYER_TYPES = {"RGB": 0, "RGBA": 1, "L": 2, "LA": 3}


def xcf(document: Document) -> bytes:
    """In version 11 of the format, with each layer's pixels in the mode that they are given in."""
    data = bytearray(b"gimp xcf v011\0" + _numbers(*document.size, MODES.index(document.mode), EIGHT_BIT))
    resolution = struct.pack(">2f", *document.resolution)
    data += _properties({Property.COMPRESSION: _ZLIB, Property.RESOLUTION: resolution})
    places = _pointers(data, len(document.layers) + 2)  # The lists of layers and of channels each end in 0.
    for layer, place in zip(document.layers, places, strict=False):
        _point_here(data, place)
        _add_layer(data, layer)
    return bytes(data)


def _add_layer(data: bytearray, layer: Layer) -> None:
    properties = {
        Property.OPACITY: _numbers(round(layer.opacity * 255)),
        Property.MODE: _numbers(layer.mode),
        Property.OFFSETS: _numbers(*layer.place),
    }
    if layer.text:
        properties[Property.PARASITES] = _string("gimp-text-layer") + _numbers(1) + _string(layer.text)
    data += _numbers(*layer.pixels.size, _LAYER_TYPES[layer.pixels.mode]) + _string(layer.name)
    data += _properties(properties)
    pixels_at, mask_at = _pointers(data, 2)
    _add_picture(data, pixels_at, layer.pixels)
    if layer.mask:
        _point_here(data, mask_at)
        data += _numbers(*layer.mask.size) + _string(f"{layer.name} mask") + _properties({})
        _add_picture(data, _pointers(data, 1)[0], layer.mask)


def _add_picture(data: bytearray, pointer: int, picture: "Image") -> None:
    _point_here(data, pointer)
    data += _numbers(*picture.size, len(picture.mode))
    _point_here(data, _pointers(data, 2)[0])
    data += _numbers(*picture.size)
    boxes = list(tiles(*picture.size))
    for box, place in zip(boxes, _pointers(data, len(boxes) + 1), strict=False):
        _point_here(data, place)
        data += zlib.compress(picture.crop(box).tobytes())


def _pointers(data: bytearray, count: int) -> range:
    """Adds pointers to nothing, and returns their places."""
    first = len(data)
    data += bytes(_POINTER.size * count)
    return range(first, len(data), _POINTER.size)


def _point_here(data: bytearray, pointer: int) -> None:
    _POINTER.pack_into(data, pointer, len(data))


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


def _string(text: str) -> bytes:
    return _numbers(len(text.encode()) + 1) + text.encode() + b"\0"


def _properties(properties: Mapping[Property, bytes]) -> bytes:
    listed = [*properties.items(), (Property.END, b"")]
    return b"".join(_numbers(key, len(value)) + value for key, value in listed)
