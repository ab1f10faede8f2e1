"""A document as facts: a tree of names that a person would use, with plain values for leaves.

A fact is a leaf with its path, such as `Bills › KE-2348 › Breakfast tray › account`. A list is one value.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

Facts = dict[str, Any]
FactPath = tuple[str, ...]

_SHOWN = 300


class Change(NamedTuple):
    """None stands for what is not there."""

    path: FactPath
    before: Any
    after: Any


def plain(value: Any) -> Any:
    """As JSON would hold it. A value of None and an empty table are no facts."""
    if isinstance(value, Mapping):
        parts = ((str(key), plain(each)) for key, each in value.items())
        return {key: each for key, each in parts if each is not None} or None
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, Decimal):
        return float(value)
    return value if isinstance(value, str | int | float | None) else str(value)


def numbered(things: Iterable[tuple[str, Any]]) -> Facts:
    """A table of things by name, in which the second of two namesakes is `name (2)`."""
    table: Facts = {}
    uses = Counter[str]()
    for name, thing in things:
        free = name
        while free in table:
            uses[name] += 1
            free = f"{name} ({uses[name] + 1})"
        table[free] = thing
    return table


def same(one: Any, other: Any, within: float = 0) -> bool:
    """Numbers may differ by that much, and by the noise of binary arithmetic."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key], within) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(same(*pair, within) for pair in zip(one, other, strict=True))
    if (
        type(one) in (int, float)
        and type(other) in (int, float)
        and (within or float in map(type, (one, other)))
    ):
        both_nan = one != one and other != other
        return both_nan or math.isclose(one, other, rel_tol=1e-11, abs_tol=within * (1 + 1e-9) + 1e-12)
    return type(one) is type(other) and bool(one == other)


def changes(
    before: Any,
    after: Any,
    excused: Callable[[Change], bool] = lambda change: False,
    is_split: Callable[[FactPath], bool] = lambda path: False,
    path: FactPath = (),
) -> Iterator[Change]:
    """Each fact that differs. A thing that was added or removed is one change, unless `is_split` says not."""
    if before == after or excused(whole := Change(path, before, after)):
        return
    if not (isinstance(before, dict | None) and isinstance(after, dict | None)):
        yield from [whole] * (not same(before, after))
        return
    old, new = before or {}, after or {}
    inner = (
        change
        for key in old | new
        for change in changes(old.get(key), new.get(key), excused, is_split, (*path, key))
    )
    # A table of tables is a heading, such as Bills, and no thing of its own.
    is_thing = not (old and new) and not all(isinstance(each, dict) for each in (old or new).values())
    if is_thing and not is_split(path):
        yield from [whole] * any(inner)
    else:
        yield from inner


def leaves(value: Any, path: FactPath = ()) -> Iterator[tuple[FactPath, Any]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from leaves(each, (*path, key))
    else:
        yield path, value


def value_at(facts: Any, path: FactPath) -> Any:
    for name in path:
        facts = facts.get(name) if isinstance(facts, dict) else None
    return facts


def path_text(path: FactPath) -> str:
    return " › ".join(path)


def parse_path(text: str) -> FactPath:
    """As `path_text` writes it, or with the `>` that a keyboard has."""
    return tuple(re.split(" [›>] ", text))


def shown(value: Any) -> str:
    """For a person: `nothing`, a value, or the first facts of a thing."""
    if value is None:
        return "nothing"
    if isinstance(value, dict):
        parts = (
            f"{key} ({shown(each)})" if isinstance(each, dict) else f"{key} {shown(each)}"
            for key, each in list(value.items())[:30]
        )
        text = ", ".join(parts)
    elif isinstance(value, list):
        text = f"[{', '.join(map(shown, value[:60]))}]"
    elif isinstance(value, float):
        text = f"{value + 0:.12g}"
    elif isinstance(value, str):
        text = json.dumps(value[: _SHOWN + 1], ensure_ascii=False).encode(errors="replace").decode()
    else:
        text = ("no", "yes")[value] if isinstance(value, bool) else str(value)
    return text if len(text) <= _SHOWN else text[: _SHOWN - 1] + "…"
