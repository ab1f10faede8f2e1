"""Frames on disk. Most are a small patch over a recent whole one, so any opens from two blobs."""

import io
import struct

import numpy as np
from PIL import Image, PngImagePlugin
from zlib_ng import zlib_ng

from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.frame import Pixels, to_image
from wgym_desktop.runs.blobs import Blobs

_MAX_PATCH_SHARE = 0.2
_MAX_PIXELS = 64_000_000
_OPAQUE = np.uint32(0xFF000000)
_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}


class FrameStore:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._base: tuple[Pixels, str] | None = None

    def add(self, pixels: Pixels) -> StoredFrame:
        if self._base is not None:
            base, digest = self._base
            differs = pixels != base
            if not differs.any():
                return StoredFrame(base=digest)
            if np.count_nonzero(differs) < _MAX_PATCH_SHARE * differs.size:
                rows, columns = np.flatnonzero(differs.any(axis=1)), np.flatnonzero(differs.any(axis=0))
                box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
                patch = np.where(differs[box], pixels[box] | _OPAQUE, np.uint32(0))
                image = Image.frombytes(
                    "RGBA", (patch.shape[1], patch.shape[0]), patch.tobytes(), "raw", "BGRA"
                )
                at = (int(columns[0]), int(rows[0]))
                return StoredFrame(base=digest, patch=self._blobs.add(_encoded(image)), at=at)
        self._base = (pixels, self._blobs.add(_encoded(to_image(pixels))))
        return StoredFrame(base=self._base[1])


def _encoded(image: Image.Image) -> bytes:
    """A PNG with no row filters. Pillow tries each on every row, which is most of a step's own time."""
    stride = image.width * len(image.mode) + 1
    rows = b"\0" + image.tobytes("raw", image.mode, stride)[:-1]  # A row's padding is the next one's filter.
    heading = struct.pack(">IIBB3x", *image.size, 8, _COLOUR_TYPES[image.mode])
    png = io.BytesIO()
    png.write(b"\x89PNG\r\n\x1a\n")
    for name, content in ((b"IHDR", heading), (b"IDAT", zlib_ng.compress(rows, 2)), (b"IEND", b"")):
        PngImagePlugin.putchunk(png, name, content)
    return png.getvalue()


def load_picture(blobs: Blobs, digest: str, mode: str) -> Image.Image:
    content = blobs.read(digest)
    try:
        # Its size is read from its heading, before any memory is spent on it.
        image = PngImagePlugin.PngImageFile(io.BytesIO(content))
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError(f"it has more than {_MAX_PIXELS:,} pixels")
        return image.convert(mode)
    except (OSError, SyntaxError, ValueError) as error:
        raise WgymError(f"the run is damaged: {blobs.folder / digest} is no frame: {error}") from None


def load_frame(blobs: Blobs, frame: StoredFrame) -> Image.Image:
    image = load_picture(blobs, frame.base, "RGB")
    if frame.patch:
        patch = load_picture(blobs, frame.patch, "RGBA")
        image.paste(patch, frame.at, patch)
    return image
