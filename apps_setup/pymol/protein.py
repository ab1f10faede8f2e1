"""An invented enzyme: three helices, and an inhibitor in the cleft between two of them, which faces +z."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, starmap
from random import Random

from wgym_desktop.apps_setup.pymol.geometry import Vector, along, placed, turned
from wgym_desktop.apps_setup.pymol.residues import INHIBITOR, Shape, rotamers
from wgym_desktop.checkers.molecule.atoms import Atom

POCKET_RADIUS = 4
LIGAND_NUMBER = 201

_HELIX = [(-62, -42)]
_TORSIONS = [
    *_HELIX * 16, (-72, 23), (99, 39), (-95, 144), (-67, 136),
    *_HELIX * 15, (-65, 2), (110, 34), (-87, 150), (-67, 135),
    *_HELIX * 16,
]  # fmt: skip
_FIRST_ATOMS = ((-13.643, 6.132, -1.334), (-12.739, 6.871, -2.207), (-11.678, 7.608, -1.396))
_BURIED = ("LEU", "ILE", "VAL", "PHE", "MET", "TYR")
_EXPOSED = ("GLU", "LYS", "GLN", "ASP", "ASN", "SER", "THR")
_CONTACT = 3.2
"""The closest that atoms come without a bond."""


@dataclass(frozen=True)
class Complex:
    protein: Sequence[Atom]
    ligand: Sequence[Atom]
    partner: Atom
    """The one nitrogen or oxygen that is within hydrogen-bonding distance of the hydroxyl."""

    @property
    def hydroxyl(self) -> Atom:
        return self.ligand[0]

    @property
    def sequence(self) -> dict[int, str]:
        return {atom.number: atom.residue for atom in self.protein}

    @property
    def pocket(self) -> list[Atom]:
        lining = self.lining()
        return [atom for atom in self.protein if atom.number in lining]

    def lining(self, radius: float = POCKET_RADIUS) -> list[int]:
        """The numbers of the residues that have an atom this near the ligand."""
        return sorted({atom.number for atom in self.protein if gap([atom], self.ligand) <= radius})


def atoms_of(shape: Shape, chain: str, residue: str, number: int) -> list[Atom]:
    return [Atom(chain, residue, number, name, name[0], point) for name, point in shape.items()]


def gap(some: Iterable[Atom], others: Sequence[Atom]) -> float:
    pairs = product([atom.position for atom in some], [atom.position for atom in others])
    return min(starmap(math.dist, pairs), default=math.inf)


def moved(atoms: Iterable[Atom], angles: Vector, shift: Vector) -> list[Atom]:
    return [replace(atom, position=along(turned(atom.position, *angles), shift, 1)) for atom in atoms]


def scattered(random: Random, reach: Vector) -> Vector:
    x, y, z = (random.uniform(-most, most) for most in reach)
    return x, y, z


def bound_enzyme(random: Random) -> Complex:
    """Chain A. Its numbering, its sequence and the inhibitor's pose and code all vary."""
    bare = _alanines(random.randint(12, 43))
    code = f"{random.choice('BHKQZ')}{random.randint(2, 9)}{random.choice('JRWX')}"
    while True:
        angles = along((0, 0, random.choice((0, 180))), scattered(random, (35, 15, 40)), 1)
        place = along((0, 0, 2), scattered(random, (5, 1.5, 1.5)), 1)
        ligand = moved(atoms_of(INHIBITOR, "A", code, LIGAND_NUMBER), angles, place)
        if (found := _packed(random, bare, ligand)) and _has_clear_pocket(found):
            return found


def substituted(protein: Sequence[Atom], number: int, residue: str) -> list[Atom] | None:
    """None if the new side chain does not fit."""
    own = [atom for atom in protein if atom.number == number]
    others = [atom for atom in protein if atom.number != number]
    near = [atom for atom in others if math.dist(atom.position, own[1].position) < 10]
    for shape in rotamers(residue, {atom.name: atom.position for atom in own[:4]}):
        atoms = atoms_of(shape, own[0].chain, residue, number)
        if gap(atoms[5:], near) >= _CONTACT:
            return sorted([*others, *atoms], key=lambda atom: atom.number)
    return None


def _backbone() -> Iterator[Shape]:
    n, ca, c = _FIRST_ATOMS
    for (_, psi), (phi, _) in zip(_TORSIONS, [*_TORSIONS[1:], *_HELIX], strict=True):
        yield {"N": n, "CA": ca, "C": c, "O": placed(n, ca, c, 1.231, 120.5, psi + 180)}
        next_n = placed(n, ca, c, 1.329, 116.2, psi)
        next_ca = placed(ca, c, next_n, 1.458, 121.7, 180)
        n, ca, c = next_n, next_ca, placed(c, next_n, next_ca, 1.525, 111, phi)


def _alanines(first_number: int) -> list[Atom]:
    """With glycine where only it can make the turn."""
    protein: list[Atom] = []
    for number, (shape, (phi, _)) in enumerate(zip(_backbone(), _TORSIONS, strict=True), start=first_number):
        residue = "GLY" if phi > 0 else "ALA"
        protein += atoms_of(next(rotamers(residue, shape)), "A", residue, number)
    return protein


def _packed(random: Random, protein: Sequence[Atom], ligand: Sequence[Atom]) -> Complex | None:
    """Gives the hydroxyl its partner, and then grows whatever other side chains fit."""
    if gap(protein, ligand) < _CONTACT or not (found := _with_partner(random, protein, ligand)):
        return None
    stubs = [atom for atom in protein if atom.name == "CB" and atom.number != found.partner.number]
    random.shuffle(stubs)
    for stub in stubs:
        _, y, z = stub.position
        for residue in random.sample(_BURIED if math.hypot(y, z + 2) < 5.5 else _EXPOSED, 3):
            grown = substituted(found.protein, stub.number, residue)
            if grown and _leaves_clear(found, [atom for atom in grown if atom.number == stub.number]):
                found = replace(found, protein=grown)
                break
    return found


def _with_partner(random: Random, protein: Sequence[Atom], ligand: Sequence[Atom]) -> Complex | None:
    for stub in (atom for atom in protein if atom.name == "CB" and gap([atom], ligand[:1]) < 6):
        for residue in random.sample(_EXPOSED, 3):
            grown = substituted(protein, stub.number, residue) or []
            for atom in [each for each in grown if each.number == stub.number][5:]:
                bonded = atom.element in "NO" and 2.6 < gap([atom], ligand[:1]) < _CONTACT
                found = Complex(grown, ligand, atom)
                if bonded and gap([atom], ligand[1:]) > _CONTACT and _leaves_clear(found, grown):
                    return found
    return None


def _leaves_clear(found: Complex, atoms: Sequence[Atom]) -> bool:
    """Whether these atoms neither touch the ligand, nor rival its hydrogen bond, nor hide either end."""
    others = [atom for atom in atoms if atom != found.partner]
    hidden = any(
        atom.position[2] > end.position[2]
        # The cartoon is wider than the main chain that it follows.
        and math.dist(atom.position[:2], end.position[:2]) < (1.8 if atom.name in ("N", "CA", "C") else 0.9)
        for end in (found.hydroxyl, found.partner)
        for atom in (*atoms, *found.ligand)
    )
    rivals = [atom for atom in others if atom.element in "NO"]
    return not hidden and gap(others, found.ligand) >= _CONTACT and gap(rivals, [found.hydroxyl]) > 4


def _has_clear_pocket(found: Complex) -> bool:
    """No residue is at the pocket's edge, and the next usual radius would give another pocket."""
    pocket = found.lining(POCKET_RADIUS - 0.03)
    return len(pocket) >= 4 and pocket == found.lining(POCKET_RADIUS + 0.03) != found.lining(
        POCKET_RADIUS + 0.9
    )
