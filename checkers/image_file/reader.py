"""A picture as facts: its size and format, and its pixels in at most 8 by 8 areas."""

import hashlib
import itertools
from typing import Any

from wgym_desktop.checkers.image_file import Box, Picture, read_picture
from wgym_desktop.model.facts import Facts, same
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.sdk.readers import Free

_AREAS = 8
_LOSSY = ("jpeg", "webp")


def _is_recompressed(now: Any, before: Any, document: Facts) -> bool:
    return document.get("format") in _LOSSY and same(now, before, within=3)


NOISE = {
    "resolution, colour profile, comments and EXIF but for the orientation": "Each app writes its own.",
    "compression, palette and depth beyond 8 bits": "They are how the same pixels are stored.",
    "the colour of transparent pixels": "Nobody sees it.",
    "single pixels of a JPEG or WebP picture": "Saving changes them. Each area's mean colour is a fact.",
    "the pixels of frames after the first": "They are not read. Their number is a fact.",
}
FREE = (Free(("Areas", "*", "colour"), "Saving a JPEG shifts its colours a little.", _is_recompressed),)


def read(snapshot: Snapshot, file: str) -> Facts:
    picture = read_picture(snapshot, file)
    columns, rows = (
        list(itertools.pairwise(sorted({length * at // _AREAS for at in range(_AREAS + 1)})))
        for length in picture.pixels.size
    )
    return {
        "format": picture.format,
        "size": list(picture.pixels.size),
        "frames": picture.frames if picture.frames > 1 else None,
        "Areas": {
            f"{left},{top} to {right},{bottom}": _area(picture, (left, top, right, bottom))
            for top, bottom in rows
            for left, right in columns
        },
    }


def _area(picture: Picture, box: Box) -> Facts:
    digest = hashlib.sha256(picture.pixels.crop(box).convert("RGBa").tobytes()).hexdigest()[:16]
    return {"colour": picture.colour(box), "pixels": None if picture.format in _LOSSY else digest}
