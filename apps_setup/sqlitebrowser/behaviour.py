"""Constraints and views are judged by what they do in a copy of the database, however they are written."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wgym_desktop.apps_setup.sqlitebrowser.claims import under
from wgym_desktop.checkers.sqlite import Absent, Row, database, select, show
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal, Snapshot, like


@dataclass(frozen=True)
class Probe:
    what: str
    """What is expected, in words."""
    last: str
    """The statement that is judged."""
    gives: Sequence[Row] | None
    """Its rows in any order, or None if a constraint must refuse it."""
    after: Sequence[str] = ()
    """Statements that come first, and must be accepted."""


def first_failure(file: str, probes: Sequence[Probe]) -> Callable[[Snapshot], Fault | None]:
    """For a claim's `using`. Each probe has a fresh copy, which enforces foreign keys."""

    def failure(snapshot: Snapshot) -> Fault | None:
        for probe in probes:
            with database(snapshot, file) as connection:
                if found := _shortfall(connection, probe):
                    return Fault(probe.what, found)
        return None

    return failure


def view(file: str, name: str, *probes: Probe) -> Claim:
    def goal(now: Facts, start: Facts, fault: Fault | None) -> Goal:
        if not under(now, "Views", name):
            fault = Fault("the view", "no such view", undone=True)
        return {"Views": {like(name): fault or ANY}}

    return Claim(file, goal, using=[first_failure(file, probes)])


def _shortfall(connection: sqlite3.Connection, probe: Probe) -> str | None:
    connection.isolation_level = None  # So that a deferred key is checked after each statement too.
    connection.executescript("pragma query_only = off; pragma foreign_keys = on; pragma synchronous = off")
    try:
        for statement in probe.after:
            connection.execute(statement)
        try:
            rows = select(connection, probe.last)
        except sqlite3.IntegrityError as error:
            return None if probe.gives is None else str(error)
    except (Absent, sqlite3.IntegrityError, sqlite3.OperationalError) as error:
        return str(error)
    if probe.gives is None:
        return "that it is accepted"
    found, wanted = Counter(rows), Counter(probe.gives)
    if surplus := found - wanted:
        return show([*surplus.elements()])
    return f"a lack of {show([*wanted - found])}" if found != wanted else None
