"""A structure as the document that a declared check queries."""

from collections.abc import Sequence

from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.checkers.molecule.reader import read_atoms
from wgym_desktop.sdk import Facts, Snapshot


def read(snapshot: Snapshot, file: str) -> Facts:
    return molecule([(atom, {}) for atom, _ in read_atoms(snapshot, file)[0]])


def molecule(atoms: Sequence[tuple[Atom, Facts]]) -> Facts:
    return {
        "chains": sorted({atom.chain for atom, _ in atoms} - {""}),
        "residues": list(dict.fromkeys(atom.site for atom, _ in atoms if atom.residue)),
        "heavy_atoms": (heavy := sum(atom.element != "H" for atom, _ in atoms)),
        "hydrogens": len(atoms) - heavy,
        "atoms": [vars(atom) | {"position": list(atom.position)} | look for atom, look in atoms],
    }
