"""Proposals for any file that reads as plain data."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from wgym_desktop.authoring.proposals.proposal import (
    MOST_ROWS,
    Proposal,
    proposal,
    rounded,
    sampled,
    unstable,
)
from wgym_desktop.checkers.comparing import Tolerance, is_number, shown, unpaired
from wgym_desktop.checkers.documents import queried
from wgym_desktop.checkers.formats import kind_of, read_document
from wgym_desktop.model.snapshot import Snapshot

_NOISE = Tolerance(absolute=1e-6)
_NAMES = (("name",), ("id",), ("title",), ("key",), ("date", "description"), ("description",))
_LONGEST = 600
"""Of an expected value, in characters."""
_BULK = ("vertices", "motion", "atoms", "faces", "features")
"""Too fine to judge one by one. They are counted, or summed up by the values beside them."""
_PASSED_OVER = {
    "gnucash": ("balance", "vendor_number"),
    "pymol": ("centre", "height"),
    "freecad": ("expressions",),
    "blender": ("direction",),
    "qgis": ("colours",),
}
"""The view, the route taken, what the app picks at random, and what merely follows from other values."""


class _Change(NamedTuple):
    query: str
    value: Any
    some_fields: bool = False
    """Whether the value has only some of the fields of what the query finds."""


def _step(path: str, key: str) -> str:
    name = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key, ensure_ascii=False)
    return f"{path}.{name}" if path else name


def _literal(value: Any) -> str:
    if isinstance(value, str) and not set(value) & set("'\\"):
        return f"'{value}'"
    return "`" + json.dumps(value, ensure_ascii=False).replace("`", "\\`") + "`"


def _named(old: list[Any], new: list[Any]) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """Each by the condition that picks it out, if some field tells them apart."""
    if not all(isinstance(each, dict) for each in (*old, *new)):
        return None
    for fields in _NAMES:
        if all(
            each.get(name) is not None and not unstable(name, each[name])
            for each in (*old, *new)
            for name in fields
        ):
            was, now = (
                {" && ".join(f"{name} == {_literal(each[name])}" for name in fields): each for each in items}
                for items in (old, new)
            )
            if (len(was), len(now)) == (len(old), len(new)):
                return was, now
    return None


def _fit(value: Any, skip: tuple[str, ...]) -> bool:
    """Whether it can be expected whole."""
    if isinstance(value, dict):
        return not any(key in skip + _BULK or unstable(key) for key in value) and _fit(
            [*value.values()], skip
        )
    if isinstance(value, list):
        return len(repr(value)) <= _LONGEST and all(_fit(each, skip) for each in value if each is not None)
    return len(repr(value)) <= _LONGEST and not unstable("", value)


def _changes(path: str, old: Any, new: Any, skip: tuple[str, ...]) -> Iterator[_Change]:
    if _NOISE.same(old, new):
        return
    if new is None:
        yield _Change(f"{path} == null", True)
    elif isinstance(new, dict):
        was = old if isinstance(old, dict) else {}
        keys = [key for key in was | new if key not in skip and not unstable(key)]
        keys = [key for key in keys if not _NOISE.same(was.get(key), new.get(key))]
        keys = [key for key in keys if was.get(key) is not None or new.get(key) not in ("", [], {})]
        plain = [
            key for key in keys if key not in _BULK and new.get(key) is not None and _fit(new[key], skip)
        ]
        plain = [key for key in plain if not (was.get(key) and _nested(new[key]))]
        if len(plain) > 1:
            yield _Change(path, {key: new[key] for key in plain}, some_fields=True)
        for key in keys:
            if key in _BULK and isinstance(new.get(key), list):
                yield from _bulk_changes(_step(path, key), was.get(key) or [], new[key])
            elif key not in plain or len(plain) == 1:
                yield from _changes(_step(path, key), was.get(key), new.get(key), skip)
    elif isinstance(new, list) and _nested(new or old):
        yield from _list_changes(path, old if isinstance(old, list) else [], new, skip)
    elif _fit(new, skip):
        yield _Change(path or "@", new)
    elif isinstance(new, list):
        yield _Change(f"length({path or '@'})", len(new))


def _nested(value: Any) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(each, dict) for each in value)
    )


def _list_changes(path: str, old: list[Any], new: list[Any], skip: tuple[str, ...]) -> Iterator[_Change]:
    come, gone = unpaired(new, old, Tolerance())
    if named := _named(old, new) or _named(gone, come):
        was, now = named
        for condition in sampled(
            [each for each in was | now if not _NOISE.same(was.get(each), now.get(each))]
        ):
            if condition not in now:
                yield _Change(f"{path}[?{condition}]", [])
            else:
                yield from _changes(f"({path}[?{condition}])[0]", was.get(condition), now[condition], skip)
    elif (len(old) in (0, len(new)) and len(new) <= 3) or len(old) == len(new):
        for place, each in enumerate(new):
            yield from _changes(f"{path}[{place}]", old[place] if old else None, each, skip)
    else:
        yield _Change(f"length({path or '@'})", len(new))


def _bulk_changes(path: str, old: list[Any], new: list[Any]) -> Iterator[_Change]:
    def column(items: list[Any], field: str) -> list[Any]:
        return [each.get(field) for each in items]

    if not all(isinstance(each, dict) for each in (*old, *new)):
        return
    fields = dict.fromkeys(key for each in new[:50] for key in each if not unstable(key))
    changed = [field for field in fields if not _NOISE.same(column(old, field), column(new, field))]
    if path.endswith("faces"):
        sizes, had = (
            Counter(round(size, 2) for size in column(each, "diameter") if size) for each in (new, old)
        )
        for size in sizes - had:
            near = f"diameter > `{size - 0.01:g}` && diameter < `{size + 0.01:g}`"
            yield _Change(f"length({path}[?{near}])", sizes[size])
    elif path.endswith("atoms"):
        for field in changed if len(old) == len(new) else ():
            was, now = column(old, field), column(new, field)
            taken = {repr(value): value for earlier, value in zip(was, now, strict=True) if earlier != value}
            for value in list(taken.values())[: 2 * (field != "position")]:
                yield _Change(f"length({path}[?{_step('', field)} == {_literal(value)}])", now.count(value))
    else:
        if len(old) != len(new):
            yield _Change(f"length({path})", len(new))
        texts = (field for field in fields if all(isinstance(each, str) for each in column(new, field)))
        key = next((field for field in texts if len(set(column(new, field))) == len(new)), None)
        # A field that a tool works out is added last.
        numbers = [field for field in changed if all(map(is_number, column(new, field)))][-2:]
        queries = [f"sum({_step('@[]', field)})" for field in numbers]
        if key and len(new) <= MOST_ROWS:
            listed = ", ".join(_step("", field) for field in (key, *numbers))
            queries = [f"sort_by(@, &{_step('', key)})[].[{listed}]"]
        if "geometry" in changed:
            queries.append(
                f"sum(@[].geometry.{'area' if queried(new, 'sum([].geometry.area)') else 'length'})"
            )
        for query in queries:
            if value := queried(new, query):
                yield _Change(query.replace("@", path, 1), value)


def _read(snapshot: Snapshot, file: str, kind: str) -> Any:
    return read_document(snapshot, file, kind) if (snapshot.folder / file).is_file() else None


def changes(file: str, before: Snapshot, after: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    kind = kind_of(after, file)
    old, new, last = (_read(each, file, kind) for each in (before, after, final))
    for path, value, some_fields in _changes("", old, new, _PASSED_OVER.get(kind, ())):
        query = path
        if some_fields:
            value = {
                key: each for key, each in value.items() if f"{key} == " not in path.rpartition("[?")[2]
            } or value
            later = {key: queried(last, _step(path, key)) for key in value}
            if not (value := {key: each for key, each in value.items() if _NOISE.same(later[key], each)}):
                continue
            query = _picked(path, list(value))
        equals, within = rounded(value)
        summary = (
            f"{_spoken(path)}{': ' * bool(path)}{_told(equals)}"
            if some_fields
            else f"{_spoken(path)} is {shown(equals)}"
        )
        if query.endswith(" == null"):
            summary = f"{_spoken(query.removesuffix(' == null'))} is gone"
        margin = "0.1%" if within and query.startswith("sum(") else within
        yield proposal(kind, file, summary, query=query, equals=equals, within=margin)


def _picked(path: str, keys: list[str]) -> str:
    pairs = ", ".join(f"{name}: {name}" for name in (_step("", key) for key in keys))
    return f"{path}{'.' * bool(path)}{{{pairs}}}"


def _spoken(query: str) -> str:
    """`(bills[?id == 'A1'])[0].paid` is `bills 'A1'.paid`."""
    query = re.sub(r"(?<!\w)\(|(?<=\])\)\[0\]|`", "", query)
    return re.sub(r"\[\?(\w+ == '.*?')\]", lambda match: " " + re.sub(r"\w+ == |&& ", "", match[1]), query)


def _told(fields: dict[str, Any]) -> str:
    return ", ".join(f"{key} {shown(value)}" for key, value in fields.items())


def guards(file: str, start: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    kind = kind_of(start, file)
    old, new = (_read(each, file, kind) for each in (start, final))
    for query in _untouched("", old, new, _PASSED_OVER.get(kind, ())):
        subject = (
            re.sub(r"^(.*)\[\?!.*", r"the other \1", re.sub(r'("[^"]*"|\w+): |}$', "", query))
            .replace(".{", ": ")
            .lstrip("{")
        )
        yield proposal(
            kind,
            file,
            f"{subject} as at the start",
            query=query,
            within=None if kind in ("json", "gnucash") else 0.001,
        )


def _untouched(path: str, old: Any, new: Any, skip: tuple[str, ...], depth: int = 0) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [key for key, value in old.items() if value not in (None, [], {}) and key not in skip]
        keys = [key for key in keys if not unstable(key, *[old[key]] * isinstance(old[key], str))]
        if same := [key for key in keys if _NOISE.same(old[key], new.get(key))]:
            yield _step(path, same[0]) if len(same) == 1 else _picked(path, same)
        for key in keys if depth == 0 else ():
            if key not in same:
                yield from _untouched(_step(path, key), old[key], new.get(key), skip, depth + 1)
    elif isinstance(old, list) and isinstance(new, list):
        come, gone = unpaired(new, old, Tolerance())
        if (
            (named := _named(gone, come))
            and 0 < len(touched := named[0] | named[1]) <= 12
            and len(gone) < len(old)
        ):
            yield f"{path}[?!({' || '.join(touched)})]"
