"""GNU Radio Companion by mouse and keyboard, on a 1440x900 screen."""

from dataclasses import dataclass
from itertools import pairwise

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.gnuradio.files import DESKTOP
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, OracleStep, Point, Say, press, write

Steps = list[OracleStep]

MAIN = Expect("*.grc - *")
SAVE: Steps = [press("ctrl+s"), Expect("[!*]*.grc - *")]
EXECUTE: Steps = [
    Say("Execute the flowgraph, and wait for it to end."),
    press("f6"),
    Expect(widget=Find(role="text", text="*Executing*>>> Done*")),
]

_CANVAS_TOP = 86
_SIZES = {
    "Add Const": (80, 40), "Complex to Mag^2": (128, 32), "File Sink": (136, 72), "File Source": (144, 104),
    "Frequency Xlating FIR Filter": (184, 88), "IShort To Complex": (128, 56), "Integrate": (80, 40),
    "Keep 1 in N": (80, 32), "Log10": (48, 40), "Low Pass Filter": (112, 120), "Moving Average": (128, 88),
    "Multiply Const": (104, 40), "Quadrature Demod": (160, 40), "Threshold": (96, 72), "Hilbert": (96, 40),
    "Transcendental": (120, 40),
}  # fmt: skip
"""With their default settings. Others may widen a block, so it is wired before it is set."""

look_up = Viewer(MAIN).look_up


@dataclass(frozen=True)
class Block:
    title: str
    at: Point
    """Its top left corner, on the canvas."""

    def spot(self, x: int, y: int) -> Point:
        return self.at[0] + x, self.at[1] + y + _CANVAS_TOP

    @property
    def inlet(self) -> Point:
        above_another = 16 * (self.title == "Frequency Xlating FIR Filter")
        return self.spot(-7, _SIZES[self.title][1] // 2 - above_another)

    @property
    def outlet(self) -> Point:
        width, height = _SIZES[self.title]
        return self.spot(width + 11, height // 2)

    def add(self) -> Steps:
        row = 200 if self.title == "Low Pass Filter" else 177  # The FFT one is listed first.
        x, y = self.spot(0, 0)
        return [
            press("ctrl+f"),
            write(self.title),
            Expect(widget=Find(self.title, "table cell")),
            Drag(path=((1290, row), (1250, row), (x + 40, y + 20), (x, y))),
        ]

    def set(self, field: str = "", *values: object, kind: str = "") -> Steps:
        """`values` go into that field and those below it. `kind` is the data type, from the first list."""
        x, y = self.spot(20, 12)
        steps: Steps = [Click(x=x, y=y, count=2), Expect(f"Properties: {self.title}")]
        if kind:
            steps += [ClickOn(Find(role="combo box")), ClickOn(Find(kind, "menu item"))]
        if not field:
            return [*steps, ClickOn(Find("OK", "button")), MAIN]
        typed = "\t".join(map(str, values))
        return [*steps, ClickOn(Find(field, "label"), count=3, offset=(300, 0)), write(f"{typed}\n"), MAIN]

    def write_to(self, file: str) -> Steps:
        return self.set("File", f"{DESKTOP}/{file}", kind="" if file.endswith(".cf32") else "float")


SAMPLE_RATE = Block("Variable", (200, 12))


def wire(start: Point, end: Point) -> Drag:
    return Drag(path=(start, (end[0] - 30, end[1]), end))


def cut_wire(outlet: Point) -> Steps:
    return [Click(x=outlet[0] + 20, y=outlet[1]), press("delete")]


def chain(first: Block, *new: Block, into: Block | None = None) -> Steps:
    """Adds the new blocks, and wires them in a row."""
    row = [first, *new, *filter(None, [into])]
    return [
        *(step for each in new for step in each.add()),
        *(wire(one.outlet, other.inlet) for one, other in pairwise(row)),
    ]
