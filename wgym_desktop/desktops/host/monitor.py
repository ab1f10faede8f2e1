"""One of the user's monitors, and wgym's own windows on it."""

from dataclasses import dataclass
from typing import Protocol

from wgym_desktop.model.geometry import Box, Point, Screen

BAR_EDGE = 0xFE3D72
"""The control bar's outline. Seeing it gone shows that the screen has caught up with hiding the bar."""


@dataclass(frozen=True)
class Monitor:
    number: int
    origin: Point
    """In the system's units, as `size` is. On a Retina screen a unit is two pixels."""
    size: tuple[int, int]
    screen: Screen
    """In pixels, which frames and actions use."""

    @property
    def area(self) -> dict[str, int]:
        return {"left": self.origin[0], "top": self.origin[1], "width": self.size[0], "height": self.size[1]}

    def to_system(self, point: Point) -> Point:
        scale = self.size[0] / self.screen.width
        return self.origin[0] + int(point[0] * scale), self.origin[1] + int(point[1] * scale)

    def from_system(self, point: Point) -> Point:
        scale = self.screen.width / self.size[0]
        return round((point[0] - self.origin[0]) * scale), round((point[1] - self.origin[1]) * scale)


class Curtain(Protocol):
    """The overlay and the control bar, as the desktop sees them. It is called from the episode's thread."""

    def bar(self) -> Box | None:
        """Where the control bar is, in the monitor's pixels."""

    def hide(self) -> None:
        """Returns once the display has been told to remove both."""

    def show(self) -> None: ...


class NoCurtain:
    def bar(self) -> Box | None:
        return None

    def hide(self) -> None:
        pass

    def show(self) -> None:
        pass
