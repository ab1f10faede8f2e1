"""Mouse and keyboard in ImageJ, on a 1440x900 screen. It lists no widgets to click by name."""

from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.sdk import Click, Drag, Expect, Oracle, Point, Say, Scroll, Wait, press, write

Place = tuple[float, float]
"""In an image's pixels."""

MAIN, MANAGER, RESULTS = Expect("ImageJ"), Expect("ROI Manager"), Expect("Results")
RECTANGLE, OVAL, POLYGON, LINE = (Click(x=x, y=60) for x in (17, 47, 77, 137))
SELECT_NONE = press("ctrl+shift+a")
ZOOM_IN: Oracle = [Say("Zoom in to 200%."), press("="), press("=")]
DESELECT, MEASURE, MORE = (Click(x=1335, y=y) for y in (156, 133, 225))
REGIONS = "output/RoiSet.zip"

_MENUS = {
    "File": (20, 230),
    "Edit": (65, 270),
    "Image": (117, 320),
    "Process": (185, 430),
    "Analyze": (255, 430),
}
"""How far across the screen each menu is, and its submenus."""
_ITEMS = {
    "Open": 73, "Save": 234, "Save As": 253, "Tiff": 254, "PNG": 425, "Results": 539,
    "Clear": 186, "Clear Outside": 205,
    "Type": 54, "32-bit": 93, "Adjust": 82, "Window/Level": 102, "Threshold": 140, "Properties": 120,
    "Stacks": 158, "Delete Slice": 178, "Z Project": 358, "Stacks > Tools": 491,
    "Duplicate": 224, "Transform": 281, "Translate": 395,
    "Binary": 187, "Fill Holes": 358, "Watershed": 443, "Math": 206, "Add": 207, "Subtract": 226,
    "Multiply": 245, "Image Calculator": 291,
    "Analyze Particles": 73, "Set Measurements": 168, "Tools": 310, "Scale Bar": 405,
}  # fmt: skip
"""How far down the screen each item is."""
_MEASUREMENTS = {"Standard deviation": (568, 168), "Display label": (721, 375)}

look_up = Viewer(MAIN, by=Click(x=1430, y=9)).look_up
"""The viewer is closed, since the taskbar would raise only one of ImageJ's windows over it."""


@dataclass(frozen=True)
class Canvas:
    """Where an image shows on the screen."""

    window: int = 0
    """How many images were opened before it."""
    zoom: int = 1

    def point(self, place: Place) -> Point:
        left, top = 6 + 12 * self.window, 147 + 16 * self.window
        return left + round(place[0] * self.zoom), top + round(place[1] * self.zoom)

    def drag(self, start: Place, end: Place) -> Drag:
        return Drag(path=(self.point(start), self.point(end)))

    def polygon(self, corners: Sequence[Place]) -> Oracle:
        *points, (last_x, last_y) = map(self.point, corners)
        return [*(Click(x=x, y=y) for x, y in points), Click(x=last_x, y=last_y, count=2)]

    def turn(self, slices: int) -> Scroll:
        x, y = self.point((128, 128))
        return Scroll(x=x, y=y, dy=slices)


def menu(path: str) -> Oracle:
    name, item, *inner = path.split(" > ")
    x, inner_x = _MENUS[name]
    submenu = (Click(x=inner_x, y=_ITEMS.get(f"{item} > {each}") or _ITEMS[each]) for each in inner)
    return [Say(f"Choose {path}."), Click(x=x, y=32), Click(x=x + 15, y=_ITEMS[item]), *submenu]


def enter(dialog: str, *fields: object) -> Oracle:
    """Fills the first fields of a dialog, and confirms it."""
    return [Expect(dialog), write("\t".join(map(str, fields)) + "\n")]


def enter_checked(dialog: str, *numbers: float) -> Oracle:
    """For a dialog that checks each key. It ignores an Enter that comes before it has caught up."""
    return [Expect(dialog), write("\t".join(f"{each:g}" for each in numbers)), press("enter")]


def choose(x: int, y: int, place: int) -> Oracle:
    """From the list that drops down there. Its places count from 0."""
    return [Click(x=x, y=y), Click(x=x, y=y + 21 + 19 * place)]


def on_slices(*, every: bool) -> Oracle:
    return [Expect("Process Stack[?]"), press("y" if every else "n")]


def show_info(finding: str) -> Oracle:
    return [
        Say("Show the image's info."),
        press("ctrl+i"),
        Expect("Info for *"),
        Say(finding),
        press("ctrl+w"),
        MAIN,
    ]


def calculate(operation: str, value: float) -> Oracle:
    return [*menu(f"Process > Math > {operation}"), *enter_checked(operation, value), MAIN]


def set_threshold(lower: float) -> Oracle:
    """And applies it."""
    return [
        *menu("Image > Adjust > Threshold"),
        Expect("Threshold"),
        Say(f"Set the lower level to {lower:g}, and apply it."),
        Click(x=1076, y=302),
        *enter("Set Threshold Levels", f"{lower:g}"),
        Wait(seconds=1.5),  # ImageJ sleeps for half a second before it takes the levels.
        Expect("Threshold"),
        Click(x=976, y=302),
    ]


def set_window(level: int, width: int) -> Oracle:
    dialog = [*menu("Image > Adjust > Window/Level"), Expect("W&L")]
    setting: Oracle = [Say(f"Set the level to {level}, and the width to {width}."), Click(x=988, y=225)]
    return [*dialog, *setting, *enter("Set W&L", level, width), Expect("W&L")]


def set_measurements(*names: str) -> Oracle:
    ticks = (Click(x=x, y=y) for x, y in map(_MEASUREMENTS.__getitem__, names))
    dialog = [*menu("Analyze > Set Measurements"), Expect("Set Measurements")]
    return [*dialog, Say(f"Tick {' and '.join(names)}."), *ticks, Click(x=845, y=523), MAIN]


def add_region(number: int, name: str) -> Oracle:
    """Adds the selection to the ROI Manager, where it will have this place, from 0."""
    return [
        Say(f'Add it to the ROI Manager, and rename it "{name}".'),
        press("t"),
        Click(x=1200, y=40 + 17 * number),
        MANAGER,
        Click(x=1335, y=110),
        *enter("ROI Manager", name),
    ]


def _name_file(dialog: str, file: str) -> Oracle:
    return [Say(f"Save it as {file}."), *enter(dialog, f"/home/user/Desktop/{file}")]


def save_regions() -> Oracle:
    opening: Oracle = [
        Say("Deselect the region, and choose More > Save."),
        DESELECT,
        MORE,
        Click(x=1335, y=225),
    ]
    return [*opening, *_name_file("Save ROIs*", REGIONS), MANAGER]


def save_as(file: str) -> Oracle:
    kinds = {
        "tif": ("Tiff", "Save as TIFF"),
        "png": ("PNG", "Save as PNG*"),
        "csv": ("Results", "Save Table"),
    }
    item, dialog = kinds[file[-3:]]
    return [*menu(f"File > Save As > {item}"), *_name_file(dialog, file), MAIN]


def save_in_place() -> Oracle:
    return [*menu("File > Save"), Expect("Save as TIFF"), press("enter"), MAIN]
