"""QElectroTech by mouse and keyboard, on a 1440x900 screen, with each folio at its true size."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.qelectrotech import symbols
from wgym_desktop.apps_setup.qelectrotech.drawing import Part, Pin, place_of
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, OracleStep, Point, Wait, press, write

Steps = list[OracleStep]

MAIN = Expect("QElectroTech")
SAVE: Steps = [press("ctrl+s"), Expect(widget=Find("Project * : *.qet»", "frame"))]
TRUE_SIZE = press("ctrl+0")
SHOW_SYMBOLS, AUTO_CONDUCTORS = Click(x=1205, y=174), Click(x=991, y=63)

_CORNER = (264, 148)
_ROWS = {
    symbols.COIL.name: 203, symbols.MAINS.name: 263, symbols.BREAK.name: 354, symbols.MAKE.name: 396,
    symbols.LAMP.name: 557, symbols.START.name: 641,
}  # fmt: skip

look_up = Viewer(MAIN).look_up


def turn_to(folio: str) -> ClickOn:
    return ClickOn(Find(f"? - {folio}", "page tab"))


def click(spot: Point, count: int = 1) -> Click:
    x, y = _pixel(spot)
    return Click(x=x, y=y, count=count)


def place(*parts: Part) -> Steps:
    """They have one symbol, which stays on the pointer until Escape."""
    row, (x, y) = _ROWS[parts[0].symbol.name], _pixel(parts[0].at)
    fetch = Drag(path=((1300, row), (1260, row), (x + 40, y + 20), (x, y)))
    return [fetch, *(click(each.at) for each in parts), press("escape")]


def label(part: Part, article: str = "") -> Steps:
    return [
        click(part.at, 2),
        *[ClickOn(Find("Information", "page tab"))] * (part.symbol.role == "master"),
        Expect(widget=Find("Label formula", "label")),
        Wait(seconds=0.3),  # The tab moves the focus a quarter of a second after it shows.
        ClickOn(Find("Label", "label"), offset=(0, 21)),
        write(part.label + ("\t" * 8 + article) * bool(article)),
        button("Apply"),
    ]


def link(part: Part, to: str) -> Steps:
    """`to` is a master's label, or the wire number at an arrow."""
    return [
        click(part.at, 2),
        ClickOn(Find(to, "table cell"), button="right"),
        ClickOn(Find(to, "table cell"), offset=(60, 10)),  # Link the item, in a menu that lists no widgets.
        button("Apply"),
    ]


def unlink(part: Part) -> Steps:
    return [click(part.at, 2), button("Unlink"), button("Apply")]


def wire(one: Pin, other: Pin) -> Drag:
    start, end = _grip(one), _grip(other)
    return Drag(path=(start, (start[0] + 15, start[1] + 15), end))


def below(pin: Pin) -> Point:
    """On the conductor that runs down from it."""
    x, y = place_of(pin)
    return x, y + 16


def set_conductor(spot: Point, field: str, text: object) -> Steps:
    """For its whole potential."""
    return [
        click(spot),
        press("ctrl+e"),
        Expect("Edit conductor properties"),
        ClickOn(Find(field, "label"), count=3, offset=(110, 0)),
        write(f"{text}\n"),
        MAIN,
    ]


def _grip(pin: Pin) -> Point:
    x, y = place_of(pin)
    return _pixel((x, y + (2 if y < pin[0].at[1] else -2)))


def _pixel(spot: Point) -> Point:
    return _CORNER[0] + spot[0], _CORNER[1] + spot[1]
