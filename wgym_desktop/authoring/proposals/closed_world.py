"""Proposing the closed world: whatever a demonstration changed, and no check is about, is free."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wgym_desktop.authoring.proposals.proposal import Proposal, counted, path_written
from wgym_desktop.catalog.checks import parse_check
from wgym_desktop.catalog.checks.closed_world import DeclaredWorld
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.facts import FactPath
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

TYPE = "nothing-else"
_LISTED = 100
"""Of more changes than this that differ only in their row or line, that name becomes `*`."""


def world_of(checks: Sequence[Proposal], start: Snapshot) -> DeclaredWorld:
    world = parse_check({"type": TYPE}, start.folder, guard=True, stages=[each.check for each in checks])
    assert isinstance(world, DeclaredWorld)
    return world


def closed_world(world: DeclaredWorld, start: Snapshot, final: Snapshot) -> Proposal:
    free = _written(_unclaimed(world, world.files(final, start), start, final))
    if not free:
        return Proposal({"type": TYPE}, "Nothing else is changed.")
    summary = f"Nothing else is changed, but for {counted(len(free), 'thing')} listed as free."
    return Proposal({"type": TYPE, "free": free}, summary)


def with_changes(checks: list[Proposal], file: str, start: Snapshot, final: Snapshot) -> list[Proposal]:
    """Each with the changes to the file that it is about. One that is about none is not ticked."""
    if not (start.folder / file).is_file():
        return checks
    everything, found = _unclaimed(world_of([], start), [file], start, final), []
    for each in checks:
        left = set(_unclaimed(world_of([each], start), [file], start, final))
        found.append(
            replace(each, changes=tuple(_written([path for path in everything if path not in left])))
        )
    if any(each.keep and each.changes for each in found):
        return [replace(each, keep=each.keep and bool(each.changes)) for each in found]
    return found


def _unclaimed(
    world: DeclaredWorld, files: Iterable[str], start: Snapshot, final: Snapshot
) -> list[FactPath]:
    paths: list[FactPath] = []
    for file in files:
        if not (final.folder / file).is_file():
            paths += [(file,)] * all(spec.file != file for spec in world.specs)
        elif world.sees_into(file, start):
            with contextlib.suppress(Conclusive, WgymError):
                paths += [(file, *change.path) for change in world.unclaimed(file, final, start)]
    return paths


def _written(paths: Sequence[FactPath]) -> list[str]:
    def widened(path: FactPath) -> FactPath:
        after_lists = (at + 1 for at, name in enumerate(path) if name in ("Rows", "Lines", "Areas"))
        at = next(after_lists, len(path) - 2)
        return (*path[:at], "*", *path[at + 1 :]) if 0 < at < len(path) else path

    alike = Counter(map(widened, paths))
    kept = (widened(path) if alike[widened(path)] > _LISTED else path for path in paths)
    return list(dict.fromkeys(map(path_written, kept)))
