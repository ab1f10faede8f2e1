"""Stages that prepare and model structures. A `panel` or a `viewer` is as the stage finds it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from wgym_desktop.apps_setup.pymol import gestures
from wgym_desktop.apps_setup.pymol.gestures import NEW_OBJECT, SELE, choose
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import POCKET_RADIUS, Complex
from wgym_desktop.apps_setup.pymol.residues import INHIBITOR_HYDROGENS
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.checkers.molecules import Atom, Judge, all_hydrogens, exported, holding, polar_hydrogens
from wgym_desktop.checkers.pymol_figure import in_sticks
from wgym_desktop.checkers.pymol_session import (
    in_new_object,
    in_object,
    mutated,
    selected,
    superposed,
)
from wgym_desktop.model.oracle import Oracle, OracleStep, Say
from wgym_desktop.model.task import Stage

POCKET = "(pocket)"


def pocket(viewer: Viewer, name: str, bound: Complex) -> Stage:
    """It adds its selection to a panel that holds only the viewer's objects."""
    panel, lining = Panel(*viewer.shown), bound.lining()

    def play(radius: int) -> Oracle:
        return [
            Say(f"Click the inhibitor, {bound.hydroxyl.residue}, at the end of the sequence of {name}."),
            viewer.residue(name, bound.hydroxyl),
            *choose(panel.plus(SELE), SELE, "A", "modify", "around", f"residues within {radius} A"),
            *gestures.rename(panel.plus(SELE), SELE, "pocket"),
            *choose(panel.plus(POCKET), POCKET, "S", "sticks"),
            *gestures.DESELECT,
        ]

    return Stage(
        "pocket",
        f"Make the selection named pocket from the residues of {name} around the inhibitor, shown as sticks.",
        all_of(
            selected("pocket", name, [atom for atom in bound.protein if atom.number in lining]),
            in_sticks(name, lining, only_among=bound.sequence),
        ),
        oracle=play(POCKET_RADIUS),
        slip=play(POCKET_RADIUS + 1),
    )


def extracted(
    viewer: Viewer, source: str, name: str, ligand: Sequence[Atom], *, slip: Atom, find_out: Oracle
) -> Stage:
    """It adds SELE and `name` to a panel that holds only the viewer's objects."""
    panel = Panel(*viewer.shown, SELE, NEW_OBJECT)

    def play(atom: Atom) -> Oracle:
        return [
            *find_out,
            Say(f"Click {atom.residue} after chain {atom.chain} in the sequence viewer."),
            viewer.residue(source, atom),
            *choose(panel, SELE, "A", "extract object"),
            *gestures.rename(panel, NEW_OBJECT, name),
        ]

    return Stage(
        name,
        f"Put the better-resolved copy of the inhibitor into an object of its own, named {name}.",
        in_new_object(name, holding(ligand)),
        oracle=play(ligand[0]),
        slip=play(slip),
    )


def stripped(
    panel: Panel,
    viewer: Viewer,
    name: str,
    kept: Sequence[Atom],
    *,
    leftovers: Sequence[Atom],
    slip: Sequence[Atom],
    finding: str,
    needs: Sequence[str],
) -> Stage:
    """`slip` is another choice of atoms to keep. SELE leaves the panel with the rest."""

    def play(keep: Sequence[Atom]) -> Oracle:
        runs = groupby(viewer.shown[name], key=set(keep).__contains__)
        return [
            Say(f"{finding} In the sequence viewer, drag across everything that is to go."),
            *(viewer.stretch(name, list(atoms)) for stays, atoms in runs if not stays),
            *choose(panel, SELE, "A", "remove atoms"),
        ]

    return Stage(
        "receptor",
        f"Strip {name} down to the chosen protein chain and the one water that is to be kept.",
        in_object(name, holding(kept, leftovers=leftovers)),
        oracle=play(kept),
        slip=play(slip),
        needs=needs,
        answers=[atom.site for atom in kept if atom.residue == "HOH"],
    )


def protonated(panel: Panel, receptor: str, ligand: str, *, needs: Sequence[str]) -> Stage:
    def play(receptors: str) -> Oracle:
        return [
            *choose(panel, receptor, "A", "hydrogens", receptors),
            *choose(panel, ligand, "A", "hydrogens", "add"),
        ]

    return Stage(
        "hydrogens",
        f"Give {receptor} its polar hydrogens only, and {ligand} all of its hydrogens.",
        all_of(in_object(receptor, polar_hydrogens), in_object(ligand, all_hydrogens(INHIBITOR_HYDROGENS))),
        oracle=play("add polar"),
        slip=play("add"),
        needs=needs,
    )


def export(stage: str, name: str, file: str, *judges: Judge, slip: str, needs: Sequence[str]) -> Stage:
    """`slip` is another object."""
    return Stage(
        stage,
        f"Export {name}, and nothing else, to {file}.",
        exported(file, *judges),
        oracle=gestures.export_molecule(name, file),
        slip=gestures.export_molecule(slip, file),
        needs=needs,
    )


def superposition(structures: Mapping[str, Sequence[Atom]], reference: str) -> Stage:
    """It adds an alignment to the panel, which these structures head."""
    panel, others = Panel(*structures), [name for name in structures if name != reference]
    return Stage(
        "superposition",
        f"Superpose the other structures on {reference}.",
        all_of(*(in_object(name, superposed(structures[name], structures[reference])) for name in others)),
        oracle=choose(panel, reference, "A", "align", "all to this"),
        slip=choose(panel, others[0], "A", "align", "all to this"),
    )


def mutant(
    panel: Panel,
    viewer: Viewer,
    parent: str,
    name: str,
    changes: Mapping[int, Sequence[Atom]],
    *,
    find_out: Oracle,
    answers: Sequence[str],
    needs: Sequence[str],
) -> Stage:
    """It adds `name` to the panel. `changes` has the atoms of each new residue."""
    atoms = viewer.shown[parent]
    after = Viewer({**viewer.shown, name: atoms})
    old = {atom.number: atom for atom in atoms}
    wanted = {number: new[0].residue for number, new in changes.items()}
    first = min(wanted)

    def play(residues: Mapping[int, str]) -> list[OracleStep]:
        return [
            *find_out,
            *choose(panel, parent, "A", "copy to object", "new"),
            *gestures.rename(panel.plus(NEW_OBJECT), NEW_OBJECT, name),
            *gestures.mutate([(after.residue(name, old[n]), n, residue) for n, residue in residues.items()]),
        ]

    return Stage(
        name,
        f"Copy {parent} to an object named {name}, and give it the resistant isolate's pocket substitutions.",
        in_object(name, mutated(atoms, changes)),
        oracle=play(wanted),
        slip=play(wanted | {first: "TRP"}),
        needs=needs,
        answers=answers,
    )
