"""A check that a person may keep, and what makes a value fit to be in one."""

import math
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wgym_desktop.checkers.comparing import abridged, shown

MOST_ROWS = 12
"""Of more changes than this, a sample is proposed."""

_UNSTABLE_NAME = re.compile(
    r"(?i)guid|uuid|timestamp|(?:^|[\W_])(?:fid|rowid|mtime|last_?change|date_entered|enter_date)$"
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


def proposal(kind: str, file: str, summary: str, *, keep: bool = True, **fields: Any) -> Proposal:
    """A field that is None is left out."""
    check = {"type": kind, "file": file} | {
        name: value for name, value in fields.items() if value is not None
    }
    line = " ".join(f"{file}: {summary}".split())
    return Proposal(check, line if len(line) <= 160 else line[:159] + "…", keep)


def unstable(name: str, *values: object) -> bool:
    """Whether it would differ the next time that the job is done, as an id or the time of an edit would."""
    return bool(_UNSTABLE_NAME.search(name)) or any(
        _UNSTABLE_VALUE.search(str(each)[:400]) for each in values
    )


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

    def cut(each: Any) -> Any:
        if isinstance(each, dict):
            return {key: cut(member) for key, member in each.items()}
        if isinstance(each, list):
            return list(map(cut, each))
        if isinstance(each, float) and math.isfinite(each) and not 1e-9 < abs(each) < 0.1:
            return abridged(round(each, 3) + 0.0, 0)
        return each

    short = cut(exact := written(value))
    return short, None if short == exact else 0.001


def sampled(items: list[Any], most: int = MOST_ROWS) -> list[Any]:
    """Evenly spread, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[round(at * (len(items) - 1) / (most - 1))] for at in range(most)]


def label(value: object) -> str:
    return value if isinstance(value, str) else shown(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
