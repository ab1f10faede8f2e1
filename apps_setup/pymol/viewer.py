"""Where a residue is in the sequence viewer, and an atom in the picture below it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from wgym_desktop.apps_setup.pymol.protein import LIGAND_NUMBER
from wgym_desktop.apps_setup.pymol.session import Camera
from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.sdk import Click, Drag, Point

_LEFT, _LETTER, _FIRST_ROW_Y, _ROW = 2, 8, 234, 26
_TOP, _BOTTOM, _WIDTH = 215, 850, 1220
_HALF_ANGLE = math.radians(10)


@dataclass(frozen=True)
class Viewer:
    shown: Mapping[str, Sequence[Atom]]
    """The objects that are switched on, from the top."""

    def residue(self, name: str, atom: Atom) -> Click:
        x, y = self._place(name, atom)
        return Click(x=x, y=y)

    def stretch(self, name: str, atoms: Sequence[Atom]) -> Click | Drag:
        """Selects from the first one's residue to the last one's."""
        first, last = self._place(name, atoms[0]), self._place(name, atoms[-1])
        return self.residue(name, atoms[0]) if first == last else Drag(path=(first, last))

    def atom(self, atom: Atom, camera: Camera) -> Click:
        top = _TOP + _ROW * len(self.shown)
        x, y, z = (value - origin for value, origin in zip(atom.position, camera.target, strict=True))
        scale = (_BOTTOM - top) / 2 / math.tan(_HALF_ANGLE) / (camera.distance - z)
        return Click(x=round(_WIDTH / 2 + x * scale), y=round((top + _BOTTOM) / 2 - y * scale))

    def _place(self, name: str, wanted: Atom) -> Point:
        column = len("///A/") + max(map(len, self.shown))
        column += any(_spelled_out(atoms[0]) for atoms in self.shown.values())
        residues = list({atom.site: atom for atom in self.shown[name]}.values())
        for this, following in pairwise(residues):
            if this.site == wanted.site:
                break
            column += 3 if _spelled_out(this) else 1
            if this.chain != following.chain:
                column += len("/B/")
            elif _spelled_out(this) or _spelled_out(following):
                column += 1
        return _LEFT + _LETTER * column + _LETTER // 2, _FIRST_ROW_Y + _ROW * list(self.shown).index(name)


def _spelled_out(atom: Atom) -> bool:
    """An amino acid or a water is one letter."""
    return atom.number >= LIGAND_NUMBER and atom.residue != "HOH"
