"""Tiled's map editor, with the view that the profile gives input/level.tmx."""

import itertools
from collections.abc import Sequence

from wgym_desktop.apps_setup.tiled.gestures import MAIN, Steps, click_tile, fill_in
from wgym_desktop.apps_setup.tiled.overworld import Cell, middle
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, Point, press, write

BUCKET, SELECT_SAME_TILE, SELECT_OBJECTS, RECTANGLE, POLYGON = (
    Click(x=x, y=85) for x in (335, 500, 540, 606, 705)
)
HIDE_TOP_LAYER = Click(x=1406, y=136)

_MAP_CORNER = (360, 209)
_LEAD, _PAUSE = 12, 40
_NEW_LAYER_MENU = {"tile": 418, "object": 441}


def click(cell: Cell, *modifiers: str) -> Click:
    x, y = _pixel(middle(cell))
    return Click(x=x, y=y, modifiers=modifiers)


def drag(start: Point, end: Point) -> Drag:
    return Drag(path=(_pixel(start), _pixel(end)))


def move_object(start: Cell, end: Cell) -> Drag:
    """Tiled takes hold where it first sees the pointer well on its way, so the hand pauses there.

    Ctrl snaps to the grid.
    """
    (x0, y0), (x1, y1) = _pixel(middle(start)), _pixel(middle(end))
    return Drag(path=((x0, y0), *[(x0 + _LEAD, y0)] * _PAUSE, (x1 + _LEAD, y1)), modifiers=("ctrl",))


def choose_layer(name: str) -> ClickOn:
    return ClickOn(Find(name, "table cell"))


def choose_tile(gid: int) -> Click:
    return click_tile(gid - 1, (1189, 506))


def new_layer(kind: str, name: str) -> Steps:
    """Above the current one."""
    return [Click(x=1188, y=393), Click(x=1250, y=_NEW_LAYER_MENU[kind]), write(f"{name}\n")]


def paint(layer: str, gid: int, *lines: Sequence[Cell]) -> Steps:
    """With a stroke for each leg, as Qt may drop the motion at a corner."""
    legs = (leg for line in lines for leg in itertools.pairwise(map(middle, line)))
    return [choose_layer(layer), choose_tile(gid), *itertools.starmap(drag, legs)]


def fill_selection(gid: int, inside: Cell) -> Steps:
    return [choose_tile(gid), BUCKET, click(inside, "shift"), press("ctrl+shift+a")]


def draw_polygon(cells: Sequence[Cell]) -> Steps:
    return [POLYGON, *map(click, [*cells, cells[0]])]


def label(name: str, kind: str) -> Steps:
    """Gives the selected object its name and class."""
    return [*fill_in(235, 223, f"{name}\n"), *fill_in(235, 250, f"{kind}\n")]


def export(file: str) -> Steps:
    """The file's ending picks the format."""
    return [press("ctrl+shift+e"), Expect("Export As*"), write(f"/home/user/Desktop/{file}\n"), MAIN]


def _pixel(spot: Point) -> Point:
    return _MAP_CORNER[0] + spot[0], _MAP_CORNER[1] + spot[1]
