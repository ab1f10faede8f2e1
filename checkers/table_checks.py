"""Checks of any table: cells by address, and rows by key and heading."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.comparing import Tolerance, differences, gravest, kept, reached, shown, unpaired
from wgym_desktop.checkers.spreadsheet import Sheet, Value, folded
from wgym_desktop.checkers.tables import (
    Place,
    Source,
    Wanted,
    address,
    filled,
    heading_row,
    parse_range,
    values_of,
)
from wgym_desktop.model.errors import unknown
from wgym_desktop.sdk import Check, Result, WgymError, missing, wrong

Row = tuple[Value, ...]
"""The key is first."""


def cells_are(source: Source, goal: Mapping[Place, Value], tolerance: Tolerance) -> Check:
    return reached(source.file, source.read, lambda now, old: _cells(source, now, goal, old, tolerance))


def cells_kept(source: Source, area: str | None, tolerance: Tolerance) -> Check:
    rows, columns = parse_range(area)

    def judge(sheet: Sheet, before: Sheet) -> Result:
        goal = values_of(source, before)
        places = {at for at in (*goal, *filled(sheet)) if at[0] in rows and at[1] in columns}
        return _cells(source, sheet, {at: goal.get(at) for at in sorted(places)}, before, tolerance)

    return kept(source.read, judge)


def _cells(
    source: Source, sheet: Sheet, goal: Mapping[Place, Value], before: Sheet | None, tolerance: Tolerance
) -> Result:
    def results() -> Iterator[Result]:
        for place, value in goal.items():
            wanted = Wanted(source, [value], tolerance)
            if not tolerance.same(found := wanted.at(sheet, place), value):
                old = wanted.at(before, place) if before else None
                yield from differences(f"{source}, {address(place)}", found, value, old, tolerance)

    return gravest(results())


@dataclass(frozen=True)
class Listing:
    source: Source
    headings: Sequence[str]
    """The key's is first."""
    tolerance: Tolerance
    ordered: bool

    def key(self, value: Value) -> Value:
        return value.casefold() if self.tolerance.ignore_case and isinstance(value, str) else value

    def rows(
        self, sheet: Sheet, goal: Sequence[Row], keys: Collection[Value] = (), among: bool = False
    ) -> list[Row]:
        """Those that are `among` the `keys`, or else those that are not. An absent column is empty."""
        top, columns = heading_row(sheet, self.headings)
        key, *others = places = [columns.get(folded(heading)) for heading in self.headings]
        if key is None:
            return []
        hoped = [[row[at] for row in goal] for at in range(len(places))]
        named, *wanted = (
            Wanted(self.source, each, self.tolerance) for each in [[*hoped[0], *keys], *hoped[1:]]
        )
        listed, rows = set(map(self.key, keys)), []
        for number in sheet.rows:
            if number > top and (self.key(name := named.at(sheet, (number, key))) in listed) == among:
                cells = (
                    None if at is None else each.at(sheet, (number, at))
                    for each, at in zip(wanted, others, strict=True)
                )
                rows.append((name, *cells))
        return [row for row in rows if row.count(None) < len(row)]

    def lacking_columns(self, sheet: Sheet, before: Sheet | None) -> Iterator[Result]:
        top, columns = heading_row(sheet, self.headings)
        old = heading_row(before, self.headings)[1] if before else {}
        for heading in self.headings:
            if folded(heading) not in columns:
                # A new table with other headings, or another separator than the one demanded, is no draft.
                foreign = heading == self.headings[0] and columns and columns != old
                kind = wrong if folded(heading) in old or foreign else missing
                found = shown([cell for cell in sheet.rows.get(top, ()) if cell is not None] or None)
                yield kind(f"{self.source}, the headings", expected=shown(heading), found=found)

    def differences(self, found: list[Row], goal: list[Row], before: list[Row]) -> Iterator[Result]:
        now, wanted, old = map(self._by_key, (found, goal, before))
        for key in wanted | now:
            surplus, lacking = unpaired(now.get(key, []), wanted.get(key, []), self.tolerance)
            if surplus or lacking:
                stale, to_come = unpaired(old.get(key, []), wanted.get(key, []), self.tolerance)
                yield from self._of_one_key(surplus, lacking, stale, to_come)
        if self.ordered and not self.tolerance.same(found, goal):
            order, right, earlier = ([row[0] for row in rows] for rows in (found, goal, before))
            unsorted = [key for key in earlier if self.key(key) in now]
            kind = missing if order in (unsorted, right) or len(order) != len(right) else wrong
            yield kind(f"{self.source}, the order of rows", expected=shown(right), found=shown(order))

    def _of_one_key(
        self, surplus: list[Row], lacking: list[Row], stale: list[Row], to_come: list[Row]
    ) -> Iterator[Result]:
        """`stale` and `to_come` are what `surplus` and `lacking` were at the start."""
        name = (surplus or lacking)[0][0]
        label = name if isinstance(name, str) else shown(name)
        if len(surplus) == len(lacking) == 1:
            old = stale[0] if stale else (None,) * len(self.headings) if to_come else lacking[0]
            for heading, found, goal, before in zip(self.headings, surplus[0], lacking[0], old, strict=True):
                yield from differences(
                    f"{self.source}, {heading} of {label}", found, goal, before, self.tolerance
                )
            return
        foreign, _ = unpaired(surplus, stale, self.tolerance)
        lost = unpaired(lacking, to_come, self.tolerance)[0] or (lacking if stale and not surplus else [])
        yield (wrong if foreign or lost else missing)(
            f"{self.source}, the row {label}",
            expected=self._shown(lost or lacking),
            found=self._shown(foreign or surplus),
        )

    def _by_key(self, rows: list[Row]) -> dict[Value, list[Row]]:
        groups = defaultdict(list)
        for row in rows:
            groups[self.key(row[0])].append(row)
        return groups

    def _shown(self, rows: list[Row]) -> str:
        if not rows:
            return "no such row"
        return shown(dict(zip(self.headings, rows[0], strict=True))) + f" and {len(rows) - 1:,} more" * (
            len(rows) > 1
        )


def rows_are(listing: Listing, goal: list[Row], *, only: bool) -> Check:
    """Rows with other keys are not judged, unless there may be `only` these."""
    keys = [] if only else [row[0] for row in goal]

    def judge(sheet: Sheet, before: Sheet | None) -> Result:
        found, old = (listing.rows(each, goal, keys, not only) if each else [] for each in (sheet, before))
        return gravest(
            [*listing.lacking_columns(sheet, before), gravest(listing.differences(found, goal, old))]
        )

    return reached(listing.source.file, lambda at: listing.source.read(at, listing.headings), judge)


def rows_kept(
    source: Source,
    key: str,
    columns: Sequence[str],
    but: Collection[Value],
    tolerance: Tolerance,
    ordered: bool,
) -> Check:
    """With no `columns`, all that it had at the start. Rows with the keys `but` may come, go or change."""

    def judge(sheet: Sheet, before: Sheet) -> Result:
        _, known = heading_row(before, [key, *columns])
        for heading in (key, *columns):
            if folded(heading) not in known:
                raise WgymError(f"at the start, {source}: {unknown('heading', heading, known)}")
        headings = [key, *(each for each in columns or known if folded(each) != folded(key))]
        listing = Listing(source, headings, tolerance, ordered)
        goal = listing.rows(before, [], but)
        changes = gravest(listing.differences(listing.rows(sheet, goal, but), goal, goal))
        return gravest([*listing.lacking_columns(sheet, before), changes])

    return kept(lambda snapshot: source.read(snapshot, [key, *columns]), judge)
