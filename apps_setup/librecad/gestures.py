"""Things that a drafter does in LibreCAD, as oracle steps."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.checkers.dxf.strokes import Line, written
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, Oracle, OracleStep, Say, Type, press, write

MAIN = Expect("LibreCAD - *")
COMMAND_LINE = press("ctrl+m")
SAVE: Oracle = [Say("Save the drawing."), press("ctrl+s"), Expect("LibreCAD - *.dxf]")]

_MIDDLE, _HEIGHT = 539.5 + 430j, 619

look_up = Viewer(MAIN).look_up


def commands(*entries: str | float | complex) -> Type:
    """A point is typed as its coordinates."""
    return write("".join(f"{each if isinstance(each, str) else _typed(each)}\n" for each in entries))


def _typed(value: float | complex) -> str:
    return written(value) if isinstance(value, complex) else f"{value:.8g}"


def drafting(steps: Oracle) -> list[OracleStep]:
    """After a click the command line must be given the focus, or it loses a key. The last tool is ended."""
    focused: list[OracleStep] = [COMMAND_LINE]
    for step in (*steps, commands("kill")):
        last = next(each for each in reversed(focused) if not isinstance(each, Say))
        focused += [COMMAND_LINE] * (isinstance(step, Type) and isinstance(last, Click)) + [step]
    return focused


def on_layer(name: str, steps: Oracle) -> list[OracleStep]:
    return [ClickOn(Find(name, "table cell")), *drafting(steps)]


def choose(current: str, item: str) -> list[OracleStep]:
    """A drop-down list is named after what it shows."""
    return [ClickOn(Find(current, "combo box")), ClickOn(Find(item, "list item"))]


def pick(point: complex, frame: Line) -> Click:
    """`frame` is the diagonal of the drawing's extent, which fills the view from top to bottom."""
    at = _MIDDLE + (point - frame.at(0.5)).conjugate() * _HEIGHT / (frame.end - frame.start).imag
    return Click(x=round(at.real), y=round(at.imag))
