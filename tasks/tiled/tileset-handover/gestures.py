"""Tiled's tileset editor, with the zoom that the profile gives input/props.tsx."""

from collections.abc import Mapping, Sequence

from wgym_desktop.apps_setup.tiled.gestures import MAIN, Steps, click_tile, fill_in
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, Drag, Expect, Point

_COLLISION_EDITOR, _ANIMATION_EDITOR = Click(x=408, y=85), Click(x=441, y=85)
_RECTANGLE = Click(x=1118, y=144)
_TILE_CORNER, _ZOOM = (1035, 301), 12.11
"""In the collision editor."""


def select_tile(number: int) -> Click:
    return click_tile(number, (385, 154), pitch=97)


def set_padding(margin: int, spacing: int) -> Steps:
    """While no tile is selected."""
    fields = [*fill_in(725, 411, str(margin)), *fill_in(725, 441, f"{spacing}\n")]
    return [button("Edit Tileset"), Expect("Edit Tileset — Tiled"), *fields, MAIN]


def animate(number: int, frames: Sequence[int], milliseconds: int) -> Steps:
    return [
        select_tile(number),
        _ANIMATION_EDITOR,
        Expect("Tile Animation Editor — Tiled"),
        *fill_in(150, 43, f"{milliseconds}\t"),
        *(click_tile(frame, (162, 78), count=2) for frame in frames),
        button("Close"),
        MAIN,
    ]


def draw_collisions(boxes: Mapping[int, Sequence[Point]]) -> Steps:
    """It leaves the collision editor open."""
    steps: Steps = [_COLLISION_EDITOR]
    for number, corners in boxes.items():
        path = tuple(
            (round(_TILE_CORNER[0] + x * _ZOOM), round(_TILE_CORNER[1] + y * _ZOOM)) for x, y in corners
        )
        steps += [select_tile(number), _RECTANGLE, Drag(path=path)]
    return steps
