"""Things that an analyst does in QGIS, as oracle steps. Each starts and ends in the main window.

They work on the active layer, which is the one that was added last.
The main window has too many widgets to look through quickly, so most of its own are clicked by position.
Dialogs do not always open in the same place, so theirs are found by name.
"""

from collections.abc import Mapping

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write

MAIN_WINDOW = Expect("*town — QGIS")
SAVE: Oracle = [Say("Save the project."), press("ctrl+s"), Expect("town — QGIS")]

_FIELD_CALCULATOR, _TOGGLE_EDITING = Click(x=1016, y=58), Click(x=309, y=97)

look_up = Viewer(MAIN_WINDOW).look_up


def on_desktop(file: str) -> str:
    return f"/home/user/Desktop/{file}"


def read_attributes(finding: str, *, wide: bool = False) -> Oracle:
    """As it opens, the table shows eight rows and five columns."""
    maximise: Oracle = [
        Say("Double-click its title bar to see all of it."),
        ClickOn(Find("fid", "table column header"), count=2, offset=(0, -51)),
    ]
    return [
        Say("Open the layer's attribute table."),
        press("F6"),
        Expect("* — Features Total: *"),
        *(maximise if wide else []),
        Say(f"{finding} Close the table."),
        press("alt+F4"),
        MAIN_WINDOW,
    ]


def show_sum(layer: str, expression: str) -> Oracle:
    return [
        Say(f"Open the Statistics panel, and pick {layer} in its first list."),
        press("ctrl+6"),
        Click(x=147, y=654),
        write(f"{layer}\n"),
        Say("Enter what to add up in the box below, and read the Sum."),
        Click(x=122, y=681),
        write(f"{expression}\n"),
        Expect(widget=Find("Sum", "table cell")),
    ]


def add_decimal_fields(expressions: Mapping[str, str]) -> Oracle:
    """An expression must end in a bracket, or its list of completions stays open."""
    steps: list[OracleStep] = []
    for field, expression in expressions.items():
        steps += [
            Say(
                f"Open the field calculator, the abacus on the toolbar, and enter the expression for {field}."
            ),
            _FIELD_CALCULATOR,
            Expect("* — Field Calculator"),
            write(expression),
            Say("Name the field, and make its type Decimal number."),
            ClickOn(Find("Output field name", "text")),
            write(f"{field}\tD"),
            button("OK"),
            MAIN_WINDOW,
        ]
    return [
        *steps,
        Say("Stop editing with the pencil on the toolbar, and save the changes."),
        _TOGGLE_EDITING,
        Expect("Stop Editing"),
        press("enter"),
        MAIN_WINDOW,
    ]


def add_gps_points(file: str) -> Oracle:
    """QGIS finds the columns named longitude and latitude by itself."""
    return [
        Say(f"Add {file} as a delimited text layer: click File name, and enter its path."),
        press("ctrl+shift+t"),
        Expect("Data Source Manager | Delimited Text"),
        ClickOn(Find("File name", "label"), offset=(300, 0)),
        write(f"{on_desktop(file)}\t"),
        Say("Unfold Geometry Definition, and set Geometry CRS to the default, EPSG:4326."),
        button("Geometry Definition"),
        ClickOn(Find("Geometry CRS", "label"), offset=(170, 0)),
        write("Default\n"),
        Say("Add the layer."),
        button("Add"),
        button("Close"),
        MAIN_WINDOW,
    ]


def shade_and_label(field: str, classes: int, label: str) -> Oracle:
    return [
        Say("Open the layer's properties. On the Symbology page, change Single Symbol to Graduated."),
        press("alt+l"),
        ClickOn(Find("Layer Properties…", "menu item")),
        Expect("Layer Properties - * — Symbology"),
        ClickOn(Find("Single Symbol", "combo box")),
        write("Graduated\n"),
        Say(f"Enter {field} as the Value."),
        ClickOn(Find("Value", "label"), offset=(300, 0)),
        write(f"{field}\t"),
        Say(f"Set Classes to {classes}, and Mode to Equal Interval, which classifies the layer."),
        ClickOn(Find("Classes", "spin button"), count=3, offset=(-15, 0)),
        write(f"{classes}\t"),
        ClickOn(Find("Equal Count*", "combo box")),
        ClickOn(Find("Equal Interval", "list item")),
        Say(f"On the Labels page, change No Labels to Single Labels. QGIS offers the field {label}."),
        ClickOn(Find("Labels", "list item")),
        ClickOn(Find("No Labels", "combo box")),
        write("Single\n"),
        button("OK"),
        MAIN_WINDOW,
    ]
