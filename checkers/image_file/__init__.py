"""Checks of a picture: its size and format, a colour in it, and its likeness to another."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wgym_desktop.checkers.comparing import gravest, kept, reached
from wgym_desktop.checkers.reading import parsing
from wgym_desktop.sdk import Check, Conclusive, Result, Snapshot, WgymError, missing, passed, wrong

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
"""Not TIFF, which may hold a map's heights and not colours."""
MAX_PIXELS = 64_000_000
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")

Box = tuple[int, int, int, int]


def as_box(numbers: Sequence[int]) -> Box:
    box = (*numbers, numbers[0] + 1, numbers[1] + 1) if len(numbers) == 2 else numbers
    if len(box) != 4 or not (0 <= box[0] < box[2] and 0 <= box[1] < box[3]):
        raise ValueError("must be [x, y], or [left, top, right, bottom]")
    return box[0], box[1], box[2], box[3]


@dataclass(frozen=True)
class Picture:
    format: str
    pixels: "Image"
    """RGBA, upright."""
    frames: int = 1
    dpi: tuple[float, ...] | None = None
    greyscale: bool = False
    """Whether it is stored so."""
    coarse: bool = False
    """Whether it is a JPEG of a quality below about 30, at which a gradient breaks into bands."""

    @property
    def size(self) -> str:
        return f"{self.pixels.width}x{self.pixels.height}"

    def part(self, box: Box | None) -> "Image | None":
        if box is None:
            return self.pixels
        return self.pixels.crop(box) if box[2] <= self.pixels.width and box[3] <= self.pixels.height else None

    def colour(self, box: Box | None) -> tuple[int, ...] | None:
        """The mean, in which a pixel counts for as much as it shows."""
        from PIL import ImageStat

        if (part := self.part(box)) is None:
            return None
        *colour, alpha = ImageStat.Stat(part.convert("RGBa")).mean
        return *(min(255, round(each * 255 / alpha)) if alpha else 0 for each in colour), round(alpha)


def read_picture(snapshot: Snapshot, file: str) -> Picture:
    from PIL import Image, ImageOps, UnidentifiedImageError

    path = snapshot.file(file)
    with parsing(file, "a picture"), warnings.catch_warnings(action="ignore"):
        try:
            opened = Image.open(path, formats=FORMATS)
        except UnidentifiedImageError:
            raise ValueError(f"none of {', '.join(FORMATS)}") from None
        with opened as image:
            if image.width * image.height > MAX_PIXELS:
                raise ValueError(f"{image.width}x{image.height}, which is over {MAX_PIXELS:,} pixels")
            # Pillow opens grey with alpha at 16 bits as RGBA.
            grey = image.mode in ("1", "L", "LA", "I;16") or any(each[3] == "LA;16B" for each in image.tile)
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I;16"):  # Converting would clip it to white.
                upright = upright.convert("I").point(lambda level: level / 257)
            kind = (image.format or "").replace("MPO", "JPEG").lower()
            frames = getattr(image, "n_frames", 1) if kind in ("gif", "png", "webp") else 1
            dpi = tuple(map(float, image.info.get("dpi", ())))
            stated = dpi if dpi and all(each > 0 for each in dpi) else None
            coarse = sum(getattr(image, "quantization", {}).get(0, ())) / 64 > 100
            return Picture(kind, upright.convert("RGBA"), frames, stated, grey, coarse)


def hex_colour(colour: Sequence[int] | None) -> str:
    return (
        "a place outside the picture"
        if colour is None
        else f"#{bytes(colour).hex()}"[: 9 - 2 * (colour[3] == 255)]
    )


def unlike(one: "Image", other: "Image") -> "Image":
    """For each pixel, the most that any channel differs. Colour that is hidden does not count."""
    from PIL import ImageChops

    bands = map(ImageChops.difference, one.convert("RGBa").split(), other.convert("RGBa").split())
    most = next(bands)
    for band in bands:
        most = ImageChops.lighter(most, band)
    return most


@dataclass(frozen=True)
class Look:
    file: str
    box: Box | None
    within: int
    likeness: float

    def read(self, snapshot: Snapshot) -> Picture:
        return read_picture(snapshot, self.file)

    @property
    def _subject(self) -> str:
        if self.box is None:
            return self.file
        left, top, right, bottom = self.box
        return f"{self.file} at {[left, top] if (right - left, bottom - top) == (1, 1) else list(self.box)}"

    def unchanged(self) -> Check:
        def judge(now: Picture, before: Picture) -> Result:
            if before.part(self.box) is None:
                raise WgymError(
                    f"at the start, {self._subject} is outside the picture, which is {before.size}"
                )
            return self._like(now, before, "the start", None)

        return kept(self.read, judge)

    def holds(
        self, size: Sequence[int] | None, kind: str | None, colour: Sequence[int] | None, like: Path | None
    ) -> Check:
        def results(now: Picture, before: Picture | None) -> Iterator[Result]:
            if size and now.pixels.size != tuple(size):
                status = missing if before and before.size == now.size else wrong
                yield status(f"the size of {self.file}", expected=f"{size[0]}x{size[1]}", found=now.size)
            if kind and now.format != kind:
                status = missing if before and before.format == now.format else wrong
                yield status(f"the format of {self.file}", expected=kind, found=now.format)
            if colour and not self._near(found := now.colour(self.box), colour):
                old = before.colour(self.box) if before else None
                status = missing if before and (found == old or self._near(found, old)) else wrong
                expected = f"{hex_colour(colour)} ± {self.within}"
                yield status(f"the colour of {self._subject}", expected=expected, found=hex_colour(found))
            if like:
                yield self._like(now, reference(like), like.name, before)

        return reached(self.file, self.read, lambda now, before: gravest(results(now, before)))

    def _near(self, one: Sequence[int] | None, other: Sequence[int] | None) -> bool:
        if one is None or other is None:
            return False
        channels = slice(3, 4) if other[3] == 0 else slice(4)
        return all(abs(a - b) <= self.within for a, b in zip(one[channels], other[channels], strict=True))

    def _like(self, now: Picture, goal: Picture, name: str, before: Picture | None) -> Result:
        from PIL import ImageChops

        found, wanted = now.part(self.box), goal.part(self.box)
        if now.size != goal.size or found is None or wanted is None:
            status = missing if before and before.size == now.size else wrong
            return status(f"the size of {self.file}", expected=f"{goal.size}, like {name}", found=now.size)
        off = unlike(found, wanted)
        if (share := self._share(off)) >= self.likeness:
            return passed(f"{self._subject}: {share:.2%} like {name}")
        old = before.part(self.box) if before and before.size == now.size else None
        # Part of the work: each pixel is as it should be, or as it was.
        undone = old is not None and self._share(ImageChops.darker(off, unlike(found, old))) >= self.likeness
        expected = f"{self.likeness * 100:g}% of pixels within {self.within} of {name}"
        found_share = f"{int(share * 10_000) / 100:g}%"
        return (missing if undone else wrong)(self._subject, expected=expected, found=found_share)

    def _share(self, off: "Image") -> float:
        return sum(off.histogram()[: self.within + 1]) / (off.width * off.height)


def reference(path: Path) -> Picture:
    try:
        return read_picture(Snapshot(path.parent), path.name)
    except Conclusive as conclusion:
        raise WgymError(f"the reference picture {conclusion}") from None
