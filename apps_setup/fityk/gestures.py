"""Fityk's window, on a 1440x900 screen."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, OracleStep, Say, press, write

Steps = list[OracleStep]

DESKTOP = "/home/user/Desktop"
MAIN = Expect("Fityk 1.*")
ADD, FIT = Click(x=894, y=65), Click(x=945, y=65)
DATA_TAB, FUNCTIONS_TAB = Click(x=1121, y=105), Click(x=1198, y=105)
RANGE_MODE = press("f2")
_FUNCTIONS_MENU, _SAVE_SESSION = Click(x=152, y=31), Click(x=508, y=65)
_PLOT_WIDTH = 1080

look_up = Viewer(MAIN).look_up


def row(index: int) -> Click:
    """Of the sidebar's list of datasets, or of functions."""
    return Click(x=1200, y=161 + 23 * index)


def deactivate(low: float, high: float, view: tuple[float, float]) -> Drag:
    """In range mode. `view` is the range of x that the plot shows."""
    left, right = (round((x - view[0]) / (view[1] - view[0]) * _PLOT_WIDTH) for x in (low, high))
    return Drag(path=((left, 110), (right, 110)), button="right")


def add(kind: str) -> Steps:
    """Fityk guesses the function from what the model leaves unexplained."""
    return [press("alt+f"), press("t"), ClickOn(Find(kind, "radio menu item")), ADD]


def define(formula: str) -> Steps:
    return [
        *(press("alt+f"), press("d"), Expect("Function Definition Manager"), button("Add")),
        *(press("ctrl+a"), write(formula), button("OK"), MAIN),
    ]


def export_peaks(file: str) -> Steps:
    return [
        Say("Export the selected dataset's peak parameters."),
        *(_FUNCTIONS_MENU, ClickOn(Find("Export Peak Parameters")), Expect("Export parameters to file")),
        *(press("ctrl+a"), write(f"{DESKTOP}/{file}"), press("enter"), MAIN),
    ]


def save(file: str) -> Steps:
    return [
        *(Say("Save the session."), _SAVE_SESSION, Expect("Save everything as a script")),
        *(press("ctrl+a"), write(f"{DESKTOP}/{file}"), press("enter")),
        *(Expect(widget=Find("Replace", "button")), button("Replace"), MAIN),
    ]
