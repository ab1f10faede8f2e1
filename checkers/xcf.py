"""GIMP's own files, at 8 bits to a channel: the layers, and what they show together.

The format: https://developer.gimp.org/core/standards/xcf/. The gimpformats package stops short of GIMP 3's.
"""

import functools
import io
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.image_file import Box
from wgym_desktop.checkers.reading import parsing, read_bytes
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

MAX_PIXELS = 16_000_000
"""Of the canvas, the layers and their masks together."""
MAX_LAYERS = 200
TILE = 64
MODES = ("RGB", "greyscale", "indexed")
EIGHT_BIT = 150
LEGACY_NORMAL, NORMAL = 0, 28
_RLE, _ZLIB = 1, 2
_PAINTED_ON = 2
_BANDS = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


class Property(IntEnum):
    END = 0
    OPACITY = 6
    MODE = 7
    VISIBLE = 8
    APPLY_MASK = 11
    OFFSETS = 15
    COMPRESSION = 17
    RESOLUTION = 19
    PARASITES = 21
    TEXT_FLAGS = 26
    GROUP = 29
    PATH = 30


@dataclass(frozen=True)
class Layer:
    name: str
    pixels: "Image"
    """RGBA."""
    place: tuple[int, int] = (0, 0)
    opacity: float = 1
    """Times that of its groups, and 0 if it or one of them is hidden."""
    mode: int = NORMAL
    mask: "Image | None" = None
    """None too if it is disabled."""
    text: str | None = None
    """A text layer's settings, as GIMP writes them."""

    @property
    def box(self) -> Box:
        left, top = self.place
        return left, top, left + self.pixels.width, top + self.pixels.height

    def shown(self, size: tuple[int, int]) -> "Image":
        """What it adds to a canvas of this size."""
        from PIL import Image, ImageChops

        alpha = self.pixels.getchannel("A").point(lambda level: round(level * self.opacity))
        own, canvas = self.pixels.copy(), Image.new("RGBA", size)
        own.putalpha(ImageChops.multiply(alpha, self.mask) if self.mask else alpha)
        canvas.paste(own, self.place)
        return canvas


@dataclass(frozen=True, eq=False)
class Document:
    size: tuple[int, int]
    layers: Sequence[Layer]
    """From the top down, with groups opened out."""
    mode: str = "RGB"
    resolution: tuple[float, float] = (72, 72)
    """In pixels to the inch."""

    def named(self, name: str) -> Layer | None:
        return next((each for each in self.layers if each.name.strip().casefold() == name.casefold()), None)

    @functools.cached_property
    def flat(self) -> "Image":
        """Over white. Every layer is taken to be in a Normal mode, and live filters are left out."""
        import numpy as np
        from PIL import Image

        below: NDArray[Any] = np.ones((*self.size[::-1], 3), np.float32)
        for layer in reversed(self.layers):
            own = np.asarray(layer.shown(self.size), np.float32) / 255
            colour, alpha = own[..., :3], own[..., 3:]
            mixed = colour * alpha + below * (1 - alpha)
            if layer.mode != LEGACY_NORMAL:
                soft = (alpha[..., 0] > 0) & (alpha[..., 0] < 1)
                share = alpha[soft]
                mixed[soft] = encoded(linear(colour[soft]) * share + linear(below[soft]) * (1 - share))
            below = mixed
        return Image.fromarray((below * 255).round().astype(np.uint8))


def linear(levels: "NDArray[Any]") -> "NDArray[Any]":
    """Light, from sRGB levels between 0 and 1."""
    import numpy as np

    return np.asarray(np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4))


def encoded(light: "NDArray[Any]") -> "NDArray[Any]":
    import numpy as np

    return np.asarray(np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055))


def tiles(width: int, height: int) -> Iterator[Box]:
    for top in range(0, height, TILE):
        for left in range(0, width, TILE):
            yield left, top, min(width, left + TILE), min(height, top + TILE)


def read_document(snapshot: Snapshot, file: str) -> Document:
    data = read_bytes(snapshot, file)
    with parsing(file, "an 8-bit RGB or greyscale XCF file"):
        return _parsed(data)


@functools.lru_cache(maxsize=3)  # Each of a task's checks reads the same two files.
def _parsed(data: bytes) -> Document:
    return _Parser(data).document()


def _number(properties: Mapping[int, bytes], key: Property, default: int) -> int:
    return int.from_bytes(properties[key]) if key in properties else default


class _Stream(io.BytesIO):
    def take(self, count: int) -> bytes:
        if len(data := self.read(count)) < count:
            raise ValueError("a file that is cut short")
        return data

    def numbers(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f">{count}I", self.take(4 * count))

    def block(self) -> bytes:
        return self.take(*self.numbers(1))

    def string(self) -> str:
        return self.block().rstrip(b"\0").decode(errors="replace")

    def properties(self) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        while Property.END not in found:
            [key] = self.numbers(1)
            found[key] = self.block()
        return found

    def runs(self, length: int) -> bytes:
        """One channel of a tile."""
        channel = bytearray()
        while len(channel) < length:
            [code] = self.take(1)
            count = int.from_bytes(self.take(2)) if code in (127, 128) else min(code + 1, 256 - code)
            channel += self.take(1) * count if code < 128 else self.take(count)
        return bytes(channel)


class _Parser(_Stream):
    def document(self) -> Document:
        if self.read(9) != b"gimp xcf ":
            raise ValueError("another kind of file")
        version = int(self.take(5)[:4].replace(b"file", b"v000")[1:])
        self._pointer_bytes, self._pixels = 8 if version >= 11 else 4, 0
        size, [mode] = self._size(), self.numbers(1)
        if version >= 4 and self.numbers(1) != (EIGHT_BIT,):
            raise ValueError("another precision")
        if MODES[mode] == "indexed":
            raise ValueError("indexed colours")
        properties = self.properties()
        self._compression = _number(properties, Property.COMPRESSION, 0)
        if len(places := list(iter(self._pointer, 0))) > MAX_LAYERS:
            raise ValueError(f"more than {MAX_LAYERS} layers")
        document = Document(size, list(self._layers(places)), MODES[mode])
        if Property.RESOLUTION not in properties:
            return document
        return replace(document, resolution=struct.unpack(">2f", properties[Property.RESOLUTION]))

    def _pointer(self) -> int:
        return int.from_bytes(self.take(self._pointer_bytes))

    def _size(self) -> tuple[int, int]:
        width, height = self.numbers(2)
        self._pixels += width * height
        if not width * height or self._pixels > MAX_PIXELS:
            raise ValueError(f"no pixels, or more than {MAX_PIXELS:,} in all")
        return width, height

    def _layers(self, places: Sequence[int]) -> Iterator[Layer]:
        opacities = [1.0]  # Of the groups around a layer, from the outside in.
        for place in places:
            self.seek(place + 12)
            name, properties = self.string(), self.properties()
            pixels_at, mask_at = self._pointer(), self._pointer()
            del opacities[len(properties.get(Property.PATH, bytes(4))) // 4 :]
            opacity = opacities[-1] * min(1, _number(properties, Property.OPACITY, 255) / 255)
            opacity *= bool(_number(properties, Property.VISIBLE, 1))
            if Property.GROUP in properties:
                opacities.append(opacity)
                continue
            pixels = self._picture(pixels_at).convert("RGBA")
            masked = mask_at and _number(properties, Property.APPLY_MASK, 1)
            yield Layer(
                name,
                pixels,
                struct.unpack(">2i", properties.get(Property.OFFSETS, bytes(8))),
                opacity,
                _number(properties, Property.MODE, LEGACY_NORMAL),
                self._mask(mask_at, pixels.size) if masked else None,
                _text(properties),
            )

    def _mask(self, place: int, size: tuple[int, int]) -> "Image":
        self.seek(place + 8)
        self.string()
        self.properties()
        if (mask := self._picture(self._pointer())).size != size or mask.mode != "L":
            raise ValueError("a mask that does not fit its layer")
        return mask

    def _picture(self, place: int) -> "Image":
        from PIL import Image

        self.seek(place)
        size, [depth] = self._size(), self.numbers(1)
        picture = Image.new(_BANDS[depth], size)
        self.seek(self._pointer() + 8)
        for (left, top, right, bottom), at in [(box, self._pointer()) for box in tiles(*size)]:
            self.seek(at)
            shape, count = (right - left, bottom - top), (right - left) * (bottom - top)
            if self._compression == _RLE:
                bands = [Image.frombytes("L", shape, self.runs(count)) for _ in range(depth)]
                tile = Image.merge(picture.mode, bands)
            else:
                data = self.read(2 * count * depth + 64)
                if self._compression == _ZLIB:
                    data = zlib.decompressobj().decompress(data, count * depth)
                tile = Image.frombytes(picture.mode, shape, data)
            picture.paste(tile, (left, top))
        return picture


def _text(properties: Mapping[int, bytes]) -> str | None:
    """None too once a text layer has been painted on or transformed."""
    if _number(properties, Property.TEXT_FLAGS, 0) & _PAINTED_ON:
        return None
    parasites = _Stream(data := properties.get(Property.PARASITES, b""))
    while parasites.tell() < len(data):
        name, _, content = parasites.string(), parasites.numbers(1), parasites.string()
        if name == "gimp-text-layer":
            return content
    return None
