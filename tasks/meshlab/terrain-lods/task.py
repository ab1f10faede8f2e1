"""A terrain tile for a game engine. Swapping two axes mirrors it, and a plain decimation opens its seams."""

from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from wgym_desktop.apps_setup.meshlab import gestures as ui
from wgym_desktop.apps_setup.meshlab.goals import Faults, Undone, beyond, facing_down, shaped
from wgym_desktop.apps_setup.meshlab.shapes import bump, grid, sheet, turned, write_ply
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.mesh.geometry import Mesh, gaps
from wgym_desktop.sdk import AllOf, Oracle, Say, Stage, Workflow, company_for, nothing_else_changed

TILE, WALKABLE = "input/tile.ply", "output/walkable.obj"
SIDE, EXACT, DOUBT = 64, 0.01, 0.1
"""Metres, metres and degrees."""

REQUEST = f"""\
A surveyed terrain tile, {TILE}, is open in MeshLab. It is in metres, with X east, Y north and Z up. Please \
prepare it for our game engine.

Convert it to the engine's axes, which have X east, Y up and north along -Z. Its south-west corner goes to \
X = 0, Z = 0, and heights keep their values, all to within {EXACT} m. Save it in place at its full detail. \
The exports use these coordinates too, with their faces up.

Export two levels of detail:
{{levels}}
The deviation is how far a vertex of either mesh is from the other's surface, against the full tile. Tiles \
of any level must meet without cracks, so both keep every vertex of the tile's border where it is, and have \
no holes.

Export as {WALKABLE} the full tile's faces that slope by no more than {{slope}}°, and no others, to within \
{DOUBT}°. Report their surface area in m², to within 1%. Change nothing else."""


class Tile:
    def __init__(self, chance: Random) -> None:
        x, y = grid(33, 33, 2)
        z = chance.uniform(12, 30) + 1.5 * np.sin(x / 9 + chance.uniform(0, 6)) + np.cos(y / 7) + x / 8
        for east, north, height in ((-14, 12, 13), (16, -10, 9), (10, 22, -5)):
            centre = (east + chance.uniform(-4, 4), north + chance.uniform(-4, 4))
            z += height * chance.uniform(0.9, 1.1) * bump(x, y, centre, 20)
        self.corner = SIDE * chance.randint(1, 5), SIDE * chance.randint(1, 5)
        local = sheet(x + SIDE / 2, y + SIDE / 2, z)
        self.surveyed = Mesh(local.vertices + np.array([*self.corner, 0]), local.faces)
        self.mesh = Mesh(turned(local.vertices, "X", -90), local.faces)
        self.levels = {
            "output/lod1.obj": (chance.randrange(900, 1100, 20), 0.25),
            "output/lod2.obj": (chance.randrange(400, 500, 20), 0.9),
        }
        """The most faces, and the largest deviation."""
        self.slope = chance.choice([28, 32, 35])
        normals = self.mesh.normals
        self.slopes = np.degrees(np.arccos(normals[:, 1] / np.linalg.norm(normals, axis=1)))


def converted(tile: Tile) -> Stage:
    def faults(mesh: Mesh) -> Faults:
        if len(mesh.vertices) != len(tile.mesh.vertices) or len(mesh.faces) != len(tile.mesh.faces):
            yield f"{len(mesh.vertices)} vertices and {len(mesh.faces)} faces"
        if np.allclose(mesh.vertices[:, 2], tile.surveyed.vertices[:, 2], atol=EXACT):
            yield Undone("a tile that still has Z up")
        yield from beyond(gaps(tile.mesh.vertices, mesh.vertices), EXACT, "vertices out of place", "m")
        yield from beyond(gaps(tile.mesh.centres, mesh.centres), EXACT, "faces out of place", "m")
        if mesh.clashes:
            yield "a face that is turned"
        yield from facing_down(mesh, up=1)

    east, north = tile.corner

    def play(y: int) -> Oracle:
        measure = [*ui.MEASURE, Say(f"The south-west corner is at X = {east}, Y = {y}.")]
        return [*measure, *ui.translate(-east, -y), *ui.rotate("X", -90), ui.FIT_VIEW]

    return Stage(
        "axes",
        "Convert the tile to the engine's axes and origin.",
        shaped(TILE, "the full tile in the engine's axes", faults),
        oracle=play(north),
        slip=play(north + SIDE),
    )


def levels(tile: Tile) -> Stage:
    def faults(budget: int, deviation: float, level: Mesh) -> Faults:
        mesh, seam = level.part().welded(), tile.mesh.rim
        if len(mesh.faces) > budget:
            yield f"{len(mesh.faces)} faces"
        if lost := int((gaps(seam, mesh.rim) > EXACT).sum()):
            yield f"{lost} of the border's vertices moved or gone"
        if len(mesh.rim) != len(seam) or mesh.clashes:
            yield "a hole, or a face that is doubled or turned"
        both = np.append(mesh.distances(tile.mesh.vertices), tile.mesh.distances(mesh.vertices))
        yield from beyond(both, deviation, "vertices that deviate", "m")
        yield from facing_down(mesh, up=1)

    def play(*choices: ui.Steps) -> Oracle:
        name, steps = "Simplification: Quadric Edge Collapse Decimation", [ui.FIRST_LAYER, *ui.DUPLICATE]
        for file, (budget, _) in tile.levels.items():
            steps += [*ui.run(name, ui.fill("Target number of faces", budget), *choices), *ui.export(file)]
            choices = ()  # The filter remembers them.
        return steps

    claims = (
        shaped(
            file,
            f"at most {budget} faces, within {limit} m, with the whole border",
            partial(faults, budget, limit),
        )
        for file, (budget, limit) in tile.levels.items()
    )
    return Stage(
        "levels",
        "Export both levels of detail, each within its budget and with the tile's border intact.",
        AllOf(*claims),
        oracle=play(ui.tick("Preserve Boundary")),
        slip=play(),
        needs=["axes"],
    )


def walkable(tile: Tile) -> Stage:
    def faults(mesh: Mesh) -> Faults:
        needed, allowed = (tile.mesh.centres[tile.slopes <= tile.slope + each] for each in (-DOUBT, DOUBT))
        if extra := int((gaps(mesh.centres, allowed) > EXACT).sum()):
            yield f"{extra} faces that are too steep, or not the tile's"
        if lacking := int((gaps(needed, mesh.centres) > EXACT).sum()):
            yield f"{lacking} walkable faces left out"
        if mesh.welded().clashes:
            yield "a face that is doubled or turned"
        yield from facing_down(mesh, up=1)

    def play(limit: str) -> Oracle:
        condition = f"fny / sqrt(fnx^2 + fny^2 + fnz^2) >= {limit}({tile.slope} * _pi / 180)"
        return [
            ui.FIRST_LAYER,
            *ui.run("Conditional Face Selection", ui.fill("boolean function", condition)),
            *ui.run("Move selected faces to another layer", ui.tick("Delete original")),
            *ui.export(WALKABLE),
        ]

    return Stage(
        "walkable",
        f"Export the faces that slope by no more than {tile.slope}° as {WALKABLE}.",
        shaped(WALKABLE, f"the faces that slope by up to {tile.slope}°", faults),
        oracle=play("cos"),
        slip=play("sin"),
        needs=["axes"],
    )


def build(seed: int) -> Workflow:
    owner, tile = company_for(seed), Tile(Random(seed))

    def write_inputs(folder: Path) -> None:
        write_ply(folder / Path(TILE).name, tile.surveyed)

    ground = tile.mesh.part(tile.slopes <= tile.slope)
    area = reported_number(
        "area",
        "Report the walkable faces' surface area, in m².",
        ground.area,
        decimals=0,
        within=ground.area / 100,
        mistaken=tile.mesh.area,
        unit="m²",
        find_out=ui.MEASURE,
        needs=["axes", "walkable"],
    )
    stages = [converted(tile), levels(tile), walkable(tile), area]
    listed = "\n".join(
        f"- {file}, with at most {budget} triangles and a deviation of at most {limit} m"
        for file, (budget, limit) in tile.levels.items()
    )
    request = REQUEST.format(levels=listed, slope=tile.slope)
    return Workflow(owner.ticket(request), stages, [nothing_else_changed(stages)], ui.SAVE, write_inputs)
