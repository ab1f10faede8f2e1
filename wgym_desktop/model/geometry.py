"""Desktop pixels, with the origin at the top left."""

import re
from typing import NamedTuple, Self

Point = tuple[int, int]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""


class Screen(NamedTuple):
    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", text)
        if not match:
            raise ValueError(f"{text!r} is not a size such as 1440x900")
        screen = cls(int(match[1]), int(match[2]))
        if not (640 <= screen.width <= 7680 and 480 <= screen.height <= 4320):
            raise ValueError(f"{screen} is outside 640x480 to 7680x4320")
        return screen

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] < self.width and 0 <= point[1] < self.height

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


DEFAULT_SCREEN = Screen(1440, 900)
