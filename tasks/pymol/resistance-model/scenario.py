"""How related enzymes differ from the wild type."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from wgym_desktop.apps_setup.pymol.geometry import along
from wgym_desktop.apps_setup.pymol.protein import (
    Complex,
    scattered,
    substituted,
)
from wgym_desktop.checkers.molecule.atoms import Atom

_SUBSTITUTES = ("ALA", "ASN", "GLN", "ILE", "LEU", "MET", "PHE", "SER", "THR", "TYR", "VAL")


def variant(random: Random, bound: Complex, *, in_pocket: int, elsewhere: int) -> list[Atom]:
    """The protein with that many substitutions."""
    protein, sequence, near = list(bound.protein), bound.sequence, bound.lining(7)
    far = [number for number in list(sequence)[1:-1] if number not in near and sequence[number] != "GLY"]
    for number in [*random.sample(bound.lining(), in_pocket), *random.sample(far, elsewhere)]:
        choices = [residue for residue in _SUBSTITUTES if residue != sequence[number]]
        random.shuffle(choices)
        fitting = (substituted(protein, number, residue) for residue in (*choices, "GLY"))
        protein = next(each for each in fitting if each)
    return protein


def flexed(random: Random, atoms: Sequence[Atom]) -> list[Atom]:
    """Gently bent, as no two crystals agree exactly."""
    bend = scattered(random, (0, 0.005, 0.005))
    return [replace(atom, position=along(atom.position, bend, atom.position[0] ** 2 - 60)) for atom in atoms]
