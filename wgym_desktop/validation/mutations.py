"""Mutates the oracle's result in ways that its author did not think of. It needs no app.

Each kind of fact is changed, removed and added, and each export is swapped for one of a run that slipped.
"""

import contextlib
import dataclasses
import functools
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.grading.checks import Checks
from wgym_desktop.model.facts import FactPath, Facts, leaves, path_text, value_at
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Task
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import unpack_snapshot
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.sdk.claims import claims_in, result_of
from wgym_desktop.sdk.closed_world import ClosedWorld, changed_files
from wgym_desktop.sdk.readers import document_of, documents_among, facts_if_any, read_both

_OF_A_KIND = 2
_NAMED = 6


def closed_world(task: Task) -> ClosedWorld | None:
    worlds = (guard.check for guard in task.workflow.guards if isinstance(guard.check, ClosedWorld))
    return next(worlds, None)


def unnoticed_mutations(task: Task, oracle: Run) -> str | None:
    world, workflow = closed_world(task), task.workflow
    assert world
    claims = claims_in([*(each.check for each in workflow.stages), *(each.check for each in workflow.guards)])
    used = {name for claim in world.claims for name in (*claim.files, *claim.using) if isinstance(name, str)}
    unnoticed, tried = [], 0
    with scratch() as folder:
        now, start = first_and_last(oracle, folder)
        files = world.files(now, start)
        now, start = _read(now, start, {*files, *used})
        for file in filter(now.facts.__contains__, files):
            # Only this file's checks count: an agent would export afresh from what it had changed.
            checks = [*(each for each in claims if file in each.files), world.of_file(file)]
            if not _passes(checks, now, start):  # Or every mutation would seem to be noticed.
                return f"the facts of {file} fail before they are spoilt"
            for what, path, states in _unfree_mutations(world, file, now, start):
                tried += 1
                try:
                    if all(_passes(checks, state, start) for state in states):
                        unnoticed.append(f"{what} {path_text((file, *path))}")
                except Exception as error:
                    # No app could have saved most of these, but anyone can delete a whole thing.
                    if (what, len(path)) == ("removing", 2) and isinstance(
                        value_at(now.facts[file], path), dict
                    ):
                        return f"removing {path_text((file, *path))} makes a check raise {error!r}"
    if not unnoticed:
        return None
    return f"{len(unnoticed)} of {tried} pass, and are not declared free: {'; '.join(unnoticed[:_NAMED])}"


def _unfree_mutations(
    world: ClosedWorld, file: str, now: Snapshot, start: Snapshot
) -> Iterator[tuple[str, FactPath, list[Snapshot]]]:
    """The mutations that are not free."""
    document, before, judgement = now.facts[file], start.facts.get(file, {}), world.judged(file, now, start)
    for what, path, values in _mutations(document, judgement.claimed):
        mutated = [_with(document, path, value) for value in values]
        if all(any(world.unexcused(file, document, each, judgement.unjudged, before)) for each in mutated):
            yield what, path, [dataclasses.replace(now, facts={**now.facts, file: each}) for each in mutated]


def unnoticed_stale_exports(task: Task, oracle: Run, slips: Sequence[Run]) -> str | None:
    """An export that shows a mistake must fail, although the mistake is not in the saved source."""
    world, workflow = closed_world(task), task.workflow
    assert world
    names = [each.name for each in workflow.stages if each.check] + [each.name for each in workflow.guards]
    checks = Checks(functools.partial(load_task, task.source, task.seed))
    with contextlib.closing(checks):
        for slip in slips:
            with scratch() as folder:
                now, start = first_and_last(oracle, folder / "right")
                slipped, _ = first_and_last(slip, folder / "slipped")
                for number, file in enumerate(_exports_that_differ(world, now, start, slipped)):
                    mixed = shutil.copytree(now.folder, folder / str(number))
                    for part in (slipped.folder / file).parent.iterdir():
                        if document_of(name := part.relative_to(slipped.folder).as_posix()) == file:
                            shutil.copyfile(part, mixed / name)
                    results = checks.run(names, dataclasses.replace(now, folder=mixed), start)
                    if all(result.status == "pass" for result in results):
                        return f"the right work passes with the {file} of {slip.header.agent}"
    return None


def _exports_that_differ(
    world: ClosedWorld, now: Snapshot, start: Snapshot, slipped: Snapshot
) -> Iterator[str]:
    """Of the new files that a stage claims or, where declared checks stand for claims, of all."""
    for file in world.files(now, start) if world.claims else documents_among(changed_files(now, start)):
        if not (start.folder / file).exists():
            right, stale = facts_if_any(now, file), facts_if_any(slipped, file)
            if stale is not None and any(
                world.unexcused(file, right, stale, world.judged(file, now, start).unjudged, {})
            ):
                yield file


def first_and_last(run: Run, folder: Path) -> tuple[Snapshot, Snapshot]:
    assert run.ended and run.ended.snapshot
    now = unpack_snapshot(run.blobs, run.ended.snapshot, folder / "now")
    start = unpack_snapshot(run.blobs, run.steps[0].snapshot, folder / "start")
    return dataclasses.replace(now, answer=run.ended.answer), start


def _read(now: Snapshot, start: Snapshot, files: set[str]) -> tuple[Snapshot, Snapshot]:
    after: dict[str, Facts] = {}
    before: dict[str, Facts] = {}
    for file in files:
        with contextlib.suppress(Conclusive):
            after[file], old = read_both(now, start, file)
            before |= {file: old} if old is not None else {}
    return dataclasses.replace(now, facts=after), dataclasses.replace(start, facts=before)


def _passes(checks: Sequence[Any], now: Snapshot, start: Snapshot) -> bool:
    return all(result_of(check, now, start).status == "pass" for check in checks)


def _mutations(document: Facts, claimed: set[FactPath]) -> Iterator[tuple[str, FactPath, list[Any]]]:
    """A few of each kind, among the claimed facts and among the rest. One fails if any of its values does."""
    counts: dict[object, int] = {}

    def is_wanted(path: FactPath, *kind: object) -> bool:
        owner = next((path[:length] for length in range(len(path) + 1) if path[:length] in claimed), None)
        key = (path[0], len(path), owner and owner[:2], *kind)
        counts[key] = counts.get(key, 0) + 1
        return counts[key] <= _OF_A_KIND

    things: dict[FactPath, None] = {}
    for path, value in leaves(document):
        things[path[:-1]] = None
        # A name among the leaves, such as a cell's address, is no kind of its own.
        if path and is_wanted(path, "".join(filter(str.isalpha, path[-1]))):
            yield "changing", path, _others(value)
            yield "removing", path, [None]
    for path in filter(None, things):
        if is_wanted(path, "thing"):
            thing = value_at(document, path)
            yield "removing", path, [None]
            yield "adding", (*path[:-1], f"{path[-1]} (2)"), [thing]
            yield "adding", (*path, "something unforeseen"), ["x"]


def _others(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + (step := abs(value) + 7), value - step]
    if isinstance(value, list) and value:
        return [[other, *value[1:]] for other in _others(value[0])]
    return ["x" if value != "x" else "y"]


def _with(document: Facts, path: FactPath, value: Any) -> Facts:
    inner = _with(document[path[0]], path[1:], value) or None if path[1:] else value
    return {key: each for key, each in (document | {path[0]: inner}).items() if each is not None}
