"""Proposals for a spreadsheet or a delimited file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wgym_desktop.authoring.proposals.proposal import (
    MOST_ROWS,
    Proposal,
    counted,
    label,
    lasting_additions,
    lasting_edits,
    proposal,
    rounded,
    sampled,
    unstable,
    written,
)
from wgym_desktop.checkers.comparing import EXACT, shown
from wgym_desktop.checkers.spreadsheet import Value
from wgym_desktop.checkers.tables import Place, Source, address, heading_row, values_of
from wgym_desktop.model.snapshot import Snapshot

Rows = dict[Value, dict[str, Value]]


@dataclass(frozen=True)
class _Sheet:
    cells: dict[Place, Value]
    top: int = 0
    """The number of the row of headings."""

    @property
    def headings(self) -> dict[str, int]:
        """None, unless they are all text and all different."""
        named = [(value, column) for (number, column), value in self.cells.items() if number == self.top]
        texts = {name: column for name, column in named if isinstance(name, str)}
        return texts if len(texts) == len(named) else {}

    def keyed(self, key: str) -> Rows | None:
        """The rows whose key is theirs alone. None, unless that is nearly all."""
        headings, columns = self.headings, set(self.headings.values())
        if key not in headings:
            return None if self.cells else {}
        numbers = dict.fromkeys(at[0] for at in self.cells if at[0] > self.top and at[1] in columns)
        rows = [{name: self.cells.get((number, at)) for name, at in headings.items()} for number in numbers]
        uses = Counter(row[key] for row in rows)
        found = {row[key]: row for row in rows if row[key] is not None and uses[row[key]] == 1}
        return found if len(found) >= 0.8 * len(rows) else None


def _sheets(snapshot: Snapshot, file: str) -> dict[str, _Sheet]:
    if not (snapshot.folder / file).is_file():
        return {}
    source = Source(file)
    found = source.sheets(snapshot).items()
    return {name: _Sheet(values_of(source, sheet), heading_row(sheet)[0]) for name, sheet in found}


def _as_list(old: _Sheet, new: _Sheet) -> tuple[str, Rows, Rows] | None:
    """Its key, and its rows before and after, if it is a list and all that changed is in the list."""
    columns = set(new.headings.values())
    changed = (at for at, value in new.cells.items() if old.cells.get(at) != value)
    if old.cells and any(number < new.top or column not in columns for number, column in changed):
        return None
    for key in list(new.headings)[:3]:
        was, now = old.keyed(key), new.keyed(key)
        if (
            was is not None
            and now
            and not unstable(key, *list(now)[:5])
            and 2 * len(was.keys() & now) >= min(len(was), len(now))
        ):
            return key, was, now
    return None


def changes(file: str, before: Snapshot, after: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    earlier, later = _sheets(before, file), _sheets(final, file)
    for name, new in _sheets(after, file).items():
        old, last = (each.get(name, _Sheet({})) for each in (earlier, later))
        if EXACT.same(old.cells, new.cells):
            continue
        listed = _as_list(old, new)
        found = _rows(*listed, last.keyed(listed[0]) or {}) if listed else _cells(old, new, last)
        for summary, fields in found:
            goal = "cells" if "cells" in fields else "rows"
            fields[goal], within = rounded(fields[goal])
            summary = f"on {name}, {summary}" if name else summary
            yield proposal("table", file, summary, sheet=name or None, **fields, within=within)


def _cells(old: _Sheet, new: _Sheet, last: _Sheet) -> Iterator[tuple[str, dict[str, Any]]]:
    def lasting_change(at: Place) -> bool:
        return [EXACT.same(each.cells.get(at), new.cells.get(at)) for each in (old, last)] == [False, True]

    places = sampled(list(filter(lasting_change, sorted(old.cells | new.cells))), 2 * MOST_ROWS)
    if cells := {address(at): written(new.cells.get(at)) for at in places}:
        yield ", ".join(f"{name} is {shown(value)}" for name, value in cells.items()), {"cells": cells}


def _rows(key: str, was: Rows, now: Rows, last: Rows) -> Iterator[tuple[str, dict[str, Any]]]:
    def listed(keys: list[Value], headings: list[str]) -> list[dict[str, Any]]:
        return [{name: written(now[each][name]) for name in dict.fromkeys([key, *headings])} for each in keys]

    steady = [name for name in next(iter(now.values())) if not unstable(name)]
    edited, headings = lasting_edits(was, now, last, steady)
    if len(edited) == len(headings) == 1:
        summary = f"{headings[0]} of {label(edited[0])} is {shown(now[edited[0]][headings[0]])}"
        yield summary, {"rows": listed(edited, headings)}
    elif some := sampled(edited):
        summary = f"{', '.join(headings)} as recorded, in {counted(len(some), 'row')}"
        yield summary + f" of {len(edited):,}" * (some != edited), {"rows": listed(some, headings)}
    added, headings = lasting_additions(was, now, last, steady)
    if not was and len(added) == len(last) <= 4 * MOST_ROWS and added:
        summary = f"just {counted(len(added), 'row')}, of {', '.join(headings)}"
        yield summary, {"rows": listed(added, headings), "only": True}
    elif some := sampled(added):
        yield f"one row each for {', '.join(map(label, some))}", {"rows": listed(some, headings)}
    moved = [each for each in now if each in was] != [each for each in was if each in now]
    if was.keys() - now.keys():
        summary = f"just {counted(len(now), 'row')}" + ", in the recorded order" * moved
        yield summary, {"rows": listed(list(now), []), "only": True, "ordered": moved or None}
    elif moved:
        some = sampled([each for each in now if each in last])
        yield "the rows are in the recorded order", {"rows": listed(some, []), "ordered": True}
