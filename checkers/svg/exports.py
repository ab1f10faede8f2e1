"""An exported picture, compared with a fresh export of the saved drawing."""

import functools
import io
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.image_file import read_picture
from wgym_desktop.checkers.svg.objects import Bounds, spelled
from wgym_desktop.sdk import Check, Result, Snapshot, passed, read_facts, wrong

if TYPE_CHECKING:
    from PIL.Image import Image

_SHIFT = 2
"""Pixels by which the area may be off, as when it is rounded or typed in."""
_LEVELS = 6


def exported(file: str, drawing: str, area: Bounds, dpi: int) -> Check:
    left, top, right, bottom = area
    scale = dpi / 25.4
    width, height = round((right - left) * scale), round((bottom - top) * scale)

    def check(now: Snapshot, start: Snapshot) -> Result:
        picture = read_picture(now, file)
        if picture.format != "png":
            return wrong(f"the format of {file}", expected="png", found=picture.format)
        if max(abs(picture.pixels.width - width), abs(picture.pixels.height - height)) > _SHIFT:
            return wrong(f"the size of {file}", expected=f"{width}x{height} ± {_SHIFT}", found=picture.size)
        read_facts(now, drawing)  # Inkscape is not given a drawing that is damaged or too large.
        fresh = _export(now.file(drawing).read_bytes(), area, picture.pixels.size)
        if box := differing_part(picture.pixels, fresh):
            first, last = (spelled((left + x / scale, top + y / scale)) for x, y in (box[:2], box[2:]))
            found = f"something else from {first} to {last} mm"
            return wrong(file, expected=f"what {drawing} shows", found=found)
        return passed()

    return check


@functools.lru_cache(2)
def _export(drawing: bytes, area: Bounds, size: tuple[int, int]) -> "Image":
    from PIL import Image

    from wgym_desktop.sdk.headless import run_headless

    corners = ":".join(str(mm * 96 / 25.4) for mm in area)
    command = f"inkscape --export-area={corners} -w {size[0]} -h {size[1]} -o a.png a.svg".split()
    return Image.open(io.BytesIO(run_headless("inkscape", command, {"a.svg": drawing}, "a.png")))


def differing_part(one: "Image", other: "Image") -> tuple[int, int, int, int] | None:
    """The box around where either has a colour that the other has nowhere near, on white paper."""
    import numpy as np
    from PIL import Image

    def spread(pixels: Any, pick: Any, reach: int) -> Any:
        """The least or the most within reach of each pixel."""
        pixels = pixels.copy()
        for view in [pixels, pixels.swapaxes(0, 1)] * reach:
            view[1:] = pick(view[1:], view[:-1])
            view[:-1] = pick(view[1:], view[:-1])
        return pixels

    paper = Image.new("RGBA", one.size, "white")
    first, second = (np.asarray(Image.alpha_composite(paper, each.convert("RGBA"))) for each in (one, other))
    if np.array_equal(first, second):
        return None
    off = np.zeros(first.shape[:2], bool)
    for these, those in ((first, second), (second, first)):
        nearest = these.clip(spread(those, np.minimum, _SHIFT), spread(those, np.maximum, _SHIFT))
        off |= (np.maximum(these, nearest) - np.minimum(these, nearest) > _LEVELS).any(axis=2)
    off[:_SHIFT] = off[-_SHIFT:] = off[:, :_SHIFT] = off[:, -_SHIFT:] = False  # Only one may take that in.
    # A line one pixel wide is only an edge that was smoothed differently.
    return Image.fromarray(off[1:, 1:] & off[:-1, 1:] & off[1:, :-1] & off[:-1, :-1]).getbbox()
