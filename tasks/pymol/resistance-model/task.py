"""Three isolates differ from the wild type. One resists the inhibitor, and its pocket is to be modelled."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.pymol import figure_stages, gestures, stages
from wgym_desktop.apps_setup.pymol.crystals import flexed, variant
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import POCKET_RADIUS, bound_enzyme, moved, scattered
from wgym_desktop.apps_setup.pymol.residues import letter
from wgym_desktop.apps_setup.pymol.session import Camera, write_session
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.checkers.molecules import holding
from wgym_desktop.checkers.pymol_session import SUPERPOSED_RMSD, mutated, same_shape, still_there
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Workflow

WILD, MUTANT, ALIGNMENT, ASSAY = "wild_type", "mutant", "the alignment", "assay.txt"
ISOLATES = {"isolate_1": (44, 0, 0), "isolate_2": (0, -38, 0), "isolate_3": (44, -38, 0)}
REQUEST = f"""\
One of three clinical isolates has become resistant to our inhibitor, and we need a model of why. The \
PyMOL session holds the enzyme with the inhibitor bound, wild_type, and each isolate's enzyme without it, \
numbered alike. The resistant isolate is the one whose IC50 is over ten times the wild type's: see \
input/assay.txt (Documents, on the taskbar).

For the meeting, all three isolates are to lie superposed on wild_type, to an alpha-carbon RMSD of \
{SUPERPOSED_RMSD:g} Å or better. We also need a selection named pocket, shown as sticks, of just those \
whole residues of wild_type that have an atom within {POCKET_RADIUS} Å of the inhibitor; its other \
residues get no sticks.

The model is to be an object named mutant: a copy of wild_type, inhibitor included and in the same place, \
that carries those of the resistant isolate's substitutions that fall in the pocket, and no others. Any \
rotamer will do. Export it alone as a PDB file, output/mutant.pdb, on the Desktop. Leave it as the only \
structure switched on, its substituted residues as sticks coloured by element with orange carbons and its \
other residues still green, and save the session under its present name. wild_type must not move or \
change, and the isolates may only be moved."""


def build(seed: int) -> Workflow:
    random = Random(seed)
    bound = bound_enzyme(random)
    wild, resistant = [*bound.protein, *bound.ligand], random.choice(list(ISOLATES))
    structures, baseline = {WILD: wild}, random.randint(20, 60)
    assay = ["Inhibition of the purified enzymes (mean of three runs)", "", f"{WILD}   IC50 = {baseline} nM"]
    for name, place in ISOLATES.items():
        protein = variant(random, bound, in_pocket=3 if name == resistant else 1, elsewhere=2)
        structures[name] = moved(flexed(random, protein), scattered(random, (180, 25, 25)), place)
        if name == resistant:
            lining = {number: bound.sequence[number] for number in bound.lining()}
            new = [atom for atom in protein if lining.get(atom.number, atom.residue) != atom.residue]
            assay.append(f"{name}   IC50 = {baseline * random.uniform(30, 60) / 1000:.1f} µM")
        else:
            assay.append(f"{name}   IC50 = {baseline * random.uniform(1.2, 6):.0f} nM")
    changes = {atom.number: [each for each in new if each.number == atom.number] for atom in new}
    names = [f"{letter(bound.sequence[n])}{n}{letter(atoms[0].residue)}" for n, atoms in changes.items()]
    viewer, panel = Viewer(structures), Panel(*structures, stages.POCKET, ALIGNMENT)
    find_out = [
        *gestures.look_up(ASSAY, f"Mind the units: {resistant} is the resistant one."),
        Say("Click the alignment in the object panel to switch it off, and pocket to mark its residues."),
        panel.toggle(ALIGNMENT),
        panel.toggle(stages.POCKET),
        Say(f"Compare the sequences at the marked residues: {resistant} has {', '.join(names)}."),
        *gestures.DESELECT,
    ]

    def write_inputs(folder: Path) -> None:
        write_session(folder, structures, Camera((22, -19, 0), 210))
        (folder / ASSAY).write_text("\n".join([*assay, ""]), encoding="utf-8")

    needs = ["pocket", "superposition"]
    changed = [atom for atom in wild if atom.number in changes and atom.name == "CA"]
    isolates = all_of(*(still_there(name, same_shape(structures[name])) for name in ISOLATES))
    return Workflow(
        company_for(seed).ticket(REQUEST),
        [
            stages.pocket(viewer, WILD, bound),
            stages.superposition(structures, WILD),
            stages.mutant(
                panel, viewer, WILD, MUTANT, changes, find_out=find_out, answers=names, needs=needs
            ),
            stages.export(
                "mutant-file", MUTANT, "output/mutant.pdb", mutated(wild, changes), slip=WILD, needs=[MUTANT]
            ),
            figure_stages.highlighted(
                panel.plus(MUTANT),
                Viewer(structures | {MUTANT: wild}),
                MUTANT,
                changed,
                "orange",
                needs=[MUTANT],
            ),
        ],
        [
            Guard("wild-type", "The wild type has not moved or changed.", still_there(WILD, holding(wild))),
            Guard("isolates", "The isolates keep their atoms and their shapes.", isolates),
        ],
        save=gestures.SAVE,
        write_inputs=write_inputs,
    )
