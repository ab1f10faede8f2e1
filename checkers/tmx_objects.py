"""Checks of the objects on a Tiled map. An object is known by its shape or its class, and never by its ID."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from wgym_desktop.checkers.comparing import shown
from wgym_desktop.checkers.tmx import Level, Properties, Spot, Thing
from wgym_desktop.checkers.tmx_layers import Judge
from wgym_desktop.model.results import Result, missing, wrong

Value = bool | int | float | str

_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


@dataclass(frozen=True)
class Marker:
    """An object to add, which is to be the map's only one of its shape."""

    name: str
    kind: str
    shape: str
    layer: str

    def drawn(self, corners: Sequence[Spot], within: float) -> Judge:
        """A rectangle has two corners, top left and bottom right. A polygon has all of its own, in order."""

        def judge(now: Level, start: Level) -> Iterator[Result]:
            subject, found = f"the {self.shape} {self.name}", self._candidates(now)
            if not found:
                yield missing(subject, expected=f"one on {self.layer}")
                return
            if len(found) > 1:
                yield wrong(subject, expected=f"one {self.shape}", found=len(found))
            [(layer, thing), *_] = found
            yield from outline_differences(subject, thing, corners, within)
            if layer != self.layer:
                yield wrong(f"the layer of {subject}", expected=self.layer, found=layer)
            for label, text, goal in (("name", thing.name, self.name), ("class", thing.kind, self.kind)):
                if text != goal:
                    yield (wrong if text else missing)(
                        f"the {label} of {subject}", expected=goal, found=shown(text)
                    )

        return judge

    def has(self, goal: Mapping[str, Value]) -> Judge:
        def judge(now: Level, start: Level) -> Iterator[Result]:
            things = [thing for _, thing in self._candidates(now)]
            named = [thing for thing in things if thing.name == self.name] or things
            yield from property_differences(self.name, named[0].properties if named else {}, goal)

        return judge

    def _candidates(self, level: Level) -> list[tuple[str, Thing]]:
        return [(layer, thing) for layer, thing in _placed(level) if _form(thing) == self.shape]


def moved(kind: str, origin: Spot, within: float) -> Judge:
    """The only object of that class."""

    def judge(now: Level, start: Level) -> Iterator[Result]:
        found, [before] = (
            [each.origin for _, each in _placed(level) if each.kind == kind] for level in (now, start)
        )
        if len(found) != 1:
            yield wrong(f"the {kind}", expected="one", found=len(found))
        elif not _near(found[0], origin, within):
            result = missing if found == [before] else wrong
            yield result(
                f"the place of the {kind}", expected=f"{shown(origin)} ± {within:g}", found=shown(found[0])
            )

    return judge


def objects_kept(*, moving: Collection[str], adding: Collection[str]) -> Judge:
    """Those of the classes in `moving` may move, and those of the shapes in `adding` may be added."""

    def essence(thing: Thing) -> Thing:
        return replace(thing, id=0, origin=(0, 0) if thing.kind in moving else thing.origin)

    def judge(now: Level, start: Level) -> Iterator[Result]:
        left = [
            (layer.name, essence(each))
            for layer in now.layers
            for each in layer.things
            if _form(each) not in adding
        ]
        for layer in start.layers:
            for thing in layer.things:
                if (layer.name, essence(thing)) in left:
                    left.remove((layer.name, essence(thing)))
                else:
                    yield wrong(
                        f"the {thing.kind} with ID {thing.id}",
                        expected="as it was",
                        found="it changed or gone",
                    )
        for name, thing in left:
            yield wrong(
                f"the layer {name}",
                expected="no other object",
                found=f"a {_form(thing)} at {shown(thing.origin)}",
            )

    return judge


def outline_differences(
    subject: str, thing: Thing, corners: Sequence[Spot], within: float
) -> Iterator[Result]:
    (x, y), turn = thing.origin, math.radians(thing.rotation)
    found = [
        (x + dx * math.cos(turn) - dy * math.sin(turn), y + dx * math.sin(turn) + dy * math.cos(turn))
        for dx, dy in thing.points or ((0, 0), thing.size)
    ]
    if len(found) != len(corners) or not all(
        _near(*pair, within) for pair in zip(found, corners, strict=True)
    ):
        rounded = [[round(each, 1) for each in spot] for spot in found]
        yield wrong(
            f"the corners of {subject}", expected=f"{shown(corners)} ± {within:g}", found=shown(rounded)
        )


def property_differences(owner: str, found: Properties, goal: Mapping[str, Value]) -> Iterator[Result]:
    """Each has the type of its Python value. One that still has a new property's value is not yet done."""
    for name in found.keys() - goal.keys():
        yield wrong(f"the properties of {owner}", expected=", ".join(goal) or "no more", found=name)
    for name, value in goal.items():
        subject, kind = f"the property {name} of {owner}", _TYPES[type(value)]
        text = (
            str(value).lower() if isinstance(value, bool) else f"{value:g}" if kind == "float" else str(value)
        )
        if name not in found:
            yield missing(subject, expected=f"{kind} {text}")
        elif found[name] != (kind, text):
            blank = found[name][0] == kind and found[name][1] in ("", "0", "false")
            yield (missing if blank else wrong)(
                subject, expected=f"{kind} {text}", found=" ".join(found[name])
            )


def _placed(level: Level) -> Iterator[tuple[str, Thing]]:
    """Each with its layer's name, and its layer's offset added."""
    for layer in level.layers:
        for thing in layer.things:
            (x, y), (dx, dy) = thing.origin, layer.offset
            yield layer.name, replace(thing, origin=(x + dx, y + dy))


def _form(thing: Thing) -> str:
    return "tile" if thing.gid else thing.shape


def _near(one: Spot, other: Spot, within: float) -> bool:
    return all(abs(a - b) <= within for a, b in zip(one, other, strict=True))
