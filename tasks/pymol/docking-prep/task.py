"""A dimer with an inhibitor in each chain. The better one is to be docked back into its own chain."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.pymol import gestures
from wgym_desktop.apps_setup.pymol.gestures import NEW_OBJECT, SELE, choose
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import LIGAND_NUMBER, bound_enzyme, gap
from wgym_desktop.apps_setup.pymol.session import SESSION, Camera, write_session
from wgym_desktop.apps_setup.pymol.stages import copy_of, export, residues_of, spare_objects
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.sdk import (
    Claim,
    Facts,
    Free,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    one_of,
)

from . import scenario

XTAL, LIGAND, NOTES = "xtal", "ligand", "refinement.txt"
REQUEST = """\
We want to dock our inhibitor back into its own crystal structure, which is open in PyMOL as the object \
xtal. It is a dimer, and each chain binds a copy of the inhibitor. Work with the chain whose copy fits \
the electron density better: the crystallographer's notes are in input/refinement.txt (Documents, on the \
taskbar).

That copy is to be an object of its own, named ligand, with all of its hydrogens. What remains in xtal is \
to be the receptor: that protein chain and the one water that is hydrogen-bonded to that copy, and \
nothing else, with polar hydrogens only. No heavy atom may move or change. The docking program needs \
the finished receptor as a PDB file, output/receptor.pdb, and the ligand as an SD file, output/ligand.sdf; \
both folders are on the Desktop. Save the session under its present name as well, with no other molecule on \
show than those of the crystal."""

ON_THE_INHIBITOR = {"O1": 1, "C2": 1, "C3": 1, "C5": 1, "C6": 1, "N1": 2}
ON_DONORS = {"N": one_of(1, 2, 3), "NZ": one_of(2, 3), "ND2": 2, "NE2": 2, "OG": 1, "OG1": 1, "OH": 1}
"""Hydrogens, by the atom that carries them. How acids and amines are charged is left open."""


def hydrogens(ligand: Sequence[Atom], receptor: Sequence[Atom]) -> Facts:
    goal: Facts = {XTAL: {"Residues": {}}, LIGAND: {"Residues": {}}}
    count: object
    for atom in (*ligand, *receptor):
        if atom.number == LIGAND_NUMBER:
            name, count = LIGAND, ON_THE_INHIBITOR.get(atom.name)
        elif atom.residue in ("ASP", "GLU") and atom.name[:2] in ("OD", "OE"):
            name, count = XTAL, one_of(None, 1)
        else:
            name, count = XTAL, 2 if atom.residue == "HOH" else ON_DONORS.get(atom.name)
        goal[name]["Residues"].setdefault(atom.key, {"Atoms": {}})["Atoms"][atom.name] = {"hydrogens": count}
    return {"Objects": goal}


def build(seed: int) -> Workflow:
    random = Random(seed)
    bound = bound_enzyme(random)
    first = [*bound.protein, *bound.ligand, *scenario.solvent(random, bound, waters=4)]
    atoms = [*first, *scenario.second_chain(first)]
    best, other = random.sample("AB", 2)
    fits = {best: random.uniform(0.9, 0.97), other: random.uniform(0.68, 0.82)}
    protein = [a for a in atoms if a.chain == best and a.number < LIGAND_NUMBER]
    ligand, spare = ([a for a in atoms if (a.chain, a.number) == (c, LIGAND_NUMBER)] for c in (best, other))
    water, decoy, *_ = sorted((a for a in atoms if a.residue == "HOH"), key=lambda a: gap([a], ligand))
    receptor, rest = [*protein, water], [atom for atom in atoms if atom not in ligand]

    def write_inputs(folder: Path) -> None:
        write_session(folder, {XTAL: atoms}, Camera((0, 13, 0), 170))
        (folder / NOTES).write_text(scenario.refinement_notes(atoms, fits), encoding="utf-8")

    def extract(atom: Atom) -> Oracle:
        panel = Panel(XTAL, SELE, NEW_OBJECT)
        return [
            *gestures.look_up(NOTES, f"The copy in chain {best} fits the density better."),
            Say(f"Click {atom.residue} after chain {atom.chain} in the sequence viewer."),
            Viewer({XTAL: atoms}).residue(XTAL, atom),
            *choose(panel, SELE, "A", "extract object"),
            *gestures.rename(panel, NEW_OBJECT, LIGAND),
        ]

    def strip(kept: Sequence[Atom]) -> Oracle:
        viewer, runs = Viewer({XTAL: rest, LIGAND: ligand}), groupby(rest, key=set(kept).__contains__)
        return [
            Say(
                f"By the notes, {water.site} is the water on the inhibitor."
                " In the sequence viewer, drag across everything that is to go."
            ),
            *(viewer.stretch(XTAL, list(run)) for stays, run in runs if not stays),
            *choose(Panel(XTAL, SELE, LIGAND), SELE, "A", "remove atoms"),
        ]

    def protonate(choice: str) -> Oracle:
        panel = Panel(XTAL, LIGAND)
        return [
            *choose(panel, XTAL, "A", "hydrogens", choice),
            *choose(panel, LIGAND, "A", "hydrogens", "add"),
        ]

    def extracted(now: Facts, start: Facts) -> Facts:
        key = ligand[0].key
        return {"Objects": {LIGAND: copy_of(XTAL, {key: residues_of(start, XTAL)[key]})}}

    stripped = {atom.key: None for atom in atoms} | {atom.key: {"name": atom.residue} for atom in receptor}
    stages = [
        Stage(
            LIGAND,
            f"Put the better-resolved copy of the inhibitor into an object of its own, named {LIGAND}.",
            Claim(SESSION, extracted),
            extract(ligand[0]),
            extract(spare[0]),
        ),
        Stage(
            "receptor",
            f"Strip {XTAL} down to the chosen protein chain and the one water that is to be kept.",
            Claim(SESSION, {"Objects": {XTAL: {"Residues": stripped}}}),
            strip(receptor),
            strip([*protein, decoy]),
            needs=[LIGAND],
            answers=[water.site],
        ),
        Stage(
            "hydrogens",
            f"Give {XTAL} its polar hydrogens only, and {LIGAND} all of its hydrogens.",
            Claim(SESSION, hydrogens(ligand, receptor)),
            protonate("add polar"),
            protonate("add"),
            needs=["receptor"],
        ),
        export("receptor-file", XTAL, "output/receptor.pdb", slip=LIGAND, needs=["hydrogens"]),
        export("ligand-file", LIGAND, "output/ligand.sdf", slip=XTAL, needs=["hydrogens"]),
    ]
    free = [
        *spare_objects(atoms),
        Free(("On show",), "The session is no figure."),
        Free(("Objects", XTAL, "Residues", "*", "Atoms", "*", "charge"), "The ticket leaves charges open."),
    ]
    guards = [nothing_else_changed(stages, free)]
    return Workflow(company_for(seed).ticket(REQUEST), stages, guards, gestures.SAVE, write_inputs)
