"""A session as the document that a declared check queries."""

from wgym_desktop.checkers.molecule.document import molecule
from wgym_desktop.checkers.pymol_session.looks import REPS
from wgym_desktop.checkers.pymol_session.reader import dumped
from wgym_desktop.sdk import Facts, Snapshot


def read(snapshot: Snapshot, file: str) -> Facts:
    session = dumped(snapshot, file)
    objects = {name: each for name, each in session["objects"].items() if not name.startswith("_")}
    shown = [name for name, each in objects.items() if each["enabled"]]
    return {
        "molecules": {
            name: molecule([(row["atom"], _drawn(row["look"])) for row in each["atoms"]])
            for name, each in objects.items()
            if each["kind"] == "molecule"
        },
        "shown": shown,
        "selections": {name: [row[:3] for row in rows] for name, rows in session["selections"].items()},
        "distances": [ends for name in shown for ends in objects[name].get("distances", ())],
        **{key: session[key] for key in ("background", "centre", "height")},
    }


def _drawn(look: Facts) -> Facts:
    return {
        "colour": look["colour"],
        "cartoon": look["cartoon colour"] if look["reps"] & REPS["cartoon"] else None,
        "sticks": bool(look["reps"] & REPS["sticks"]),
        "label": look["label"] if look["reps"] & REPS["labels"] else "",
    }
