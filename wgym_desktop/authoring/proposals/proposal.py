"""A check that a person may keep, and what makes a value fit to be in one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wgym_desktop.checkers.comparing import EXACT, abridged, shown
from wgym_desktop.common.nested import map_values, values_in
from wgym_desktop.model.facts import FactPath

Keyed = Mapping[Any, Mapping[str, Any]]
"""Rows by key."""

MOST_ROWS = 12
"""Of more changes than this, a sample is proposed."""

_UNSTABLE_NAME = re.compile(
    r"(?i)guid|uuid|timestamp|(?:^|[\W_])(?:fid(?:_\d)?|rowid|mtime|last_?change|date_entered|enter_date)$"
    r"|(?:created|updated|modified|saved|accessed|opened)[_ -]?(?:at|on|time|date)$|^(?:last.?)?modified$"
)
_UNSTABLE_VALUE = re.compile(
    r"(?i)[0-9a-f]{8}(?:[-_]?[0-9a-f]{4}){3}[-_]?[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:(?!00)\d\d"
)


@dataclass(frozen=True)
class Proposal:
    check: dict[str, object]
    """Exactly what goes in task.toml."""
    summary: str
    keep: bool = True
    """Whether it is ticked to begin with."""
    changes: tuple[str, ...] = ()
    """The changed facts that it is about, as the closed world lists what is free."""


def proposal(kind: str, file: str, summary: str, *, keep: bool = True, **fields: Any) -> Proposal:
    """A field that is None is left out."""
    given = {name: value for name, value in fields.items() if value is not None}
    line = " ".join(f"{file}: {summary}".split())
    line = line if len(line) <= 160 else line[:159] + "…"
    return Proposal({"type": kind, "file": file} | given, line, keep)


def unstable(name: str, *values: object) -> bool:
    """Whether it would differ the next time that the job is done, as an id or the time of an edit would."""
    return bool(_UNSTABLE_NAME.search(name)) or any(
        _UNSTABLE_VALUE.search(str(each)[:400]) for each in values
    )


def path_written(path: FactPath) -> str:
    """As task.toml has it. A time or an id in a name would be another the next time, so it is a `*`."""

    def name(text: str) -> str:
        text = re.sub(r"[0-9a-fA-F]*\d[0-9a-fA-F]*", "*", text) if unstable("", text) else text
        return re.sub(r"(?<!\S)[›>](?!\S)", "*", text)

    return " > ".join(map(name, path))


def written(value: Any) -> Any:
    """As TOML can hold it."""
    if isinstance(value, dict):
        return {key: written(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return list(map(written, value))
    if isinstance(value, datetime):
        return value if value.time() != datetime.min.time() else value.date()
    return "" if value is None else abridged(value, 0)


def rounded(value: Any) -> tuple[Any, float | None]:
    """With its long fractions cut short, and the tolerance that this calls for."""
    exact = written(value)
    small = any(1e-5 < abs(each) < 0.1 for each in values_in(exact, float))
    digits = 5 if small else 3
    cut = map_values(exact, float, lambda each: abridged(round(each, digits) + 0.0, 0))
    return (exact, None) if cut == exact else (cut, 1 / 10**digits)


def sampled(items: list[Any], most: int = MOST_ROWS) -> list[Any]:
    """Evenly spread, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[round(at * (len(items) - 1) / (most - 1))] for at in range(most)]


def lasting_edits(was: Keyed, now: Keyed, last: Keyed, columns: list[str]) -> tuple[list[Any], list[str]]:
    """The keys of the rows that changed, and the columns that did, less what changes again by the `last`."""
    edits = {
        key: [name for name in columns if not EXACT.same(row[name], was[key].get(name))]
        for key, row in now.items()
        if key in was and key in last
    }
    changed = [name for name in columns if any(name in names for names in edits.values())]
    return [key for key, names in edits.items() if names and _lasts(now, last, [key], changed)], changed


def lasting_additions(was: Keyed, now: Keyed, last: Keyed, columns: list[str]) -> tuple[list[Any], list[str]]:
    added = [key for key in now if key not in was and key in last]
    return added, [name for name in columns if _lasts(now, last, added, [name])]


def _lasts(now: Keyed, last: Keyed, keys: list[Any], columns: list[str]) -> bool:
    return all(EXACT.same(last[key].get(name), now[key][name]) for key in keys for name in columns)


def label(value: object) -> str:
    return value if isinstance(value, str) else shown(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
