"""The export must hold the saved map, in any encoding, and with its tileset linked or embedded."""

from collections.abc import Iterator

from wgym_desktop.apps_setup.tiled.overworld import LEVEL
from wgym_desktop.checkers.json_file.reader import document
from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.tiled.reader import is_empty, map_facts
from wgym_desktop.sdk import Claim, Facts, Free, Goal, Snapshot, changes, faultless, shown

FILE = "output/level.json"
_STORING = ("*version", "compressionlevel", "id", "next*id", "infinite", "x", "y", "tilesets")
_DEFAULTED = ("opacity", "visible", "orientation", "renderorder")
FREE = [
    Free(("**", key), "The stage judges the map that they describe, however it is written.", file=FILE)
    for key in (*_STORING, *_DEFAULTED)
]


def _goal(now: Facts, start: Facts, saved: Facts, snapshot: Snapshot) -> Goal:
    def for_the_game(level: Facts) -> Facts:
        layers = {name: layer for name, layer in level.get("Layers", {}).items() if not is_empty(layer)}
        names = {"order of layers": list(layers), "Tilesets": list(level.get("Tilesets", ()))}
        return level | names | {"Layers": layers, "infinite": None}

    def faults(found: Facts) -> Iterator[str]:
        with parsing(FILE, "a Tiled map"):
            exported = map_facts(snapshot, FILE, document(found))
        for path, _, value in changes(for_the_game(saved), for_the_game(exported)):
            yield f"{shown(value)} for {' › '.join(path)}"

    return faultless(f"the map in {LEVEL}", faults)


CHECK = Claim(FILE, _goal, using=[LEVEL, lambda snapshot: snapshot], misnamed="level.*")
