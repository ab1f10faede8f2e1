"""The changes that a JMESPath query is about: those that its result depends on."""

from collections.abc import Iterator
from typing import Any

from wgym_desktop.checkers.documents import queried
from wgym_desktop.checkers.json_file.reader import document
from wgym_desktop.sdk import FactPath, Facts, changes, leaves, same

_PATIENCE = 2_000_000
"""Values to go through in all. Any change that is left by then is claimed."""


def claimed(query: str, now: Facts, before: Facts) -> Iterator[FactPath]:
    result, found = queried(document(now), query), list(changes(before, now))
    tries = max(3, _PATIENCE // (1 + sum(1 for _ in leaves(now))))
    renamed = []
    for number, (path, old, new) in enumerate(found):
        if number >= tries or not same(queried(document(_with(now, path, old)), query), result):
            yield path
            renamed += [(path[:-1], new)] * (old is None and number < tries)
    yield from (path for path, old, new in found if new is None and (path[:-1], old) in renamed)


def _with(facts: Any, path: FactPath, value: Any) -> Any:
    if not path:
        return value
    changed = (facts or {}) | {path[0]: _with((facts or {}).get(path[0]), path[1:], value)}
    return {key: each for key, each in changed.items() if each is not None}
