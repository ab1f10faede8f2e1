"""Things that a designer does in FreeCAD, as oracle steps, on a 1440x900 screen.

Each starts and ends in the main window with no task panel open. Toolbars and tree rows never move, and a
lookup in this window is slow, so only what is in a panel or a dialog is found by name.
"""

from collections.abc import Sequence

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, Move, OracleStep, Say, press, write

Steps = list[OracleStep]
Numbers = Sequence[float]

_MAIN = Expect("* - FreeCAD 1.0*")
_TOOLS = {
    "Create body": (238, 97),
    "Create sketch": (271, 97),
    "Pad": (29, 136),
    "Pocket": (246, 136),
    "Create primitives": (227, 136),
    "Cut": (976, 136),
    "Union": (1009, 136),
    "Check Geometry": (1165, 136),
}
_SKETCH_TOOLS = {
    "rectangle": ("Create rectangle", "the x and y of its lower left corner, its width and its height"),
    "circle": ("Create conic", "the x and y of each centre, and the diameter"),
    "slot": ("Slots", "the x and y of each first centre, the distance to the second, the angle and radius"),
}
"""Buttons, as a shortcut that begins a longer one acts on a timer, and is lost if the pointer moves first."""

SAVE: Steps = [Say("Save the document."), press("ctrl+s"), Expect("[!*]* - FreeCAD 1.0*")]
SHOW_TREE: Steps = [Say("Show the tree, with the Model tab on the left."), Click(x=30, y=169)]

look_up = Viewer(_MAIN).look_up


def switch_workbench(name: str) -> Steps:
    return [
        Say(f"Choose {name} in the toolbar's list of workbenches."),
        Click(x=360, y=58),
        ClickOn(Find(name, "list item")),
    ]


def open_sheet(name: str, tree_row: int) -> Steps:
    return [Say(f"Double-click the {name} spreadsheet in the tree."), _tree(tree_row, count=2)]


def select_cell(column_x: int, row: int) -> Click:
    return Click(x=column_x, y=210 + 30 * row)


def create_body() -> Steps:
    return [Say("Click Create body on the Part Design toolbar."), _tool("Create body")]


def sketch(shape: str, figures: Sequence[Numbers]) -> Steps:
    """On the XY plane. Typing a figure's numbers also constrains it."""
    tool, fields = _SKETCH_TOOLS[shape]
    return [
        Say("Click Create sketch on the toolbar, and choose the XY plane."),
        _tool("Create sketch"),
        ClickOn(Find("XY-plane*", "list item"), count=2),
        Say(f"Take the {shape} tool, and move the pointer over an empty part of the view."),
        button(tool),
        Move(x=1250, y=380),
        Say(f"The fields that appear take {fields}."),
        *(write(_fields(figure) + "\n") for figure in figures),
        button("Close"),
    ]


def pad_downward(length: float) -> Steps:
    return [
        Say(f"Click Pad on the toolbar. Make it {length:g} mm long, and reversed so that it goes down."),
        _tool("Pad"),
        _panel("Pad parameters"),
        write(f"{length:g}"),
        ClickOn(Find("Reversed", "check box")),
        press("enter"),
    ]


def pocket(depth: float) -> Steps:
    return [
        Say(f"Click Pocket on the toolbar, and cut {depth:g} mm deep."),
        _tool("Pocket"),
        _panel("Pocket parameters"),
        write(f"{depth:g}\n"),
    ]


def create_cylinders(cylinders: Sequence[tuple[float, float, float]]) -> Steps:
    """On the z axis, each from its diameter, start and end. Only the first may start at 0."""
    steps: Steps = []
    for diameter, start, end in cylinders:
        sizes = _fields([diameter / 2, end - start])
        steps += [
            Say(f"Radius {diameter / 2:g}, height {end - start:g}, position Z {start:g}. Enter creates it."),
            Click(x=260, y=365, count=3),
            write(sizes + ("\t" * 7 + f"{start:g}") * bool(start) + "\n"),
        ]
    return _primitives("Cylinder", steps)


def create_box(size: Numbers, corner: Numbers) -> Steps:
    return _primitives(
        "Box",
        [
            Say("Give its length, width and height, then its corner's X, Y and Z. Enter creates it."),
            write(f"\t{_fields(size)}\t\t{_fields(corner)}\n"),
        ],
    )


def combine(operation: str, shapes: int) -> Steps:
    """All of the tree's shapes, in their order."""
    return [
        Say(
            f"Click the first shape in the tree, Shift+click the last, and click {operation} on the toolbar."
        ),
        _tree(1),
        _tree(shapes, modifiers=("shift",)),
        _tool(operation),
    ]


def show_volume(finding: str) -> Steps:
    """Of the tree's only shape, in the Part workbench."""
    return [
        Say("Select the part in the tree, and click Check Geometry on the toolbar."),
        _tree(1),
        _tool("Check Geometry"),
        button("Run check"),
        button("Shape Content"),
        Expect(widget=Find(role="text", text="*Volume:*")),
        Say(finding),
        button("Close"),
    ]


def export_step(tree_row: int, file: str) -> Steps:
    return [
        *SHOW_TREE,
        Say("Select the body in the tree, and export it."),
        _tree(tree_row),
        press("ctrl+e"),
        Expect("Export file"),
        Say("The type of file decides the format, whatever the name ends in."),
        ClickOn(Find("3D Manufacturing Format*", "combo box")),
        ClickOn(Find("STEP with colors*", "list item")),
        ClickOn(Find("File name:", "text"), count=3),
        write(f"../{file}\n"),
        Expect("STEP"),
        button("OK"),
        _MAIN,
    ]


def _primitives(kind: str, creating: Steps) -> Steps:
    return [
        Say("Click Create primitives on the Part toolbar, and choose the kind."),
        _tool("Create primitives"),
        ClickOn(Find("Plane", "combo box")),
        write(f"{kind}\n"),
        *creating,
        button("Close"),
    ]


def _fields(numbers: Numbers) -> str:
    return "\t".join(f"{number:g}" for number in numbers)


def _tool(name: str) -> Click:
    x, y = _TOOLS[name]
    return Click(x=x, y=y)


def _tree(row: int, *, count: int = 1, modifiers: tuple[str, ...] = ()) -> Click:
    """Row 0 is the document."""
    return Click(x=150, y=210 + 18 * row, count=count, modifiers=modifiers)


def _panel(title: str) -> Expect:
    return Expect(widget=Find(title, "button"))
