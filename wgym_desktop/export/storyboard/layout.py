"""Where things go: the stages above, the desktop, and below it a caption or a card."""

import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from wgym_desktop.export.storyboard.narration import Line
from wgym_desktop.export.storyboard.playback import Scene
from wgym_desktop.export.storyboard.stage_strip import stage_strip
from wgym_desktop.model.colours import Theme
from wgym_desktop.model.marks import Area, Colour, RoundedBox, Shape, Spot

CANVAS_WIDTH = 1120
"""The least that the layout is made for. A painter scales it to its own pixels."""
STRIP_HEIGHT, CAPTION_HEIGHT = 48, 72
LEADING = 1.3

_CARD_WIDTH, _CARD_PADDING = 900, 26

Measure = Callable[[str, float, bool], float]
"""The length of some text in the painter's own font, at a size, bold or not."""


@dataclass(frozen=True)
class Row:
    """One row of running text. `start` is half way up its left end."""

    start: Spot
    text: str
    size: float
    fill: Colour
    bold: bool


def picture_area(canvas: Spot, desktop: tuple[int, int]) -> Area:
    room = canvas[1] - STRIP_HEIGHT - CAPTION_HEIGHT
    scale = min(canvas[0] / desktop[0], room / desktop[1])
    width, height = desktop[0] * scale, desktop[1] * scale
    left, top = (canvas[0] - width) / 2, STRIP_HEIGHT + (room - height) / 2
    return left, top, left + width, top + height


def stages_and_text(scene: Scene, canvas: Spot, theme: Theme, measure: Measure) -> list[Shape | Row]:
    """All but the desktop and its overlay."""
    width, height = canvas
    colours = {name: f"{colour}ff" for name, colour in vars(theme).items()}
    parts: list[Shape | Row] = [
        *stage_strip(scene.standings, scene.counter, (0, 0, width, STRIP_HEIGHT), colours)
    ]
    if not scene.card:
        room, length = width - 48, measure(scene.caption.printable, scene.caption.size, scene.caption.bold)
        even = min(room, 0.65 * length) if length > room else room  # No word is left alone on the second row.
        rows, tall = _rows_of([scene.caption], even, colours, measure)
        top = height - (CAPTION_HEIGHT + tall) / 2
        return parts + [_moved(row, (width - measure(row.text, row.size, row.bold)) / 2, top) for row in rows]
    rows, tall = _rows_of(scene.card, _CARD_WIDTH - 2 * _CARD_PADDING, colours, measure)
    left, top = (width - _CARD_WIDTH) / 2, height - 16 - tall - 2 * _CARD_PADDING
    edge = colours["accent" if scene.card[0].tone == "text" else scene.card[0].tone]
    parts.append(RoundedBox((left, top, left + _CARD_WIDTH, height - 16), 16, colours["panel"], edge, 2))
    return parts + [_moved(row, left + _CARD_PADDING, top + _CARD_PADDING) for row in rows]


def _rows_of(
    lines: Sequence[Line], width: float, colours: dict[str, Colour], measure: Measure
) -> tuple[list[Row], float]:
    """The rows from the origin down, and their height."""
    rows, height = [], -float(lines[0].gap)
    for line in lines:
        height += line.gap
        for text in _wrapped(line, width, measure):
            rows.append(
                Row((0, height + line.size * LEADING / 2), text, line.size, colours[line.tone], line.bold)
            )
            height += line.size * LEADING
    return rows, height


def _moved(row: Row, across: float, down: float) -> Row:
    return replace(row, start=(row.start[0] + across, row.start[1] + down))


def _wrapped(line: Line, width: float, measure: Measure) -> Iterator[str]:
    """It breaks at spaces where there are any. What is left after the last row becomes an ellipsis."""
    text, tail = line.printable, ""

    def length(end: int) -> float:
        return measure(text[:end] + tail, line.size, line.bold)

    for row in range(line.rows):
        if length(len(text)) <= width:
            yield from [text] * bool(text)
            return
        tail = "…" * (row == line.rows - 1)
        fits = max(1, bisect.bisect(range(1, len(text)), width, key=length))
        cut = space if (space := text.rfind(" ", 0, fits + 1)) > fits // 2 else fits
        yield text[:cut] + tail
        text = text[cut:].lstrip()
