"""Reading a Blender file, checks of its plain values, and guards. blend_dump.py names the values."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wgym_desktop.checkers.scene_facts import Fact, judged, same, shown
from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check, Guard

Values = Mapping[str, Any]

_DUMP = Path(__file__).with_name("blend_dump.py")


@dataclass(frozen=True)
class Blend:
    scene: Values
    objects: Mapping[str, Values]
    """As they are on frame 1."""

    def named(self, name: str) -> Values:
        """If there is no such object, that settles the calling check."""
        if name not in self.objects:
            found = ", ".join(sorted(self.objects))
            raise Conclusive(missing("the scene's objects", expected=f"one named {name}", found=found))
        return self.objects[name]


def read_blend(snapshot: Snapshot, file: str) -> Blend:
    command = ["blender", "-b", "--factory-startup", "--disable-autoexec", "--threads", "1", "--python"]
    return Blend(**read_with("blender", command, _DUMP, snapshot, file))


def facts(owner: str, wanted: Values, found: Values, before: Values) -> Iterator[Fact]:
    for key, value in wanted.items():
        unset = [first := before.get(key)]
        if isinstance(value, list | tuple) and first:
            unset += itertools.product(*zip(first, value, strict=True))  # Each axis has a field of its own.
        yield Fact(f"the {key} of {owner}", value, found.get(key), unset)


def scene_has(file: str, wanted: Values) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        return judged(facts("the scene", wanted, read_blend(now, file).scene, read_blend(start, file).scene))

    return check


def object_has(file: str, name: str, wanted: Values) -> Check:
    """For an object that is there from the start."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        found, before = (read_blend(each, file).named(name) for each in (now, start))
        return judged(facts(name, wanted, found, before))

    return check


def guards(
    file: str,
    *,
    settings: Collection[str] = (),
    changing: Mapping[str, Collection[str]],
    reworked: Collection[str] = (),
    added: int,
) -> list[Guard]:
    """The job changes these `settings` and these values of objects. Other checks cover `reworked` objects."""

    def objects_kept(now: Snapshot, start: Snapshot) -> Result:
        objects = read_blend(now, file).objects
        for name, before in read_blend(start, file).objects.items():
            if name in reworked:
                continue
            if name not in objects:
                return wrong(f"the object {name}", expected="it to be kept", found="none of that name")
            if change := _change(name, before, objects[name], changing.get(name, ())):
                return change
        return passed()

    def nothing_stray(now: Snapshot, start: Snapshot) -> Result:
        found, before = (read_blend(each, file).objects for each in (now, start))
        if len(found) <= len(before) + added:
            return passed()
        return wrong("new objects", expected=f"only {added}", found=", ".join(sorted(found.keys() - before)))

    def settings_kept(now: Snapshot, start: Snapshot) -> Result:
        found, before = (read_blend(each, file).scene for each in (now, start))
        return _change("the scene", before, found, settings) or passed()

    return [
        Guard("objects", "The objects are otherwise as they were", objects_kept),
        Guard("strays", "No stray object is left in the scene", nothing_stray),
        Guard("settings", "The scene's other settings are as they were", settings_kept),
    ]


def _change(owner: str, before: Values, after: Values, allowed: Collection[str]) -> Result | None:
    for key, value in before.items():
        if key not in allowed and not same(value, after.get(key)):
            found = shown(after.get(key))
            return wrong(f"the {key} of {owner}", expected=f"it to stay {shown(value)}", found=found)
    return None
