"""Mouse and keyboard in Logisim, on a 1440x900 screen. It lists no widgets to click by name."""

from collections.abc import Iterable, Mapping, Sequence

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.logisim.project import LIBRARIES, TOOLS, Project
from wgym_desktop.apps_setup.logisim.schematic import Schematic, Wire
from wgym_desktop.apps_setup.logisim.shapes import Part
from wgym_desktop.sdk import Click, Drag, Expect, Oracle, OracleStep, Point, Say, press, write

MAIN_WINDOW = Expect("Logisim: [!L]* of *")
"""The title of the logging window is the same, but for a "Log" before the circuit's name."""
SAVE: Oracle = [Say("Save the project."), press("ctrl+s")]

_CANVAS = 260, 69
_FIRST_CIRCUIT, _TOOL_ROW, _LIBRARY_ROW = 141, 20, 18
_ATTRIBUTES_TOP, _ATTRIBUTE_ROW = 575, 20
_MEMORY = ("D Flip-Flop", "T Flip-Flop", "J-K Flip-Flop", "S-R Flip-Flop", "Register", "Counter")

look_up = Viewer(MAIN_WINDOW).look_up


def on_screen(point: Point) -> Point:
    return point[0] + _CANVAS[0], point[1] + _CANVAS[1]


def click(point: Point, dx: int = 0, dy: int = 0) -> Click:
    x, y = on_screen(point)
    return Click(x=x + dx, y=y + dy)


def tool(name: str) -> Click:
    return Click(x=14 + 28 * TOOLS.index(name), y=54)


def _circuit_y(project: Project, circuit: str) -> int:
    return _FIRST_CIRCUIT + _TOOL_ROW * [each.name for each in project.circuits].index(circuit)


def open_circuit(project: Project, circuit: Schematic) -> Oracle:
    return [
        Say(f"Double-click {circuit.name} in the explorer."),
        Click(x=60, y=_circuit_y(project, circuit.name), count=2),
        Expect(f"Logisim: {circuit.name} of *"),
    ]


def place(project: Project, part: Part, at: Point) -> Oracle:
    """From the toolbar, or another circuit. The part is then selected, with the Edit Tool."""
    source = tool(part.kind) if part.shape.library else Click(x=60, y=_circuit_y(project, part.kind))
    return [source, click(at)]


def place_memories(project: Project, circuit: Schematic, parts: Sequence[Part], then: Oracle) -> Oracle:
    """The library is closed again, so that it is the same whichever stages came before."""
    y = _FIRST_CIRCUIT + _TOOL_ROW * len(project.circuits) + _LIBRARY_ROW * LIBRARIES.index("Memory")
    steps: list[OracleStep] = []
    for part in parts:
        steps += [Click(x=90, y=y + _TOOL_ROW * (1 + _MEMORY.index(part.kind))), click(circuit.places[part])]
    return [handle := Click(x=10, y=y), *steps, *then, handle] if parts else []


def select(circuit: Schematic, part: Part) -> Click:
    """Off the grid, where the Edit Tool starts no wire."""
    return click(circuit.places[part], -15, 5)


def attribute(row: int, count: int = 1) -> Click:
    return Click(x=195, y=_ATTRIBUTES_TOP + _ATTRIBUTE_ROW * row, count=count)


def set_maximum(last: int) -> Oracle:
    """Of the selected counter."""
    return [Say(f"Set its Maximum Value to {last:#x}."), attribute(1, 3), write(f"{last:#x}\n")]


def draw(wires: Iterable[Wire]) -> Oracle:
    """One drag can turn one corner."""
    legs = (wire[start : start + 3] for wire in wires for start in range(0, len(wire) - 1, 2))
    return [Drag(path=tuple(map(on_screen, leg))) for leg in legs]


def connect(circuit: Schematic, parts: Sequence[Part], drawn: Iterable[Part] = ()) -> Oracle:
    """Their inputs, and the rails that those need and that the parts already `drawn` did not."""
    there = {"", *(net for part in drawn for net in part.inputs)}
    nets = dict.fromkeys(net for part in parts for net in part.inputs if net not in there)
    return draw([*map(circuit.rail, nets), *(wire for part in parts for wire in circuit.taps(part))])


def poke(circuit: Schematic, values: Mapping[str, int]) -> Oracle:
    """Flips those bits of the input pins, with the Poke Tool."""
    steps: list[OracleStep] = []
    for label, value in values.items():
        at, bits = circuit.places[circuit.pins[label]], circuit.inputs[label]
        steps += [click(at, -10 if bits == 1 else -5 - 10 * bit) for bit in range(bits) if value >> bit & 1]
    return steps
