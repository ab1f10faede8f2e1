"""A residue's label, the view of the pocket, and an inhibitor that is drawn from an object of its own."""

import math
import re
from collections.abc import Iterator
from statistics import fmean

from wgym_desktop.apps_setup.pymol.protein import Complex
from wgym_desktop.apps_setup.pymol.residues import letter
from wgym_desktop.apps_setup.pymol.stages import out_of_view, unlike
from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.sdk import Facts, Match, faultless

HEIGHT, OFF_CENTRE = 35, 8
"""In ångströms."""


def label(atom: Atom) -> Match:
    """With a name of one letter or three, and perhaps the chain, in any order."""

    def names_it(labels: list[str]) -> bool:
        (text,) = labels
        words = set(re.findall(r"[A-Z]+|\d+", text.upper())) - {"CA"}
        wanted = [{name, str(atom.number)} for name in (atom.residue, letter(atom.residue))]
        return any(words in (each, {*each, atom.chain}, {*each, atom.chain, "COMPLEX"}) for each in wanted)

    return Match(f"one label, such as {atom.residue}-{atom.number}", names_it)


def close_up(bound: Complex, aspect: float) -> Match:
    """Any other view is one that is still to be set."""
    middle = [fmean(axis) for axis in zip(*(atom.position for atom in bound.ligand), strict=True)]
    pocket = bound.pocket

    def faults(view: Facts) -> Iterator[str]:
        away = math.dist(view["centre"], middle)
        if view["height"] > HEIGHT or away > OFF_CENTRE:
            yield f"{view['height']:.0f} Å high and {away:.0f} Å off centre"
        cut = out_of_view(pocket, view, aspect)
        cut |= {site for atom in bound.ligand for site in out_of_view([atom], view, aspect)}
        if cut:
            yield f"{', '.join(sorted(cut))} cut off"

    return faultless(
        f"the pocket, at most {HEIGHT} Å high and {OFF_CENTRE} Å off centre", faults, undone=True
    )


def is_extracted(now: Facts | None, before: Facts, session: Facts) -> bool:
    others = (
        residue for each in session["Objects"].values() for residue in each.get("Residues", {}).values()
    )
    return now is None and any(not any(unlike(before, each, ["hydrogens"])) for each in others)
