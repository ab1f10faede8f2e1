"""MeshLab by mouse and keyboard, on a 1440x900 screen."""

from glob import escape

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, OracleStep, press, write

Steps = list[OracleStep]

MAIN = Expect("MeshLab*")
TRANSLATE = "Transform: Translate, Center, set Origin"
FIRST_LAYER = Click(x=1200, y=130)
FIT_VIEW = press("ctrl+h")
DELETE_VERTICES = button("Delete Selected Vertices")

_SEARCH, _BEST_MATCH = Click(x=1420, y=62), Click(x=1100, y=112)
"""Ctrl+F may open the results under the pointer, which takes the focus from their field."""
_IN_DIALOG = Click(x=623, y=443)
"""A filter's dialog opens without the focus. None of those used has a control here."""
_CONFIRM_OPTIONS: Steps = [Expect("Choose Saving Options*"), button("OK"), MAIN]

look_up = Viewer(MAIN).look_up


def start(name: str) -> Steps:
    """Searches for the filter. One that has no parameters runs at once."""
    return [_SEARCH, write(name), _BEST_MATCH]


def run(name: str, *choices: Steps) -> Steps:
    """A filter that has a dialog."""
    steps = [step for choice in choices for step in choice]
    return [*start(name), _IN_DIALOG, Expect(escape(name)), *steps, button("Apply"), button("Close"), MAIN]


def _beside(label: str, count: int = 1) -> ClickOn:
    """A field has no name. It begins where its label ends, and a letter is about 6 pixels wide."""
    return ClickOn(Find(f"{escape(label)}*", "label"), count=count, offset=(3 * len(label) + 36, 0))


def fill(label: str, value: float | str) -> Steps:
    return [_beside(label, count=3), write(f"{value}")]


def choose(label: str, value: str) -> Steps:
    return [_beside(label), write(f"{value}\n")]


def tick(label: str) -> Steps:
    return [ClickOn(Find(f"{escape(label)}*", "label"))]


def translate(*offsets: float) -> Steps:
    """Along X, and then Y and Z if given. A slider follows each field."""
    return run(TRANSLATE, fill("X Axis", "\t\t".join(f"{each:g}" for each in offsets)))


def rotate(axis: str, degrees: float) -> Steps:
    other_axis = [choose("Rotation on:", axis)] * (axis != "X")
    return run("Transform: Rotate", *other_axis, fill("Rotation Angle", degrees))


def select_vertices(condition: str) -> Steps:
    return run("Conditional Vertex Selection", fill("boolean function", condition))


def import_mesh(file: str) -> Steps:
    return [press("ctrl+i"), Expect("Import Mesh*"), write(f"/home/user/Desktop/{file}\n"), MAIN]


def export(file: str) -> Steps:
    """The current layer. The file's ending picks the format."""
    return [
        press("ctrl+shift+e"),
        Expect("Save * Layer"),
        write(f"/home/user/Desktop/{file}\n"),
        *_CONFIRM_OPTIONS,
    ]


SAVE: Steps = [FIRST_LAYER, press("ctrl+e"), *_CONFIRM_OPTIONS]
MEASURE = start("Compute Geometric Measures")
DUPLICATE = start("Duplicate Current layer")
