"""Work that any database's workflow can include."""

from collections.abc import Sequence

from wgym_desktop.apps_setup.sqlitebrowser.gestures import WRITE_CHANGES, execute_sql
from wgym_desktop.sdk import Check, Oracle, Say, Work


def by_sql(check: Check, narration: str, statements: Sequence[str], *, mistake: tuple[str, str]) -> Work:
    """It writes the changes. `mistake` is a piece of the SQL, and what the slip types in its place."""

    def play(typed: Sequence[str]) -> Oracle:
        return [Say(narration), *execute_sql(*typed), *WRITE_CHANGES]

    return Work(check, play(statements), play([each.replace(*mistake) for each in statements]))
