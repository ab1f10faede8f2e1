"""A page's pictures: the run's bases and patches as WebP, and a mask over what each step left unchanged."""

import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from PIL import Image, ImageFilter

from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Progress, Step, StoredFrame
from wgym_desktop.model.frame import to_pixels
from wgym_desktop.model.marks import MARK
from wgym_desktop.runs.frames import load_frame, load_picture
from wgym_desktop.runs.run import Run

_QUALITIES = (90, 75, 50, 20)
_CELL = 4
"""Desktop pixels to each of a mask's."""
_DIM = (60, 60, 60, 170)
_WORKERS = 4
_THUMBNAIL = 480, 480


@dataclass(frozen=True)
class Stored:
    """A frame's patch if it has one, and else its base."""

    run: Run
    frame: StoredFrame

    def as_stored(self) -> bytes:
        return self.run.blobs.read(self.frame.patch or self.frame.base)

    def webp(self, quality: int | None = None) -> bytes:
        """With no quality, it is lossless."""
        blobs, frame = self.run.blobs, self.frame
        image = load_picture(blobs, frame.patch or frame.base, "RGBA" if frame.patch else "RGB")
        if quality and frame.patch:
            # Lossy coding smears a lone pixel into its neighbours, so it gets whole blocks of the frame.
            blocks = _cells(image.getchannel("A"), 16)
            mask = blocks.resize((blocks.width * 16, blocks.height * 16), Image.Resampling.NEAREST)
            left, top = frame.at
            image = load_frame(blobs, frame).crop((left, top, left + image.width, top + image.height))
            image.putalpha(mask.crop((0, 0, *image.size)))
        return _webp(image, quality)


@dataclass(frozen=True)
class DifferenceMask:
    """Stretched over the frame after a step, it outlines what changed and dims the rest.

    The browser cannot work that out, as the frames that it has may be lossy.
    """

    run: Run
    step: Step

    def webp(self) -> bytes:
        after = self.run.frame(self.step)
        before = self.run.frame_before(self.step).crop((0, 0, *after.size))
        cells = _cells(Image.fromarray(to_pixels(before) != to_pixels(after)).convert("L"), _CELL)
        inside = cells.filter(ImageFilter.MaxFilter(3))
        mask = Image.new("RGBA", cells.size, _DIM)
        mask.paste(MARK, mask=inside.filter(ImageFilter.MaxFilter(3)))
        mask.paste((0, 0, 0, 0), mask=inside)
        return _webp(mask, None)

    as_stored = webp


@dataclass(frozen=True)
class Thumbnail:
    """A picture in the agent's trace."""

    run: Run
    blob: str

    def webp(self) -> bytes:
        try:
            image = load_picture(self.run.blobs, self.blob, "RGB")
        except WgymError:  # An agent's text may only look like a picture's name.
            image = Image.new("RGB", (1, 1))
        image.thumbnail(_THUMBNAIL)
        return _webp(image, 40)

    as_stored = webp


Picture = Stored | DifferenceMask | Thumbnail


def encoded(pictures: Sequence[Picture], budget: int, report: Callable[[Progress], None]) -> list[bytes]:
    """Lossless if they fit in `budget` bytes. If not, the largest give way first, and only as needed."""
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        contents: list[bytes] = []
        for content in pool.map(lambda picture: picture.webp(), pictures):
            report(Progress("Packing the frames", len(contents) / len(pictures)))
            contents.append(content)
        frames = {number: each for number, each in enumerate(pictures) if isinstance(each, Stored)}
        excess = at_first = sum(map(len, contents)) - budget
        for quality in _QUALITIES:
            largest = sorted(frames, key=lambda number: -len(contents[number]))
            while excess > 0 and largest:
                report(Progress("Making the page smaller", 1 - excess / at_first))
                batch, largest = largest[:_WORKERS], largest[_WORKERS:]
                for number, work in [(each, pool.submit(frames[each].webp, quality)) for each in batch]:
                    smaller = min(contents[number], work.result(), key=len)
                    excess -= len(contents[number]) - len(smaller)
                    contents[number] = smaller
        return contents
    finally:
        pool.shutdown(cancel_futures=True)


def _cells(mask: Image.Image, size: int) -> Image.Image:
    """One pixel for each square, set if any in the square is."""
    return mask.reduce(size).point(lambda value: 255 * (value > 0))


def _webp(image: Image.Image, quality: int | None) -> bytes:
    buffer = io.BytesIO()
    # When lossless, `quality` is only how hard it tries.
    image.save(buffer, "WEBP", lossless=quality is None, quality=quality or 20, method=2)
    return buffer.getvalue()
