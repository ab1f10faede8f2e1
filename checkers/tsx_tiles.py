"""Checks of a Tiled tileset. Each judges one side of every tile, so that work on the wrong tile is wrong."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from wgym_desktop.checkers.comparing import EXACT, differences, gravest, shown
from wgym_desktop.checkers.tmx import Spot, Tile, Tileset, read_tileset
from wgym_desktop.checkers.tmx_objects import Value, outline_differences, property_differences
from wgym_desktop.model.results import Result, missing, wrong
from wgym_desktop.model.task import Check

Judge = Callable[[Tileset, Tileset], Iterator[Result]]
"""Given the tileset now and at the start, it gives whatever is amiss."""


def in_tileset(file: str, judge: Judge) -> Check:
    return lambda now, start: gravest(judge(read_tileset(now, file), read_tileset(start, file)))


def sliced(margin: int, spacing: int) -> Judge:
    def judge(now: Tileset, start: Tileset) -> Iterator[Result]:
        yield from differences("the margin", now.margin, margin, start.margin, EXACT)
        yield from differences("the spacing", now.spacing, spacing, start.spacing, EXACT)

    return judge


def animated(number: int, frames: Sequence[int], milliseconds: int) -> Judge:
    def judge(now: Tileset, start: Tileset) -> Iterator[Result]:
        for each, name, tile, old in _tiles(now, start):
            subject, found = f"the animation of {name}", [frame for frame, _ in tile.frames]
            if each != number:
                yield from _changes(subject, tile.frames, old.frames)
                continue
            if found != list(frames):
                begun = found == list(frames[: len(found)])
                yield (missing if begun else wrong)(
                    subject, expected=f"tiles {shown(frames)}", found=shown(found)
                )
            if durations := {duration for _, duration in tile.frames} - {milliseconds}:
                yield wrong(
                    f"each frame of {name}", expected=f"{milliseconds} ms", found=f"{min(durations)} ms"
                )

    return judge


def boxed(boxes: Mapping[int, Sequence[Spot]], within: float) -> Judge:
    """Each of those tiles has one collision rectangle, from its top left corner to its bottom right."""

    def judge(now: Tileset, start: Tileset) -> Iterator[Result]:
        for each, name, tile, old in _tiles(now, start):
            subject, shapes = f"the collision shape of {name}", [thing.shape for thing in tile.shapes]
            if each not in boxes:
                if tile.shapes != old.shapes:
                    yield wrong(subject, expected="no change", found=", ".join(shapes) or "none")
            elif shapes == ["rectangle"]:
                yield from outline_differences(subject, tile.shapes[0], boxes[each], within)
            else:
                yield (wrong if shapes else missing)(
                    subject, expected="one rectangle", found=", ".join(shapes) or "none"
                )

    return judge


def given(name: str, values: Mapping[int, Value]) -> Judge:
    """Those tiles gain the custom property, and no tile gains any other."""

    def judge(now: Tileset, start: Tileset) -> Iterator[Result]:
        for each, owner, tile, old in _tiles(now, start):
            added = {key: value for key, value in tile.properties.items() if key not in old.properties}
            yield from property_differences(owner, added, {name: values[each]} if each in values else {})

    return judge


def rest_kept(now: Tileset, start: Tileset) -> Iterator[Result]:
    """Whatever the judges above leave out."""
    yield from _changes("the tileset's name", now.name, start.name)
    yield from _changes("the image", now.image, start.image)
    yield from _changes("the size of a tile", now.tile_size, start.tile_size)
    for _, name, tile, old in _tiles(now, start):
        yield from _changes(f"the class of {name}", tile.kind, old.kind)
        yield from _changes(f"the probability of {name}", tile.probability, old.probability)
        for key, value in old.properties.items():
            yield from _changes(f"the property {key} of {name}", tile.properties.get(key), value)


def _tiles(now: Tileset, start: Tileset) -> Iterator[tuple[int, str, Tile, Tile]]:
    for number in sorted(now.tiles.keys() | start.tiles.keys()):
        old = start.tiles.get(number, Tile())
        yield number, f"tile {number}" + f" ({old.kind})" * bool(old.kind), now.tiles.get(number, Tile()), old


def _changes(subject: str, found: object, before: object) -> Iterator[Result]:
    if found != before:
        yield wrong(subject, expected=shown(before), found=shown(found))
