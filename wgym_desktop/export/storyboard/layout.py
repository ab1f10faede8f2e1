"""Where things go: the stages above, the desktop, and below it a caption or a card."""

import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from wgym_desktop.export.storyboard.narration import Line
from wgym_desktop.export.storyboard.playback import Scene
from wgym_desktop.export.storyboard.stage_strip import STRIP_HEIGHT as STRIP_HEIGHT
from wgym_desktop.export.storyboard.stage_strip import stage_strip
from wgym_desktop.model.colours import Theme
from wgym_desktop.model.marks import Area, Colour, RoundedBox, Shape, Spot, tint

CANVAS_WIDTH = 1120
"""The least that the layout is made for. A painter scales it to its own pixels."""
CAPTION_HEIGHT = 72
LEADING = 1.3

_CARD_WIDTH, _CARD_PADDING = 900, 26
_SMALLEST = 11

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
    marked: str = ""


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
    chips, free = stage_strip(scene.standings, scene.counter, width, colours, is_named=not scene.heading)
    heading = _shrunk(Line(scene.heading, size=18, bold=True), free[1] - free[0], STRIP_HEIGHT, measure)
    rows, tall = _rows_of([heading], free[1] - free[0], colours, measure)
    parts: list[Shape | Row] = [*chips, *(_moved(row, free[0], (STRIP_HEIGHT - tall) / 2) for row in rows)]
    if not scene.card:
        room = width - 48
        caption = _shrunk(scene.caption, room, CAPTION_HEIGHT, measure)
        length = measure(caption.printable, caption.size, caption.bold)
        even = 0.65 * length if room < length < 1.4 * room else room  # No word is left alone on a second row.
        rows, tall = _rows_of([caption], even, colours, measure)
        top = height - (CAPTION_HEIGHT + tall) / 2
        rows = [_moved(row, (width - measure(row.text, row.size, row.bold)) / 2, top) for row in rows]
    else:
        wide = min(_CARD_WIDTH, width - 32)
        lines = [
            replace(each, size=round(each.size * (wide / _CARD_WIDTH) ** 0.6), rows=each.rows + 1)
            for each in scene.card
        ]
        rows, tall = _rows_of(lines, wide - 2 * _CARD_PADDING, colours, measure)
        left, top = (width - wide) / 2, height - 16 - tall - 2 * _CARD_PADDING
        edge = colours["accent" if scene.card[0].tone == "text" else scene.card[0].tone]
        parts.append(RoundedBox((left, top, left + wide, height - 16), 16, colours["panel"], edge, 2))
        rows = [_moved(row, left + _CARD_PADDING, top + _CARD_PADDING) for row in rows]
    return [*parts, *(box for row in rows for box in _highlight(row, measure)), *rows]


def _shrunk(line: Line, width: float, height: float, measure: Measure) -> Line:
    """At the largest size at which none of it is cut."""
    for size in range(line.size, _SMALLEST - 1, -1):
        line = replace(line, size=size, rows=int(height // (size * LEADING)))
        if len(list(_wrapped(replace(line, rows=line.rows + 1), width, measure))) <= line.rows:
            break
    return line


def _highlight(row: Row, measure: Measure) -> Iterator[Shape]:
    if row.marked and (at := row.text.rfind(row.marked, 0, (row.text.rfind(", expected") + 1) or None)) >= 0:
        left, right = (measure(row.text[:end], row.size, row.bold) for end in (at, at + len(row.marked)))
        (x, y), half = row.start, row.size * 0.62
        yield RoundedBox((x + left - 3, y - half, x + right + 3, y + half), 5, tint(row.fill, 0.28))


def _rows_of(
    lines: Sequence[Line], width: float, colours: dict[str, Colour], measure: Measure
) -> tuple[list[Row], float]:
    """The rows from the origin down, and their height."""
    rows, height = [], -float(lines[0].gap)
    for line in lines:
        height += line.gap
        for text in _wrapped(line, width, measure):
            start = 0, height + line.size * LEADING / 2
            rows.append(Row(start, text, line.size, colours[line.tone], line.bold, line.marked))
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
