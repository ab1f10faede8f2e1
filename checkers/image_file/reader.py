"""A picture as facts: its format, size and resolution, and the pixels of each quarter."""

from typing import Any

from wgym_desktop.checkers.image_file import read_picture
from wgym_desktop.checkers.image_file.pixels import Pixels, looks_alike, quarters
from wgym_desktop.sdk import Facts, Free, Snapshot, same

_FOR_A_SCREEN = (None, [72, 72], [96, 96])


def _is_recompressed(now: Any, before: Any, document: Facts) -> bool:
    is_lossy = document.get("format") in ("jpeg", "webp")
    are_pixels = isinstance(now, Pixels) and isinstance(before, Pixels)
    return is_lossy and are_pixels and looks_alike(now.image, before.image, lossy=True)


def _prints_alike(now: Any, before: Any, document: Facts) -> bool:
    return same(now, before, within=0.5) or (now in _FOR_A_SCREEN and before in _FOR_A_SCREEN)


NOISE = {
    "colour profile, comments and EXIF but for the orientation": "Each app writes its own.",
    "compression, palette and depth beyond 8 bits": "They are how the same pixels are stored.",
    "the colour of transparent pixels": "Nobody sees it.",
    "the pixels of frames after the first": "They are not read. Their number is a fact.",
}
FREE = (
    Free(("Areas", "*"), "Saving a JPEG shifts its pixels a little.", _is_recompressed),
    Free(("dpi",), "Where there was none, each app writes its own.", new=True),
    Free(("dpi",), "Apps round it, and differ in what they write for a screen.", _prints_alike),
    Free(("greyscale",), "It is how the same pixels are stored."),
)


def read(snapshot: Snapshot, file: str) -> Facts:
    picture = read_picture(snapshot, file)
    return {
        "format": picture.format,
        "size": picture.pixels.size,
        "dpi": picture.dpi and [round(each, 1) for each in picture.dpi],
        "greyscale": picture.greyscale or None,
        "frames": picture.frames if picture.frames > 1 else None,
        "Areas": {name: Pixels.of(part) for name, part in quarters(picture.pixels).items()},
    }
