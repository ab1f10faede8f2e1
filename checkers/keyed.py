"""Naming the rows of a table or the members of a list, so that moving one does not rename the others."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from wgym_desktop.sdk import Facts, Free, numbered

K = TypeVar("K", bound=Hashable)

KEYS = ("name", "id", "key", "title")
"""The fields that name a member of a list, the best first."""
ORDER = "(order)"

_PATIENCE = 250_000
"""Pairs of rows to compare in search of one whose key was edited."""


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The second of two alike is `name (2)`."""
    before = dict.fromkeys(taken)
    return list(numbered((name, None) for name in (*before, *names)))[len(before) :]


def label(value: object) -> str:
    text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
    return " ".join(text.split())[:80]


def row_names(rows: Mapping[K, Sequence[Any]], taken: Iterable[str] = ()) -> dict[K, str]:
    """Each by its first cell, and by up to three more where others begin alike."""
    cells = {at: [label(each) for each in row if each is not None][:4] for at, row in rows.items()}
    names: dict[K, str] = {}
    for length in range(1, 5):
        starts = {at: ", ".join(each[:length]) or "empty" for at, each in cells.items() if at not in names}
        uses = Counter(starts.values())
        names |= {at: name for at, name in starts.items() if uses[name] == 1 or length == 4}
    return dict(zip(rows, distinct((names[at] for at in rows), taken), strict=True))


def followed(
    old: Mapping[K, Sequence[Any]], names: Mapping[K, str], new: Mapping[K, Sequence[Any]]
) -> dict[K, str]:
    """Names for the `new` rows, in which one that was there before keeps its name though it was edited."""
    gone, come, kept = dict(old), dict(new), {}
    for width in (None, 3, 2, 1):  # The same row, and then one that begins the same.
        waiting = defaultdict(list)
        for at, row in reversed(gone.items()):
            waiting[tuple(row[:width])].append(at)
        for at, row in list(come.items()):
            if (alike := waiting.get(tuple(row[:width]))) and (width is None or row[0] is not None):
                kept[at] = names[was := alike.pop()]
                del gone[was], come[at]
    if len(gone) * len(come) <= _PATIENCE:
        pairs = [(_likeness(gone[was], come[at]), was == at, was, at) for was in gone for at in come]
        for likeness, _, was, at in sorted(pairs, key=lambda each: each[:2], reverse=True):
            if likeness >= 0.5 and was in gone and at in come:
                kept[at] = names[was]
                del gone[was], come[at]
    kept |= row_names(come, names.values())
    return {at: kept[at] for at in new}


def member_names(new: Sequence[Sequence[Any]], old: Sequence[Sequence[Any]]) -> tuple[list[str], list[str]]:
    """Those of a list's members now, and those before. One that was alone and still is, is the same one."""
    names = row_names(earlier := dict(enumerate(old)))
    now = names if len(new) == len(old) == 1 else followed(earlier, names, dict(enumerate(new)))
    return list(now.values()), list(names.values())


def _likeness(one: Sequence[Any], other: Sequence[Any]) -> float:
    filled = [a == b for a, b in zip(one, other, strict=False) if a is not None]
    return sum(filled) / max(1, len(filled))


def free_order(*path: str) -> Free:
    """For a fact that lists names in their order."""
    return Free(path, "What is still there is in the same order.", _same_order)


def _same_order(now: Any, before: Any, document: Facts) -> bool:
    if not (isinstance(now, list | None) and isinstance(before, list | None)):
        return False
    one, other = (list(map(str, each or ())) for each in (now, before))
    counts = Counter(one), Counter(other)
    common = {name for name, count in counts[0].items() if counts[1][name] == count}
    return [name for name in one if name in common] == [name for name in other if name in common]
