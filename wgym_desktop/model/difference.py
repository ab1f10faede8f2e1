"""Showing how two frames differ."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

_MARK = (255, 61, 113)
_TITLE_HEIGHT = 44


def difference(before: Image.Image, after: Image.Image) -> Image.Image:
    """What changed is shown as it is after, and outlined. The rest is dimmed."""
    changed = Image.fromarray((np.asarray(before) != np.asarray(after)).any(axis=2)).convert("L")
    inside, around = (
        changed.filter(ImageFilter.BoxBlur(reach)).point(lambda v: 255 * (v > 0)) for reach in (5, 8)
    )
    picture = after.convert("L").point(lambda value: 40 + value // 3).convert("RGB")
    picture.paste(_MARK, mask=around)
    picture.paste(after, mask=inside)
    return picture


def side_by_side(before: Image.Image, after: Image.Image, titles: Sequence[str]) -> Image.Image:
    sheet = Image.new("RGB", (3 * before.width, before.height + _TITLE_HEIGHT), "white")
    panels = zip([before, after, difference(before, after)], [*titles, "Difference"], strict=True)
    for number, (panel, title) in enumerate(panels):
        sheet.paste(panel, (number * before.width, _TITLE_HEIGHT))
        ImageDraw.Draw(sheet).text(
            (number * before.width + 12, 6), title, "black", ImageFont.load_default(28)
        )
    return sheet
