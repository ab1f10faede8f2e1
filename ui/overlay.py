"""Animates the overlay. It is painted over a picture of the desktop, so no app or model ever sees it."""

import math
import time
from dataclasses import dataclass, replace

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPainter

from wgym_desktop.model import marks
from wgym_desktop.model.marks import FADE_SECONDS, GLIDE_SECONDS
from wgym_desktop.model.overlay import Overlay
from wgym_desktop.ui.painting import paint_shape


@dataclass
class _Shown:
    overlay: Overlay
    announced: float
    performed: float = math.inf


class OverlayAnimation:
    def __init__(self) -> None:
        self._shown: list[_Shown] = []

    def announce(self, overlay: Overlay) -> None:
        """The pointer glides there, and the marks stay until the action has been performed."""
        self.performed()
        for shown in self._shown:
            shown.overlay = replace(shown.overlay, key_caps=(), text="")  # The new ones take their place.
        self._shown = [*self._shown[-2:], _Shown(overlay, time.monotonic())]

    def performed(self) -> None:
        for shown in self._shown:
            shown.performed = min(shown.performed, time.monotonic())

    def hold(self, overlay: Overlay | None) -> None:
        """Shows one overlay, still."""
        self._shown = [_Shown(overlay, -math.inf)] if overlay else []

    @property
    def moving(self) -> bool:
        now = time.monotonic()
        return any(
            now - shown.announced < GLIDE_SECONDS + 0.1 or 0 <= now - shown.performed < FADE_SECONDS + 0.1
            for shown in self._shown
        )

    def paint(self, painter: QPainter, desktop: tuple[int, int], picture: QRectF, seen: QRectF) -> None:
        """`picture` is where a desktop of that size is drawn, and `seen` the part that is in view."""
        whole, area = ((each.left(), each.top(), each.right(), each.bottom()) for each in (picture, seen))
        now, place = time.monotonic(), marks.placing(desktop, whole)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shown in self._shown:
            since = max(0, now - shown.performed)
            glide = 1 if since else min(1, (now - shown.announced) / GLIDE_SECONDS)
            drawn = shown.overlay.afterwards if since else shown.overlay
            shapes = marks.marks(drawn, place, area, glide=glide, fade=since / FADE_SECONDS)
            if shown is self._shown[-1]:
                shapes.append(marks.pointer(shown.overlay, place, glide=glide, drag=since / GLIDE_SECONDS))
            for shape in shapes:
                paint_shape(painter, shape)
