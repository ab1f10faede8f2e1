"""Pixels as one fact, and whether two sets of them look alike."""

from typing import TYPE_CHECKING

from wgym_desktop.checkers.image_file import Picture, hex_colour
from wgym_desktop.checkers.reading import digest
from wgym_desktop.sdk import Match

if TYPE_CHECKING:
    from PIL.Image import Image

_LOSSY_LIMITS = (("L", 2, 24), ("L", 32, 6), ("RGBa", 8, 32))
"""How far lossy saving moves brightness or colour, in the mean over a radius. JPEG at quality 30 fits."""


class Pixels(str):
    """It reads and compares as a mean colour and a digest. A goal can look at the `image`, in RGBA."""

    image: "Image"

    @classmethod
    def of(cls, image: "Image") -> "Pixels":
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        content = b"%d " % image.width + image.convert("RGBa").tobytes()
        pixels = cls(f"{hex_colour(Picture('', image).colour(None))}, digest {digest(content, 10)}")
        pixels.image = image
        return pixels


def quarters(image: "Image") -> dict[str, "Image"]:
    width, height = image.size
    rows = {"top": (0, height // 2), "bottom": (height // 2, height)}
    columns = {"left": (0, width // 2), "right": (width // 2, width)}
    return {
        f"{row} {column}": image.crop((left, top, right, bottom))
        for row, (top, bottom) in rows.items()
        for column, (left, right) in columns.items()
        if left < right and top < bottom
    }


def above(band: "Image", level: float) -> "Image":
    """A mask of the pixels over that level."""
    return band.point(lambda each: 255 * (each > level))


def blurred_difference(one: "Image", other: "Image", radius: int, mode: str = "RGBa") -> int:
    """The most that the means over that radius differ."""
    import numpy as np
    from PIL import ImageChops, ImageFilter

    # With no frame, the blur would give the outermost pixels more weight.
    framed = (each.convert(mode).crop((-1, -1, each.width + 1, each.height + 1)) for each in (one, other))
    blurred = (each.filter(ImageFilter.BoxBlur(radius)) for each in framed)
    return int(np.asarray(ImageChops.difference(*blurred)).max())


def looks_alike(one: "Image", other: "Image", *, lossy: bool) -> bool:
    if one.size != other.size:
        return False
    if not lossy:
        return blurred_difference(one, other, 0) <= 2  # Rounding, as from 16 bits.
    return all(blurred_difference(one, other, radius, mode) <= most for mode, radius, most in _LOSSY_LIMITS)


def areas_like(source: Pixels, name: str, *, lossy: bool = False) -> dict[str, Match]:
    """A goal for the `Areas` of a picture that was exported from the file of that name."""

    def like(part: "Image") -> Match:
        return Match(
            f"what {name} shows",
            lambda found: looks_alike(found.image, part, lossy=lossy),
            show=lambda found: "something else",
        )

    return {area: like(part) for area, part in quarters(source.image).items()}
