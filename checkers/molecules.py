"""Atoms, the PDB and SD files that hold them, and comparing what is there with what should be."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.reading import MAX_TEXT_BYTES, read_bytes
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Position = tuple[float, float, float]
SAME_PLACE = 0.02
"""In ångströms. Files round their coordinates."""

_DONORS = {"N", "OG", "OG1", "OH", "ND2", "NE2", "NZ"}


@dataclass(frozen=True)
class Atom:
    chain: str
    residue: str
    number: int
    name: str
    element: str
    position: Position

    @property
    def site(self) -> str:
        return f"{self.residue} {self.chain}{self.number}"

    @property
    def label(self) -> str:
        return f"{self.name} of {self.site}"


Judge = Callable[[str, Sequence[Atom]], Result]
"""Given what the user calls some atoms, and the atoms."""


def heavy(atoms: Iterable[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.element != "H"]


def sites(atoms: Iterable[Atom]) -> str:
    return ", ".join(dict.fromkeys(atom.site for atom in atoms))


def absent(wanted: Iterable[Atom], among: Iterable[Atom], within: float = SAME_PLACE) -> list[Atom]:
    """Those that are gone, renamed or moved."""
    places = {atom.label: atom.position for atom in among}
    return [a for a in wanted if a.label not in places or math.dist(a.position, places[a.label]) > within]


def worst(results: Iterable[Result]) -> Result:
    return min(results, key=lambda result: ("wrong", "missing", "pass").index(result.status))


def containing(expected: Sequence[Atom]) -> Judge:
    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        if lost := absent(expected, atoms):
            return wrong(subject, expected=f"{sites(lost)} in place", found="it gone, changed or moved")
        return passed()

    return judge


def holding(expected: Sequence[Atom], *, leftovers: Sequence[Atom] = ()) -> Judge:
    """Just these heavy atoms, in place. Any of `leftovers` is still to be removed."""

    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        found = heavy(atoms)
        if (kept := containing(expected)(subject, found)).status != "pass":
            return kept
        if extra := absent(found, expected):
            kind = wrong if absent(extra, leftovers) else missing
            return kind(subject, expected="nothing else", found=sites(extra))
        if len(found) != len(expected):
            return wrong(subject, expected=f"{len(expected)} heavy atoms", found=len(found))
        return passed()

    return judge


def posed_as(expected: Sequence[Atom]) -> Judge:
    """For formats that name no atom."""

    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        found = heavy(atoms)
        placed = sum(
            any(a.element == b.element and math.dist(a.position, b.position) <= SAME_PLACE for b in found)
            for a in expected
        )
        if placed == len(found) == len(expected):
            return passed()
        wanted = f"the {len(expected)} heavy atoms of {sites(expected)}, in place"
        return wrong(subject, expected=wanted, found=f"{placed} of them among {len(found)}")

    return judge


def polar_hydrogens(subject: str, atoms: Sequence[Atom]) -> Result:
    """On every donor, and on no carbon. How acids and amines are charged is left open."""
    carriers = _carriers(atoms)
    if carbons := [atom for atom in carriers if atom.element == "C"]:
        return wrong(subject, expected="polar hydrogens only", found=f"a hydrogen on {carbons[0].label}")
    if bare := [a for a in heavy(atoms) if (a.name in _DONORS or a.residue == "HOH") and a not in carriers]:
        return missing(subject, expected=f"a hydrogen on {bare[0].label}", found="none")
    return passed()


def all_hydrogens(count: int) -> Judge:
    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        if (found := len(_carriers(atoms))) == count:
            return passed()
        return (missing if found < count else wrong)(subject, expected=f"{count} hydrogens", found=found)

    return judge


def exported(name: str, *judges: Judge) -> Check:
    """A PDB or SD file, by its name. One that is there and unfinished is wrong."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        atoms = read_atoms(now, name)
        result = worst(judge(name, atoms) for judge in judges)
        return result.model_copy(update={"status": "wrong"}) if result.status == "missing" else result

    return check


def _carriers(atoms: Sequence[Atom]) -> list[Atom]:
    """The atom that each hydrogen is bonded to. A stray hydrogen has none."""
    others, carriers = heavy(atoms), []
    for hydrogen in (atom for atom in atoms if atom.element == "H"):
        length, nearest = min(
            ((math.dist(atom.position, hydrogen.position), atom) for atom in others),
            key=lambda pair: pair[0],
            default=(math.inf, hydrogen),
        )
        carriers += [nearest] * (length < 1.4)
    return carriers


def read_atoms(now: Snapshot, name: str) -> list[Atom]:
    lines = read_bytes(now, name, MAX_TEXT_BYTES).decode("utf-8-sig", "replace").splitlines()
    parse, kind = (
        (_sd_atoms, "an SD file") if name.lower().endswith((".sdf", ".mol")) else (_pdb_atoms, "a PDB file")
    )
    try:
        atoms = parse(lines)
    except (ValueError, IndexError):
        atoms = []
    if not atoms:
        raise Conclusive(wrong(name, expected=kind, found="another format, or no atoms"))
    return atoms


def _pdb_atoms(lines: Sequence[str]) -> list[Atom]:
    return [
        Atom(
            line[21],
            line[17:20].strip(),
            int(line[22:26]),
            line[12:16].strip(),
            line[76:78].strip(),
            _position(line[30:], 8),
        )
        for line in lines
        if line.startswith(("ATOM", "HETATM"))
    ]


def _sd_atoms(lines: Sequence[str]) -> list[Atom]:
    """Of every record, so that a second molecule shows."""
    return [
        Atom("", "", 0, "", line[31:34].strip(), _position(line, 10))
        for index, counts in enumerate(lines, start=1)
        if counts.rstrip().endswith("V2000")
        for line in lines[index : index + int(counts[:3])]
    ]


def _position(text: str, width: int) -> Position:
    x, y, z = (float(text[start : start + width]) for start in (0, width, 2 * width))
    if not math.isfinite(x + y + z):
        raise ValueError(text)
    return x, y, z
