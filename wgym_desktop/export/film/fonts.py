"""Text in the system's fonts. Pillow uses one font at a time, so each letter is given one that has it."""

import contextlib
import functools
import shutil
import subprocess
from collections.abc import Iterator

from PIL import Image, ImageDraw, ImageFont

from wgym_desktop.model.marks import Colour, Spot

# By (bold, mono): Linux's, macOS's and Windows's. Pillow looks for them in the system's font folders.
_FILES = {
    (False, False): ("DejaVuSans.ttf", "Arial.ttf", "segoeui.ttf"),
    (True, False): ("DejaVuSans-Bold.ttf", "Arial Bold.ttf", "segoeuib.ttf"),
    (False, True): ("DejaVuSansMono.ttf", "Menlo.ttc", "consola.ttf"),
    (True, True): ("DejaVuSansMono-Bold.ttf", "Menlo.ttc", "consolab.ttf"),
}
_OTHER_SCRIPTS = ("Arial Unicode.ttf", "seguisym.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttc")
_NO_LETTER = "\U0010ffff"


def write(
    image: Image.Image,
    spot: Spot,
    text: str,
    size: float,
    colour: Colour,
    *,
    bold: bool,
    mono: bool,
) -> None:
    """`spot` is half way up the line, at the middle of a monospaced label or the left end of other text."""
    if stencil := _stencil(text, size, bold, mono):
        alpha = int(colour[7:], 16)
        corner = (round(spot[0] - stencil.width / 2 * mono), round(spot[1] - stencil.height / 2))
        image.paste(colour[:7], corner, stencil.point([level * alpha // 255 for level in range(256)]))


def length(text: str, size: float, *, bold: bool) -> float:
    return sum(font.getlength(run) for font, run in _runs(text, size, bold, mono=False))


@functools.lru_cache(64)
def _stencil(text: str, size: float, bold: bool, mono: bool) -> Image.Image | None:
    runs = [(font, run, font.getlength(run)) for font, run in _runs(text, size, bold, mono)]
    if not runs:
        return None
    stencil = Image.new("L", (round(sum(advance for *_, advance in runs)) + 1, round(size * 1.6)))
    left = 0.0
    for font, run, advance in runs:
        ImageDraw.Draw(stencil).text((left, round(size * 1.15)), run, 255, font, anchor="ls")
        left += advance
    return stencil


def _runs(text: str, size: float, bold: bool, mono: bool) -> list[tuple[ImageFont.FreeTypeFont, str]]:
    runs: list[tuple[str | None, str]] = []
    for letter in text:
        file = runs[-1][0] if runs and letter == " " else _file_for(letter, bold, mono)
        runs.append((file, runs.pop()[1] + letter if runs and runs[-1][0] == file else letter))
    return [(_font(file, size), run) for file, run in runs]


@functools.cache
def _file_for(letter: str, bold: bool, mono: bool) -> str | None:
    """If no font has the letter, the usual one draws its box for it."""
    usual = _installed(_FILES[bold, mono]) or (None,)

    def candidates() -> Iterator[str | None]:
        yield from (*usual, *_installed(_FILES[False, False]), *_installed(_OTHER_SCRIPTS))
        yield from _suggested(ord(letter) // 128)

    return next((file for file in candidates() if _look(file, letter) != _look(file, _NO_LETTER)), usual[0])


@functools.cache
def _suggested(block: int) -> tuple[str, ...]:
    """Fontconfig's best for a block of 128 letters. It is asked once, about a few of them."""
    if not shutil.which("fc-match"):
        return ()
    patterns = (f"sans-serif:charset={block * 128 + offset:x}" for offset in (0x15, 0x42, 0x71))
    answers = (
        subprocess.run(["fc-match", "--format=%{file}", pattern], capture_output=True, text=True).stdout
        for pattern in patterns
    )
    return _installed(tuple(dict.fromkeys(answers)))


@functools.cache
def _installed(names: tuple[str, ...]) -> tuple[str, ...]:
    found = []
    for name in names:
        with contextlib.suppress(OSError):
            found.append(str(ImageFont.truetype(name, 12).path))
    return tuple(found)


def _look(file: str | None, letter: str) -> bytes:
    return bytes(_font(file, 12).getmask(letter))


@functools.lru_cache(64)
def _font(file: str | None, size: float) -> ImageFont.FreeTypeFont:
    """With no file, the one that comes with Pillow."""
    font = ImageFont.truetype(file, size) if file else ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font
