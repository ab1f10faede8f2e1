"""Checks of the net classes in a KiCad project."""

import contextlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from wgym_desktop.checkers.comparing import Tolerance, differences, gravest
from wgym_desktop.checkers.kicad_board import read_board
from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.model.results import Result
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

_MICRON = Tolerance(0.001)


def _net_class(snapshot: Snapshot, board: str, name: str, nets: Sequence[str] = ()) -> dict[str, Any]:
    """Its rules, and which of `nets` it has. The project is the one beside `board`."""
    file = board.removesuffix("pcb") + "pro"
    project = read_json(snapshot, file)
    with parsing(file, "a KiCad project"):
        settings = project["net_settings"]
        rules = next((each for each in settings["classes"] if each["name"].lower() == name.lower()), None)
        if rules is None:
            return {}
        members = [net for net in nets if rules["name"] in _classes_of(net, settings)]
        return {"track_width": rules.get("track_width"), "clearance": rules.get("clearance"), "nets": members}


def _classes_of(net: str, settings: Any) -> Iterator[str]:
    import regex

    yield from (settings.get("netclass_assignments") or {}).get(net, ())
    for rule in settings.get("netclass_patterns") or ():
        # KiCad tries a pattern both as a wildcard and as a regular expression.
        with contextlib.suppress(regex.error):
            if fnmatchcase(net, rule["pattern"].replace("[", "[[]")) or regex.fullmatch(
                rule["pattern"], net, timeout=1
            ):
                yield rule["netclass"]


def class_defined(board: str, name: str, nets: Sequence[str], *, width: float, clearance: float) -> Check:
    """It has these nets and no other."""
    goal = {"track_width": width, "clearance": clearance, "nets": sorted(nets)}

    def check(now: Snapshot, start: Snapshot) -> Result:
        every = {pad.net for part in read_board(start, board).footprints for pad in part.pads} - {""}
        found = _net_class(now, board, name, sorted(every))
        return gravest(differences(f"net class {name}", found, goal, {}, _MICRON))

    return check


def class_kept(board: str, name: str) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        found, before = _net_class(now, board, name), _net_class(start, board, name)
        return gravest(differences(f"net class {name}", found, before, before, _MICRON))

    return check
