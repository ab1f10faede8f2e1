"""How an oracle works GIMP, on a 1440x900 screen."""

from dataclasses import dataclass

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.image_file import Box
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, OracleStep, Point, Say, press, write

Steps = list[OracleStep]

MAIN = Expect("* – GIMP")
CENTRE, DESELECT = press("shift+j"), press("ctrl+shift+a")
TOP_LAYER, BOTTOM_LAYER = press("home"), press("end")
TOP_LAYER_EYE = Click(x=1205, y=593)
SAVE: Steps = [Say("Save the image."), press("ctrl+s"), Expect("[!*]* – GIMP")]

_DESKTOP = "/home/user/Desktop"
_FOREGROUND = Click(x=108, y=194)
_COLOUR_OK = Click(x=526, y=423)
"""By position, since leaving a field there makes the image's window the active one."""
_SECOND_LAYER_NAME = Click(x=1382, y=616, count=2)
_TEXT_SIZE = Click(x=75, y=354)
_TABS_TO_OPACITY = 14
"""From a new layer's name. Each of the colour tags is a stop."""

look_up = Viewer(MAIN).look_up


@dataclass(frozen=True)
class Canvas:
    """An image that is centred in the window at 100%."""

    size: tuple[int, int]

    def on_screen(self, x: int, y: int) -> Point:
        width, height = self.size
        # The image's tab is as tall as its thumbnail, and pushes the canvas down.
        middle = 449 + round(14 * min(1, height / width))
        return 713 - width // 2 + x, middle - height // 2 + y

    def click(self, x: int, y: int) -> Click:
        x, y = self.on_screen(x, y)
        return Click(x=x, y=y)

    def across(self, box: Box) -> Drag:
        return Drag(path=(self.on_screen(*box[:2]), self.on_screen(*box[2:])))

    def crop(self, box: Box) -> Steps:
        return [press("1"), CENTRE, press("shift+c"), self.across(box), press("enter")]

    def fill(self, *boxes: Box) -> Steps:
        """With the foreground colour."""
        fills = [step for box in boxes for step in (self.across(box), press("ctrl+comma"))]
        return [CENTRE, press("r"), *fills, DESELECT]

    def move_layer(self, grip: Point, to: Point) -> Steps:
        """The layer that shows at `grip`."""
        return [press("m"), self.across((*grip, *to))]

    def mask_colour(self, at: Point, *, tool: str = "shift+o") -> Steps:
        """Hides that colour on the active layer. The tool is Select by Color, unless it is another's key."""
        return [
            press(tool),
            self.click(*at),
            press("ctrl+i"),
            *menu("l", "m", "y"),
            Expect("Add Layer Mask"),
            ClickOn(Find("Selection", "radio button")),
            *_closed_with("Add"),
            DESELECT,
        ]

    def white_text(self, words: str, size: int, at: Point) -> Steps:
        options: Steps = [press("d"), press("x"), press("t"), _TEXT_SIZE, press("ctrl+a"), write(f"{size}\n")]
        return [*options, self.click(*at), write(words), press("escape")]


def menu(first: str, *rest: str) -> Steps:
    """By the underlined letters."""
    return [press(f"alt+{first}"), *map(press, rest)]


def rotate(quarter_turns: int) -> Steps:
    """Clockwise."""
    return menu("i", "t", "c1w"[quarter_turns - 1])


def print_width(millimetres: int) -> Steps:
    width = Click(x=660, y=407, count=3)
    dialog = [*menu("i", "p"), Expect("Set Image Print Resolution")]
    return [*dialog, width, write(f"{millimetres}\t"), *_closed_with("OK")]


def scale_layer(width: int) -> Steps:
    field = ClickOn(Find(role="spin button"), count=3, offset=(-40, 0))
    return [*menu("l", "s"), Expect("Scale Layer"), field, write(f"{width}\t"), *_closed_with("Scale")]


def open_as_second_layer(file: str, name: str) -> Steps:
    opening: Steps = [press("ctrl+alt+o"), Expect("Open Image as Layers"), write(f"{_DESKTOP}/{file}\n")]
    return [*opening, Expect("[*]* – GIMP"), _SECOND_LAYER_NAME, write(f"{name}\n")]


def new_layer(name: str, opacity: int) -> Steps:
    fields = write(name + "\t" * _TABS_TO_OPACITY + f"{opacity}\t")
    return [press("ctrl+shift+n"), Expect("New Layer"), fields, *_closed_with("OK")]


def foreground(colour: str) -> Steps:
    notation: Steps = [ClickOn(Find(role="text"), count=3), write(f"{colour.removeprefix('#')}\t")]
    return [_FOREGROUND, Expect("Change Foreground Color"), *notation, _COLOUR_OK, MAIN]


def export(file: str, *options: OracleStep) -> Steps:
    """`options` are played in the format's own dialog."""
    naming: Steps = [
        press("ctrl+shift+e"),
        Expect("Export Image"),
        press("ctrl+a"),
        write(f"{_DESKTOP}/{file}\n"),
    ]
    return [*naming, Expect("Export Image as *"), *options, *_closed_with("Export")]


def untick(option: str) -> ClickOn:
    return ClickOn(Find(option, "check box"))


def _closed_with(name: str) -> Steps:
    return [button(name), MAIN]
