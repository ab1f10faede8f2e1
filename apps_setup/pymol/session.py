"""The session that a task opens."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.apps_setup.pymol.geometry import Vector
from wgym_desktop.apps_setup.pymol.protein import LIGAND_NUMBER
from wgym_desktop.apps_setup.pymol.residues import DOUBLE_BONDS, INHIBITOR, bonds
from wgym_desktop.checkers.molecule.atoms import Atom

SESSION = "input/session.pse"

_SCRIPT = Path(__file__).with_name("make_session.py")


@dataclass(frozen=True)
class Camera:
    """Looks down the z axis."""

    target: Vector
    distance: float


def write_session(folder: Path, structures: Mapping[str, Sequence[Atom]], camera: Camera) -> None:
    from wgym_desktop.sdk.headless import made_by

    far = camera.distance
    view = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -far, *camera.target, far - 40, far + 40, -20]
    plan = {"structures": {name: pdb_text(atoms) for name, atoms in structures.items()}, "view": view}
    files: dict[str, Path | bytes] = {_SCRIPT.name: _SCRIPT, "session.json": json.dumps(plan).encode()}
    session = made_by("pymol", ["pymol", "-cqk", _SCRIPT.name], files, "session.pse")
    (folder / Path(SESSION).name).write_bytes(session)


def pdb_text(atoms: Sequence[Atom]) -> str:
    lines = []
    for serial, atom in enumerate(atoms, start=1):
        record = "HETATM" if atom.number >= LIGAND_NUMBER else "ATOM"
        place = "".join(f"{value:8.3f}" for value in atom.position)
        lines.append(
            f"{record:6}{serial:5}  {atom.name:3} {atom.residue} {atom.chain}{atom.number:4}    {place}"
            f"  1.00 20.00{atom.element:>12}"
        )
    serials = {(a.chain, a.name): serial for serial, a in enumerate(atoms, 1) if a.number == LIGAND_NUMBER}
    for chain in sorted({chain for chain, _ in serials}):
        for one, other in bonds(INHIBITOR):
            # PyMOL reads a partner that is listed twice as a double bond.
            order = 2 if (one, other) in DOUBLE_BONDS else 1
            lines.append(f"CONECT{serials[chain, one]:5}" + f"{serials[chain, other]:5}" * order)
    return "\n".join([*lines, "END", ""])
