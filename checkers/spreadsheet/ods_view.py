"""What the window showed when an OpenDocument workbook was saved."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from wgym_desktop.checkers.spreadsheet.ods_markup import attributes

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_USUAL_WINDOW, _AROUND_THE_CELLS = (1440, 850), (100, 220)
"""In pixels."""
_FROZEN = 2
_SPLITS = (("Horizontal", "Left", "Right"), ("Vertical", "Top", "Bottom"))


class View:
    def __init__(self, settings: "Element | None") -> None:
        entries = [] if settings is None else settings.iter("{*}config-item-map-entry")
        self._items: dict[str | None, dict[str, str]] = {}
        """By sheet. Those of the window are under None."""
        for entry in entries:
            items = {attributes(each).get("name", ""): each.text or "" for each in entry}
            self._items.setdefault(attributes(entry).get("name"), items)
        window = self._items.get(None, {})
        self.front = window.get("ActiveTable")
        # Its place and size, and again for when it is maximised.
        sizes = re.findall(r"(\d+),(\d+);", window.get("WindowState", "")) or [_USUAL_WINDOW]
        self._room = [max(int(size[axis]) for size in sizes) - _AROUND_THE_CELLS[axis] for axis in (0, 1)]

    def share_shown(
        self, sheet: str, axis: int, start: float, length: float, edge: Callable[[int], float]
    ) -> float:
        """Of a stretch across (0) or down (1), in points. `edge` gives the length of so many cells."""
        items, (way, first, second) = self._items.get(sheet, {}), _SPLITS[axis]
        mode, split, one, other, zoom = (
            int(items.get(name) or 0)
            for name in (
                f"{way}SplitMode",
                f"{way}SplitPosition",
                f"Position{first}",
                f"Position{second}",
                "ZoomValue",
            )
        )
        pixel = 75 / (zoom or 100)
        room = self._room[axis] * pixel
        # With no split, Calc uses the bottom left pane.
        size = edge(split) - edge(one) if mode == _FROZEN else split * pixel if mode else room * (axis == 0)
        panes = ((edge(one), size), (edge(other), room - size))
        shown = sum(max(0, min(start + length, at + size) - max(start, at)) for at, size in panes)
        return min(1, shown / max(length, 1))
