"""Mouse and keyboard sequences, for a 1440x900 screen.

Controls that never move are clicked by position, because asking the app for its widgets is slow. Whatever
depends on the data is found by name.
"""

from collections.abc import Sequence
from glob import escape

from wgym_desktop.apps_setup.documents import Page, read
from wgym_desktop.checkers.sqlite_schema import Column
from wgym_desktop.model.actions import Click
from wgym_desktop.model.oracle import ClickOn, Expect, Find, Oracle, press, write

# An error box has the same title without the file.
_MAIN_WINDOW = Expect(window="DB Browser for SQLite - *")
_TABLE_DIALOG = Expect(window="Edit table definition")
_INDEX_DIALOG = Expect(window="Edit Index Schema")

_STRUCTURE_TAB = Click(x=73, y=88)
_BROWSE_TAB = Click(x=194, y=88)
_SQL_TAB = Click(x=399, y=88)

_CREATE_TABLE = Click(x=68, y=121)
_CREATE_INDEX = Click(x=183, y=121)
_MODIFY_TABLE = Click(x=298, y=121)

_FILTER_TEXT = Click(x=626, y=118, count=3)
_GRID_CORNER = Click(x=12, y=160)
_DELETE_RECORD = Click(x=415, y=118)

_RESULTS_CORNER = Click(x=22, y=406)
_EXPORT_RESULTS = (Click(x=228, y=121), Click(x=260, y=146))
_IMPORT_TABLE = (Click(x=20, y=29), Click(x=60, y=307), Click(x=480, y=330))

_ADD_FIELD = Click(x=362, y=261)
_ACCEPT_TABLE = Click(x=972, y=680)
_FIRST_FIELD_Y, _FIELD_HEIGHT = 310, 23
_TYPE_X, _NOT_NULL_X, _PRIMARY_KEY_X = 580, 686, 712

_UNIQUE_BOX = Click(x=500, y=209)
_ACCEPT_INDEX = Click(x=925, y=652)


def look_up(file: str, finding: str) -> Oracle:
    return read(Page(file), finding, back_to=_MAIN_WINDOW)


def write_changes() -> Oracle:
    return [press("ctrl+s"), _MAIN_WINDOW]


def browse() -> Oracle:
    """Shows the table that was browsed last, or else the first by name, with its filter."""
    return [_BROWSE_TAB]


def filter_rows(words: str) -> Oracle:
    """Leaves the rows that have each of the words in some column."""
    return [_FILTER_TEXT, write(words)]


def replace_cell(old: str, new: str) -> Oracle:
    """Not for a foreign key: its editor is a list, where typing picks some other entry."""
    return [ClickOn(_cell(old)), write(f"{new}\n"), _MAIN_WINDOW]


def delete_row(showing: str) -> Oracle:
    return [ClickOn(_cell(showing)), _DELETE_RECORD, _MAIN_WINDOW]


def delete_filtered_rows(*, among_them: str) -> Oracle:
    return [Expect(widget=_cell(among_them)), _GRID_CORNER, _DELETE_RECORD, _MAIN_WINDOW]


def execute_sql(*statements: str) -> Oracle:
    """In a new editor, so that earlier statements do not run again."""
    return [
        _SQL_TAB,
        press("ctrl+t"),
        write("\n".join(f"{statement};" for statement in statements)),
        press("ctrl+enter"),
        Expect(widget=Find(role="text", text="Execution finished without errors*")),
    ]


def copy_results() -> Oracle:
    """Of the query just executed, without their headings."""
    return [_RESULTS_CORNER, press("ctrl+c")]


def export_results(file: str) -> Oracle:
    """Of the query just executed, as CSV with headings."""
    return [
        *_EXPORT_RESULTS,
        Expect("Export data as CSV"),
        press("enter"),
        Expect("Choose a filename to export data"),
        write(f"/home/user/Desktop/{file}\n"),
        Expect(widget=Find("Export completed.")),
        press("enter"),
        _SQL_TAB,  # When two dialogs close at once, the focus can fall to a window behind.
        _MAIN_WINDOW,
    ]


def import_csv(file: str) -> Oracle:
    """As a new table with the file's name. Its first line has the headings."""
    return [
        *_IMPORT_TABLE,
        Expect("Choose text files"),
        write(f"/home/user/Desktop/{file}\n"),
        Expect("Import CSV file"),
        ClickOn(Find("Column names in first line", "check box")),
        ClickOn(Find("OK", "button")),
        _MAIN_WINDOW,
    ]


def rename_column(table: str, old: str, new: str) -> Oracle:
    return [
        *write_changes(),  # Modify Table would ask to, but only if some are pending.
        _STRUCTURE_TAB,
        ClickOn(_cell(table, nth=-1)),  # The DB Schema dock lists it too, and comes first.
        _MODIFY_TABLE,
        _TABLE_DIALOG,
        ClickOn(_cell(old), count=2),
        write(f"{new}\n"),
        _ACCEPT_TABLE,
        _MAIN_WINDOW,
    ]


def create_table(table: str, columns: Sequence[Column]) -> Oracle:
    """Up to six columns, after which the list scrolls."""
    steps: Oracle = [_STRUCTURE_TAB, _CREATE_TABLE, _TABLE_DIALOG, write(table)]
    fields = [step for row, column in enumerate(columns) for step in _add_field(row, column)]
    return [*steps, *fields, _ACCEPT_TABLE, _MAIN_WINDOW]


def create_unique_index(name: str, table: str, column: str) -> Oracle:
    return [
        _STRUCTURE_TAB,
        _CREATE_INDEX,
        _INDEX_DIALOG,
        write(f"{name}\t{table}"),
        _UNIQUE_BOX,
        Expect(widget=Find(role="combo box", name=escape(table))),
        ClickOn(_cell(column), count=2),
        _ACCEPT_INDEX,
        _MAIN_WINDOW,
    ]


def _add_field(row: int, column: Column) -> Oracle:
    y = _FIRST_FIELD_Y + row * _FIELD_HEIGHT
    retype: Oracle = [Click(x=_TYPE_X, y=y, count=3), write(f"{column.affinity}\t")]
    boxes = [(_NOT_NULL_X, column.not_null), (_PRIMARY_KEY_X, column.primary_key)]
    return [
        _ADD_FIELD,
        write(f"{column.name}\n"),
        *(retype if column.affinity != "INTEGER" else ()),
        *(Click(x=x, y=y) for x, ticked in boxes if ticked),
    ]


def _cell(text: str, *, nth: int = 0) -> Find:
    return Find(role="table cell", name=escape(text), nth=nth)
