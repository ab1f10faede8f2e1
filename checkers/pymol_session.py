"""A PyMOL session, as PyMOL itself reads it, and checks of the structures in it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.checkers.molecules import Atom, Judge, Position, absent, heavy, sites, worst
from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

SESSION = "input/session.pse"
SUPERPOSED_RMSD = 1.0

Colour = Sequence[float]
_SCRIPT = Path(__file__).with_name("pymol_dump.py")


@dataclass(frozen=True)
class Drawn:
    atom: Atom
    colour: Colour
    cartoon: Colour | None
    sticks: bool
    label: str


@dataclass(frozen=True)
class Session:
    molecules: Mapping[str, Sequence[Drawn]]
    shown: Sequence[str]
    selections: Mapping[str, Sequence[tuple[str, int, str]]]
    """Each heavy atom's object, residue number and name."""
    distances: Sequence[tuple[Position, Position]]
    background: Colour
    centre: Position
    height: float
    """Of the view at its centre, in ångströms."""

    def drawn(self, name: str) -> Sequence[Drawn]:
        """If there is no such object, that settles the calling check."""
        if name not in self.molecules:
            found = ", ".join(self.molecules)
            raise Conclusive(missing("the session", expected=f"an object named {name}", found=found))
        return self.molecules[name]

    def atoms(self, name: str) -> list[Atom]:
        return [each.atom for each in self.drawn(name)]


def read_session(snapshot: Snapshot, file: str = SESSION) -> Session:
    data = read_with("pymol", ["pymol", "-cqk"], _SCRIPT, snapshot, file)
    molecules = {
        name: [Drawn(**row | {"atom": _atom(*row["atom"])}) for row in rows]
        for name, rows in data["molecules"].items()
    }
    return Session(**data | {"molecules": molecules})


def _atom(chain: str, residue: str, number: int, name: str, element: str, place: Sequence[float]) -> Atom:
    x, y, z = place
    return Atom(chain, residue, number, name, element, (x, y, z))


def in_object(name: str, judge: Judge) -> Check:
    return lambda now, start: judge(name, read_session(now).atoms(name))


def in_new_object(name: str, judge: Judge) -> Check:
    """Until there is one of that name, what is wrong with any other new object is told as missing."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        session = read_session(now)
        if name not in session.molecules:
            for draft in sorted(session.molecules.keys() - read_session(start).molecules.keys()):
                if (
                    result := judge(f"{draft}, not yet named {name}", session.atoms(draft))
                ).status == "wrong":
                    return result.model_copy(update={"status": "missing"})
        return judge(name, session.atoms(name))

    return check


def still_there(name: str, judge: Judge) -> Check:
    """For a guard, to which a lost object is damage."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        session = read_session(now)
        if name not in session.molecules:
            return wrong("the session", expected=f"the object {name}", found="it gone or renamed")
        return judge(name, session.atoms(name))

    return check


def same_shape(original: Sequence[Atom]) -> Judge:
    """The same atoms, moved only as one rigid body."""
    anchors = [atom.label for atom in original[:: len(original) // 4]]

    def spans(atoms: Sequence[Atom]) -> dict[tuple[str, str], float]:
        places = {atom.label: atom.position for atom in heavy(atoms)}
        return {(a, b): math.dist(places[a], places[b]) for a in anchors if a in places for b in places}

    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        before, after = spans(original), spans(atoms)
        if before.keys() != after.keys():
            return wrong(subject, expected="the atoms that it had", found="some added, lost or renamed")
        if (change := max(abs(before[pair] - after[pair]) for pair in before)) > 0.05:
            return wrong(subject, expected="the shape that it had", found=f"a change of {change:.1f} Å")
        return passed()

    return judge


def superposed(original: Sequence[Atom], reference: Sequence[Atom]) -> Judge:
    """Alpha carbons are paired by residue number."""
    targets = {atom.number: atom.position for atom in reference if atom.name == "CA"}

    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        pairs = [(a.position, targets[a.number]) for a in atoms if a.name == "CA" and a.number in targets]
        rmsd = math.sqrt(sum(math.dist(*pair) ** 2 for pair in pairs) / len(pairs)) if pairs else math.inf
        if rmsd <= SUPERPOSED_RMSD:
            return passed()
        kind = wrong if absent(original, atoms) else missing
        return kind(subject, expected=f"an RMSD of at most {SUPERPOSED_RMSD} Å", found=f"{rmsd:.1f} Å")

    return judge


def mutated(parent: Sequence[Atom], changes: Mapping[int, Sequence[Atom]]) -> Judge:
    """`changes` has each new residue's atoms. Its side chain may take any shape."""
    kept = [atom for atom in parent if atom.number not in changes]

    def judge(subject: str, atoms: Sequence[Atom]) -> Result:
        others = [atom for atom in heavy(atoms) if atom.number not in changes]
        if differing := [*absent(kept, others), *absent(others, kept)]:
            return wrong(subject, expected="no other change", found=f"a change to {sites(differing)}")
        results = [passed()]
        for number, new in changes.items():
            old, found = ([atom for atom in heavy(each) if atom.number == number] for each in (parent, atoms))
            where, now = f"residue {number} of {subject}", sites(found) or "nothing"
            if now != sites(new):
                results.append(
                    (missing if now == sites(old) else wrong)(where, expected=sites(new), found=now)
                )
            elif absent(new, found, math.inf) or absent([a for a in new if a.name == "CA"], found, 0.5):
                results.append(wrong(where, expected="a whole residue in place", found="atoms gone or moved"))
        return worst(results)

    return judge


def selected(selection: str, name: str, expected: Sequence[Atom]) -> Check:
    """Just these atoms of the object `name`."""
    wanted = {(name, atom.number, atom.name) for atom in expected}

    def check(now: Snapshot, start: Snapshot) -> Result:
        subject, selections = f"the selection {selection}", read_session(now).selections
        named = bool(selections.get(selection))
        found = {
            (owner, number, atom)
            for owner, number, atom in selections.get(selection if named else "sele", ())
        }
        if (extra := sorted({f"{number} of {owner}" for owner, number, _ in found - wanted})) and (
            named or found > wanted
        ):
            kind, subject = (wrong, subject) if named else (missing, f"sele, not yet named {selection}")
            return kind(subject, expected=f"only {sites(expected)}", found=f"also {', '.join(extra)}")
        if not named:
            return missing(subject, expected=sites(expected))
        if lacking := [atom for atom in expected if (name, atom.number, atom.name) not in found]:
            return missing(subject, expected=f"all of {sites(lacking)}", found="atoms left out")
        return passed()

    return check
