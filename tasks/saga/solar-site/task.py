"""Where a solar farm can stand, by slope, aspect and land cover."""

from wgym_desktop.apps_setup.saga import gestures
from wgym_desktop.apps_setup.saga.stages import (
    DELIVERY,
    FREE,
    calculated,
    holds,
    output,
    reported_area,
)
from wgym_desktop.sdk import AllOf, Oracle, Stage, Workflow, nothing_else_changed

from .scenario import STANDARD, hillside

SLOPE, ASPECT, BUILDABLE, USABLE = map(output, ("slope", "aspect", "buildable", "usable"))
DEGREES = 0.1

REQUEST = f"""\
We have an option on some hilly land for a solar farm. Its elevation and land cover are open in SAGA. Screen \
it against input/{STANDARD} (read it with the Documents button on the taskbar).

We need four grids: {SLOPE} and {ASPECT}, both in degrees and right to {DEGREES}; {BUILDABLE}, which is 1 \
where the terrain is buildable and 0 elsewhere; and {USABLE}, which is 1 where the terrain is buildable and \
the land cover allows panels, and 0 elsewhere. Report the usable area in hectares, to within 1%.

{DELIVERY}"""


def terrain(*, percent: bool) -> Oracle:
    return [
        *gestures.slope_and_aspect(grids=2, percent=percent),
        *gestures.save_as(3, "slope"),
        *gestures.save_as(4, "aspect"),
    ]


def build(seed: int) -> Workflow:
    land = hillside(seed)
    system, buildable = land.project.system, land.buildable()
    limits = zip(land.buildable(-0.001), land.buildable(0.001), strict=True)
    on_a_limit = {at for at, (strict, lenient) in enumerate(limits) if strict != lenient}
    flat = {at for at, slope in enumerate(land.slope) if slope < DEGREES}
    usable = [fit and cover in land.open_covers for fit, cover in zip(buildable, land.cover, strict=True)]
    southerly = f"lt(g3, {land.steepest}) * lt(abs(g4 - 180), {land.spread})"
    pasture, scrub = land.open_covers
    finding = (
        f"Up to {land.level} degrees, any aspect will do. Up to {land.steepest}, it must be within "
        f"{land.spread} of south. Pasture ({pasture}) and scrub ({scrub}) are open to panels."
    )
    stages = [
        Stage(
            "terrain",
            f"Derive slope and aspect in degrees, and save them as {SLOPE} and {ASPECT}.",
            AllOf(
                holds(SLOPE, system, land.slope, within=DEGREES),
                holds(ASPECT, system, land.aspect, within=DEGREES, period=360, either=flat),
            ),
            oracle=terrain(percent=False),
            slip=terrain(percent=True),
        ),
        calculated(
            "buildable",
            f"Mark the terrain that the standard calls buildable, and save it as {BUILDABLE}.",
            holds(BUILDABLE, system, buildable, either=on_a_limit),
            formula=f"ifelse(lt(g3, {land.level}), 1, {southerly})",
            slip=southerly,
            makes=5,
            first=True,
            look_up=gestures.look_up(STANDARD, finding),
            needs=["terrain"],
        ),
        calculated(
            "usable",
            f"Keep the buildable land whose cover allows panels, and save it as {USABLE}.",
            holds(USABLE, system, usable, either=on_a_limit),
            formula=f"g5 * (eq(g2, {pasture}) + eq(g2, {scrub}))",
            slip=f"g5 * eq(g2, {pasture})",
            makes=6,
            needs=["buildable"],
        ),
        reported_area("Report the usable area in hectares.", system, usable, needs=["usable"]),
    ]
    ticket, guards = land.project.company.ticket(REQUEST), [nothing_else_changed(stages, FREE)]
    return Workflow(ticket, stages, guards, write_inputs=land.project.write)
