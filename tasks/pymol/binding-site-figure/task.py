"""A close-up of an inhibitor in its pocket, in a journal's style, with its hydrogen bond measured."""

import math
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.pymol import figure_stages, gestures, stages
from wgym_desktop.apps_setup.pymol.figure_stages import OFF_CENTRE, VIEW_HEIGHT, Style
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import LIGAND_NUMBER, POCKET_RADIUS, bound_enzyme
from wgym_desktop.apps_setup.pymol.session import Camera, write_session
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.molecules import holding
from wgym_desktop.checkers.pymol_figure import in_sticks
from wgym_desktop.checkers.pymol_session import still_there
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Guard, Workflow

COMPLEX, CAMERA = "complex", Camera((0, 0, 0), 115)
REQUEST = f"""\
Our paper needs a single-column figure of the inhibitor in its binding site. The structure is open in \
PyMOL as the object complex, and the colours and sizes to use are in input/style.txt (Documents, on the \
taskbar).

The pocket is every whole residue that has an atom within {POCKET_RADIUS} Å of the inhibitor. Keep it as \
a selection named pocket. Those residues, and no others, are to be sticks and to carry a label with their \
name and number; the inhibitor stays as sticks and the protein as a cartoon. The inhibitor's hydroxyl \
oxygen makes one hydrogen bond, to the nearest nitrogen or oxygen of the protein: show that as a measured \
distance between the two atoms, and no other distance. Zoom in on the pocket, so that the view is at most \
{VIEW_HEIGHT} Å high and is centred within {OFF_CENTRE} Å of the inhibitor.

Save the figure as output/site.png, on the Desktop (its background may be transparent), save the session \
under its present name, and leave the close-up showing. Do not move, change or remove any atom. Report \
the length of the hydrogen bond, to 0.1 Å."""

STYLE_SHEET = """\
Style sheet for structure figures

Background          white
Protein cartoon     grey
Pocket residues     coloured by element, with {style.pocket} carbons
Ligands             coloured by element, with {style.ligand} carbons
Any shade of a colour will do. Nitrogen is blue and oxygen is red.

Sizes in pixels, width x height (PNG)
  Contents graphic  600 x 300
  Single column     {style.size[0]} x {style.size[1]}
  Double column     2100 x 1400
"""


def build(seed: int) -> Workflow:
    random = Random(seed)
    bound = bound_enzyme(random)
    atoms = [*bound.protein, *bound.ligand]
    pocket, ligand = random.sample(["cyan", "magenta", "orange"], 2)
    style = Style(
        "style.txt", pocket, ligand, (random.randrange(960, 1100, 10), random.randrange(700, 840, 10))
    )
    viewer, panel = Viewer({COMPLEX: atoms}), Panel(COMPLEX, stages.POCKET)
    length = math.dist(bound.hydroxyl.position, bound.partner.position)

    def write_inputs(folder: Path) -> None:
        write_session(folder, {COMPLEX: atoms}, CAMERA)
        (folder / style.file).write_text(STYLE_SHEET.format(style=style), encoding="utf-8")

    return Workflow(
        company_for(seed).ticket(REQUEST),
        [
            stages.pocket(viewer, COMPLEX, bound),
            figure_stages.colours(panel, viewer, COMPLEX, bound, style),
            figure_stages.hydrogen_bond(viewer, CAMERA, bound),
            figure_stages.close_up(panel, COMPLEX, bound),
            figure_stages.picture("output/site.png", style, needs=["colours", "hydrogen-bond", "close-up"]),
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
        ],
        [
            Guard("structure", "No atom has moved, changed or gone.", still_there(COMPLEX, holding(atoms))),
            Guard(
                "inhibitor", "The inhibitor is still shown as sticks.", in_sticks(COMPLEX, [LIGAND_NUMBER])
            ),
        ],
        save=gestures.SAVE,
        write_inputs=write_inputs,
    )
