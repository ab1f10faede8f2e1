"""A scan becomes a printable pattern. Removing the debris before welding also removes a patch of the part."""

from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.meshlab import gestures as ui
from wgym_desktop.apps_setup.meshlab.goals import Faults, Undone, beyond, shaped
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.mesh.geometry import Mesh
from wgym_desktop.sdk import Oracle, Say, Stage, Workflow, company_for, nothing_else_changed

from .rim import INCH, NOTES, Rim

SCAN, PATTERN = "input/scan.ply", "output/pattern.stl"
KEPT, FILLED, PLACED = 0.004, 0.1, 0.1
"""Inches, inches and millimetres."""

REQUEST = f"""\
We are to recast a handwheel's rim in {{metal}}. Its scan, {SCAN}, is open in MeshLab. Our conventions are \
in input/{NOTES.file}, which the Documents button on the taskbar shows.

Repair the scan and save it in place, with its units and position as they are. It must be one watertight \
piece, with every face facing outwards, and with no debris and no duplicate or loose vertices. All that was \
scanned of the rim must stay, to within {KEPT} in, and patches must follow its shape to within {FILLED} in.

Export the foundry pattern for our printer as {PATTERN}, in millimetres and right to {PLACED} mm. Do not \
turn it. Centre its bounding box on X = 0 and Y = 0, with its lowest point at Z = 0.

Report the mass of the finished casting in grams, to within 1%. Change nothing else."""


def unclean(rim: Mesh, mesh: Mesh) -> Faults:
    yield from beyond(mesh.distances(rim.points), KEPT, "scanned points that it misses", "in")
    if twins := len(mesh.vertices) - len(mesh.welded().vertices):
        yield Undone(f"{twins} duplicate vertices")
    if mesh.pieces > 1:
        yield Undone(f"{mesh.pieces} pieces")


def unsound(rim: Mesh, mesh: Mesh) -> Faults:
    if mesh.border:
        yield Undone(f"{len(mesh.border)} open edges")
    if mesh.clashes:
        yield f"{mesh.clashes} edges at which a face is doubled or turned"
    if mesh.volume < 0:
        yield "a solid that is inside out"
    yield from beyond(rim.distances(mesh.points), FILLED, "points that stand off the rim", "in")


def cleaned(rim: Rim) -> Stage:
    weld = ui.start("Remove Duplicate Vertices")
    sweep = ui.run("Remove Isolated pieces (wrt Face Num.)", ui.fill("Enter minimum conn. comp size:", 200))
    return Stage(
        "clean",
        "Weld the scan into one piece and remove its debris, losing nothing of the rim.",
        shaped(SCAN, "all of the rim in one welded piece", partial(unclean, rim.scanned)),
        oracle=[
            Say("Weld first: until then, a small patch of the rim is a piece of its own."),
            *weld,
            *sweep,
        ],
        slip=[*sweep, *weld],
    )


def closed(rim: Rim) -> Stage:
    close = [
        *ui.start("Re-Orient all faces coherentely"),
        Say("One hole has more edges than the filter closes by default."),
        *ui.run("Close Holes", ui.fill("Max size to be closed", 100)),
    ]
    return Stage(
        "solid",
        "Close the scan's holes, and turn every face outwards.",
        shaped(SCAN, "a watertight solid that faces outwards", partial(unsound, rim.whole)),
        oracle=[*close, Say("The faces now agree, but are dark."), *ui.run("Invert Faces Orientation")],
        slip=close,
        needs=["clean"],
    )


def pattern(rim: Rim) -> Stage:
    low, high = rim.whole.vertices.min(axis=0), rim.whole.vertices.max(axis=0)
    foot = np.append((low + high)[:2] / 2, low[2])

    def faults(mesh: Mesh) -> Faults:
        part = Mesh(mesh.vertices / rim.scale + foot, mesh.faces).part().welded()
        yield from beyond(part.distances(rim.scanned.points) * rim.scale, PLACED, "points out of place", "mm")
        yield from map(str, unsound(rim.whole, part))
        if part.pieces > 1:
            yield f"{part.pieces} pieces"

    def play(scale: float) -> Oracle:
        move, size = ("\t".join(f"{each:.4f}" for each in row) for row in (-foot * scale, [scale] * 3))
        return [
            *ui.look_up(NOTES, f"Inches to millimetres, with the allowance for {rim.metal}, is {scale:.4f}."),
            *ui.DUPLICATE,
            *ui.MEASURE,
            Say("Scale it, and move the middle of its bounding box's underside to the origin."),
            *ui.run(
                "Matrix: Set from translation/rotation/scale",
                ui.fill("X Translation", f"{move}\t\t\t\t{size}"),
            ),
            *ui.export(PATTERN),
        ]

    return Stage(
        "pattern",
        f"Export the pattern as {PATTERN}, in millimetres, enlarged for shrinkage and placed on the bed.",
        shaped(PATTERN, "the solid rim, enlarged and on the bed", faults),
        oracle=play(rim.scale),
        slip=play(INCH),
        needs=["clean", "solid"],
    )


def build(seed: int) -> Workflow:
    owner, rim = company_for(seed), Rim(Random(seed))

    def write_inputs(folder: Path) -> None:
        rim.write(folder / Path(SCAN).name)
        NOTES.write(folder, owner)

    mass = reported_number(
        "mass",
        "Report the mass of the finished casting, in grams.",
        rim.grams,
        decimals=0,
        within=rim.grams * 0.0125,  # Patches take a little off the volume.
        mistaken=rim.grams * (rim.scale / INCH) ** 3,
        unit="g",
        find_out=[Say("The casting has the scan's volume, not the pattern's."), ui.FIRST_LAYER, *ui.MEASURE],
        needs=["clean", "solid"],
    )
    stages = [cleaned(rim), closed(rim), pattern(rim), mass]
    request = REQUEST.format(metal=rim.metal)
    return Workflow(owner.ticket(request), stages, [nothing_else_changed(stages)], ui.SAVE, write_inputs)
