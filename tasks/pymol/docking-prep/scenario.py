"""What a crystal holds besides one bound enzyme, and the crystallographer's notes on it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from wgym_desktop.apps_setup.pymol.geometry import along
from wgym_desktop.apps_setup.pymol.protein import (
    LIGAND_NUMBER,
    Complex,
    atoms_of,
    gap,
    moved,
    scattered,
)
from wgym_desktop.apps_setup.pymol.residues import SULFATE, WATER
from wgym_desktop.checkers.molecule.atoms import Atom


def solvent(random: Random, bound: Complex, waters: int) -> list[Atom]:
    """A sulfate, then waters. One water is bonded to the ligand, and the others are far from it."""
    taken = [*bound.protein, *bound.ligand]
    # Chain A's partner in a dimer lies towards +y.
    far = [a for a in bound.protein if a.element in "NO" and a.position[1] < 4 and gap([a], bound.ligand) > 9]
    molecules = [(atoms_of(SULFATE, "A", "SO4", 202), far, 4.2)]
    bonded = random.randrange(waters)
    for index in range(waters):
        hosts = list(bound.ligand[-2:]) if index == bonded else far
        molecules.append((atoms_of(WATER, "A", "HOH", 301 + index), hosts, 2.85))
    for atoms, hosts, reach in molecules:
        while True:
            direction = scattered(random, (1, 1, 1))
            place = along(random.choice(hosts).position, direction, reach / math.hypot(*direction))
            if gap(placed := moved(atoms, (0, 0, 0), place), taken) > 2.8:
                taken += placed
                break
    return taken[len(bound.protein) + len(bound.ligand) :]


def second_chain(atoms: Sequence[Atom]) -> list[Atom]:
    """Chain B: half a turn from chain A, and packed against it."""
    edge = [atom for atom in atoms if atom.position[1] > 7]
    shift = 22
    while gap(moved(edge, (0, 0, 180), (0, shift, 0)), edge) < 3.2:
        shift += 1
    return [replace(atom, chain="B") for atom in moved(atoms, (0, 0, 180), (0, shift, 0))]


def refinement_notes(atoms: Sequence[Atom], fits: Mapping[str, float]) -> str:
    """`fits` is how well each chain's ligand fits the density."""
    code = next(atom.residue for atom in atoms if atom.number == LIGAND_NUMBER)
    lines = [f"Refinement notes: the complex with {code} (4-hydroxybenzamide)", ""]
    lines += ["Real-space correlation with the electron density (1 is a perfect fit)"]
    lines += [f"  {code} {chain}{LIGAND_NUMBER}   {fit:.2f}" for chain, fit in sorted(fits.items())]
    lines += [
        "",
        "The sulfates come from the crystallisation buffer.",
        "",
        "Waters, and what each is bonded to",
    ]
    polar = [atom for atom in atoms if atom.element in "NO" and atom.number <= LIGAND_NUMBER]
    for water in (atom for atom in atoms if atom.residue == "HOH"):
        partners = [f"{a.label} ({gap([a], [water]):.1f} Å)" for a in polar if gap([a], [water]) < 3.2]
        lines.append(f"  {water.site}   {', '.join(partners)}")
    return "\n".join([*lines, ""])
