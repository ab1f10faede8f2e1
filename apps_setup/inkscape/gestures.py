"""Inkscape by mouse and keyboard, on a 1440x900 screen.

Between stages the Selector is the tool, nothing is selected and the canvas has the keyboard.
"""

import itertools

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.inkscape.artwork import View
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.svg.objects import Bounds, Line, Spot
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, OracleStep, press, write

Steps = list[OracleStep]

_MAIN = Expect("*.svg - Inkscape")
SAVE: Steps = [press("ctrl+s"), Expect("[!*]*.svg - Inkscape")]
DESELECT = Click(x=945, y=760)
"""On bare desk."""
DUPLICATE = press("ctrl+d")
TURN_CLOCKWISE = Click(x=234, y=107)
NO_FILL = Click(x=17, y=815)

_SELECTOR = press("s")
_FILL_TAB, _STROKE_PAINT_TAB, _STROKE_STYLE_TAB = (Click(x=x, y=185) for x in (1074, 1165, 1284))
_LEAD = 6
_PAUSE = 40

look_up = Viewer(_MAIN).look_up


def click(view: View, spot: Spot, *modifiers: str) -> Click:
    x, y = view.pixel(spot)
    return Click(x=x, y=y, modifiers=modifiers)


def move(view: View, grip: Spot, to: Spot) -> Drag:
    """Inkscape takes hold where it first sees the pointer in motion, so the hand pauses there."""
    (x0, y0), (x1, y1) = view.pixel(grip), view.pixel(to)
    return Drag(path=((x0, y0), *[(x0 + _LEAD, y0)] * _PAUSE, (x1 + _LEAD, y1)))


def _fill_in(x: int, y: int, value: object) -> Steps:
    return [Click(x=x, y=y, count=3), write(f"{value}\n")]


def set_bounds(edges: Bounds) -> Steps:
    """Of the selection, in the Selector's toolbar."""
    left, top, right, bottom = edges
    fields = {560: left, 700: top, 845: right - left, 1030: bottom - top}
    return [step for x, value in fields.items() for step in _fill_in(x, 107, f"{value:g}")]


def new_layer(name: str) -> Steps:
    return [press("ctrl+shift+n"), Expect("Add Layer"), write(name), button("Add"), _MAIN]


def draw_path(view: View, way: Line) -> Steps:
    return [Click(x=13, y=406), *(click(view, spot) for spot in way), press("enter"), _SELECTOR]


def draw_rectangle(view: View, edges: Bounds) -> Steps:
    return [Click(x=13, y=243), Drag(path=(view.pixel(edges[:2]), view.pixel(edges[2:]))), _SELECTOR]


def measure(view: View, way: Line) -> Steps:
    """Each leg backwards, as a drag from the end of the last measurement would only alter that."""
    legs = itertools.pairwise(map(view.pixel, way))
    return [press("m"), *(Drag(path=(end, start)) for start, end in legs), _SELECTOR]


def retype(view: View, spot: Spot, words: str) -> Steps:
    text_tool, selector = Click(x=13, y=502), Click(x=13, y=144)
    return [text_tool, click(view, spot), press("ctrl+a"), write(words), selector, DESELECT]


def set_fill(colour: str) -> Steps:
    return [_FILL_TAB, *_fill_in(1386, 667, f"{colour[1:]}ff")]


def set_stroke(colour: str, width: float) -> Steps:
    """Of a selection that has a stroke. It leaves Stroke style open."""
    paint = [_STROKE_PAINT_TAB, *_fill_in(1386, 667, f"{colour[1:]}ff")]
    return [*paint, _STROKE_STYLE_TAB, *_fill_in(1125, 224, width)]


def end_with_arrow() -> Steps:
    return [Click(x=1283, y=305), Click(x=1197, y=413), press("escape")]


def hide_lower_layer() -> Steps:
    """Of two, in the Layers and Objects panel."""
    return [Click(x=1058, y=151), Click(x=1385, y=250)]


def export(file: str, area: str, dpi: int | None = None) -> Steps:
    """The panel is wider than the others and shifts the page, so this comes last."""
    steps: Steps = [press("ctrl+shift+e"), ClickOn(Find(area, "radio button"))]
    if dpi:
        steps += _fill_in(1090, 330, dpi)
    return [*steps, Click(x=1100, y=723, count=3), write(f"/home/user/Desktop/{file}\n"), _MAIN, DESELECT]
