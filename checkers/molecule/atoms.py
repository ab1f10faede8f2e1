"""Atoms, and the facts that they make in any file that holds them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wgym_desktop.sdk import Facts, numbered

Position = tuple[float, float, float]
MAIN_CHAIN = ("N", "CA", "C", "O")

_LONGEST_BOND_TO_HYDROGEN = 1.4
_AROMATIC = 4


@dataclass(frozen=True)
class Atom:
    chain: str
    residue: str
    number: int
    name: str
    element: str
    position: Position

    @property
    def key(self) -> str:
        """Its residue's, among the facts. A mutation keeps it."""
        return f"{self.chain}{self.number}"

    @property
    def site(self) -> str:
        return f"{self.residue} {self.key}"

    @property
    def label(self) -> str:
        return f"{self.name} of {self.site}"


def residues(atoms: Iterable[tuple[Atom, Facts]]) -> Facts:
    """Each atom comes with whatever else its file says of it."""
    members = defaultdict(list)
    for atom, details in atoms:
        members[atom.key, atom.residue].append((atom, details))
    return numbered(
        (key, {"name": name, "Atoms": numbered(described(each))}) for (key, name), each in members.items()
    )


def described(atoms: Sequence[tuple[Atom, Facts]]) -> list[tuple[str, Facts]]:
    """Hydrogens are counted on the atoms that carry them. One that strays is an atom of its own."""
    heavy, carriers = [atom for atom, _ in atoms if atom.element != "H"], {}
    for hydrogen in (atom for atom, _ in atoms if atom.element == "H" and heavy):
        lengths = [math.dist(hydrogen.position, atom.position) for atom in heavy]
        if min(lengths) < _LONGEST_BOND_TO_HYDROGEN:
            carriers[hydrogen] = heavy[lengths.index(min(lengths))]
    counts = Counter(carriers.values())
    return [
        (
            atom.name,
            {"element": atom.element, "at": [round(value, 3) for value in atom.position]}
            | {key: value for key, value in (details | {"hydrogens": counts[atom]}).items() if value},
        )
        for atom, details in atoms
        if atom not in carriers
    ]


def bonding(atoms: Sequence[Atom], bonds: Iterable[Sequence[int]]) -> list[Facts]:
    """For each atom, its bonds to heavy atoms. A bond is the places of two atoms, and its order."""
    orders: list[list[int]] = [[] for _ in atoms]
    # PyMOL's mutagenesis makes some bonds twice.
    for (one, other), order in {tuple(sorted(ends)): order for *ends, order in bonds}.items():
        orders[one] += [order] * (atoms[other].element != "H")
        orders[other] += [order] * (atoms[one].element != "H")
    # A ring is the same whether its bonds are called aromatic or alternate.
    return [
        {
            "bonds": len(each),
            "double bonds": each.count(2) + (_AROMATIC in each),
            "triple bonds": each.count(3),
        }
        for each in orders
    ]


def by_place(atoms: Iterable[Facts]) -> Facts:
    """For a format that names no atom: each is called by its element, and they are numbered along x."""
    return numbered((atom["element"], atom) for atom in sorted(atoms, key=lambda atom: atom["at"]))
