"""Things that an analyst does in SAGA, as oracle steps. Each starts and ends in the main window.

SAGA draws its own trees and parameter lists, so they are clicked by position. Grids count from 1, as it
numbers them.
"""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, Expect, Oracle, Say, press, write

MAIN_WINDOW = Expect("SAGA *")

_GEOPROCESSING, _FIND_TOOL, _LAST_TOOL = Click(x=100, y=31), Click(x=120, y=81), Click(x=162, y=483)
_OKAY, _ADD_ALL = Click(x=1182, y=172), Click(x=679, y=172)
_CALCULATOR, _MORPHOMETRY = "Grid Calculator", "Slope, Aspect, Curvature"

# Rows of the tools' parameter lists, from 0.
_SEARCH_FOR, _GRID_SYSTEM = 1, 2
_GRIDS, _RESULT, _FORMULA = 3, 4, 7
_ELEVATION, _SLOPE_UNIT, _ASPECT, _ASPECT_UNIT = 3, 5, 6, 7

look_up = Viewer(MAIN_WINDOW).look_up


def _parameter(row: int, x: int = 1000) -> Click:
    return Click(x=x, y=164 + 22 * row)


def _choose(row: int, choice: int) -> Oracle:
    return [_parameter(row), Click(x=900, y=_parameter(row + 1).y + 21 * choice)]


def _open_tool(name: str) -> Oracle:
    return [
        Say(f"Choose Geoprocessing, Find and Run Tool, and search for {name}."),
        _GEOPROCESSING,
        _FIND_TOOL,
        Expect("Run Tool"),
        _parameter(_SEARCH_FOR),
        write(f"{name}\n"),
        _OKAY,
        button("OK"),
        Expect(name),
        Say("Pick the grid system."),
        *_choose(_GRID_SYSTEM, 0),
    ]


def slope_and_aspect(*, grids: int, percent: bool = False) -> Oracle:
    """Of the first grid, of the `grids` that are open."""
    return [
        *_open_tool(_MORPHOMETRY),
        Say(f"Pick the elevation grid, and set the slope's unit to {'percent' if percent else 'degree'}."),
        *_choose(_ELEVATION, 0),
        *_choose(_SLOPE_UNIT, 1 + percent),
        Say("Set Aspect to <create> and its unit to degree, and run the tool."),
        *_choose(_ASPECT, grids),
        *_choose(_ASPECT_UNIT, 1),
        _OKAY,
        MAIN_WINDOW,
    ]


def calculate(formula: str, *, makes: int, again: bool) -> Oracle:
    """`makes` is the new grid's number. `again` says that the calculator was the last tool to be run."""
    reopen: Oracle = [
        Say(f"Choose {_CALCULATOR} at the foot of the Geoprocessing menu."),
        _GEOPROCESSING,
        _LAST_TOOL,
        Expect(_CALCULATOR),
        Say("Set Result to <create>, or the last result is overwritten."),
        *_choose(_RESULT, makes - 1),
    ]
    return [
        *(reopen if again else _open_tool(_CALCULATOR)),
        Say("Open the list of Grids, and add them all. The formula calls them g1, g2 and so on."),
        _parameter(_GRIDS),
        _parameter(_GRIDS, x=1126),
        Expect("Grids"),
        _ADD_ALL,
        _OKAY,
        Expect(_CALCULATOR),
        Say("Enter the formula, and run the tool."),
        _parameter(_FORMULA),
        write(f"{formula}\n"),
        _OKAY,
        MAIN_WINDOW,
    ]


def save_as(grid: int, name: str, *, replacing: bool = False) -> Oracle:
    """Into the output folder. It leaves the grid selected."""
    y = 238 + 23 * grid
    confirm: Oracle = [Expect(""), press("enter")] if replacing else []
    return [
        Say(f"Right-click grid {grid} in the Data tree, choose Save as, and name it {name}."),
        Click(x=135, y=y, button="right"),
        Click(x=237, y=y + 168),
        Expect("Save Grid"),
        write(f"{name}\n"),
        *confirm,
        MAIN_WINDOW,
    ]


def describe(reading: str) -> Oracle:
    return [Say(f"Open the grid's Description. {reading}"), Click(x=520, y=122)]
