"""What Tiled's two editors share, by mouse and keyboard on a 1440x900 screen.

Outside a dialog, Tab hides every panel, so no gesture uses it.
"""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.tiled.art import COLUMNS
from wgym_desktop.apps_setup.tiled.goals import TYPES
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, OracleStep, Point, press, write

Steps = list[OracleStep]

MAIN = Expect("*.t[ms]x — Tiled")
SAVE: Steps = [press("ctrl+s"), Expect("[!*]*.t[ms]x — Tiled")]

look_up = Viewer(MAIN).look_up


def fill_in(x: int, y: int, text: str) -> Steps:
    return [Click(x=x, y=y, count=3), write(text)]


def click_tile(number: int, first: Point, pitch: int = 33, count: int = 1) -> Click:
    """In a view of the tileset, whose first tile has its middle at `first`."""
    row, column = divmod(number, COLUMNS)
    return Click(x=first[0] + column * pitch, y=first[1] + row * pitch, count=count)


def add_property(name: str, value: float | str) -> Steps:
    """To whatever is selected, with the type of the value."""
    return [
        Click(x=16, y=823),
        Expect("Add Property — Tiled"),
        write(name),
        press("shift+tab"),
        write(f"{TYPES[type(value)]}\n"),
        MAIN,
        ClickOn(Find(name, "label"), count=3, offset=(120, 0)),
        write(f"{value}\n"),
    ]
