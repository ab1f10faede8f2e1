"""The stages, goals and freedoms that PyMOL's workflows share."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import mul
from typing import Any

from wgym_desktop.apps_setup.pymol import gestures
from wgym_desktop.apps_setup.pymol.gestures import SELE, choose
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import POCKET_RADIUS, Complex
from wgym_desktop.apps_setup.pymol.session import SESSION
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.checkers.molecule.atoms import Atom, by_place
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Facts,
    Free,
    Match,
    Oracle,
    Say,
    Stage,
    changes,
    faultless,
    leaves,
    only,
    same,
    shown,
)

POCKET = "(pocket)"
SAME_PLACE = 0.02
"""In ångströms."""
IN_STICKS = Match("yes", lambda found: found is True, lambda found: found == "partly")

_BONDING = ("bonds", "double bonds", "triple bonds")
_IN_AN_SD_FILE = ("element", "at", "hydrogens", "charge", *_BONDING)


def residues_of(session: Facts, name: str) -> Facts:
    return dict(session.get("Objects", {}).get(name, {}).get("Residues", {}))


def atoms_in(residues: Facts) -> list[Facts]:
    return [atom for residue in residues.values() for atom in residue["Atoms"].values()]


def unlike(original: Facts, found: Facts, ignored: Sequence[str]) -> Iterator[str]:
    """How a residue, or a table of them, differs in any fact but those of the names in `ignored`."""
    for path, old, new in changes(
        original, found, lambda change: any(map(ignored.__contains__, change.path))
    ):
        if not same(old, new, SAME_PLACE):
            yield f"{' › '.join(path)} {shown(new)} for {shown(old)}"


def as_in(source: str, residues: Facts, *ignored: str) -> Facts:
    """One match for each residue, as one for each of a protein's facts would slow every step."""
    return {
        key: faultless(f"{each['name']} as in {source}", partial(unlike, each, ignored=ignored))
        for key, each in residues.items()
    }


def copy_of(source: str, residues: Facts, **replaced: Match) -> Any:
    """A new object that holds just these residues, with or without hydrogens."""
    return only({"kind": "molecule", "Residues": as_in(source, residues, "hydrogens") | replaced})


def shade(*colours: str) -> Match:
    """Structures open in green, and grey is the first coat of a figure."""
    return Match(" or ".join(colours), colours.__contains__, ("green", "grey").__contains__)


def by_element(atoms: Iterable[Atom], carbons: str) -> Facts:
    """The colours of these atoms' side chains, by residue."""
    colours = {"C": shade(carbons), "N": shade("blue"), "O": shade("red"), "S": ANY}
    goal: Facts = {}
    for atom in atoms:
        if atom.name not in ("N", "O"):
            goal.setdefault(atom.key, {})[f"colour of {atom.element}"] = colours[atom.element]
    return goal


def spare_objects(atoms: Iterable[Atom]) -> list[Free]:
    """`atoms` are those that the session opens with."""
    places = [atom.position for atom in atoms]

    def is_unseen(now: Facts | None, before: None, session: Facts) -> bool:
        own = (value for path, value in leaves(now) if path[-1:] == ("at",))
        return not (now or {}).get("switched on") or all(
            any(math.dist(at, place) < SAME_PLACE for place in places) for at in own
        )

    return [
        Free(
            ("Objects", "*"),
            "Measurements, alignments and groups are working aids, and hold no atom.",
            lambda now, before, _: "Residues" not in {**(now or {}), **(before or {})},
        ),
        Free(
            ("Objects", "*"),
            "It is switched off, or is a copy that lies on its original.",
            is_unseen,
            new=True,
        ),
    ]


def pocket(viewer: Viewer, name: str, bound: Complex, looks: Callable[[Facts], Facts]) -> Stage:
    """It adds its selection to a panel of the viewer's objects. `looks` says where its sticks are judged."""
    panel, lining = Panel(*viewer.shown), {atom.key: "whole" for atom in bound.pocket}
    sticks = {atom.key: {"sticks": IN_STICKS if atom.key in lining else None} for atom in bound.protein}

    def play(radius: int) -> Oracle:
        return [
            Say(f"Click the inhibitor, {bound.hydroxyl.residue}, at the end of the sequence of {name}."),
            viewer.residue(name, bound.hydroxyl),
            *choose(panel.plus(SELE), SELE, "A", "modify", "around", f"residues within {radius} A"),
            *gestures.rename(panel.plus(SELE), SELE, "pocket"),
            *choose(panel.plus(POCKET), POCKET, "S", "sticks"),
            *gestures.DESELECT,
        ]

    return Stage(
        "pocket",
        f"Make the selection named pocket from the residues of {name} around the inhibitor, shown as sticks.",
        Claim(SESSION, {"Selections": {"pocket": only({name: lining})}} | looks(sticks)),
        play(POCKET_RADIUS),
        play(POCKET_RADIUS + 1),
    )


def export(stage: str, name: str, file: str, *, slip: str, needs: Sequence[str]) -> Stage:
    """It is held against the object in the saved session. `slip` is another object."""

    def goal(now: Facts, start: Facts, session: Facts) -> Any:
        residues = residues_of(session, name)
        if file.endswith(".pdb"):
            return only({"Residues": as_in(name, residues, *_BONDING)})
        atoms = ({key: atom[key] for key in _IN_AN_SD_FILE if key in atom} for atom in atoms_in(residues))
        return only({"Atoms": by_place(atoms)}, SAME_PLACE)

    return Stage(
        stage,
        f"Export {name}, and nothing else, to {file}.",
        Claim(file, goal, using=[SESSION]),
        gestures.export_molecule(name, file),
        gestures.export_molecule(slip, file),
        needs,
    )


def out_of_view(atoms: Sequence[Atom], view: Facts, aspect: float) -> set[str]:
    """The residues none of whose atoms are in the frame and between the clipping planes."""

    def is_seen(atom: Atom) -> bool:
        offset = [value - centre for value, centre in zip(atom.position, view["centre"], strict=True)]
        x, y, z = (sum(map(mul, view["rotation"][axis::3], offset)) for axis in range(3))
        depth, (front, back) = view["distance"] - z, view["clipping planes"]
        return bool(
            front < depth < back
            and max(abs(x) / aspect, abs(y)) < view["height"] / 2 * depth / view["distance"]
        )

    return {atom.site for atom in atoms} - {atom.site for atom in atoms if is_seen(atom)}
