"""A PDB file's residues, or the atoms of an SD file (V2000)."""

import math
from collections.abc import Iterator, Sequence

from wgym_desktop.checkers.molecule.atoms import Atom, Position, bonding, by_place, described, residues
from wgym_desktop.checkers.reading import MAX_TEXT_BYTES, parsing, read_bytes
from wgym_desktop.sdk import Facts, Free, Snapshot

NOISE = {
    "the order and serial numbers of atoms, and TER, MODEL and END": "They follow from the export's options.",
    "a PDB file's CONECT records": "They are optional, and its readers find bonds by distance.",
    "the names and directions of hydrogens": "Each program picks its own. Each atom's count is a fact.",
    "an SD file's header, and its flags for stereochemistry": "They say who wrote it, and what places show.",
}
FREE = (Free(("Notes",), "Headers, remarks and data fields change no atom.", new=True),)

_STRUCTURAL = ("ATOM", "HETATM", "CONECT", "TER", "MODEL", "END", "M  END", "$$$$")
_SD_CHARGES = (0, 3, 2, 1, 0, -1, -2, -3)


def read(snapshot: Snapshot, file: str) -> Facts:
    atoms, rest = read_atoms(snapshot, file)
    notes = {"Notes": [line for line in rest if line.strip() and not line.startswith(_STRUCTURAL)] or None}
    if _is_sd(file):
        return {"Atoms": by_place(atom for _, atom in described(atoms))} | notes
    return {"Residues": residues(atoms)} | notes


def read_atoms(snapshot: Snapshot, file: str) -> tuple[list[tuple[Atom, Facts]], list[str]]:
    """Each atom with its details, and the lines that may say something else."""
    lines = read_bytes(snapshot, file, MAX_TEXT_BYTES).decode("utf-8-sig", "replace").splitlines()
    with parsing(file, "an SD file" if _is_sd(file) else "a PDB file"):
        if _is_sd(file):
            atoms = list(_sd_atoms(lines))
            lines = [line for line in lines[4:] if not line.lstrip(" -")[:1].isdigit()]
        else:
            atoms = [_pdb_atom(line) for line in lines if line.startswith(("ATOM", "HETATM"))]
        if not atoms:
            raise ValueError("another format, or no atoms")
    return atoms, lines


def _is_sd(file: str) -> bool:
    return file.lower().endswith((".sdf", ".mol"))


def _pdb_atom(line: str) -> tuple[Atom, Facts]:
    name, element = line[12:16].strip(), line[76:78].strip()
    return Atom(line[21], line[17:20].strip(), int(line[22:26]), name, element, _position(line[30:], 8)), {
        "hetero": line.startswith("HETATM"),
        "alternate": line[16].strip(),
        "insertion": line[26].strip(),
        "occupancy": float(line[54:60].strip() or 0),
        "B-factor": float(line[60:66].strip() or 0),
        "segment": line[72:76].strip(),
        "charge": int(line[78:80][::-1]) if line[78:79].isdigit() else 0,
    }


def _sd_atoms(lines: Sequence[str]) -> Iterator[tuple[Atom, Facts]]:
    """Of every record, so that a second molecule shows."""
    for first, counts in enumerate(lines, start=1):
        if counts.rstrip().endswith("V2000"):
            rows = lines[first : (last := first + int(counts[:3]))]
            atoms = [Atom("", "", 0, "", row[31:34].strip(), _position(row, 10)) for row in rows]
            table = lines[last : last + int(counts[3:6])]
            bonds = [(int(row[:3]) - 1, int(row[3:6]) - 1, int(row[6:9])) for row in table]
            for atom, row, bonded in zip(atoms, rows, bonding(atoms, bonds), strict=True):
                yield atom, bonded | {"charge": _SD_CHARGES[int(row[36:39].strip() or 0)]}


def _position(text: str, width: int) -> Position:
    x, y, z = (float(text[start : start + width]) for start in (0, width, 2 * width))
    if not math.isfinite(x + y + z):
        raise ValueError(f"an atom at {x}, {y}, {z}")
    return x, y, z
