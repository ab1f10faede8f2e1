"""Amino acids and small molecules, built from standard bond lengths and angles."""

import itertools
import math
from collections.abc import Iterator, Mapping

from wgym_desktop.apps_setup.pymol.geometry import Vector, placed

Shape = Mapping[str, Vector]
"""One residue's heavy atoms, by name."""

_RING = """CG N CA CB 1.50 114 a; CD1 CA CB CG 1.39 120 b; CD2 CA CB CG 1.39 120 b+180;
    CE1 CB CG CD1 1.39 120 180; CE2 CB CG CD2 1.39 120 180; CZ CG CD1 CE1 1.39 120 0"""
_GAMMA = "CG N CA CB 1.52 113 a"
_DELTA = f"{_GAMMA}; CD CA CB CG 1.52 112 b"
_SIDE_CHAINS: dict[str, tuple[str, list[tuple[int, ...]]]] = {
    "ALA": ("", [()]),
    "SER": ("OG N CA CB 1.42 111 a", [(-65,), (62,), (180,)]),
    "THR": ("OG1 N CA CB 1.43 109 a; CG2 N CA CB 1.53 111 a+240", [(-60,), (60,)]),
    "VAL": ("CG1 N CA CB 1.53 111 a; CG2 N CA CB 1.53 110 a+123", [(172,)]),
    "LEU": (f"{_GAMMA}; CD1 CA CB CG 1.52 111 b; CD2 CA CB CG 1.52 111 b+123", [(-65, 175), (180, 62)]),
    "ILE": ("CG1 N CA CB 1.53 110 a; CG2 N CA CB 1.53 111 a+237; CD1 CA CB CG1 1.52 114 b", [(-65, 170)]),
    "MET": (f"{_GAMMA}; SD CA CB CG 1.81 113 b; CE CB CG SD 1.79 101 c", [(-67, 180, 75), (180, 180, 75)]),
    "PHE": (_RING, [(180, 80), (-72, 105)]),
    "TYR": (f"{_RING}; OH CD1 CE1 CZ 1.38 120 180", [(180, 80), (-72, 105)]),
    "ASP": (f"{_GAMMA}; OD1 CA CB CG 1.25 119 b; OD2 CA CB CG 1.25 118 b+180", [(-70, -15), (185, 65)]),
    "ASN": (f"{_GAMMA}; OD1 CA CB CG 1.23 121 b; ND2 CA CB CG 1.33 116 b+180", [(-70, -20), (185, 30)]),
    "GLU": (
        f"{_DELTA}; OE1 CB CG CD 1.25 119 c; OE2 CB CG CD 1.25 118 c+180",
        [(-67, 180, -10), (180, 180, 0), (-65, -65, -40), (180, 65, 10)],
    ),
    "GLN": (
        f"{_DELTA}; OE1 CB CG CD 1.23 121 c; NE2 CB CG CD 1.33 116 c+180",
        [(-67, 180, -25), (180, 180, 0), (-65, -65, -40), (180, 65, 60)],
    ),
    "LYS": (
        f"{_DELTA}; CE CB CG CD 1.52 111 180; NZ CG CD CE 1.49 112 180",
        [(-67, 180), (180, 180), (-62, -68)],
    ),
}
"""Each atom beyond CB with the three that it follows, its bond, angle and torsion. Then common rotamers,
which give the torsions a, b and c."""

_LETTERS = dict(zip([*_SIDE_CHAINS, "GLY"], "ASTVLIMFYDNEQKG", strict=True))

WATER: Shape = {"O": (0, 0, 0)}
SULFATE: Shape = {
    "S": (0, 0, 0),
    "O1": (0.85, 0.85, 0.85),
    "O2": (0.85, -0.85, -0.85),
    "O3": (-0.85, 0.85, -0.85),
    "O4": (-0.85, -0.85, 0.85),
}
INHIBITOR: Shape = {
    "O1": (-2.76, 0, 0),
    "C1": (-1.39, 0, 0),
    "C2": (-0.70, 1.20, 0),
    "C3": (0.70, 1.20, 0),
    "C4": (1.39, 0, 0),
    "C5": (0.70, -1.20, 0),
    "C6": (-0.70, -1.20, 0),
    "C7": (2.88, 0, 0),
    "O2": (3.50, 1.06, 0),
    "N1": (3.49, -1.18, 0),
}
"""4-Hydroxybenzamide."""
DOUBLE_BONDS = {("C1", "C2"), ("C3", "C4"), ("C5", "C6"), ("C7", "O2")}


def letter(residue: str) -> str:
    return _LETTERS[residue]


def rotamers(residue: str, backbone: Shape) -> Iterator[Shape]:
    """The whole residue, in each of its side chain's common shapes."""
    if residue == "GLY":
        yield backbone
        return
    rows, choices = _SIDE_CHAINS[residue]
    for torsions in choices:
        atoms = {**backbone, "CB": placed(backbone["C"], backbone["N"], backbone["CA"], 1.53, 110.5, -122.5)}
        known = dict(zip("abc", torsions, strict=False))
        for row in filter(None, rows.split(";")):
            name, first, second, third, bond, angle, twist = row.split()
            degrees = sum(known[term] if term in known else int(term) for term in twist.split("+"))
            atoms[name] = placed(atoms[first], atoms[second], atoms[third], float(bond), int(angle), degrees)
        yield atoms


def bonds(shape: Shape) -> list[tuple[str, str]]:
    return [
        pair for pair in itertools.combinations(shape, 2) if math.dist(*map(shape.__getitem__, pair)) < 1.9
    ]
