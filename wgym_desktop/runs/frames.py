"""Frames on disk. Most are a small patch over a recent whole one, so any opens from two blobs."""

import functools
import hashlib
import io
import struct
from dataclasses import dataclass

import numpy as np
from PIL import Image, PngImagePlugin
from zlib_ng import zlib_ng

from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.frame import Pixels, changed_pixels, to_image
from wgym_desktop.runs.blobs import Blobs

_MAX_PATCH_SHARE = 0.35
_KEPT_BASES = 4
_SAMPLE = np.s_[::7]
"""Rows enough to tell which base is nearest."""
_MAX_PIXELS = 64_000_000
_OPAQUE = np.uint32(0xFF000000)
_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}


@dataclass(eq=False)
class _Base:
    pixels: Pixels
    digest: str
    size: int
    repeated: float = 0
    """Bytes that its patches have spent on changes which an earlier one already had."""


class FrameStore:
    """It keeps a few bases, since a screen often comes back, as when a dialog closes."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._bases: list[_Base] = []
        self._previous: Pixels | None = None
        self._known: dict[bytes, StoredFrame] = {}

    def add(self, pixels: Pixels) -> StoredFrame:
        """The same pixels always give the same answer, which is how a loop is recognised."""
        key = hashlib.sha256(pixels.data).digest()
        if key not in self._known:
            self._known[key] = self._as_patch(pixels) or self._as_base(pixels)
        self._previous = pixels
        return self._known[key]

    def _as_base(self, pixels: Pixels) -> StoredFrame:
        png = _encoded(to_image(pixels))
        self._bases = [_Base(pixels, self._blobs.add(png), len(png)), *self._bases][:_KEPT_BASES]
        return StoredFrame(base=self._bases[0].digest)

    def _as_patch(self, pixels: Pixels) -> StoredFrame | None:
        """None once a base's patches have repeated so much that a new base would have been smaller."""
        if self._previous is None:
            return None
        base = min(self._bases, key=lambda each: changed_pixels(each.pixels[_SAMPLE], pixels[_SAMPLE]))
        self._bases.sort(key=lambda each: each is not base)
        differs = pixels != base.pixels
        if (count := np.count_nonzero(differs)) > _MAX_PATCH_SHARE * differs.size:
            return None
        rows, columns = np.flatnonzero(differs.any(axis=1)), np.flatnonzero(differs.any(axis=0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        patch = (pixels[box] | _OPAQUE) * differs[box]
        png = _encoded(Image.frombytes("RGBA", patch.shape[::-1], patch.tobytes(), "raw", "BGRA"))
        base.repeated += (
            len(png) * np.count_nonzero(differs[box] & (pixels[box] == self._previous[box])) / count
        )
        if base.repeated + len(png) > base.size:
            return None
        return StoredFrame(base=base.digest, patch=self._blobs.add(png), at=(int(columns[0]), int(rows[0])))


def _encoded(image: Image.Image) -> bytes:
    """A PNG with no row filters. Pillow tries each on every row, which is most of a step's own time."""
    stride = image.width * len(image.mode) + 1
    rows = b"\0" + image.tobytes("raw", image.mode, stride)[:-1]  # A row's padding is the next one's filter.
    heading = struct.pack(">IIBB3x", *image.size, 8, _COLOUR_TYPES[image.mode])
    png = io.BytesIO()
    png.write(b"\x89PNG\r\n\x1a\n")
    for name, content in ((b"IHDR", heading), (b"IDAT", zlib_ng.compress(rows, 3)), (b"IEND", b"")):
        PngImagePlugin.putchunk(png, name, content)
    return png.getvalue()


def load_picture(blobs: Blobs, digest: str, mode: str) -> Image.Image:
    content = blobs.read(digest)
    try:
        # Its size is read from its heading, before any memory is spent on it.
        is_png = content.startswith(b"\x89PNG")  # An imported run keeps its source's lossy pictures.
        kind = (
            PngImagePlugin.PngImageFile if is_png else functools.partial(Image.open, formats=["JPEG", "WEBP"])
        )
        image = kind(io.BytesIO(content))
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError(f"it has more than {_MAX_PIXELS:,} pixels")
        return image.convert(mode)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise WgymError(f"the run is damaged: {blobs.folder / digest} is no frame: {error}") from None


def load_frame(blobs: Blobs, frame: StoredFrame) -> Image.Image:
    image = load_picture(blobs, frame.base, "RGB")
    if frame.patch:
        patch = load_picture(blobs, frame.patch, "RGBA")
        image.paste(patch, frame.at, patch)
    return image
