"""Renders one run's part of a film."""

import functools

from PIL import Image

from wgym_desktop.export.film.camera import Camera
from wgym_desktop.export.film.fonts import length
from wgym_desktop.export.film.painting import paint
from wgym_desktop.export.storyboard import layout
from wgym_desktop.export.storyboard.playback import Playback, Scene, Shot
from wgym_desktop.model.colours import DARK
from wgym_desktop.model.events import StoredFrame
from wgym_desktop.model.marks import MARK, NOTED, WHITE, Area
from wgym_desktop.runs.frames import load_frame

ESSENTIAL_COLOURS = (*vars(DARK).values(), MARK, NOTED, WHITE)

_CANVAS_HEIGHT = layout.CANVAS_WIDTH * 9 / 16


class Renderer:
    def __init__(self, playback: Playback, size: tuple[int, int], *, glides: bool = True) -> None:
        self.playback, self._size, self._scale = playback, size, size[1] / _CANVAS_HEIGHT
        self._canvas = size[0] / self._scale, _CANVAS_HEIGHT
        self._room = (0, layout.STRIP_HEIGHT, self._canvas[0], _CANVAS_HEIGHT - layout.CAPTION_HEIGHT)
        self._camera = Camera(playback.cues, playback.run.header.screen, self._room, glides=glides)
        self._frame = functools.lru_cache(1)(functools.partial(load_frame, playback.run.blobs))
        self._desktop = functools.lru_cache(1)(self._place)
        self._words = functools.lru_cache(1)(self._write)
        self.render = functools.lru_cache(1)(self._render)

    def moment(self, seconds: float) -> tuple[Shot, Area]:
        """All that decides the frame."""
        picture = self._camera.picture_at(seconds)
        return self.playback.shot(seconds, picture, self._seen(picture)), picture

    def _render(self, shot: Shot, picture: Area) -> Image.Image:
        image = self._desktop(shot.scene.frame, picture).copy()
        if shot.scene.card:
            paint(image, layout.stages_and_text(shot.scene, self._canvas, DARK, self._measure), self._scale)
            return image
        paint(image, shot.shapes, self._scale)
        (width, height), (_, top, _, bottom) = self._size, self._pixels(self._room)
        for bar in ((0, 0, width, top), (0, bottom, width, height)):
            image.paste(self._words(shot.scene).crop(bar), bar)
        return image

    def _write(self, scene: Scene) -> Image.Image:
        image = Image.new("RGB", self._size, DARK.window)
        paint(image, layout.stages_and_text(scene, self._canvas, DARK, self._measure), self._scale)
        return image

    def _place(self, frame: StoredFrame | None, picture: Area) -> Image.Image:
        image, seen = Image.new("RGB", self._size, DARK.window), self._seen(picture)
        left, top, right, bottom = self._pixels(seen)
        if frame and left < right and top < bottom:
            whole = self._frame(frame)
            ratio = whole.width / (picture[2] - picture[0])
            x0, y0, x1, y1 = (
                min(whole.size[edge % 2], max(0, (seen[edge] - picture[edge % 2]) * ratio))
                for edge in range(4)
            )
            size = right - left, bottom - top
            image.paste(whole.resize(size, Image.Resampling.HAMMING, (x0, y0, x1, y1)), (left, top))
        return image

    def _seen(self, picture: Area) -> Area:
        room = self._room
        return (
            max(picture[0], 0),
            max(picture[1], room[1]),
            min(picture[2], room[2]),
            min(picture[3], room[3]),
        )

    def _pixels(self, area: Area) -> list[int]:
        return [round(edge * self._scale) for edge in area]

    def _measure(self, text: str, size: float, bold: bool) -> float:
        return length(text, size * self._scale, bold=bold) / self._scale
