"""Things that an editor does in Writer, as oracle steps. Each starts and ends in the main window."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.office import Menus, Steps
from wgym_desktop.apps_setup.pair import Pairable
from wgym_desktop.sdk import Expect, Say, press, write

MAIN = Expect("* LibreOffice Writer")
_EDIT, _INSERT, _FORMAT, _TABLE = (59, 31), (154, 31), (212, 31), (324, 31)
menu = Menus(
    MAIN,
    {
        "Edit > Track Changes > Record": (_EDIT, (183, 385), (466, 385)),
        "Edit > Track Changes > Manage": (_EDIT, (183, 385), (466, 436)),
        "Edit > Comment > Delete All Comments": (_EDIT, (183, 410), (474, 585)),
        "Insert > Caption": (_INSERT, (303, 384)),
        "Insert > Cross-reference": (_INSERT, (303, 460)),
        "Insert > Table of Contents and Index > Table of Contents": (_INSERT, (303, 562), (641, 562)),
        "Format > Paragraph": (_FORMAT, (330, 233)),
        "Table > Delete > Rows": (_TABLE, (471, 106), (700, 106)),
        "Table > Delete > Columns": (_TABLE, (471, 106), (700, 131)),
        "Table > Sort": (_TABLE, (471, 511)),
    },
).choose

SAVE: Steps = [Say("Save the document."), press("ctrl+s"), MAIN]

look_up = Viewer(MAIN).look_up
IN_PAIR = Pairable("Writer", MAIN)


def find(text: str) -> Steps:
    """Selects its next occurrence."""
    return [press("ctrl+f"), write(f"{text}\n"), press("escape")]


def replace(old: str, new: str) -> Steps:
    return [Say(f"Find {old}, and type over it."), *find(old), write(new)]


def save_as(file: str) -> Steps:
    return [
        Say(f"Save the document as {file}."),
        press("ctrl+shift+s"),
        Expect("Save*"),
        press("ctrl+a"),
        write(f"/home/user/Desktop/{file}\n"),
        MAIN,
    ]
