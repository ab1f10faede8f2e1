"""Checks of a Tiled map's layers, and of the tiles on them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import PurePosixPath

from wgym_desktop.checkers.comparing import as_status, gravest, shown
from wgym_desktop.checkers.tmj import read_export
from wgym_desktop.checkers.tmx import Cell, Layer, Level, read_level
from wgym_desktop.model.results import Result, missing, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Judge = Callable[[Level, Level], Iterator[Result]]
"""Given the map now and at the start, it gives whatever is amiss."""

_UNFLIPPED = 2**28 - 1


def in_level(file: str, *judges: Judge) -> Check:
    return lambda now, start: _judged(judges, read_level(now, file), read_level(start, file))


def exported(file: str, source: str, *judges: Judge) -> Check:
    """As JSON. Work that the export lacks makes it wrong, as does another format in its place."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        path = PurePosixPath(file)
        others = sorted(each.name for each in (now.folder / path.parent).glob(f"{path.stem}.*"))
        if others and path.name not in others:
            return wrong("the export", expected=path.name, found=", ".join(others))
        result = _judged(judges, read_export(now, file), read_level(start, source))
        if result.status == "pass":
            return result
        return as_status(result, "wrong").model_copy(update={"detail": f"in {file}, {result.detail}"})

    return check


def painted(name: str, gid: int, layer: str, cells: Collection[Cell]) -> Judge:
    """The tile is added to those cells of the layer, and nowhere else on the layers that the map had."""

    def judge(now: Level, start: Level) -> Iterator[Result]:
        for old in start.layers:
            goal = set(cells) if old.name == layer else set()
            found = _cells_with(gid, layer_named(now, old.name))
            yield from _cell_differences(f"{name} on {old.name}", found - _cells_with(gid, old), goal)

    return judge


def masked(layer: str, cells: Collection[Cell]) -> Judge:
    """A hidden tile layer, with any tile on just those cells."""

    def judge(now: Level, start: Level) -> Iterator[Result]:
        subject, mask = f"the layer {layer}", layer_named(now, layer)
        if mask is None:
            old = {each.name for each in start.layers}
            drafts = [each.name for each in now.layers if each.name not in old]
            yield missing(subject, expected="a tile layer of that name", found=", ".join(drafts) or "nothing")
            return
        if mask.kind != "tile" or any(mask.offset):
            found = f"{mask.kind} layer at {mask.offset}"
            yield wrong(subject, expected="a tile layer with no offset", found=found)
        yield from _cell_differences(f"tiles on {layer}", set(mask.cells), set(cells))
        if mask.visible:
            yield missing(subject, expected="hidden", found="visible")

    return judge


def tiles_kept(but: Mapping[str, Collection[int]] | None = None, adding: str = "") -> Judge:
    """The map's grid and layers are as they were.

    `but` has the tiles that may be added, by layer. `adding` is the only new layer that may have any.
    """

    def judge(now: Level, start: Level) -> Iterator[Result]:
        if (now.size, now.tile_size) != (start.size, start.tile_size):
            yield wrong("the map", expected=_grid(start), found=_grid(now))
        if not start.tilesets.items() <= now.tilesets.items():
            yield wrong("the tilesets", expected=shown(start.tilesets), found=shown(now.tilesets))
        names = [each.name for each in start.layers]
        if (order := [each.name for each in now.layers if each.name in names]) != names:
            yield wrong("the layers, from the bottom", expected=shown(names), found=shown(order))
        for old in start.layers:
            if new := layer_named(now, old.name):
                yield from _layer_changes(new, old, (but or {}).get(old.name, ()))
        for each in now.layers:
            if each.cells and each.name not in names and each is not layer_named(now, adding):
                yield wrong(f"the layer {each.name}", expected="no such layer", found="one with tiles")

    return judge


def layer_named(level: Level, name: str) -> Layer | None:
    return next((each for each in level.layers if each.name.strip().casefold() == name.casefold()), None)


def _judged(judges: Collection[Judge], now: Level, start: Level) -> Result:
    return gravest(result for judge in judges for result in judge(now, start))


def _cells_with(gid: int, layer: Layer | None) -> set[Cell]:
    return {cell for cell, each in layer.cells.items() if each & _UNFLIPPED == gid} if layer else set()


def _cell_differences(subject: str, found: set[Cell], goal: set[Cell]) -> Iterator[Result]:
    if surplus := found - goal:
        yield wrong(subject, expected=f"none at {_listed(surplus)}", found=f"{len(surplus)} there")
    if lacking := goal - found:
        yield missing(subject, expected=f"one at {_listed(lacking)}", found="none there")


def _layer_changes(new: Layer, old: Layer, allowed: Collection[int]) -> Iterator[Result]:
    subject = f"the layer {old.name}"
    if new.visible != old.visible:
        yield wrong(subject, expected=_visibility(old), found=_visibility(new))
    if new.offset != old.offset:
        yield wrong(f"the offset of {subject}", expected=old.offset, found=new.offset)
    changed = {cell for cell, _ in new.cells.items() ^ old.cells.items()}
    if spoiled := {cell for cell in changed if new.cells.get(cell, 0) & _UNFLIPPED not in allowed}:
        yield wrong(subject, expected="its tiles as they were", found=f"changes at {_listed(spoiled)}")


def _visibility(layer: Layer) -> str:
    return "visible" if layer.visible else "hidden"


def _grid(level: Level) -> str:
    return "{} by {} tiles of {} by {} pixels".format(*level.size, *level.tile_size)


def _listed(cells: set[Cell]) -> str:
    return ", ".join(map(str, sorted(cells)[:6])) + f" and {len(cells) - 6} more" * (len(cells) > 6)
