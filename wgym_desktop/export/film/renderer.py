"""Renders shots at the film's size."""

import functools

from PIL import Image

from wgym_desktop.export.film.fonts import length
from wgym_desktop.export.film.painting import paint
from wgym_desktop.export.storyboard import layout
from wgym_desktop.export.storyboard.layout import CANVAS_WIDTH
from wgym_desktop.export.storyboard.playback import Scene, Shot
from wgym_desktop.model.colours import DARK
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.marks import MARK, NOTED, WHITE
from wgym_desktop.runs.frames import load_frame
from wgym_desktop.runs.run import Run

ESSENTIAL_COLOURS = (*vars(DARK).values(), MARK, NOTED, WHITE)


class Renderer:
    def __init__(self, run: Run, width: int) -> None:
        self._run = run
        screen = run.header.screen
        # On the widest screen a card must still fit, and the tallest must not make a tower.
        room = min(max(CANVAS_WIDTH * screen.height / screen.width, 520), 1.25 * CANVAS_WIDTH)
        self._canvas = (CANVAS_WIDTH, layout.STRIP_HEIGHT + room + layout.CAPTION_HEIGHT)
        self._scale = width // 2 * 2 / CANVAS_WIDTH  # H.264 keeps colour at half size, so each side is even.
        self.size = (width // 2 * 2, round(self._canvas[1] * self._scale / 2) * 2)
        self.picture = layout.picture_area(self._canvas, screen)
        self._backdrop = functools.lru_cache(1)(self._compose)
        self._desktop = functools.lru_cache(1)(self._load)

    def render(self, shot: Shot) -> Image.Image:
        image = self._backdrop(shot.scene).copy()
        paint(image, shot.shapes, self._scale)
        return image

    def _compose(self, scene: Scene) -> Image.Image:
        image = self._desktop(scene.frame).copy()
        paint(image, layout.stages_and_text(scene, self._canvas, DARK, self._measure), self._scale)
        return image

    def _load(self, frame: StoredFrame | None) -> Image.Image:
        image = Image.new("RGB", self.size, DARK.window)
        if frame:
            left, top, right, bottom = (round(edge * self._scale) for edge in self.picture)
            size = (max(1, right - left), max(1, bottom - top))
            image.paste(
                load_frame(self._run.blobs, frame).resize(size, Image.Resampling.HAMMING), (left, top)
            )
        return image

    def _measure(self, text: str, size: float, bold: bool) -> float:
        return length(text, size * self._scale, bold=bold) / self._scale
