"""SQLite databases."""

import itertools
import math
import re
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from wgym_desktop.checkers.comparing import EXACT, Tolerance, partners
from wgym_desktop.checkers.reading import MAX_BYTES, MAX_TEXT_BYTES
from wgym_desktop.sdk import Check, Conclusive, Result, Snapshot, WgymError, missing, passed, wrong

Value = int | float | str | bytes | None
Row = tuple[Value, ...]

SUFFIXES = (".db", ".db3", ".sqlite", ".sqlite3")
LITTER = ("*-journal", "*-wal", "*-shm", "*.sqbpro")
PARTS = {"-wal": ""}
MAX_ROWS = 1_000_000
_MAX_INSTRUCTIONS = 200_000_000


class Absent(Exception):
    """The query names a table or column that the database does not have."""


@contextmanager
def database(snapshot: Snapshot, file: str) -> Iterator[sqlite3.Connection]:
    """The committed contents. A corrupt database, or a query that never ends, makes the check `wrong`."""
    original = snapshot.file(file)
    with tempfile.TemporaryDirectory(dir=snapshot.folder.parent) as folder:
        # With its journal or log beside it, SQLite undoes half a transaction and finds committed ones.
        for suffix in ("", "-journal", "-wal"):
            if (part := Path(f"{original}{suffix}")).is_file():
                shutil.copyfile(part, f"{folder}/copy{suffix}")
        with closing(sqlite3.connect(f"{folder}/copy")) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_TEXT_BYTES)
            connection.set_progress_handler(lambda: True, _MAX_INSTRUCTIONS)
            try:
                connection.executescript("pragma trusted_schema = off; pragma query_only = on")
                yield connection
            except sqlite3.DatabaseError as error:
                name = getattr(error, "sqlite_errorname", "")
                if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                    raise Conclusive(wrong(file, expected="an SQLite database", found=error)) from None
                if name.startswith("SQLITE_TOOBIG"):
                    limit = f"values of at most {MAX_TEXT_BYTES // 2**20} MB"
                    raise Conclusive(wrong(file, expected=limit, found="a larger one")) from None
                if name.startswith("SQLITE_INTERRUPT"):
                    raise Conclusive(wrong(file, expected="a result", found="a query without end")) from None
                raise


def select(connection: sqlite3.Connection, query: str, *parameters: Value) -> list[Row]:
    try:
        rows: list[Row] = []
        room = MAX_BYTES
        for row in itertools.islice(connection.execute(query, parameters), MAX_ROWS + 1):
            rows.append(row)
            if (room := room - sum(map(sys.getsizeof, row))) < 0:
                raise Conclusive(
                    wrong("the query", expected=f"at most {MAX_BYTES // 2**20} MB", found="more")
                )
    except sqlite3.OperationalError as error:
        if str(error).startswith(("no such table", "no such column")):
            raise Absent(str(error)) from None
        raise
    if len(rows) > MAX_ROWS:
        raise Conclusive(wrong("the query", expected=f"at most {MAX_ROWS:,} rows", found="more"))
    return rows


def read_rows(snapshot: Snapshot, file: str, query: str) -> list[Row]:
    with database(snapshot, file) as connection:
        return select(connection, query)


def syntax_error(query: str) -> str | None:
    """What SQLite makes of a query before there is any database to try it on."""
    if not re.match(r"(?is)(\s|--[^\n]*\n|/\*.*?\*/)*(select|with|values|pragma)\b", query):
        return "must be a query that starts with select or with"
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute(f"explain {query}")
        except (sqlite3.Error, ValueError) as error:
            if not str(error).startswith(("no such table", "no such column")):
                return str(error)
    return None


def problem_with(query: str, path: Path) -> str | None:
    """Why a query cannot run on a task's input, which is only read."""
    try:
        with closing(_opened_input(path)) as connection:
            connection.execute(f"explain {query}")
    except sqlite3.Error as error:
        return str(error)
    return None


def absent_column(query: str, path: Path) -> tuple[str, list[str]] | None:
    """The first that the query names and an input lacks, with the columns that are there."""
    if lack := re.fullmatch(r"no such column: (?:\w+\.)*(.+)", problem_with(query, path) or ""):
        listing = "select c.name from sqlite_master t, pragma_table_xinfo(t.name) c where t.type = 'table'"
        with closing(_opened_input(path)) as connection, suppress(sqlite3.Error):
            return lack[1], [each for (each,) in connection.execute(listing)]
    return None


def gives(query: str, path: Path, rows: Iterable[Sequence[Value]]) -> bool:
    """Whether it may give these rows, in any order, on an input. One that fails or takes long may."""
    with closing(_opened_input(path)) as connection, suppress(sqlite3.Error):
        connection.set_progress_handler(lambda: True, _MAX_INSTRUCTIONS // 100)
        return Counter(map(_comparable, connection.execute(query))) == Counter(map(_comparable, rows))
    return True


def _opened_input(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)


def rows_are(
    file: str,
    query: str,
    expected: Iterable[Sequence[Value]],
    *,
    subject: str | None = None,
    tolerance: Tolerance = EXACT,
) -> Check:
    """The query gives these rows. Their order counts only if the query ends in `order by`."""
    goal = [_comparable(row) for row in expected]
    ordered = _is_ordered(query)
    label = subject or file

    def check(now: Snapshot, start: Snapshot) -> Result:
        before = _rows_at_start(start, file, query)
        try:
            found = [_comparable(row) for row in read_rows(now, file, query)]
        except Absent as error:
            return (missing if before is None else wrong)(label, expected=show(goal), found=error)
        except sqlite3.OperationalError as error:
            if before is None or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_ERROR:
                raise
            return wrong(label, expected=show(goal), found=error)  # The query worked before the agent began.
        except Conclusive as conclusion:
            if conclusion.result.status == "missing" and (start.folder / file).is_file():
                return wrong(file, expected="the file", found="that it is gone")
            raise
        near = _rounded_to(goal, found, tolerance)
        if near == goal or (not ordered and Counter(near) == Counter(goal)):
            return passed(f"{label}: {show(found)}")
        name = f"{label} ({str(tolerance).strip()})" if str(tolerance) else label
        return compare(name, near, goal, _rounded_to(goal, before or [], tolerance))

    return check


def rows_unchanged(
    file: str, query: str, *, subject: str | None = None, tolerance: Tolerance = EXACT
) -> Check:
    """A guard: the query gives the rows that it gave at the start."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        before = _rows_at_start(start, file, query)
        if before is None:
            raise WgymError(f"the guard's query does not work on {file} as it was at the start")
        return rows_are(file, query, before, subject=subject, tolerance=tolerance)(now, start)

    return check


def compare(subject: str, found: Sequence[Row], goal: Sequence[Row], before: Sequence[Row]) -> Result:
    """For rows that are not yet the goal: `missing` if they lie on the way there from `before`."""
    now, wanted, start = Counter(found), Counter(goal), Counter(before)
    lacking, surplus = wanted - now, now - wanted
    if not lacking and not surplus:
        kind = missing if list(found) == list(before) else wrong
        return kind(f"{subject}, in order", expected=show(goal), found=show(found))
    foreign, lost = now - (wanted | start), (wanted & start) - now
    # When every row has gone and none has come, they were deleted: that is no step towards changing them.
    if foreign or lost or (start and wanted and not now):
        # Rows that are merely not done yet would bury the mistake, so those nearest to it come first.
        mistakes = list(foreign.elements())
        nearest = sorted(lacking.elements(), key=lambda row: (row not in lost, -_likeness(row, mistakes[:5])))
        return wrong(subject, expected=show(nearest, "no such row"), found=show(mistakes, "no such row"))
    return missing(
        subject, expected=show(list(lacking.elements()), "no such row"), found=show(list(surplus.elements()))
    )


def show(rows: Sequence[Row], empty: str = "no rows") -> str:
    def cells(row: Row) -> str:
        text = ", ".join("NULL" if value is None else repr(value) for value in row)
        return text if len(row) == 1 else f"({text})"

    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return ", ".join(map(cells, rows[:3])) + more if rows else empty


def _rounded_to(goal: list[Row], rows: list[Row], tolerance: Tolerance) -> list[Row]:
    """With each that is close enough to a row of the goal replaced by it."""
    if tolerance == EXACT:
        return rows
    if tolerance.same(rows, goal):
        return goal
    pairs = partners(rows, goal, tolerance)
    return [goal[pairs[place]] if place in pairs else row for place, row in enumerate(rows)]


def _is_ordered(query: str) -> bool:
    outer = re.sub(r"(?s)'[^']*'|\"[^\"]*\"|--[^\n]*|/\*.*?\*/", " ", query)
    while (flatter := re.sub(r"\([^()]*\)", " ", outer)) != outer:
        outer = flatter
    return bool(re.search(r"(?i)\border\s+by\b", outer))


def _likeness(row: Row, others: Sequence[Row]) -> int:
    return max((sum(a == b for a, b in zip(row, other, strict=False)) for other in others), default=0)


def _rows_at_start(start: Snapshot, file: str, query: str) -> list[Row] | None:
    try:
        return [_comparable(row) for row in read_rows(start, file, query)]
    except Absent:
        return None
    except Conclusive as conclusion:
        if conclusion.result.status == "missing":
            return None
        raise WgymError(f"the task's own input cannot be read: {conclusion}") from None


def _comparable(row: Sequence[Value]) -> Row:
    """Floats keep 12 digits, so that 0.1 + 0.2 is 0.3."""
    return tuple(
        float(f"{value:.12g}") if isinstance(value, float) and math.isfinite(value) and value % 1 else value
        for value in row
    )
