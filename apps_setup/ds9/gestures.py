"""Things that an astronomer does in DS9, by mouse and keyboard on a 1440x900 screen.

Tk names no widgets, so all is clicked by position. A dialog opens at the top left if no other is open.
"""

from collections.abc import Sequence

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.ds9.exposures import spelled
from wgym_desktop.checkers.fits.sky import Pair, Projection
from wgym_desktop.sdk import Click, Drag, Expect, Move, OracleStep, Point, Say, press, write

Steps = list[OracleStep]

MAIN = Expect("SAOImage ds9")
ASIDE = (1200, 520)
"""Beside the image. A click inside a region selects it, so one that will overlap another is made here."""

_SHAPES = {"Circle": 120, "Box": 158, "Compass": 371, "Annulus": 404}
_MENUS = {
    "File > Header": ((18, 31), (40, 348)),
    "File > Save Image > PNG": ((18, 31), (50, 244), (250, 358)),
    "Frame > New Frame": ((138, 31), (165, 70)),
    "Frame > Match > Frame > WCS": ((138, 31), (160, 392), (310, 410), (440, 428)),
    "Frame > First Frame": ((138, 31), (165, 515)),
    "Frame > Next Frame": ((138, 31), (165, 553)),
    "Frame > Last Frame": ((138, 31), (165, 572)),
    "Bin > Bin 1": ((179, 31), (200, 192)),
    "Bin > Bin 2": ((179, 31), (200, 211)),
    "Bin > Binning Parameters": ((179, 31), (238, 524)),
    "Zoom > Align": ((218, 31), (232, 89)),
    "Scale > ZScale": ((686, 206), (1368, 233)),
    "Color > Invert Colormap": ((309, 31), (350, 572)),
    "Region > Save": ((358, 31), (352, 619)),
    "WCS > FK4": ((1020, 206), (103, 233)),
    "WCS > FK5": ((1020, 206), (308, 233)),
    "WCS > Galactic": ((1020, 206), (720, 233)),
    **{f"Region > Shape > {name}": ((358, 31), (360, 102), (590, y)) for name, y in _SHAPES.items()},
}
_COLOURS = {"red": 108, "blue": 146}
_CLOSE = {"Circle": Click(x=286, y=173), "Box": Click(x=286, y=198), "Annulus": Click(x=446, y=244)}
_ANALYSIS_X = {"Circle": 295, "Annulus": 352}

look_up = Viewer(MAIN).look_up


def menu(path: str, opens: str = MAIN.window) -> Steps:
    return [Say(f"Choose {path}."), *(Click(x=x, y=y) for x, y in _MENUS[path]), Expect(opens)]


def choose_file(file: str, opens: str = MAIN.window) -> Steps:
    return [write(f"/home/user/Desktop/{file}\n"), Expect(opens)]


SAVE: Steps = [
    *menu("Region > Save", "Save As"),
    Say("Keep the file's name, replace it, and keep the format."),
    press("enter"),
    Expect(" "),
    press("alt+y"),
    Expect("Save Regions"),
    press("enter"),
    MAIN,
]
EDIT_REGIONS: Steps = [Say("Switch to editing regions."), press("ctrl+r")]


def read_header(finding: str) -> Steps:
    return [*menu("File > Header", "*.fits"), Say(finding), press("ctrl+w"), MAIN]


def on_screen(view: Projection, place: Pair) -> Point:
    """As the image opens: centred, at a zoom of 1."""
    x, y = view.to_pixel(place)
    return round(x + 479), round(775 - y)


def point_at(at: Point) -> Move:
    return Move(x=at[0], y=at[1])


def draw(shape: str, at: Point, *, choose: bool = True) -> Steps:
    """In its default size. Without `choose`, it is the shape that was drawn last, or at first a circle."""
    return [*menu(f"Region > Shape > {shape}") * choose, press("ctrl+shift+a"), Click(x=at[0], y=at[1])]


def describe(
    shape: str,
    at: Point,
    sizes: Sequence[float],
    *,
    label: str = "",
    centre: Pair | None = None,
    angle: float | None = None,
    colour: str = "",
) -> Steps:
    """Fills in the dialog of the region there. `sizes` are in arcsec."""

    def fill_in(y: int, ring_y: int, text: str) -> Steps:
        return [Click(x=107, y=ring_y if shape == "Annulus" else y, count=3), write(text)]

    steps = [Say("Open its dialog, which takes sizes in degrees."), *_open(shape, at)]
    if label:
        steps += fill_in(84, 103, label)
    if centre:
        steps += fill_in(110, 129, spelled(centre).replace(" ", "\t"))
    text = "\t".join(f"{size / 3600:.7f}" for size in sizes) + ("" if angle is None else f"\t\t{angle:g}")
    if shape == "Annulus":
        steps += [*fill_in(139, 182, text), Click(x=268, y=244), Click(x=90, y=244)]
    else:
        steps += fill_in(139, 182, f"{text}\n")
    if colour:
        steps += [Say(f"Make it {colour}."), Click(x=92, y=32), Click(x=104, y=_COLOURS[colour])]
    return [*steps, _CLOSE[shape], MAIN]


def carry(to: Point) -> Steps:
    """From below its centre: a press soon after another at the same place is a double click to Tk."""
    return [Say("Drag it into place."), Drag(path=tuple((x, y + 7) for x, y in (ASIDE, to)))]


def statistics(shape: str, at: Point, finding: str) -> Steps:
    x = _ANALYSIS_X[shape]
    return [
        Say(f"Open the dialog of the {shape.lower()}, and choose Analysis > Statistics."),
        *_open(shape, at),
        Click(x=x, y=32),
        Click(x=x + 8, y=70),
        Say(finding),
        press("ctrl+w"),
        _CLOSE[shape],
        MAIN,
    ]


def _open(shape: str, at: Point) -> Steps:
    return [Click(x=at[0], y=at[1], count=2), Expect(shape)]
