"""The nested lists that KiCad's files are made of."""

from collections.abc import Iterator, Sequence
from typing import Any

from wgym_desktop.checkers.kicad_pcb.geometry import Point, arc_around, arc_through, rectangle
from wgym_desktop.sdk import Facts, numbered

_WRAPPERS = ("effects", "font", "stroke")
_UNSAID = ("uuid", "render_cache")
_DEFAULTS = {
    "type": "solid",
    "tenting": ["front", "back"],
    "pad_to_mask_clearance": 0,
    "grid_origin": [0, 0],
    "copper_finish": "None",
}


class Node:
    """Such as `(at 1 2)`: a name, then words and further nodes."""

    def __init__(self, items: Sequence[Any] = ("",)) -> None:
        self.name, rest = str(items[0]), items[1:]
        self.nodes = [Node(each) for each in rest if isinstance(each, list)]
        self.words: list[Any] = [
            each if isinstance(each, int | float) else str(each)
            for each in rest
            if not isinstance(each, list)
        ]

    def all(self, *names: str) -> Iterator["Node"]:
        return (each for each in self.nodes if each.name in names)

    def __getitem__(self, name: str) -> "Node":
        """An empty one if there is none."""
        return next(self.all(name), Node())

    @property
    def word(self) -> Any:
        return self.words[0] if self.words else None

    @property
    def point(self) -> Point:
        return float(self.words[0]), float(self.words[1])

    def angle(self, within: float = 0) -> float:
        """KiCad gives that of a pad or a label on the board, and not within its footprint."""
        return float(round(sum(self["at"].words[2:3]) - within, 6) % 360)

    @property
    def path(self) -> list[Point]:
        """Of a line, an arc, a rectangle, a circle or a polygon, which is left open."""
        if self["pts"].nodes:
            corners = ([each.point] if each.words else each.path for each in self["pts"].nodes)
            return [point for each in corners for point in each]
        end = self["end"].point
        if self["center"].words:
            return arc_around(self["center"].point, end, end)
        if self["mid"].words:
            return arc_through(self["start"].point, self["mid"].point, end)
        return (
            rectangle(self["start"].point, end) if self.name.endswith("rect") else [self["start"].point, end]
        )

    def rest(self, *known: str) -> Facts:
        """All its other nodes under KiCad's own names, so that nothing is left out."""
        return numbered(self._pairs(known))

    def _pairs(self, known: Sequence[str]) -> Iterator[tuple[str, Any]]:
        for node in self.nodes:
            if node.name in _WRAPPERS:
                yield from (*node._pairs(known), *((word, True) for word in node.words))
            elif node.name not in (*known, *_UNSAID) and (value := node._value) != _DEFAULTS.get(node.name):
                yield node.name.replace("_", " "), value

    @property
    def _value(self) -> Any:
        words = self.words if len(self.words) > 1 else {"yes": True, "no": None}.get(self.word, self.word)
        return self.rest() | {"value": words} if self.nodes else words
