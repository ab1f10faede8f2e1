"""The film's layout: the stages above, the desktop, a caption below, and a card over it at either end."""

import functools

from PIL import Image

from wgym_desktop.export.film.lettering import wrapped, write
from wgym_desktop.export.film.painting import paint
from wgym_desktop.export.film.shots import Scene, Shot
from wgym_desktop.export.stage_strip import STRIP_HEIGHT, stage_strip
from wgym_desktop.export.story import CANVAS_WIDTH, Line
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.marks import MARK, WHITE, Area, RoundedBox
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.run import Run

_COLOURS = {
    "window": "#0f1217ff",
    "panel": "#181c23ff",
    "text": "#e6e9efff",
    "muted": "#a3adbdff",
    "accent": "#6ea8feff",
    "good": "#4ade80ff",
    "bad": "#f87171ff",
    "warn": "#fbbf24ff",
    "person": "#b69cfbff",
}
ESSENTIAL_COLOURS = (*_COLOURS.values(), MARK, WHITE)

_CAPTION_HEIGHT = 72
_LEADING = 1.3
_CARD_WIDTH, _CARD_PADDING = 900, 26


class Studio:
    """It lays out on a canvas `CANVAS_WIDTH` wide, and scales that to the film's width."""

    def __init__(self, run: Run, width: int) -> None:
        self._run = run
        screen = run.header.screen
        if min(screen) < 1:
            raise InputError(f"{run.folder} gives its screen as {screen}")
        width -= width % 2  # H.264 keeps colour at half size.
        self._scale = width / CANVAS_WIDTH
        natural = CANVAS_WIDTH * screen.height / screen.width
        room = min(max(natural, 520), 1.25 * CANVAS_WIDTH)  # A card must fit, and so must the film.
        across, down = CANVAS_WIDTH * min(1, room / natural), min(natural, room)
        left, top = (CANVAS_WIDTH - across) / 2, STRIP_HEIGHT + (room - down) / 2
        self.picture: Area = (left, top, left + across, top + down)
        self._floor = STRIP_HEIGHT + room
        self.size = (width, 2 * round((self._floor + _CAPTION_HEIGHT) * self._scale / 2))
        self._backdrop = functools.lru_cache(1)(self._compose)
        self._desktop = functools.lru_cache(1)(self._load)
        self._caption = functools.lru_cache(1)(self._caption_band)

    def render(self, shot: Shot) -> Image.Image:
        image = self._backdrop(shot.scene).copy()
        paint(image, shot.shapes, self._scale)
        return image

    def _compose(self, scene: Scene) -> Image.Image:
        image = Image.new("RGB", self.size, _COLOURS["window"])
        if scene.frame:
            corner = (self._pixels(self.picture[0]), self._pixels(self.picture[1]))
            image.paste(self._desktop(scene.frame), corner)
        strip = stage_strip(scene.standings, scene.counter, (0, 0, CANVAS_WIDTH, STRIP_HEIGHT), _COLOURS)
        paint(image, strip, self._scale)
        image.paste(self._caption(scene.caption), (0, self._pixels(self._floor)))
        if scene.card:
            self._lay_card(image, scene.card)
        return image

    def _load(self, frame: StoredFrame) -> Image.Image:
        left, top, right, bottom = self.picture
        size = (max(1, self._pixels(right - left)), max(1, self._pixels(bottom - top)))
        return load_frame(self._run.blobs, frame).resize(size, Image.Resampling.HAMMING)

    def _caption_band(self, caption: Line) -> Image.Image:
        band = Image.new("RGB", (self.size[0], self._pixels(_CAPTION_HEIGHT)), _COLOURS["window"])
        text = self._block((caption,), CANVAS_WIDTH - 48, _COLOURS["window"], centred=True)
        band.paste(text, ((band.width - text.width) // 2, (band.height - text.height) // 2))
        return band

    def _lay_card(self, image: Image.Image, lines: tuple[Line, ...]) -> None:
        text = self._block(lines, _CARD_WIDTH - 2 * _CARD_PADDING, _COLOURS["panel"], centred=False)
        height = text.height / self._scale + 2 * _CARD_PADDING
        left, top = (CANVAS_WIDTH - _CARD_WIDTH) / 2, self._floor + _CAPTION_HEIGHT - height - 24
        edge = _COLOURS["accent" if lines[0].tone == "text" else lines[0].tone]
        card = RoundedBox((left, top, left + _CARD_WIDTH, top + height), 16, _COLOURS["panel"], edge, 2)
        paint(image, [card], self._scale)
        image.paste(text, (self._pixels(left + _CARD_PADDING), self._pixels(top + _CARD_PADDING)))

    def _block(self, lines: tuple[Line, ...], width: float, ground: str, *, centred: bool) -> Image.Image:
        """An image of its own, so that no letter can stray outside it."""
        rows, height = [], -float(lines[0].gap)
        for line in lines:
            height += line.gap
            size = line.size * self._scale
            for row in wrapped(line.printable, size, width * self._scale, line.rows, bold=line.bold):
                rows.append((row, line, height + line.size * _LEADING / 2))
                height += line.size * _LEADING
        block = Image.new("RGB", (self._pixels(width), self._pixels(height)), ground)
        for row, line, middle in rows:
            spot = (block.width / 2 * centred, middle * self._scale)
            write(
                block,
                spot,
                row,
                line.size * self._scale,
                _COLOURS[line.tone],
                bold=line.bold,
                centred=centred,
            )
        return block

    def _pixels(self, length: float) -> int:
        return round(length * self._scale)
