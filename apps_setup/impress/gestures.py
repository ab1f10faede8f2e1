"""Things that a presenter does in Impress, as oracle steps. Slides are counted from 0, and seven show."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.office import Menus, Steps
from wgym_desktop.apps_setup.pair import Pairable
from wgym_desktop.sdk import Click, Expect, Point, Say, press

MAIN = Expect("* LibreOffice Impress")
menu = Menus(
    MAIN,
    {
        "Insert > Header and Footer": ((154, 31), (261, 460)),
        "Slide > Hide Slide": ((266, 31), (401, 435)),
    },
).choose

SAVE: Steps = [Say("Save the presentation."), press("ctrl+s"), MAIN]
LEAVE: Steps = [press("escape"), press("escape")]
"""The text, and then its shape."""

_SLIDE_CORNER, _PIXELS_AN_INCH = (203, 243), 74

look_up = Viewer(MAIN).look_up
IN_PAIR = Pairable("Impress", MAIN)


def thumbnail(slide: int, *modifiers: str) -> Click:
    return Click(x=100, y=207 + 92 * slide, modifiers=modifiers)


def place(left: float, top: float) -> Point:
    """On the screen, of a point that is so many inches into the slide."""
    x, y = (
        round(corner + _PIXELS_AN_INCH * each)
        for corner, each in zip(_SLIDE_CORNER, (left, top), strict=True)
    )
    return x, y


def click(left: float, top: float) -> Click:
    x, y = place(left, top)
    return Click(x=x, y=y)


def select_title(slide: int) -> Steps:
    return [thumbnail(slide), click(0.77, 0.6), press("ctrl+a")]
