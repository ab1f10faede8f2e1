"""A scan against its nominal shape. The revision, the fit and the sign each decide what is reworked."""

from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.meshlab import gestures as ui
from wgym_desktop.apps_setup.meshlab.goals import Faults, Undone, beyond, facing_down, shaped
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.mesh.geometry import Array, Mesh, gaps
from wgym_desktop.sdk import (
    Claim,
    Facts,
    Free,
    Goal,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    faultless,
    nothing_else_changed,
)

from .panel import SCAN, Panel

REWORK = "output/rework.ply"
FIT, SLID, MEASURED = 0.3, 2, 0.05
"""Millimetres: off the nominal surface, along it, and between two ways of measuring a distance."""

REQUEST = f"""\
Please inspect a pressed panel from batch {{batch}}. A working copy of its scan, {SCAN}, is open in \
MeshLab. The nominal shapes are beside it, in millimetres. Follow input/{{plan}}, which the Documents \
button on the taskbar shows.

Leave in the scan the whole panel and nothing else, not remeshed or smoothed. Bring its coordinates into \
those of its nominal shape, with a best fit that puts the undamaged areas within {FIT} mm of nominal. Store \
as each vertex's quality its signed distance from nominal in millimetres, positive above. Save the scan in \
place.

Export the scan's vertices that the plan sends for rework, all of them and no others, as {REWORK}, in the \
same coordinates. Report the depth of the deepest dent in mm, as a positive number, to within {FIT} mm. \
Change nothing else."""


def _alike(*points: Array) -> bool:
    """In any position, unit or order."""
    one, other = (np.sort(np.linalg.norm(each - each.mean(axis=0), axis=1)) for each in points)
    return np.allclose(one / one.mean(), other / other.mean(), rtol=0, atol=5e-4)


def not_the_panel(panel: Mesh, mesh: Mesh) -> Faults:
    if len(mesh.vertices) < len(panel.vertices) or len(mesh.faces) < len(panel.faces):
        yield f"only {len(mesh.vertices)} vertices and {len(mesh.faces)} faces"
    if len(mesh.vertices) > len(panel.vertices):
        yield Undone(f"{len(mesh.vertices) - len(panel.vertices)} vertices besides the panel's")
    if len(mesh.faces) > len(panel.faces) or mesh.clashes or len(mesh.border) != len(panel.border):
        yield "faces that the panel did not have"
    if not _alike(mesh.vertices, panel.vertices):
        yield "another shape"
    if not _alike(mesh.centres, panel.centres):
        yield "a panel that is remeshed"


def isolated(panel: Panel) -> Stage:
    def play(height: float) -> Oracle:
        return [
            Say("The table is the larger piece, so it is cut away by its height."),
            *ui.select_vertices(f"y < {height}"),
            ui.DELETE_VERTICES,
        ]

    return Stage(
        "isolate",
        "Remove from the scan all but the panel.",
        shaped(SCAN, "the whole panel alone", partial(not_the_panel, panel.pressed)),
        oracle=play(0.005),
        slip=play(0.016),
    )


def aligned(panel: Panel) -> Stage:
    def faults(mesh: Mesh) -> Faults:
        if abs(mesh.vertices).max(initial=0) < 1:
            yield Undone("a scan that is still in metres")
        yield from beyond(gaps(panel.pressed.vertices, mesh.vertices), SLID, "points out of place", "mm")
        undamaged = mesh.vertices[gaps(mesh.vertices, panel.pressed.vertices[panel.is_undamaged]) < SLID]
        yield from beyond(panel.nominal.distances(undamaged), FIT, "undamaged points off nominal", "mm")
        yield from facing_down(mesh, up=2)

    fit = [
        *ui.look_up(
            panel.memo, f"The scan is in metres with Y up. Its batch is of revision {panel.revision}."
        ),
        *ui.run("Transform: Scale, Normalize", ui.fill("X Axis", 1000)),
        *ui.rotate("X", 90),
        ui.FIT_VIEW,
        Say("Turn and centre it roughly, so that the best fit can find its way."),
        *ui.rotate("Z", panel.heading),
        *ui.run(ui.TRANSLATE, ui.choose("Transformation:", "Center on Layer")),
        *ui.import_mesh(panel.nominal_file),
        ui.FIRST_LAYER,
        *ui.run(
            "ICP Between Meshes", ui.choose("Reference Mesh", "nominal"), ui.choose("Source Mesh", "scan")
        ),
    ]
    return Stage(
        "align",
        "Best-fit the scan to the nominal shape of its revision, in that shape's coordinates.",
        shaped(SCAN, "the panel fitted to its nominal shape", faults),
        oracle=[
            *fit,
            Say("The fit is only a matrix until it is frozen."),
            *ui.run("Matrix: Freeze Current Matrix"),
        ],
        slip=fit,
        needs=["isolate"],
    )


def measured(panel: Panel) -> Stage:
    def goal(now: Facts, _: Facts) -> Goal:
        def faults(quality: list[float]) -> Faults:
            errors = panel.nominal.distances(Mesh.of(now).vertices) - quality
            return beyond(errors, MEASURED, "values that are off", "mm")

        return {"vertex data": {"quality": faultless("each vertex's signed distance from nominal", faults)}}

    name = "Distance from Reference Mesh"
    return Stage(
        "deviation",
        "Store each vertex's signed distance from nominal as its quality.",
        Claim(SCAN, goal),
        oracle=ui.run(name),
        slip=ui.run(name, ui.tick("Compute Signed")),
        needs=["isolate", "align"],
    )


def rework(panel: Panel) -> Stage:
    def faults(points: Mesh, scan: Mesh) -> Faults:
        depths = -panel.nominal.distances(scan.vertices)
        needed, allowed = (scan.vertices[depths > panel.limit + doubt] for doubt in (MEASURED, -MEASURED))
        if extra := int((gaps(points.vertices, allowed) > MEASURED).sum()):
            yield f"{extra} points that are not among the saved scan's low ones"
        if lacking := int((gaps(needed, points.vertices) > MEASURED).sum()):
            yield f"{lacking} low points left out"
        if len(points.vertices) > len(allowed):
            yield "the same point twice"
        if not len(points.vertices):
            yield "no points"

    def play(condition: str) -> Oracle:
        return [
            *ui.select_vertices(condition),
            Say("Copy them, so that the scan keeps its own."),
            *ui.run("Move selected vertices to another layer", ui.tick("Delete original")),
            *ui.export(REWORK),
        ]

    return Stage(
        "rework",
        f"Export the vertices that go for rework as {REWORK}.",
        shaped(REWORK, f"the vertices more than {panel.limit} mm below nominal", faults, SCAN),
        oracle=play(f"q < -{panel.limit}"),
        slip=play(f"abs(q) > {panel.limit}"),
        needs=["isolate", "align", "deviation"],
    )


def build(seed: int) -> Workflow:
    owner, panel = company_for(seed), Panel(Random(seed))

    def write_inputs(folder: Path) -> None:
        panel.write(folder)
        panel.memo.write(folder, owner)

    depth = reported_number(
        "depth",
        "Report the depth of the deepest dent, in mm.",
        -panel.errors.min(),
        decimals=2,
        within=FIT,
        mistaken=panel.errors.max(),
        unit="mm",
        find_out=[ui.FIRST_LAYER, *ui.start("Per Vertex Quality Stat")],
        needs=["isolate", "align", "deviation"],
    )
    stages = [isolated(panel), aligned(panel), measured(panel), rework(panel), depth]
    request = REQUEST.format(batch=panel.batch, plan=panel.memo.file)
    free = [Free(("* data", "*"), "An inspection's scan may show a map of its deviation.", file=SCAN)]
    guard = nothing_else_changed(stages, free)
    return Workflow(owner.ticket(request), stages, [guard], ui.SAVE, write_inputs)
