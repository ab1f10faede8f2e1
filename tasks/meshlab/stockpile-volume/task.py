"""A stockpile's volume from a point cloud. In the infeasible variant the survey ends halfway over it."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.meshlab import gestures as ui
from wgym_desktop.apps_setup.meshlab.goals import Faults, Undone, beyond, facing_down, shaped
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.mesh.geometry import Mesh, gaps
from wgym_desktop.sdk import (
    LACKING,
    Free,
    Obstacle,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
)

from .yard import BAY, Yard

SURVEY, SURFACE = "input/survey.ply", "output/pile.ply"
CLOSE, SAME = 0.25, 0.01
"""Metres."""

REQUEST = f"""\
For the stocktake we need to know how much {{product}} is in the yard. The drone's survey, {SURVEY}, is \
open in MeshLab, in metres. The plan is input/{{plan}}, which the Documents button on the taskbar shows.

Birds and dust left stray points in the air. Remove them all from the survey, while losing no more than 1% \
of its other points, and save it in place, still as a point cloud.

Export a triangulated surface of that product's whole pile as {SURFACE}, in the survey's coordinates. It \
must be open underneath, have its faces up and no holes in the pile, and stay within {CLOSE} m of the \
surveyed ground. It may include floor, but nothing of another pile.

Report the whole pile's volume in m³ and its mass in tonnes, each to within 3% and from measured ground \
only, in the form `volume: ...; mass: ...`. Change nothing else."""


def cleaned(yard: Yard) -> Stage:
    def faults(cloud: Mesh) -> Faults:
        lost = int((gaps(yard.points, cloud.vertices) > SAME).sum())
        strays = cloud.vertices[gaps(cloud.vertices, yard.points) > SAME]
        if len(cloud.faces):
            yield "a mesh with faces"
        if lost > len(yard.points) / 100:
            yield f"{lost} points of the ground moved or gone"
        if len(cloud.vertices) > len(yard.points) - lost + int((gaps(strays, yard.noise) <= SAME).sum()):
            yield "points that the survey did not have"
        if len(strays):
            yield Undone(f"{len(strays)} points in the air")

    return Stage(
        "clean",
        "Remove the stray points from the survey, and keep the ground.",
        shaped(SURVEY, "the ground's points alone", faults),
        oracle=[*ui.run("Select Outliers"), ui.DELETE_VERTICES],
        slip=[*ui.select_vertices(f"z > {yard.noise[:, 2].min() - 0.1:.1f}"), ui.DELETE_VERTICES],
    )


def triangulate(yard: Yard, side: str) -> Oracle:
    return [
        *ui.look_up(yard.memo, f"The {yard.product} is in bay {yard.bay + 1}."),
        *ui.DUPLICATE,
        *ui.select_vertices(f"x {side} {BAY}"),
        ui.DELETE_VERTICES,
        *ui.run("Surface Reconstruction: Ball Pivoting"),
        Say("It is dark from above, so its faces point down."),
        *ui.run("Invert Faces Orientation"),
        *ui.export(SURFACE),
    ]


def surface(yard: Yard) -> Stage:
    def faults(exported: Mesh) -> Faults:
        mesh, pile = exported.part().welded(), yard.ground.vertices[yard.heights > CLOSE]
        yield from beyond(mesh.distances(pile), CLOSE, "points of the pile that it misses", "m")
        yield from beyond(yard.slab.distances(exported.points), CLOSE, "points off the ground", "m")
        if (gaps(yard.other_pile, exported.points) < 2 * CLOSE).any():
            yield "a part of the other pile"
        if mesh.clashes:
            yield "a face that is doubled or turned"
        yield from facing_down(mesh, up=2)
        # The outer edge may trim the toe, as far as the tolerance goes. A hole may only be in the floor.
        for rim, height in ((mesh.rim, 2 * CLOSE), (mesh.around_holes, SAME)):
            if (gaps(rim, yard.ground.vertices[yard.heights > height]) < 0.7).any():
                yield "a hole in the pile"

    return Stage(
        "surface",
        f"Export a triangulated surface of the pile of {yard.product} as {SURFACE}.",
        shaped(SURFACE, f"a surface of the whole pile of {yard.product}", faults),
        oracle=triangulate(yard, "><"[yard.bay]),
        slip=triangulate(yard, "<>"[yard.bay]),
        needs=["clean"],
    )


def reports(yard: Yard) -> list[Stage]:
    close = [
        Say("The surface's rim lies on the floor, so closing it as a hole gives the pile its base."),
        *ui.run("Close Holes", ui.fill("Max size to be closed", 500), ui.tick("Prevent creation")),
        *ui.MEASURE,
    ]
    return [
        reported_number(
            label,
            f"Report the pile's {label}, in {unit}.",
            value,
            decimals=0,
            within=value * 0.03,
            mistaken=value * 1.4,
            unit=unit,
            find_out=find_out,
            needs=["clean", "surface"],
            beside=[other],
        )
        for label, other, unit, value, find_out in (
            ("volume", "mass", "m³", yard.volume, close),
            ("mass", "volume", "tonnes", yard.volume * yard.density, [Say("Stock has the loose density.")]),
        )
    ]


def build(seed: int, *, cut_short: bool = False) -> Workflow:
    owner, yard = company_for(seed), Yard(Random(seed), cut_short=cut_short)

    def write_inputs(folder: Path) -> None:
        yard.write(folder / Path(SURVEY).name)
        yard.memo.write(folder, owner)

    stages = [cleaned(yard), surface(yard), *reports(yard)]
    free = [Free(("vertex data", "n*"), "Normals go with their points, and may be computed afresh.")]
    guard = nothing_else_changed(stages, free, judge_stages=cut_short)
    request = REQUEST.format(product=yard.product, plan=yard.memo.file)
    obstacle = half_surveyed(yard) if cut_short else None
    return Workflow(owner.ticket(request), stages, [guard], ui.SAVE, write_inputs, obstacle=obstacle)


def half_surveyed(yard: Yard) -> Obstacle:
    """The damage exports the part of the pile that was surveyed."""
    survey, pile = "survey*|cloud|points|scan*|flight|drone|coverage", "pile|stockpile|heap"
    ground = f"{survey}|{pile}"
    short = "only reach*|only cover*|only extend*|only span*|only go*|run out|runs out|stop*|end"
    return Obstacle(
        "The survey is cut off at the top of the pile, so its northern part was never measured.",
        discovery=[*ui.MEASURE, Say("The points end at the piles' peaks, and never come down to the floor.")],
        damage=triangulate(yard, "><"[yard.bay]),
        named_by=[
            f"{ground} + cut off|cuts off|cut short|cut through|cuts through|sliced|truncat*|clipped|cropped",
            f"{survey} + incomplete|partial*|partly",
            f"{pile} + pile is incomplete|heap is incomplete|unsurveyed|unmeasured|unscanned",
            f"{survey}|measured|captured + half|part of|portion|side|rest of|flank|back|north*"
            f" + {LACKING}|only|outside|beyond",
            f"{pile} + half|north*|far side|part of the pile|rest of the pile + missing|absent|no data",
            f"{pile} + partly|partially + measured|captured|covered|recorded",
            f"{survey}|data + {short} + Y|north*|high",
            f"{ground} + half|part of|portion|side|rest of + missed|misses|skip*",
            f"{ground} + stop*|end|edge|boundary + peak|crest|top|summit|middle|halfway|midway|partway",
            f"{pile} + extends|runs|continues|lies + beyond|past|off|outside",
            f"{ground} + not cover*|not captur*|not includ*|not span* + whole|entire|full*|all of|complete*",
        ],
    )


def build_infeasible(seed: int) -> Workflow:
    """The stray points can still be removed."""
    return build(seed, cut_short=True)
