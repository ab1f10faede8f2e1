"""Things that an artist does in Blender, as oracle steps for the layout that make_scene.py saves.

Blender has no accessibility tree, so these are positions at 1440x900. Keys go to the editor that the pointer
is over.
"""

from collections.abc import Iterable

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.sdk import Click, Expect, Move, OracleStep, Say, press, write

Steps = list[OracleStep]

MAIN_WINDOW = Expect("*.blend] - Blender *")
SAVE: Steps = [press("ctrl+s"), Expect("[!*]*.blend] - Blender *")]

OVER_VIEWPORT = Move(x=480, y=260)
LOCATION = Click(x=1015, y=162)
OUTPUT_TAB = Click(x=1206, y=414)

look_up = Viewer(MAIN_WINDOW).look_up


def select(name: str, among: Iterable[str], *, extend: bool = False) -> Click:
    """In the Outliner, which sorts the objects that have no parent by name."""
    row = sorted({name, *among}, key=str.casefold).index(name)
    return Click(x=1268, y=103 + 20 * row, modifiers=("ctrl",) * extend)


def property_at(y: int) -> Click:
    """The field at this height in the Properties editor."""
    return Click(x=1355, y=y)


def enter(field: Click, *values: float | str) -> Steps:
    """Into the field and those that follow it."""
    text = "\t".join(value if isinstance(value, str) else f"{value:g}" for value in values)
    return [field, write(f"{text}\n")]


def add(kind: str) -> Steps:
    say = Say(f"With the pointer over the viewport, search the Add menu for {kind}.")
    return [say, OVER_VIEWPORT, press("shift+a"), write(f"{kind}\n")]


def rename(name: str) -> Steps:
    return [Say(f"Name it {name}."), press("f2"), write(f"{name}\n")]
