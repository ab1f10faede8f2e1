"""Mouse and keyboard sequences, for a 1440x900 screen.

Controls that never move are clicked by position, because asking the app for its widgets is slow. Whatever
depends on the data is found by name.
"""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.pair import Pairable
from wgym_desktop.sdk import Click, Expect, Find, Oracle, press, write

# An error box has the same title without the file.
MAIN_WINDOW = Expect(window="DB Browser for SQLite - *")
SQL_TAB = Click(x=399, y=88)
WRITE_CHANGES: Oracle = [press("ctrl+s"), MAIN_WINDOW]

_RESULTS_CORNER = Click(x=22, y=406)

look_up = Viewer(MAIN_WINDOW).look_up
IN_PAIR = Pairable("DB Browser", MAIN_WINDOW)


def execute_sql(*statements: str) -> Oracle:
    """In a new editor, so that earlier statements do not run again."""
    return [
        SQL_TAB,
        press("ctrl+t"),
        write("\n".join(f"{statement};" for statement in statements)),
        press("ctrl+enter"),
        Expect(widget=Find(role="text", text="Execution finished without errors*")),
    ]


def copy_results() -> Oracle:
    """Of the query just executed, without their headings."""
    return [_RESULTS_CORNER, press("ctrl+c")]
