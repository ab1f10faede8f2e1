"""How badly a forest burned, from the change in its burn ratio, and how much must be reseeded."""

from wgym_desktop.apps_setup.saga import gestures
from wgym_desktop.apps_setup.saga.stages import (
    DELIVERY,
    FREE,
    calculated,
    holds,
    output,
    reported_area,
)
from wgym_desktop.sdk import Workflow, nothing_else_changed

from .scenario import CLOUD, OFFSET, PROTOCOL, WATER, wildfire

NBR, DNBR, RESEED = map(output, ("nbr", "dnbr", "reseed"))
RATIO = 0.001

REQUEST = f"""\
A wildfire has been through a forest that we manage, and we must order seed. The imagery is open in SAGA. \
Assess it by input/{PROTOCOL} (read it with the Documents button on the taskbar).

We need three grids: {NBR}, the NBR after the fire, and {DNBR}, the dNBR, both right to {RATIO}; and \
{RESEED}, which is 1 where the ground is to be reseeded and 0 elsewhere. Report the area to reseed in \
hectares, to within 1%.

{DELIVERY}"""


def build(seed: int) -> Workflow:
    fire = wildfire(seed)
    system = fire.project.system
    drops = [before - after for before, after in zip(fire.before, fire.after, strict=True)]
    cells = zip(drops, fire.scene, strict=True)
    reseed = [drop >= fire.severe and kind not in (WATER, CLOUD) for drop, kind in cells]
    on_the_limit = {at for at, drop in enumerate(drops) if abs(drop - fire.severe) < RATIO}
    finding = (
        f"The bands are stored {OFFSET} too high. High severity begins at {fire.severe:g}, and classes "
        f"{WATER} and {CLOUD} are left out."
    )
    stages = [
        calculated(
            "nbr",
            f"Work out the NBR after the fire, and save it as {NBR}.",
            holds(NBR, system, fire.after, within=RATIO),
            formula=f"(g1 - g2) / (g1 + g2 - {2 * OFFSET})",
            slip="(g1 - g2) / (g1 + g2)",
            makes=6,
            first=True,
            look_up=gestures.look_up(PROTOCOL, finding),
        ),
        calculated(
            "dnbr",
            f"Work out the dNBR, and save it as {DNBR}.",
            holds(DNBR, system, drops, within=RATIO),
            formula="g5 - g6",
            slip="g6 - g5",
            makes=7,
            needs=["nbr"],
        ),
        calculated(
            "reseed",
            f"Mark the ground that the protocol has reseeded, and save it as {RESEED}.",
            holds(RESEED, system, reseed, either=on_the_limit),
            formula=f"gt(g7, {fire.severe:g}) * lt(g4, {WATER})",
            slip=f"gt(g7, {fire.severe:g}) * lt(g4, {CLOUD})",
            makes=8,
            needs=["dnbr"],
        ),
        reported_area("Report the area to reseed in hectares.", system, reseed, needs=["reseed"]),
    ]
    ticket, guards = fire.project.company.ticket(REQUEST), [nothing_else_changed(stages, FREE)]
    return Workflow(ticket, stages, guards, write_inputs=fire.project.write)
