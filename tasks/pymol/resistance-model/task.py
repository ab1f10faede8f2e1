"""Three isolates differ from the wild type. One resists the inhibitor, and its pocket is to be modelled."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.pymol import gestures
from wgym_desktop.apps_setup.pymol.gestures import NEW_OBJECT, SELE, choose
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import POCKET_RADIUS, bound_enzyme, moved, scattered
from wgym_desktop.apps_setup.pymol.residues import letter
from wgym_desktop.apps_setup.pymol.session import SESSION, Camera, write_session
from wgym_desktop.apps_setup.pymol.stages import (
    IN_STICKS,
    POCKET,
    by_element,
    copy_of,
    export,
    pocket,
    residues_of,
    spare_objects,
)
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.sdk import (
    Claim,
    Click,
    Facts,
    Free,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
)

from . import goals, scenario

WILD, MUTANT, ALIGNMENT, ASSAY = "wild_type", "mutant", "the alignment", "assay.txt"
ISOLATES = {"isolate_1": (44, 0, 0), "isolate_2": (0, -38, 0), "isolate_3": (44, -38, 0)}
REQUEST = f"""\
One of three clinical isolates has become resistant to our inhibitor, and we need a model of why. The \
PyMOL session holds the enzyme with the inhibitor bound, wild_type, and each isolate's enzyme without it, \
numbered alike. The resistant isolate is the one whose IC50 is over ten times the wild type's: see \
input/assay.txt (Documents, on the taskbar).

For the meeting, all three isolates are to lie superposed on wild_type, to an alpha-carbon RMSD of \
{goals.RMSD:g} Å or better. We also need a selection named pocket, shown as sticks, of just those \
whole residues of wild_type that have an atom within {POCKET_RADIUS} Å of the inhibitor; its other \
residues get no sticks.

The model is to be an object named mutant: a copy of wild_type, inhibitor included and in the same place, \
that carries those of the resistant isolate's substitutions that fall in the pocket, and no others. Any \
rotamer will do. Export the finished model alone as a PDB file, output/mutant.pdb, on the Desktop. Leave it \
as the only structure switched on, with no part of it hidden, its substituted residues in view as uncovered \
sticks coloured by element with orange carbons and its other residues still green, and save the session \
under its present name. wild_type must not move or change, and the isolates may be moved and nothing else."""

WIZARD_X = 1300
MUTANT_MENU, APPLY = (Click(x=WIZARD_X, y=y) for y in (569, 669))
"""A choice of rotamers lifts the wizard's panel by 15 pixels. The top edge of Apply is on it either way."""
MUTANTS = "ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL"


def build(seed: int) -> Workflow:
    random = Random(seed)
    bound = bound_enzyme(random)
    wild, resistant = [*bound.protein, *bound.ligand], random.choice(list(ISOLATES))
    structures, baseline = {WILD: wild}, random.randint(20, 60)
    assay = ["Inhibition of the purified enzymes (mean of three runs)", "", f"{WILD}   IC50 = {baseline} nM"]
    for name, place in ISOLATES.items():
        protein = scenario.variant(random, bound, in_pocket=3 if name == resistant else 1, elsewhere=2)
        structures[name] = moved(scenario.flexed(random, protein), scattered(random, (180, 25, 25)), place)
        if name == resistant:
            lining = {number: bound.sequence[number] for number in bound.lining()}
            new = [atom for atom in protein if lining.get(atom.number, atom.residue) != atom.residue]
            assay.append(f"{name}   IC50 = {baseline * random.uniform(30, 60) / 1000:.1f} µM")
        else:
            assay.append(f"{name}   IC50 = {baseline * random.uniform(1.2, 6):.0f} nM")
    wanted = {atom.number: atom.residue for atom in new}
    old = {atom.number: atom for atom in wild if atom.number in wanted}
    names = [f"{letter(old[number].residue)}{number}{letter(each)}" for number, each in wanted.items()]
    panel, viewer = Panel(*structures, POCKET, ALIGNMENT), Viewer(structures | {MUTANT: wild})

    def write_inputs(folder: Path) -> None:
        write_session(folder, structures, Camera((22, -19, 0), 210))
        (folder / ASSAY).write_text("\n".join([*assay, ""]), encoding="utf-8")

    def mutate(residues: Mapping[int, str]) -> Oracle:
        steps: list[OracleStep] = [
            *gestures.look_up(ASSAY, f"Mind the units: {resistant} is the resistant one."),
            Say("Click the alignment in the object panel to switch it off, and pocket to mark its residues."),
            panel.toggle(ALIGNMENT),
            panel.toggle(POCKET),
            Say(f"Compare the sequences at the marked residues: {resistant} has {', '.join(names)}."),
            *gestures.DESELECT,
            *choose(panel, WILD, "A", "copy to object", "new"),
            *gestures.rename(panel.plus(NEW_OBJECT), NEW_OBJECT, MUTANT),
            Say("Start the mutagenesis wizard."),
            *gestures.menu("Wizard", "Mutagenesis", "Protein"),
        ]
        for number, residue in residues.items():
            steps += [
                Say(
                    f"Choose {residue} with the wizard's top button, click {number} in the sequence,"
                    " and Apply."
                ),
                MUTANT_MENU,
                Click(x=WIZARD_X, y=519 + 17 * MUTANTS.split().index(residue)),
                viewer.residue(MUTANT, old[number]),
                APPLY,
            ]
        return [*steps, *gestures.END_WIZARD]

    def highlight(colour: str) -> Oracle:
        full = panel.plus(MUTANT, SELE)
        return [
            Say(f"Click each changed residue in the sequence of {MUTANT}."),
            *(viewer.residue(MUTANT, atom) for atom in old.values()),
            *choose(full, SELE, "S", "sticks"),
            *choose(full, SELE, "C", "by element", colour),
            Say(
                f"Click all in the object panel to switch everything off, and then {MUTANT} to show it alone."
            ),
            full.toggle("all"),
            full.toggle(MUTANT),
        ]

    def superposed(now: Facts, start: Facts) -> Facts:
        fits = {
            name: goals.superposed(residues_of(start, name), residues_of(start, WILD)) for name in ISOLATES
        }
        return {"Objects": {name: {"Residues": fit} for name, fit in fits.items()}}

    def modelled(now: Facts, start: Facts) -> Facts:
        changes = {
            atom.key: goals.substituted(atom.residue, [each for each in new if each.key == atom.key])
            for atom in old.values()
        }
        return {"Objects": {MUTANT: copy_of(WILD, residues_of(start, WILD), **changes)}}

    def displayed(now: Facts, start: Facts) -> Facts:
        uncovered = {"sticks": IN_STICKS, "surface": None, "spheres": None}
        looks: Facts = {atom.key: goals.STILL_GREEN for atom in wild}
        looks |= {key: colours | uncovered for key, colours in by_element(new, "orange").items()}
        others = {name: {"switched on": False} for name in now["Objects"] if residues_of(now, name)}
        model = {"switched on": True, "Looks": looks | {bound.hydroxyl.key: goals.DRAWN}}
        return {"Objects": others | {MUTANT: model}, "View": goals.shows(new)}

    stages = [
        pocket(Viewer(structures), WILD, bound, lambda sticks: {"Objects": {WILD: {"Looks": sticks}}}),
        Stage(
            "superposition",
            f"Superpose the other structures on {WILD}.",
            Claim(SESSION, superposed),
            choose(panel, WILD, "A", "align", "all to this"),
            choose(panel, "isolate_1", "A", "align", "all to this"),
        ),
        Stage(
            MUTANT,
            f"Copy {WILD} to an object named {MUTANT},"
            " and give it the resistant isolate's pocket substitutions.",
            Claim(SESSION, modelled),
            mutate(wanted),
            mutate(wanted | {min(wanted): "TRP"}),
            needs=["pocket", "superposition"],
            answers=names,
        ),
        export("mutant-file", MUTANT, "output/mutant.pdb", slip=WILD, needs=[MUTANT]),
        Stage(
            "display",
            f"Show {MUTANT} alone, with its substituted residues as sticks with orange carbons.",
            Claim(SESSION, displayed),
            highlight("orange"),
            highlight("cyan"),
            needs=[MUTANT],
            rubric="The 3D view shows one protein only, and a few of its side chains are orange sticks.",
        ),
    ]
    free = [*spare_objects(wild), Free(("On show",), "The model's own looks are claimed.")]
    guards = [nothing_else_changed(stages, free)]
    return Workflow(company_for(seed).ticket(REQUEST), stages, guards, gestures.SAVE, write_inputs)
