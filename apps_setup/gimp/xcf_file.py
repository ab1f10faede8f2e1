"""Writes the XCF file that a task starts from: https://developer.gimp.org/core/standards/xcf/."""

import struct
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from wgym_desktop.sdk import Point

if TYPE_CHECKING:
    from PIL.Image import Image

_POINTER = struct.Struct(">Q")
_TILE = 64
_END, _OPACITY, _MODE, _OFFSETS, _COMPRESSION, _RESOLUTION = 0, 6, 7, 15, 17, 19
_RGB, _EIGHT_BIT, _NORMAL, _ZLIB = 0, 150, 28, b"\2"


def xcf(size: tuple[int, int], layers: Mapping[str, tuple["Image", Point]]) -> bytes:
    """In version 11 of the format. The layers are RGB or RGBA, each with its place, from the top down."""
    data = bytearray(b"gimp xcf v011\0" + _numbers(*size, _RGB, _EIGHT_BIT))
    data += _properties({_COMPRESSION: _ZLIB, _RESOLUTION: struct.pack(">2f", 72, 72)})
    pointers = _pointers(data, len(layers) + 2)  # The lists of layers and of channels each end in 0.
    for (name, (picture, place)), pointer in zip(layers.items(), pointers, strict=False):
        _point_here(data, pointer)
        data += _numbers(*picture.size, picture.mode == "RGBA", len(name) + 1) + name.encode("ascii") + b"\0"
        data += _properties({_OPACITY: _numbers(255), _MODE: _numbers(_NORMAL), _OFFSETS: _numbers(*place)})
        _add_picture(data, picture)
    return bytes(data)


def _add_picture(data: bytearray, picture: "Image") -> None:
    width, height = picture.size
    _point_here(data, _pointers(data, 2)[0])  # The other would be a mask's.
    data += _numbers(width, height, len(picture.mode))
    _point_here(data, _pointers(data, 2)[0])
    data += _numbers(width, height)
    corners = [(left, top) for top in range(0, height, _TILE) for left in range(0, width, _TILE)]
    for (left, top), pointer in zip(corners, _pointers(data, len(corners) + 1), strict=False):
        _point_here(data, pointer)
        tile = picture.crop((left, top, min(width, left + _TILE), min(height, top + _TILE)))
        data += zlib.compress(tile.tobytes())


def _pointers(data: bytearray, count: int) -> range:
    """Adds pointers to nothing, and returns their places."""
    first = len(data)
    data += bytes(_POINTER.size * count)
    return range(first, len(data), _POINTER.size)


def _point_here(data: bytearray, pointer: int) -> None:
    _POINTER.pack_into(data, pointer, len(data))


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


def _properties(properties: Mapping[int, bytes]) -> bytes:
    return b"".join(_numbers(key, len(value)) + value for key, value in [*properties.items(), (_END, b"")])
