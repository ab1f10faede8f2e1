"""A picture of the desktop."""

import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from wgym_desktop.model.geometry import Box, Point, Screen

Pixels = NDArray[np.uint32]
"""Rows of 0x00RRGGBB."""

CARET_PIXELS = 100
"""A blinking caret changes no more than this."""


@dataclass(frozen=True)
class Cursor:
    image: Image.Image
    hotspot: Point


@dataclass(frozen=True, eq=False)
class Frame:
    """The pointer is kept apart from the pixels, so that moving it does not count as a change."""

    pixels: Pixels
    pointer: Point
    cursor: Cursor | None
    window: str
    settled: bool
    during: tuple["Frame", ...] = ()
    """Taken during the drag that led here, if the run asks for them."""

    @property
    def screen(self) -> Screen:
        return Screen(self.pixels.shape[1], self.pixels.shape[0])

    def picture(self, region: Box | None = None) -> Image.Image:
        """What an agent sees: the desktop with the pointer, or a region enlarged to fit the screen."""
        image = to_image(self.pixels)
        if self.cursor:
            corner = (self.pointer[0] - self.cursor.hotspot[0], self.pointer[1] - self.cursor.hotspot[1])
            image.paste(self.cursor.image, corner, self.cursor.image)
        return image if region is None else enlarged(image, region)


def enlarged(image: Image.Image, region: Box) -> Image.Image:
    crop = image.crop(region)
    scale = min(image.width / crop.width, image.height / crop.height)
    return crop.resize((round(crop.width * scale), round(crop.height * scale)), Image.Resampling.LANCZOS)


def to_image(pixels: Pixels) -> Image.Image:
    return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels.tobytes(), "raw", "BGRX")


def to_pixels(image: Image.Image) -> Pixels:
    packed = np.frombuffer(image.tobytes("raw", "BGRX"), np.uint32)
    return packed.reshape(image.height, image.width) & np.uint32(0xFFFFFF)


def to_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def changed_pixels(before: Pixels, after: Pixels) -> int:
    return int(np.count_nonzero(before != after))
