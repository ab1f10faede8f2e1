"""Proposals for any file that reads as plain data."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wgym_desktop.authoring.proposals.proposal import Proposal, proposal, rounded, sampled, unstable
from wgym_desktop.checkers.comparing import Tolerance, shown, unpaired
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
    "gnucash": ("balance",),
    "pymol": ("centre", "height"),
    "freecad": ("expressions",),
    "blender": ("direction",),
}
"""The view, the route taken, and what merely follows from other values."""


class _Change(NamedTuple):
    query: str
    value: Any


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
        keys = [key for key in keys if was or new.get(key) not in ("", [], {})]
        plain = [
            key for key in keys if key not in _BULK and new.get(key) is not None and _fit(new[key], skip)
        ]
        plain = [key for key in plain if not (was.get(key) and _nested(new[key]))]
        if len(plain) > 1:
            pairs = {re.sub(r"\W", "_", key) if key.isascii() else key: key for key in plain}
            fields = ", ".join(f"{_step('', short)}: {_step('', key)}" for short, key in pairs.items())
            yield _Change(
                f"{path}{'.' * bool(path)}{{{fields}}}", {short: new[key] for short, key in pairs.items()}
            )
        for key in keys:
            if key in _BULK and isinstance(new.get(key), list):
                yield from _counts(_step(path, key), was.get(key) or [], new[key])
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


def _counts(path: str, old: list[Any], new: list[Any]) -> Iterator[_Change]:
    """For features, atoms and faces: how many have each of the few values that a field takes."""
    if not all(isinstance(each, dict) for each in new):
        return
    if len(old) != len(new):
        yield _Change(f"length({path})", len(new))
    for field in dict.fromkeys(key for each in new[:50] for key in each if not unstable(key)):
        was, now = ([each.get(field) for each in items] for items in (old, new))
        if field in ("low", "high", "centre", "position", "axis", "facing") or _NOISE.same(was, now):
            continue
        column = _step(f"{path}[]", field)
        if field == "geometry":
            for measure in ("area", "length"):
                if total := sum(each[measure] for each in now if each):
                    yield _Change(f"sum({column}.{measure})", total)
                    break
        elif field == "diameter" or (path.endswith("features") and len(new) <= 12):
            if (values := queried({"all": new}, f"sort({_step('all[]', field)})")) and _fit(values, ()):
                yield _Change(f"sort({column})", values)
        elif path.endswith("features"):
            if total := queried({"all": new}, f"sum({_step('all[]', field)})"):
                yield _Change(f"sum({column})", total)
        elif len(old) == len(new):
            for value in list({repr(b): b for a, b in zip(was, now, strict=True) if a != b}.values())[:2]:
                yield _Change(f"length({path}[?{_step('', field)} == {_literal(value)}])", now.count(value))


def _read(snapshot: Snapshot, file: str, kind: str) -> Any:
    return read_document(snapshot, file, kind) if (snapshot.folder / file).is_file() else None


def changes(file: str, before: Snapshot, after: Snapshot) -> Iterator[Proposal]:
    kind = kind_of(after, file)
    old, new = (_read(each, file, kind) for each in (before, after))
    for query, value in _changes("", old, new, _PASSED_OVER.get(kind, ())):
        equals, within = rounded(value)
        margin = "0.1%" if within and query.startswith("sum(") else within
        subject = (
            re.sub(r"\.?\{.*\}$|[()`]|(?<=\))\[0\]", "", query)
            if query.startswith("(")
            else query.partition(".{")[0]
        )
        yield proposal(kind, file, f"{subject} is {shown(equals)}", query=query, equals=equals, within=margin)


def guards(file: str, start: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    kind = kind_of(start, file)
    old, new = (_read(each, file, kind) for each in (start, final))
    for query in _untouched("", old, new, _PASSED_OVER.get(kind, ())):
        subject = re.sub(r"\[\?!.*", " (the others)", query)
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
        if same := [_step("", key) for key in keys if _NOISE.same(old[key], new.get(key))]:
            members = same[0] if len(same) == 1 else "{" + ", ".join(f"{key}: {key}" for key in same) + "}"
            yield f"{path}.{members}" if path else members
        for key in keys if depth == 0 else ():
            if _step("", key) not in same:
                yield from _untouched(_step(path, key), old[key], new.get(key), skip, depth + 1)
    elif isinstance(old, list) and isinstance(new, list):
        come, gone = unpaired(new, old, Tolerance())
        if (
            (named := _named(gone, come))
            and 0 < len(touched := named[0] | named[1]) <= 12
            and len(gone) < len(old)
        ):
            yield f"{path}[?!({' || '.join(touched)})]"
