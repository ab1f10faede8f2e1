"""A session's objects and selections, and what all the objects that are switched on show together."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from wgym_desktop.checkers.molecule.atoms import Atom, bonding, residues
from wgym_desktop.checkers.pymol_session.looks import colour_name, looks
from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.sdk import Facts, Free, Snapshot

NOISE = {
    "the window's size, a wizard, the editor's picks and hidden selections": "They are tools in use.",
    "the order, ids and flags of atoms": "PyMOL sorts and numbers them as it goes.",
    "the names and directions of hydrogens": "PyMOL picks them. Each atom's count is a fact.",
    "secondary structure, shades, colours that are not drawn, and settings of one object": (
        "They are style. What they hide or recolour is among the looks."
    ),
    "states after the first, the content of scenes and maps, and the movie": (
        "They are not read. The number of states, and the names of scenes and maps, are facts."
    ),
}
FREE = (
    Free(("Objects", "*", "Looks"), "How a structure is drawn changes no atom."),
    Free(("Objects", "*", "switched on"), "One click undoes it."),
    Free(("Objects", "*", "group"), "Groups only tidy the object panel."),
    Free(("Selections", "sele"), "It is whatever was last clicked."),
    Free(("Selections", "*"), "A selection only names atoms.", new=True),
    Free(("View",), "It is where the camera stands."),
    Free(("Scenes",), "A scene is a bookmark.", new=True),
    Free(("Settings",), "They are style, and dialogs leave their options here."),
)

_SCRIPT = Path(__file__).with_name("dump.py")
_AT_AN_ATOM = 0.02


def dumped(snapshot: Snapshot, file: str) -> Facts:
    session: Facts = read_with("pymol", ["pymol", "-cqk"], _SCRIPT, snapshot, file)
    for each in session["objects"].values():
        rows = each.setdefault("atoms", [])
        for row in rows:
            chain, residue, number, name, element, (x, y, z) = row["atom"]
            row["atom"] = Atom(chain, residue, number, name, element, (x, y, z))
        for row, bonded in zip(
            rows, bonding([row["atom"] for row in rows], each.get("bonds", ())), strict=True
        ):
            row["details"] |= bonded
    return session


def read(snapshot: Snapshot, file: str) -> Facts:
    session = dumped(snapshot, file)
    objects, view = session["objects"], [round(value, 4) for value in session["view"]]
    atoms = [row["atom"] for each in objects.values() for row in each["atoms"]]

    def is_on(name: str) -> bool:
        return name not in objects or (objects[name]["enabled"] and is_on(objects[name]["group"]))

    def distances(measurement: Facts) -> Facts:
        return {
            " to ".join(sorted(_named(end, atoms) for end in ends)): round(math.dist(*ends), 1)
            for ends in measurement.get("distances", ())
        }

    shown = {name: each for name, each in objects.items() if is_on(name)}
    background = colour_name(session["background"])
    dashed = [
        each for each in shown.values() if each.get("dashes") and colour_name(each["dashes"]) != background
    ]
    return {
        "Objects": {
            name: {
                "kind": each["kind"],
                "switched on": name in shown or None,
                "group": each["group"] or None,
                "states": each["states"] if each["states"] > 1 else None,
                "Residues": residues((row["atom"], row["details"]) for row in each["atoms"]),
                "Looks": looks(each["atoms"], background),
                "Distances": distances(each),
            }
            for name, each in objects.items()
        },
        "On show": {
            "Residues": looks((row for each in shown.values() for row in each["atoms"]), background),
            "Distances": {ends: length for each in dashed for ends, length in distances(each).items()},
            "Others": {name: each["kind"] for name, each in shown.items() if _is_other(each)},
            "background": background,
        },
        "Selections": {name: _selection(rows, objects) for name, rows in session["selections"].items()},
        "View": {
            "centre": [round(value, 2) for value in session["centre"]],
            "height": round(session["height"], 2),
            "rotation": view[:9],
            "distance": -view[11],
            "clipping planes": view[15:17],
        },
        "Scenes": session["scenes"] or None,
        "Settings": session["settings"],
    }


def _is_other(thing: Facts) -> bool:
    return thing["kind"] not in ("molecule", "measurement", "group") or thing.get("angles", False)


def _named(place: Sequence[float], atoms: Sequence[Atom]) -> str:
    there = (atom.label for atom in atoms if math.dist(atom.position, place) < _AT_AN_ATOM)
    return next(there, ", ".join(f"{value:.1f}" for value in place))


def _selection(members: Sequence[Sequence[str]], objects: Facts) -> Facts:
    """Each residue is in it whole, or with the heavy atoms that are listed."""
    names: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for owner, number, atom, chain in members:
        names[owner][f"{chain}{number}"].append(atom)
    facts = {}
    for owner, chosen in names.items():
        sizes = Counter(row["atom"].key for row in objects[owner]["atoms"] if row["atom"].element != "H")
        facts[owner] = {key: "whole" if len(each) == sizes[key] else each for key, each in chosen.items()}
    return facts
