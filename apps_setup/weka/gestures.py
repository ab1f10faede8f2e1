"""Mouse and keyboard in Weka's Explorer, on a 1440x900 screen. It lists no widgets to click by name."""

from collections.abc import Iterable, Mapping

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.sdk import Click, Expect, Oracle, OracleStep, Say, press, write

Options = Mapping[str, float | str | bool]
"""By their names in the scheme's editor. Text is the path of a file, from ~/Desktop."""

EXPLORER = Expect("Weka Explorer")
UNDO = Click(x=923, y=65)

_DESKTOP = "/home/user/Desktop"
_FILTER_Y, SCHEME_Y, SEARCH_Y = 117, 72, 124
_EDITORS: Mapping[str, Mapping[str, int]] = {
    "RemoveWithValues": {
        "attributeIndex": 251, "invertSelection": 317, "nominalIndices": 416, "splitPoint": 445, "OK": 482,
    },
    "Discretize": {"attributeIndices": 251, "bins": 280, "OK": 516},
    "StringToWordVector": {"lowerCaseTokens": 457, "stopwords": 649, "OK": 784},
    "IBk": {"KNN": 206, "OK": 443},
    "Ranker": {"numToSelect": 287, "OK": 382},
}  # fmt: skip
"""How far down the screen each row of a scheme's editor is."""

look_up = Viewer(EXPLORER).look_up


def fill(x: int, y: int, number: float) -> Oracle:
    return [Click(x=x, y=y, count=3), write(f"{number:g}")]


def choose(y: int, scheme: str) -> Oracle:
    """By name, as the tree under Choose is laid out by what was chosen before."""
    return [
        Say(f"Right-click the field beside Choose, pick Enter configuration, and name {scheme}."),
        Click(x=600, y=y, button="right"),
        press("up"),
        press("enter"),
        Expect("Input"),
        write(f"{scheme}\n"),
    ]


def configure(y: int, scheme: str, options: Options) -> Oracle:
    if not options:
        return []
    rows, editor = _EDITORS[scheme.rpartition(".")[2]], Expect("weka.gui.GenericObjectEditor")
    settings = ", ".join(f"{name} to {value}" for name, value in options.items())
    steps: list[OracleStep] = [Say(f"Click the field, and set {settings}."), Click(x=600, y=y), editor]
    for name, value in options.items():
        field = Click(x=450, y=rows[name])
        if isinstance(value, bool):
            steps += [field, write(f"{str(value)[0]}\n")]
        elif isinstance(value, str):
            steps += [field, Expect("weka.gui.FileEditor"), press("ctrl+a")]
            steps += [write(f"{_DESKTOP}/{value}\n"), editor]
        else:
            steps += fill(450, rows[name], value)
    return [*steps, Click(x=385, y=rows["OK"]), EXPLORER]


def apply_filter(name: str, options: Options) -> Oracle:
    scheme = f"weka.filters.unsupervised.{name}"
    return [
        *choose(_FILTER_Y, scheme),
        EXPLORER,
        *configure(_FILTER_Y, scheme, options),
        Say("Apply the filter."),
        Click(x=1395, y=_FILTER_Y),
    ]


def _attribute(number: int, x: int) -> Click:
    return Click(x=x, y=261 + 16 * number)


def inspect_attributes(numbers: Iterable[int]) -> Oracle:
    return [_attribute(number, 300) for number in numbers]


def remove_attributes(numbers: Iterable[int]) -> Oracle:
    return [*(_attribute(number, 75) for number in numbers), Click(x=360, y=792)]


def _save_as(file: str) -> Oracle:
    return [Expect("Save"), press("ctrl+a"), write(f"{_DESKTOP}/{file}\n")]


def save_data(file: str) -> Oracle:
    return [
        Say("On Preprocess, save the data set over its own file."),
        Click(x=50, y=30),
        Click(x=1330, y=65),
        *_save_as(file),
        Expect("Select an Option"),
        press("enter"),
        EXPLORER,
    ]


def save_result(file: str) -> Oracle:
    """The latest: a click below the result list's entries goes to its last."""
    return [
        Say(f"Right-click the result, and save its buffer as {file}."),
        Click(x=100, y=500, button="right"),
        Click(x=170, y=550),
        Expect("Save"),
        write(f"{_DESKTOP}/{file}\n"),
        EXPLORER,
    ]
