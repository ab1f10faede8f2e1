"""Things that a structural biologist does in PyMOL, as oracle steps. None uses the command line."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write

SELE, NEW_OBJECT = "(sele)", "obj01"
"""What PyMOL calls a selection and an object until they are renamed."""

_MAIN = Expect("PyMOL (*)")

SAVE: Oracle = [Say("Save the session."), press("ctrl+s"), _MAIN]
END_WIZARD: Oracle = [Say("Press Done in the wizard's panel."), Click(x=1300, y=713)]
DESELECT: Oracle = [
    Say("Deselect, or the next click would add to the selection."),
    ClickOn(Find("Deselect", "button")),
]

look_up = Viewer(_MAIN).look_up


def choose(panel: Panel, row: str, button: str, *path: str) -> list[OracleStep]:
    narration = f"In the object panel, press {button} beside {row} and choose {' > '.join(path)}."
    return [Say(narration), *panel.choose(row, button, *path)]


def rename(panel: Panel, row: str, name: str) -> list[OracleStep]:
    return [
        *choose(panel, row, "A", "rename selection" if row == SELE else "rename object"),
        Say("Rub out the old name, and type the new one."),
        *[press("backspace")] * len(row.strip("()")),
        write(f"{name}\n"),
    ]


def menu(*path: str) -> list[OracleStep]:
    return [ClickOn(Find(item, "menu item")) for item in path]


def export_molecule(name: str, file: str) -> list[OracleStep]:
    return [
        Say(f"Export {name} alone. The file's extension sets the format."),
        *menu("File", "Export Molecule..."),
        Expect("Save Molecule"),
        press("ctrl+a"),
        write(f"{name}\n"),
        *save_as("Save Molecule As...", file),
    ]


def save_as(window: str, file: str) -> list[OracleStep]:
    return [Expect(window), write(f"~/Desktop/{file}\n"), _MAIN]
