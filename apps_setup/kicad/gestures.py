"""Working in the PCB editor at 1440x900. Each gesture starts and ends with no tool and nothing selected.

A hotkey acts on what is under the pointer, or starts drawing there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.kicad.layout import Part
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.kicad_pcb.geometry import Point
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, Move, OracleStep, press, write

Steps = list[OracleStep]

_MAIN = Expect("* — PCB Editor")
_ESCAPE, _FRONT, _BACK = press("escape"), press("pageup"), press("pagedown")
_CANVAS_CENTRE = (598, 464)
_NET_CLASSES_PAGE = Click(x=316, y=459)
_OUTPUT = "/home/user/Desktop/output"

FIT = press("ctrl+home")
"""Zooms to all objects. A board with an outline opens fitted to that, and any other to the page."""
SAVE: Steps = [press("ctrl+s"), Expect("[!*]* — PCB Editor")]

look_up = Viewer(_MAIN).look_up


@dataclass(frozen=True)
class Canvas:
    """A fitted view. No gesture pans or zooms."""

    centre: Point
    pixels_per_mm: float

    def _pixel(self, point: Point) -> tuple[int, int]:
        x, y = (
            round(middle + (value - centre) * self.pixels_per_mm)
            for middle, value, centre in zip(_CANVAS_CENTRE, point, self.centre, strict=True)
        )
        return x, y

    def _hover(self, point: Point) -> Move:
        x, y = self._pixel(point)
        return Move(x=x, y=y)

    def _clicks(self, *points: Point) -> Steps:
        return [Click(x=x, y=y) for x, y in map(self._pixel, points)]

    def set_value(self, part: Part, value: str) -> Steps:
        dialog = Expect("Footprint Value Properties")
        return [self._hover(part.value_at), press("e"), dialog, write(f"{value}\n"), _MAIN]

    def mark_not_fitted(self, part: Part) -> Steps:
        opening = [*self._clicks(part.at), press("e"), Expect("Footprint Properties")]
        return [*opening, _tick("Do not populate"), button("OK"), _MAIN, _ESCAPE]

    def rewrite(self, at: Point, text: str) -> Steps:
        return [
            self._hover(at),
            press("e"),
            Expect("Text Properties"),
            write(text),
            press("ctrl+enter"),
            _MAIN,
        ]

    def move(self, part: Part, to: Point, angle: float = 0) -> Steps:
        """It is picked up by its first pad, which is its anchor."""
        turns = {0: [], 90: [press("r")], -90: [press("shift+r")]}[int(angle - part.angle)]
        return [self._hover(part.at), press("m"), *turns, *self._clicks(to)]

    def place_origin(self, at: Point) -> Steps:
        return [*_menu("Place", "Drill/Place File Origin"), *self._clicks(at), _ESCAPE]

    def draw_outline(self, corners: Sequence[Point]) -> Steps:
        start: Steps = [ClickOn(Find("Edge.Cuts", "label")), self._hover(corners[0]), press("ctrl+shift+p")]
        return [*start, *self._clicks(*corners[1:], corners[0]), _ESCAPE, _ESCAPE, _FRONT]

    def keep_out_on_back(self, corners: Sequence[Point]) -> Steps:
        """Tracks and vias are kept out unless one says otherwise."""
        dialog: Steps = [Expect("Rule Area Properties"), _tick("Keep out zone fills"), button("OK")]
        return [*self._area("ctrl+shift+k", corners, dialog), _FRONT]

    def pour_on_back(self, corners: Sequence[Point], net: str, clearance: float) -> Steps:
        field = ClickOn(Find("Clearance:", "label"), count=3, offset=(170, 0))
        dialog: Steps = [
            Expect("Copper Zone Properties"),
            ClickOn(Find(net, "table cell")),
            field,
            write(f"{clearance:g}\n"),
        ]
        return [*self._area("ctrl+shift+z", corners, dialog), press("b"), _MAIN, _FRONT]

    def _area(self, hotkey: str, corners: Sequence[Point], dialog: Steps) -> Steps:
        start: Steps = [_BACK, self._hover(corners[0]), press(hotkey), *dialog, _MAIN]
        return [*start, *self._clicks(*corners[1:], corners[0]), _ESCAPE, _ESCAPE]

    def route(self, pads: Sequence[tuple[Point, Point]]) -> Steps:
        """From the first pad of each pair to the second, on the front."""
        first, *others = (pad for pair in pads for pad in pair)
        return [self._hover(first), press("x"), *self._clicks(*others), _ESCAPE]

    def route_under(self, start: Point, via: Point, end: Point) -> Steps:
        return [
            self._hover(start),
            press("x"),
            self._hover(via),
            press("v"),
            *self._clicks(via, end),
            _ESCAPE,
        ]


def necked(routing: Steps) -> Steps:
    """With the predefined track width in place of the net class's."""
    return [press("w"), *routing, press("shift+w")]


def add_net_class(name: str, pattern: str, width: float, clearance: float) -> Steps:
    """The dialog's tree, grids and small buttons have no names, so they are found from what has."""

    def by(label: str, x: int, y: int) -> ClickOn:
        return ClickOn(Find(label, "label"), offset=(x, y))

    class_cell = by("Netclass Assignments", 16, 49)
    return [
        *_menu("File", "Board Setup..."),
        Expect("Board Setup"),
        _NET_CLASSES_PAGE,
        by("Netclasses", -380, 122),
        write(f"{name}\t{clearance:g}\t{width:g}\t"),
        ClickOn(Find("Import Settings*", "button"), offset=(75, -41)),
        write(pattern),
        class_cell,
        class_cell,
        by("Netclass Assignments", 55, 52),
        ClickOn(Find(name, "menu item")),
        button("OK"),
        _MAIN,
    ]


def export_positions(*, fitted_only: bool) -> Steps:
    """Of surface-mount parts, as CSV."""
    return [
        *_fabrication_output("Component Placement*", "Generate Placement Files"),
        ClickOn(Find("ASCII", "combo box")),
        ClickOn(Find("CSV", "menu item")),
        _tick("Include only SMD footprints"),
        *[_tick("*Do Not Populate*")] * fitted_only,
        button("Generate Position File"),
        button("Close"),
        _MAIN,
    ]


def plot_gerbers(also: str, *, protel: bool) -> Steps:
    """The usual layers, and one more."""
    return [
        *_menu("File", "Plot..."),
        Expect("Plot"),
        ClickOn(Find("Output directory:", "label"), offset=(300, 0)),
        write(_OUTPUT),
        ClickOn(Find(also, "table cell"), offset=(-84, 0)),
        *[_tick("Use Protel filename extensions")] * protel,
        button("Plot"),
        button("Close"),
        _MAIN,
    ]


def export_drills(*, merged: bool) -> Steps:
    opening = _fabrication_output("Drill Files*", "Generate Drill Files")
    return [
        *opening,
        *[_tick("PTH and NPTH in single file")] * merged,
        button("Generate"),
        _MAIN,
    ]


def show_statistics() -> Steps:
    return [*_menu("Inspect", "Show Board Statistics"), Expect("Board Statistics"), button("Close"), _MAIN]


def _fabrication_output(item: str, title: str) -> Steps:
    """A click alone does not always open the submenu."""
    submenu: Steps = [
        ClickOn(Find("File", "menu")),
        ClickOn(Find("Fabrication Outputs", "menu")),
        press("right"),
    ]
    return [*submenu, ClickOn(Find(item, "menu item")), Expect(title), press("ctrl+a"), write(_OUTPUT)]


def _menu(menu: str, item: str) -> Steps:
    return [ClickOn(Find(menu, "menu")), ClickOn(Find(item, "menu item"))]


def _tick(name: str) -> ClickOn:
    return ClickOn(Find(name, "check box"))
