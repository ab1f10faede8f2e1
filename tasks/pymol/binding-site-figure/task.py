"""A close-up of an inhibitor in its pocket, in a journal's style, with its hydrogen bond measured."""

import math
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.pymol import gestures
from wgym_desktop.apps_setup.pymol.gestures import SELE, choose
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import POCKET_RADIUS, bound_enzyme
from wgym_desktop.apps_setup.pymol.session import SESSION, Camera, write_session
from wgym_desktop.apps_setup.pymol.stages import POCKET, by_element, pocket, shade, spare_objects
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.sdk import (
    Claim,
    Click,
    ClickOn,
    Expect,
    Find,
    Free,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
    only,
    reported_number,
    write,
)

from . import goals, picture

COMPLEX, CAMERA = "complex", Camera((0, 0, 0), 115)
STYLE, PICTURE = "style.txt", "output/site.png"
REQUEST = f"""\
Our paper needs a single-column figure of the inhibitor in its binding site. The structure is open in \
PyMOL as the object complex, and the colours and sizes to use are in input/style.txt (Documents, on the \
taskbar).

The pocket is every whole residue that has an atom within {POCKET_RADIUS} Å of the inhibitor. Keep it as \
a selection named pocket. Those residues, and no others, are to be sticks and to carry one label each, with \
their name and number; the inhibitor stays as sticks and the whole protein as a cartoon. The inhibitor's \
hydroxyl oxygen makes one hydrogen bond, to the nearest nitrogen or oxygen of the protein: show that as a \
measured distance between the two atoms. Nothing else is to be drawn. Zoom in on the pocket, so that the \
view is at most {goals.HEIGHT} Å high, is centred within {goals.OFF_CENTRE} Å of the inhibitor, and takes in \
all of it, some of every pocket residue and every label. The distance and its length must be in plain \
sight, and the labels must not be mostly hidden.

Save the figure as {PICTURE}, on the Desktop (its background may be transparent), and save the session \
under its present name, showing just what the figure shows. Do not move, change or remove any atom, and add \
none but hydrogens. Report the length of the hydrogen bond, to 0.1 Å."""

STYLE_SHEET = """\
Style sheet for structure figures

Background          white
Protein cartoon     grey
Pocket residues     coloured by element, with {} carbons
Ligands             coloured by element, with {} carbons
Any shade of a colour will do. Nitrogen is blue and oxygen is red.

Sizes in pixels, width x height (PNG)
  Contents graphic  600 x 300
  Single column     {} x {}
  Double column     2100 x 1400
"""


LEGIBLE_LABELS: Oracle = [
    Say("In Setting > Edit All, bring the labels out in front of the cartoon, and make them 0.6 Å high."),
    *gestures.menu("Setting", "Edit All..."),
    Expect("PyMOL Advanced Settings"),
    Click(x=250, y=42),
    write("^label_(position|size)"),
    Click(x=350, y=75),
    write("[1.2, 0, 6]\n"),
    Click(x=350, y=105),
    write("-0.6\n"),
    Click(x=390, y=9),
]


def draw(width: int, height: int) -> Oracle:
    """The Draw/Ray panel lists no widgets."""
    return [
        Say("Open Draw/Ray, at the top right, and untick Lock aspect ratio."),
        ClickOn(Find("Draw/Ray", "button")),
        Click(x=1310, y=138),
        Say("Replace the width and the height in pixels."),
        Click(x=1255, y=80, count=3),
        write(f"{width}\t"),
        Click(x=1255, y=110, count=3),
        write(f"{height}\t"),
        Say("Press Draw (fast), and then Save Image to File."),
        Click(x=1224, y=234),
        Click(x=1300, y=128),
        *gestures.save_as("Save As...", PICTURE),
    ]


def build(seed: int) -> Workflow:
    random = Random(seed)
    bound = bound_enzyme(random)
    atoms, hydroxyl = [*bound.protein, *bound.ligand], bound.hydroxyl
    lining, ligand = random.sample(["cyan", "magenta", "orange"], 2)
    width, height = random.randrange(960, 1100, 10), random.randrange(700, 840, 10)
    viewer, panel = Viewer({COMPLEX: atoms}), Panel(COMPLEX, POCKET, SELE)
    length = math.dist(hydroxyl.position, bound.partner.position)

    def write_inputs(folder: Path) -> None:
        write_session(folder, {COMPLEX: atoms}, CAMERA)
        (folder / STYLE).write_text(STYLE_SHEET.format(lining, ligand, width, height), encoding="utf-8")

    def colour(inhibitor: str) -> Oracle:
        return [
            *gestures.look_up(
                STYLE, f"The pocket's carbons are to be {lining}, and the inhibitor's {ligand}."
            ),
            *choose(panel, COMPLEX, "C", "grays", "gray80"),
            *choose(panel, POCKET, "C", "by element", lining),
            Say("Click the inhibitor at the end of the sequence."),
            viewer.residue(COMPLEX, hydroxyl),
            *choose(panel, SELE, "C", "by element", inhibitor),
            *gestures.DESELECT,
        ]

    def measure(other: Atom) -> Oracle:
        return [
            Say("Start the measurement wizard."),
            *gestures.menu("Wizard", "Measurement"),
            Say(
                "In the picture, click the red oxygen on the inhibitor's ring,"
                " then the side chain's tip by it."
            ),
            viewer.atom(hydroxyl, CAMERA),
            viewer.atom(other, CAMERA),
            *gestures.END_WIZARD,
        ]

    def zoom(background: str) -> Oracle:
        return [
            *choose(panel, POCKET, "L", "residues"),
            *LEGIBLE_LABELS,
            *choose(panel, POCKET, "A", "zoom"),
            Say("Change the background."),
            *gestures.menu("Display", "Background", background),
        ]

    colours = {atom.key: {"cartoon": shade("grey")} for atom in bound.protein}
    colours |= {
        key: each | {"cartoon": shade("grey", lining)}
        for key, each in by_element(bound.pocket, lining).items()
    }
    bond = {" to ".join(sorted((hydroxyl.label, bound.partner.label))): near(round(length, 2), 0.06)}
    labels = {atom.key: {"labels": goals.label(atom)} for atom in bound.pocket}
    close_up = {
        "On show": {"Residues": labels, "background": "white"},
        "View": goals.close_up(bound, width / height),
    }
    stages = [
        pocket(viewer, COMPLEX, bound, lambda sticks: {"On show": {"Residues": sticks}}),
        Stage(
            "colours",
            "Colour the protein, the pocket and the inhibitor as the style sheet says.",
            Claim(SESSION, {"On show": {"Residues": colours | by_element(bound.ligand, ligand)}}),
            colour(ligand),
            colour(lining),
            needs=["pocket"],
        ),
        Stage(
            "hydrogen-bond",
            "Show the hydrogen bond from the inhibitor's hydroxyl oxygen to the protein"
            " as a measured distance.",
            Claim(SESSION, {"On show": {"Distances": only(bond)}}),
            measure(bound.partner),
            measure(bound.ligand[-1]),
            needs=["pocket"],
        ),
        Stage(
            "close-up",
            "Label the pocket's residues, and zoom in on the pocket against a white background.",
            Claim(SESSION, close_up),
            zoom("White"),
            zoom("Light Grey"),
            needs=["pocket"],
            rubric="The 3D view is a close-up of a small molecule among labelled side chains, on white.",
        ),
        Stage(
            "picture",
            f"Save the finished figure as {PICTURE}, at the size that the style sheet gives for it.",
            picture.of_the_session(PICTURE, (width, height)),
            draw(width, height),
            draw(width, height - 100),
            needs=["colours", "hydrogen-bond", "close-up"],
            answers=[str(width), str(height)],
        ),
        reported_number(
            "distance",
            "Report the length of the hydrogen bond.",
            length,
            unit="Å",
            decimals=1,
            within=0.1,
            mistaken=length + 0.4,
            needs=["hydrogen-bond"],
        ),
    ]
    free = [
        *spare_objects(atoms),
        Free(("**", "hydrogens"), "They help to find a hydrogen bond."),
        Free(
            ("Objects", COMPLEX, "Residues", hydroxyl.key), "It has an object of its own.", goals.is_extracted
        ),
    ]
    guards = [nothing_else_changed(stages, free)]
    return Workflow(company_for(seed).ticket(REQUEST), stages, guards, gestures.SAVE, write_inputs)
