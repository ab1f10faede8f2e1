"""Editing rows in the grid, and tables and indexes in their dialogs."""

from glob import escape

from wgym_desktop.apps_setup.sqlitebrowser.gestures import MAIN_WINDOW, WRITE_CHANGES
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Expect, Find, Oracle, write

BROWSE = Click(x=194, y=88)
"""It shows the table that was browsed last, or else the first by name, with its filter."""

_TABLE_DIALOG = Expect(window="Edit table definition")
_STRUCTURE_TAB = Click(x=73, y=88)
_CREATE_TABLE, _CREATE_INDEX, _MODIFY_TABLE = (Click(x=x, y=121) for x in (68, 183, 298))
_FILTER_TEXT = Click(x=626, y=118, count=3)
_GRID_CORNER = Click(x=12, y=160)
_DELETE_RECORD = Click(x=415, y=118)
_ADD_FIELD, _OK = button("Add"), button("OK")
_FIRST_IS_KEY = ClickOn(Find("PK", "table column header"), offset=(0, 21))
_SECOND_TYPE = ClickOn(Find("Type", "table column header"), count=3, offset=(-18, 44))
_UNIQUE_BOX = ClickOn(Find("Unique", "check box"))


def filter_rows(words: str) -> Oracle:
    """Leaves the rows that have each of the words in some column."""
    return [_FILTER_TEXT, write(words)]


def replace_cell(old: str, new: str) -> Oracle:
    """Not for a foreign key: its editor is a list, where typing picks some other entry."""
    return [ClickOn(_cell(old)), write(f"{new}\n"), MAIN_WINDOW]


def delete_row(showing: str) -> Oracle:
    return [ClickOn(_cell(showing)), _DELETE_RECORD, MAIN_WINDOW]


def delete_filtered_rows(*, among_them: str) -> Oracle:
    return [Expect(widget=_cell(among_them)), _GRID_CORNER, _DELETE_RECORD, MAIN_WINDOW]


def rename_column(table: str, old: str, new: str) -> Oracle:
    return [
        *WRITE_CHANGES,  # Modify Table would ask to, but only if some are pending.
        _STRUCTURE_TAB,
        ClickOn(_cell(table, nth=-1)),  # The DB Schema dock lists it too, and comes first.
        _MODIFY_TABLE,
        _TABLE_DIALOG,
        ClickOn(_cell(old), count=2),
        write(f"{new}\n"),
        _OK,
        MAIN_WINDOW,
    ]


def create_lookup_table(table: str, name_type: str) -> Oracle:
    """With the key `id`, and `name`. A new field is an integer."""
    key: Oracle = [_ADD_FIELD, write("id\n"), _FIRST_IS_KEY]
    name: Oracle = [_ADD_FIELD, write("name\n"), _SECOND_TYPE, write(f"{name_type}\t")]
    return [
        _STRUCTURE_TAB,
        _CREATE_TABLE,
        _TABLE_DIALOG,
        write(table),
        *key,
        *name,
        _OK,
        MAIN_WINDOW,
    ]


def create_unique_index(name: str, table: str, column: str) -> Oracle:
    return [
        _STRUCTURE_TAB,
        _CREATE_INDEX,
        Expect(window="Edit Index Schema"),
        write(f"{name}\t{table}"),
        _UNIQUE_BOX,
        Expect(widget=Find(role="combo box", name=escape(table))),
        ClickOn(_cell(column), count=2),
        _OK,
        MAIN_WINDOW,
    ]


def _cell(text: str, *, nth: int = 0) -> Find:
    return Find(role="table cell", name=escape(text), nth=nth)
